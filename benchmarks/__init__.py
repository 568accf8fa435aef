"""Time snapsize against its peers, across its commands, and as its input grows."""
