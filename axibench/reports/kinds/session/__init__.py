"""The report of `session`: its tables and views, its opening lines and its closing lines."""
