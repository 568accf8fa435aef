"""One row per recording, for a spreadsheet."""

import csv
import io

from snapsize.model.finding import Report
from snapsize.report import safe
from snapsize.report.order import largest_first

COLUMNS = ("kind", "lines", "bytes", "path", "line", "key", "sites", "runner", "test_file", "test")


def render_recordings(report: Report) -> str:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerow(COLUMNS)
    for r in largest_first(report.recordings):
        reader = (r.sites[0].runner, r.sites[0].test_file, r.sites[0].test) if r.sites else ("", "", "")
        writer.writerow(
            (
                r.kind,
                r.lines,
                r.bytes,
                _cell(r.path),
                r.line,
                _cell(r.key or ""),
                len(r.sites),
                *map(_cell, reader),
            )
        )
    return text.getvalue()


def _cell(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, even a quoted one."""
    text = safe.plain(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
