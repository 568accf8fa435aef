"""Orders that several formats share. Ties keep the report's own order of place."""

from collections.abc import Iterable

from snapsize.model.finding import Finding
from snapsize.model.recording import Recording


def largest_first(recordings: Iterable[Recording]) -> list[Recording]:
    return sorted(recordings, key=lambda r: (-r.known_lines, -r.bytes, r.path, r.line))


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    """Errors before warnings; then what has no size, since it could be any; then the largest."""

    def rank(finding: Finding) -> tuple[bool, bool, int, int]:
        recording = finding.recording
        if recording is None:
            return finding.severity != "error", False, 0, 0
        return finding.severity != "error", True, -recording.known_lines, -recording.bytes

    return sorted(findings, key=rank)
