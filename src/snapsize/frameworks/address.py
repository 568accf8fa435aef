"""Where an assertion keeps its recording. Paths are absolute, and like keys they may have holes."""

from collections.abc import Callable, Iterator

from msgspec import Struct

from snapsize.model.recording import Site
from snapsize.pools import Pool
from snapsize.syntax.facts import UNDEFINED

PoolReader = Callable[[Iterator[bytes]], Pool]


class Pooled(Struct):
    pool: object
    key: object
    reader: PoolReader
    written: object = ""
    """The part of the pool's path that the author wrote. A hole in it is `unmeasurable`."""


class Stored(Struct):
    """A whole file."""

    path: object
    written: object = ""
    """The part of the path that the author wrote. A hole in it is `unmeasurable`."""
    expects_match: bool = False
    """The holes are the runner's own (a platform, an extension), so a file is missing if none matches."""


class Inline(Struct):
    value: object = UNDEFINED
    """The argument, still lazy so that it can be traced to the literal. `UNDEFINED` when there is none."""


class Elsewhere(Struct):
    """An assertion whose recording cannot be located. With a reason, it is `unmeasurable`."""

    reason: str = ""


Address = Pooled | Stored | Inline | Elsewhere


class Assertion(Struct):
    site: Site
    address: Address
    certain: bool
    """It runs whenever its file does, as far as this run could see."""
    stray: bool
    """No test was seen to reach it."""
    literal: "Literal | None" = None


class Literal(Struct):
    """An inline value as written."""

    path: str
    line: int
    text: str
    """Decoded when it is a string, and then without its interpolations."""
    source_lines: int
    computed: str = ""
    """The first expression in it that is known only at run time."""
