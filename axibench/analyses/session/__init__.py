"""What did tool output cost over whole sessions, and what would a change have saved?

Each Session becomes a Tally, which holds figures and no text (`tally`). The tallies are merged into one priced Ledger
(`ledger`). Each module of `rows` draws one table from that, and `analysis` puts them together.
"""
