"""One module per output format. They render a finished report, and never decide a status."""
