"""One small file a command, imported when used: it parses options and calls the API."""
