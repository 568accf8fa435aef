"""What the reader of standard output can show."""

import os
import sys

from snapsize.report.paint import COLOURED, PLAIN, Paint


def stdout_paint() -> Paint:
    if os.environ.get("NO_COLOR"):
        return PLAIN
    if os.environ.get("FORCE_COLOR", "0") not in ("", "0"):
        return COLOURED
    return COLOURED if sys.stdout.isatty() and os.environ.get("TERM") != "dumb" else PLAIN
