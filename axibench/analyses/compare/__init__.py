"""What does this payload cost in each format, and what does each format lose?"""

from axibench.analyses.compare.comparison import Lineup, compare

__all__ = ["Lineup", "compare"]
