"""Move a finding to the line that the change touched.

Code scanning shows an alert in a pull request only when its line is in the diff, and a recording can grow
while its assertion stays as it was.
"""

from contextlib import closing
from functools import cache

from msgspec import structs

from snapsize.errors import Unreadable
from snapsize.limits import SOURCE_BYTES
from snapsize.model.finding import Finding, Report
from snapsize.model.recording import Location, Recording
from snapsize.tree.protocol import Files
from snapsize.tree.revision import RevisionTree
from snapsize.tree.working import WorkingTree

_Lines = list[bytes]


def at_changed_lines(report: Report, working: WorkingTree, base: str) -> Report:
    @cache
    def versions(path: str) -> tuple[_Lines, dict[bytes, list[int]], _Lines]:
        old = _lines(before, path) if before.has(path) else []
        positions: dict[bytes, list[int]] = {}
        for index, line in enumerate(old):
            positions.setdefault(line, []).append(index)
        return old, positions, _lines(working, path)

    def moved(finding: Finding) -> Finding:
        recording = finding.recording
        if finding.status != "open" or finding.rule != "oversize" or recording is None:
            return finding
        try:
            line = _first_changed(recording, *versions(recording.path))
        except Unreadable:
            return finding
        return finding if line is None else structs.replace(finding, location=Location(recording.path, line))

    with closing(working):
        before = RevisionTree(working, base)
        return structs.replace(report, findings=list(map(moved, report.findings)))


def _lines(tree: Files, path: str) -> _Lines:
    return tree.read(path, SOURCE_BYTES).replace(b"\r\n", b"\n").split(b"\n")


def _first_changed(
    recording: Recording, old: _Lines, positions: dict[bytes, list[int]], new: _Lines
) -> int | None:
    """Where the recording stops agreeing with the old text that starts as it does. None if it never does."""
    start = recording.line - 1
    text = new[start : start + recording.known_lines + 2]
    agreeing = 0
    for origin in positions.get(text[0], ()):
        pairs = enumerate(zip(text, old[origin : origin + len(text)], strict=False))
        agreeing = max(agreeing, next((n for n, (now, was) in pairs if now != was), len(old) - origin))
    return recording.line + agreeing if agreeing < len(text) else None
