"""Assertions, and the stored values that they read."""

from typing import Literal

from msgspec import Struct

Kind = Literal["pooled", "file", "inline", "binary"]
KINDS: tuple[Kind, ...] = ("pooled", "file", "inline", "binary")


class Location(Struct, frozen=True, order=True, array_like=True, gc=False):
    """A path from the project root, with `/`. Lines and columns start at 1 and count characters."""

    path: str
    line: int = 1
    column: int = 1


class Site(Struct, frozen=True, order=True, array_like=True, gc=False):
    """One snapshot assertion, as reached from one test."""

    location: Location
    via: tuple[Location, ...]
    """The calls that lead to it when it sits in a wrapper, the test's own call first."""
    matcher: str
    runner: str
    test_file: str
    test: str
    """The test's titles joined by ` > `, with `*` for what is known only at run time."""
    steps: tuple[tuple[str, str], ...] = ()
    """How the address was derived, as (label, text). Filled only when a scan is asked to explain."""

    @property
    def entry(self) -> Location:
        """Where the test's author sees this assertion."""
        return self.via[0] if self.via else self.location


class Recording(Struct, frozen=True, array_like=True, gc=False):
    """One stored expected value. An inline one has its source file as `path`."""

    kind: Kind
    path: str
    key: str | None
    line: int
    lines: int | None
    """None for a binary recording, and for one that could not be measured."""
    bytes: int
    digest: int
    """Of the value alone, so it survives a rename or a move."""
    sites: tuple[Site, ...] = ()
    at_least: int = 0
    """For an interpolated inline value: the lines in its static parts. `bytes` counts those parts too."""

    @property
    def known_lines(self) -> int:
        return self.lines or self.at_least
