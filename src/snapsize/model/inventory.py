"""What a tree holds, before any ceiling or verdict is applied."""

from typing import Literal

from msgspec import Struct

from snapsize.model.recording import Location, Recording, Site

ProblemRule = Literal["unmeasurable", "missing", "orphan", "stale", "self-updating", "silent-mint"]


class Problem(Struct, frozen=True, array_like=True, gc=False):
    """A proven fault that no setting can change. A rule decides how loudly to report it."""

    rule: ProblemRule
    location: Location
    message: str
    subject: str = ""
    """What is at fault (an expression, a key, an option), with no line number, counter or size in it."""
    site: Site | None = None
    recording: Recording | None = None
    run_time_path: bool = False
    """A `snapsize: reads` comment can answer it."""


class Comment(Struct, frozen=True, array_like=True, gc=False):
    """A `snapsize:` comment, and the lines of its own file that it speaks for."""

    location: Location
    text: str
    """What follows `snapsize:`, stripped, with continuation lines of a block comment joined."""
    first_line: int
    last_line: int


class Unseen(Struct, frozen=True, order=True, array_like=True, gc=False):
    """Something that may hold assertions or recordings, and that the scan did not look into."""

    reason: Literal[
        "excluded",
        "unparsed",
        "foreign-pool",
        "submodule",
        "sparse",
        "outside",
        "uncalled",
        "unreadable",
        "unread",
        "unlocated",
    ]
    path: str


class Inventory(Struct, frozen=True):
    recordings: list[Recording]
    problems: list[Problem]
    comments: list[Comment]
    sites: list[Site]
    """Every assertion found, with or without a recording."""
    sources: list[str]
    """The source files that were searched."""
    unseen: list[Unseen]
