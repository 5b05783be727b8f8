"""Splits the bill by what filled the context: `texts` measures, `filling` places, `rates` prices, `split` adds up."""
