"""From a tree to its inventory: which files to run, what their assertions read, and what nothing reads."""
