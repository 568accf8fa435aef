"""Frozen records that the layers hand to each other. They know nothing else in snapsize."""
