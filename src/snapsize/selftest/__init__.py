"""Check an install against projects that must fail and projects that must pass. See docs/selftest.md."""
