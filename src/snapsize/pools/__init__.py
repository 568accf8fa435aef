"""One reader for each pool format: `read(chunks) -> Pool`. Readers know nothing of tests or paths."""

from typing import NamedTuple

from msgspec import Struct


class Entry(Struct, frozen=True, array_like=True, gc=False):
    key: str
    line: int
    lines: int
    bytes: int
    digest: int
    file: str | None = None
    """Set when the entry only points to a file that holds the value. Relative to the pool's folder."""


class Damage(NamedTuple):
    line: int
    cause: str


class Pool(Struct, frozen=True, array_like=True):
    header: str
    """The first line."""
    entries: list[Entry]
    """In the file's order. A key may come twice: that is damage, except in an AVA report."""
    damage: Damage | None = None
    """The first fault. Entries may be absent after it, so it rules out any proof that one is missing."""
    foreign: bool = False
    """Nothing in the file belongs to this format. It has no entries and no damage."""
