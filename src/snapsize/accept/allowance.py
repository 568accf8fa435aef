"""What a comment, a triage entry and the merge base have in common: each accepts a finding up to a size."""

from msgspec import structs

from snapsize.model.finding import Finding, Size, Status
from snapsize.model.inventory import Inventory
from snapsize.model.recording import Recording
from snapsize.rules.oversize import counted, growth
from snapsize.settings import Settings


def outgrown(finding: Finding, settings: Settings, lines: int | None, size: int | None) -> str:
    """The measure, `lines` or `bytes`, in which a finding passes what was accepted. Empty when none does."""
    recording = finding.recording
    if finding.rule != "oversize" or recording is None:
        return ""
    return growth(recording, settings.ceiling(recording), lines, size)


def accepted(finding: Finding, status: Status, reason: str) -> Finding:
    return structs.replace(finding, status=status, reason=reason, previous=None)


def reopened(
    finding: Finding, settings: Settings, lines: int | None, size: int | None, source: str
) -> Finding:
    """`source` words the acceptance that is too small, with `{}` for its size."""
    assert finding.recording is not None
    unit = outgrown(finding, settings, lines, size)
    amount = lines if unit == "lines" else size
    note = source.format(f"no size in {unit}" if amount is None else counted(amount, unit))
    ceiling = settings.ceiling(finding.recording)
    previous = Size(ceiling.lines if lines is None else lines, (ceiling.bytes or 0) if size is None else size)
    return structs.replace(finding, message=f"{finding.message}; {note}", previous=previous)


def is_measured(recording: Recording) -> bool:
    """An interpolated inline value counts: its static parts have a size."""
    return recording.lines is not None or recording.kind in ("inline", "binary")


def unread_paths(inventory: Inventory) -> set[str]:
    """Files that could not be read in full. Finding nothing in one shows nothing to be stale or fixed."""
    damaged = {p.location.path for p in inventory.problems if p.rule == "unmeasurable" and p.site is None}
    return damaged | {recording.path for recording in inventory.recordings if not is_measured(recording)}
