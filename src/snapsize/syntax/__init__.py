"""Lower source files to facts that are the same for every language.

Facts depend on the bytes and the dialect alone: no path, no settings, no other file.
"""
