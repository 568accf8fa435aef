"""Comments, the triage file and the merge base. Each sets the status of findings that others made."""
