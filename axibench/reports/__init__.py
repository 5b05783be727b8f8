"""Result -> terminal, agent text, JSON, Markdown, CSV, HTML, DataFrame and plots. Nothing here measures."""
