"""One module for each runner: how it is recognised, its matchers, its naming rule and its config keys.

A module under `javascript/` or `python/` is a runner by defining `RUNNER`. No other file learns its name.
"""
