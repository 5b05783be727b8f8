"""Did this change break a token budget, and what grew?"""
