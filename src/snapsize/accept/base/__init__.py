"""Compare a scan with the merge base's, so that only what a change introduced or made larger stays open."""
