"""What a comment, a triage entry and the merge base have in common: each accepts a finding up to a size."""

from msgspec import structs

from snapsize.model.finding import Finding, Size, Status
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


def unread_paths(findings: list[Finding]) -> set[str]:
    """Files that could not be read in full. That nothing was found in one proves no acceptance stale."""
    return {
        finding.identity.path
        for finding in findings
        if finding.rule == "unmeasurable"
        and (finding.site is None or (finding.recording is not None and finding.recording.kind != "inline"))
    }
