"""The rows of each table. One module for each concern: `of` sums up a ledger, and `combined` adds such sums."""
