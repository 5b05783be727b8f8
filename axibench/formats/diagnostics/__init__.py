"""`path:line:column: message` diagnostics and search hits, which are read and never written."""
