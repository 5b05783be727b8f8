"""A ledger -> the rows of each table, and what follows from them. One module for each concern."""
