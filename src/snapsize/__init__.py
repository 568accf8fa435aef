"""A size gate for snapshot assertions."""

__version__ = "0.1.0"
