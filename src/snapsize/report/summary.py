"""What a run read, found and did not see."""

from collections import Counter
from collections.abc import Callable
from typing import get_args

from snapsize.model.finding import Finding, Report, Status
from snapsize.model.recording import KINDS
from snapsize.report.words import count

_UNSEEN = {
    "excluded": ("excluded file", " naming a matcher"),
    "unparsed": ("file", " naming a matcher in a language that is not parsed"),
    "foreign-pool": ("pool", " in a foreign format"),
    "submodule": ("submodule", ""),
    "sparse": ("path", " left out by a sparse checkout"),
    "outside": ("link", " leading out of the project"),
    "unreadable": ("path", " that could not be read"),
    "unread": ("file", " among recordings, with no reader found and none ruled out"),
    "unlocated": ("file", " with an assertion whose recording was not found"),
    "uncalled": ("file", " with an assertion helper that no test is seen to call"),
}
STATUS_PHRASES = {
    "existing": "already in the base",
    "fixed": "fixed",
    "fix-later": "to fix later",
    "harmless": "triaged as harmless",
    "allowed": "allowed by a comment",
}
_UNSEEN_PATHS_NAMED = 3


def open_findings(report: Report) -> list[Finding]:
    return [finding for finding in report.findings if finding.status == "open"]


def assertions(report: Report) -> int:
    """Each counts once, however many tests reach it."""
    return len({site.location for site in report.sites})


def by_kind(report: Report) -> dict[str, int]:
    counts = Counter([recording.kind for recording in report.recordings])
    return {kind: counts[kind] for kind in KINDS}


def by_status(report: Report) -> dict[str, int]:
    counts = Counter([finding.status for finding in report.findings])
    return {status: counts[status] for status in get_args(Status)}


def open_by_severity(report: Report) -> Counter[str]:
    return Counter([finding.severity for finding in open_findings(report)])


def verdict(report: Report) -> tuple[str, str]:
    """`Failed` or `Passed`, and the findings by status."""
    severities = open_by_severity(report)
    statuses = by_status(report)
    counts = f"{count(severities['error'], 'error')}, {count(severities['warning'], 'warning')}"
    accepted = ", ".join(f"{statuses[key]:,} {text}" for key, text in STATUS_PHRASES.items() if statuses[key])
    return "Failed" if severities["error"] else "Passed", f"{counts}; {accepted}" if accepted else counts


def coverage(report: Report, show_path: Callable[[str], str]) -> list[str]:
    """A sentence on what was read, and one for each kind of thing that was not."""
    unseen: dict[str, list[str]] = {}
    for item in report.unseen:
        unseen.setdefault(item.reason, []).append(item.path)
    sentences = [
        f"Read {count(report.files_read, 'source file')} {_tree(report)}, and found {_found(report)}."
    ]
    for reason, paths in sorted(unseen.items()):
        noun, rest = _UNSEEN[reason]
        named = ", ".join(map(show_path, paths[:_UNSEEN_PATHS_NAMED]))
        more = ", ..." if len(paths) > _UNSEEN_PATHS_NAMED else ""
        sentences.append(f"Not seen: {count(len(paths), noun)}{rest} ({named}{more}).")
    return sentences


def _found(report: Report) -> str:
    if not report.sites and not report.recordings:
        return "no snapshot assertions"
    kinds = ", ".join(f"{number:,} {kind}" for kind, number in by_kind(report).items() if number)
    found = f"{count(assertions(report), 'assertion')} and {count(len(report.recordings), 'recording')}"
    return f"{found} ({kinds})" if kinds else found


def _tree(report: Report) -> str:
    if report.tree.commit is None:
        return "with no git commit"
    state = "with uncommitted changes" if report.tree.dirty else "clean"
    against = f", against the base {report.base[:12]}" if report.base else ""
    return f"at commit {report.tree.commit[:12]} ({state}){against}"
