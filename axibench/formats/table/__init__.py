"""Tables as tools print them: aligned with spaces, drawn with borders, or in Markdown. Read, and never written."""
