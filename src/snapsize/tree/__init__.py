"""List and read files. The only code that touches the scanned disk; it knows nothing of snapshots."""
