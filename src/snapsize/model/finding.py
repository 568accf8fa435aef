"""What a scan reports."""

from typing import Literal

from msgspec import Struct

from snapsize.model.inventory import Unseen
from snapsize.model.recording import Location, Recording, Site

Severity = Literal["error", "warning"]
Status = Literal["open", "harmless", "fix-later", "allowed", "existing", "fixed"]


class Size(Struct, frozen=True, array_like=True, gc=False):
    lines: int | None
    bytes: int


class Identity(Struct, frozen=True, order=True, array_like=True, gc=False):
    """Names a finding with no line number or size, so that it outlives edits around it."""

    path: str
    key: str = ""
    test: str = ""
    subject: str = ""


class Finding(Struct, frozen=True, array_like=True, gc=False):
    rule: str
    severity: Severity
    location: Location
    message: str
    identity: Identity
    recording: Recording | None = None
    site: Site | None = None
    status: Status = "open"
    previous: Size | None = None
    """For one that grew: the size that the merge base, the triage file or a comment had accepted."""
    reason: str = ""
    """What the comment or the triage entry that covers it gives as its reason."""

    @property
    def fails(self) -> bool:
        return self.status == "open" and self.severity == "error"


class TreeState(Struct, frozen=True):
    commit: str | None
    dirty: bool


class Report(Struct, frozen=True):
    """One finished run, narrowed to the paths asked for. Reporters only render it."""

    root: str
    """Absolute path of the project root."""
    prefix: str
    """From the git top level to the root, ending in `/`; empty when they are the same or there is no git."""
    tree: TreeState
    base: str | None
    """The merge base that findings were compared with."""
    recordings: list[Recording]
    findings: list[Finding]
    """Of every status, in order of place."""
    sites: list[Site]
    files_read: int
    unseen: list[Unseen]

    @property
    def fails(self) -> bool:
        return any(finding.fails for finding in self.findings)
