"""The snapshot libraries of Python."""
