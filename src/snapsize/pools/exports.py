"""Pools of ``exports[`key`] = `value`;``, as Jest, Vitest, Bun, node:test, Deno and tap write them."""

import re
from collections.abc import Iterator

from snapsize import limits
from snapsize.errors import Unreadable
from snapsize.measure import Measure, Tally
from snapsize.pools import Pool
from snapsize.pools.stream import MARGIN, Stream, read_pool, unexpected

_SIGNS = re.compile(
    rb"// (?:Jest|Vitest|Bun) Snapshot|export const snapshot\b|\b(?:exports|snapshot)\[|TAP_SNAPSHOT"
)
_FILLER = rb"(?>(?:[\s;]++|//[^\n]*+|/\*(?s:.*?)\*/|['\"]use strict['\"]|export const snapshot = \{\})*)"
_ENTRY = re.compile(
    _FILLER + rb"((?:module\.)?exports|snapshot)\[\s*+"
    rb"(`(?>(?:[^`\\]++|\\(?s:.))*)`|'(?>(?:[^'\\\n]++|\\.)*)'|\"(?>(?:[^\"\\\n]++|\\.)*)\")"
    rb"\s*+\]\s*+=\s*+[`'\"]"
)
_ESCAPE = (rb"(?s)\\(?:u([dD][89abAB]H{2})\\u([dD][c-fC-F]H{2})|u\{(H{1,5})\}|u(H{4})|x(H{2})|(.))").replace(
    b"H", rb"[\da-fA-F]"
)
_LETTERS = {
    b"n": b"\n",
    b"r": b"\r",
    b"t": b"\t",
    b"b": b"\b",
    b"f": b"\f",
    b"v": b"\v",
    b"0": b"\0",
    b"\n": b"",
}
_LONGEST_ESCAPE = len(rb"\ud83d\ude00")
_BACKSLASH = ord("\\")


def read(chunks: Iterator[bytes]) -> Pool:
    return read_pool(chunks, _SIGNS, _parse)


def _parse(stream: Stream) -> None:
    while entry := stream.match(_ENTRY):
        stream.take(entry.start(1))
        line = stream.line
        quote = stream.take(entry.end())[-1:]
        key = entry[2][1:-1]
        size = _value(stream, quote, line)
        stream.add(_unescape(key) if _BACKSLASH in key else key, line, size)
    if filler := stream.match(re.compile(_FILLER)):
        stream.take(filler.end())
    if rest := stream.peek(MARGIN):
        cut_off = len(stream.peek(limits.KEY_BYTES)) == limits.KEY_BYTES and _SIGNS.match(rest)
        limit = f", with a key of under {limits.KEY_BYTES:,} bytes" if cut_off else ""
        raise unexpected(rest, stream.line, f"an entry{limit}")


def _value(stream: Stream, quote: bytes, line: int) -> Measure:
    """Measure up to the closing quote, leaving out the line breaks that pad the value."""
    tally = Tally()
    if stream.peek(1) == b"\n":
        stream.at += 1
        stream.line += 1
    while True:
        buffer, start = stream.buffer, stream.at
        end = buffer.find(quote, start)
        while end > start and buffer[end - 1] == _BACKSLASH and _is_escaped(buffer, start, end):
            end = buffer.find(quote, end + 1)
        if end >= 0:
            padded = end > start and buffer[end - 1] == 10 and not _is_escaped(buffer, start, end - 1)
            _add(stream, end - padded, quote, tally)
            stream.at = end + 1
            stream.line += padded
            return tally.measure()
        if len(buffer) - start > 2 * MARGIN:
            _add(stream, _between_escapes(buffer, start, len(buffer) - MARGIN), quote, tally)
        if not stream.fill():
            # The first fault must not depend on where the chunks were cut.
            _add(stream, len(buffer), quote, tally)
            raise Unreadable("the file ends inside this entry", line)


def _is_escaped(buffer: bytes, start: int, at: int) -> bool:
    """Whether an odd number of backslashes comes before `at`."""
    reach = 4
    while True:
        before = buffer[max(start, at - reach) : at]
        run = len(before) - len(before.rstrip(b"\\"))
        if run < reach:
            return run % 2 == 1
        reach *= 16


def _between_escapes(buffer: bytes, start: int, near: int) -> int:
    """A place at or just before `near` where a cut splits no escape, nor a pair of surrogates, nor `${`."""
    last = buffer.rfind(b"\\", near - _LONGEST_ESCAPE, near)
    if last < 0:
        return near - (buffer[near - 1 : near + 1] == b"${")
    if _is_escaped(buffer, start, last):
        return last + 1
    pair = re.compile(_ESCAPE).match(buffer, last - 6)
    return last - 6 if pair and pair[1] and not _is_escaped(buffer, start, last - 6) else last


def _add(stream: Stream, end: int, quote: bytes, tally: Tally) -> None:
    line = stream.line
    piece = stream.take(end)
    if b"$" in piece and quote == b"`":
        at = piece.find(b"${")
        while at >= 0 and _is_escaped(piece, 0, at):
            at = piece.find(b"${", at + 2)
        if at >= 0:
            stream.note(line + piece.count(b"\n", 0, at), "a value is computed with ${...}")
    if _BACKSLASH in piece:
        tally.add(_unescape(piece))
    else:
        tally.add(piece, stream.line - line)


def _unescape(raw: bytes) -> bytes:
    """Runners write three escapes, in great numbers. Only the others are worth a pattern."""
    if b"\xff" not in raw:
        plain = raw.replace(b"\\\\", b"\xff").replace(b"\\`", b"`").replace(b"\\$", b"$")
        if _BACKSLASH not in plain:
            return plain.replace(b"\xff", b"\\")
    return re.sub(_ESCAPE, _character, raw)


def _character(escape: re.Match[bytes]) -> bytes:
    if escape[6]:
        return _LETTERS.get(escape[6], escape[6])
    if escape[1]:
        return bytes.fromhex((escape[1] + escape[2]).decode()).decode("utf-16-be").encode()
    return chr(int(escape[3] or escape[4] or escape[5], 16)).encode(errors="replace")
