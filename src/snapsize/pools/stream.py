"""What every reader shares: a bounded window on a file, and the answers that no format changes."""

import re
from collections.abc import Callable, Iterator

from snapsize import limits
from snapsize.errors import Unreadable
from snapsize.measure import LFS_CAUSE, Measure, Tally, is_binary, lfs_pointer, opening, with_plain_line_ends
from snapsize.pools import Damage, Entry, Pool

MARGIN = 64
"""Bytes kept back from a piece, so that no terminator or escape is seen by halves."""

_HEADER_BYTES = 200
_CONFLICT_MARKERS = (b"<<<<<<<", b"|||||||", b"=======", b">>>>>>>")


class Stream:
    """A cursor over text with `\\n` line ends, and the entries read so far."""

    __slots__ = ("_chunks", "_keys", "at", "buffer", "damage", "entries", "line")

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = with_plain_line_ends(chunks)
        self._keys: set[str] = set()
        self.buffer = b""
        self.at = 0
        self.line = 1
        self.entries: list[Entry] = []
        self.damage: Damage | None = None

    def fill(self) -> bool:
        """At least double what lies ahead, so that retrying a search stays linear. False at the end."""
        parts = [self.buffer[self.at :]]
        wanted = len(parts[0])
        for chunk in self._chunks:
            parts.append(chunk)
            wanted -= len(chunk)
            if wanted <= 0:
                break
        if len(parts) == 1:
            return False
        self.buffer, self.at = b"".join(filter(None, parts)), 0
        return True

    def peek(self, size: int) -> bytes:
        while len(self.buffer) - self.at < size and self.fill():
            pass
        return self.buffer[self.at : self.at + size]

    def take(self, end: int) -> bytes:
        piece = self.buffer[self.at : end]
        self.at = end
        self.line += piece.count(b"\n")
        return piece

    def match(self, pattern: re.Pattern[bytes]) -> re.Match[bytes] | None:
        """Match at the cursor, without moving it. More text must not be able to change a match."""
        while True:
            match = pattern.match(self.buffer, self.at, self.at + limits.KEY_BYTES)
            if match or len(self.buffer) - self.at >= limits.KEY_BYTES or not self.fill():
                return match

    def next_line(self) -> bytes | None:
        """Move to the end of the next line that is not empty, and return it."""
        while self.peek(1) == b"\n":
            self.take(_skip_breaks(self.buffer, self.at))
        while (end := self.buffer.find(b"\n", self.at)) < 0:
            if len(self.buffer) - self.at > limits.KEY_BYTES or not self.fill():
                end = len(self.buffer)
                break
        if end - self.at > limits.KEY_BYTES:
            raise Unreadable(
                f"a line outside any value is over the limit of {limits.KEY_BYTES:,} bytes", self.line
            )
        return self.take(end) or None

    def block(self, stop: re.Pattern[bytes], indent: bytes) -> Measure:
        """Measure from the line break at the cursor up to `stop`, or to the end of the file."""
        tally = Tally()
        first = True
        while True:
            found = stop.search(self.buffer, self.at)
            if found:
                piece, last = self.take(found.start()), True
            elif last := not self.fill():
                piece = self.take(len(self.buffer)).removesuffix(b"\n")
            elif stop.search(self.buffer) or (cut := len(self.buffer) - MARGIN) <= MARGIN:
                continue
            else:
                line_start = self.buffer.rfind(b"\n", cut - len(indent), cut)
                piece = self.take(cut if line_start < 0 else line_start)
            tally.add(piece.replace(b"\n" + indent, b"\n")[first:])
            if last:
                return tally.measure()
            first = False

    def add(
        self, key: bytes, line: int, size: Measure, *, unique: bool = True, file: str | None = None
    ) -> None:
        text = key.decode(errors="replace")
        if "\ufffd" in text and text.encode() != key:
            self.note(line, "a key is not valid UTF-8")
        if unique:
            if text in self._keys:
                self.note(line, "an earlier entry has the same key")
            self._keys.add(text)
        self.entries.append(Entry(text, line, size.lines, size.bytes, size.digest, file))

    def note(self, line: int, cause: str) -> None:
        if self.damage is None:
            self.damage = Damage(line, cause)


def _skip_breaks(buffer: bytes, at: int) -> int:
    near = buffer[at : at + MARGIN]
    return at + len(near) - len(near.lstrip(b"\n"))


def unexpected(text: bytes, line: int, wanted: str) -> Unreadable:
    if text.startswith(_CONFLICT_MARKERS):
        return Unreadable("it holds a merge conflict marker", line)
    return Unreadable(f"expected {wanted}", line)


def read_pool(chunks: Iterator[bytes], signs: re.Pattern[bytes], parse: Callable[[Stream], None]) -> Pool:
    """Run a format's parser. A file that it can make nothing of is foreign unless it opens with `signs`."""
    try:
        head, chunks = opening(chunks)
        binary = is_binary(head)
        if lfs_pointer(head):
            raise Unreadable(LFS_CAUSE)
        if b"\r" in head and b"\n" not in head and signs.search(head):
            raise Unreadable("its lines end in CR alone, not LF or CRLF")
    except Unreadable as fault:
        return Pool("", [], Damage(fault.line, fault.cause))
    stream = Stream(chunks)
    header = stream.peek(_HEADER_BYTES).partition(b"\n")[0].decode(errors="replace")
    try:
        parse(stream)
    except Unreadable as fault:
        if not stream.entries and not signs.search(head) and not head.startswith(_CONFLICT_MARKERS):
            return Pool("" if binary else header, [], foreign=True)
        stream.note(fault.line, fault.cause)
    return Pool(header, stream.entries, stream.damage)
