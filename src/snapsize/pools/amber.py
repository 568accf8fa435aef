"""syrupy's `.ambr` pools: `# name: key`, the value indented two spaces, then a divider."""

import re
from collections.abc import Iterator

from snapsize.errors import Unreadable
from snapsize.pools import Pool
from snapsize.pools.stream import Stream, read_pool, unexpected

_SIGNS = re.compile(rb"# (?:serializer version|name):")
_MARGIN_TEXT = re.compile(rb"\n[^ \n]")
_NAME = b"# name:"
# syrupy wrote the bare divider before version 2.
_DIVIDERS = (b"# ---", b"---")


def read(chunks: Iterator[bytes]) -> Pool:
    return read_pool(chunks, _SIGNS, _parse)


def _parse(stream: Stream) -> None:
    while (text := stream.next_line()) is not None:
        if text.startswith(_NAME):
            _entry(stream, text.removeprefix(_NAME).strip())
        elif text.strip() and not text.startswith(b"#"):
            raise unexpected(text, stream.line, "`# name:`")


def _entry(stream: Stream, key: bytes) -> None:
    line = stream.line
    if not key:
        raise Unreadable("an entry has no name", line)
    size = stream.block(_MARGIN_TEXT, b"  ")
    divider = stream.next_line()
    if divider is None:
        raise Unreadable("the file ends inside this entry", line)
    if divider.rstrip() not in _DIVIDERS:
        raise unexpected(divider, stream.line, "an indented line or `# ---`")
    stream.add(key, line, size)
