"""Where did an agent's bill go, and what would a change have saved?

Each Session becomes a Tally, which holds figures and no text (`tally`). The tallies of logs that overlap (`links`) are
merged into one priced Ledger (`ledger`), which is summed up into Books (`books`). `analysis` adds all the books
together. Only that last step needs every log, so the others run in workers, and what they give can be cached.
"""
