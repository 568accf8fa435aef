"""Recognise a recording that was renamed and edited at once, by the text that it kept.

Size alone would let deleting one large recording pay for an unrelated new one.
"""

import re
from collections import Counter
from collections.abc import Iterator

from xxhash import xxh3_64_intdigest

from snapsize.accept.base.pairing import Item
from snapsize.errors import Unreadable
from snapsize.limits import SOURCE_BYTES
from snapsize.tree.protocol import Files

_BOUNDARY = re.compile(rb"[\n,;>]|\\n")
# Only a piece that few recordings share points to a candidate. That keeps the search linear.
_FEW = 16
_CANDIDATES = 8


def pairs(old: list[Item], new: list[Item], base: Files, tree: Files) -> Iterator[tuple[Item, Item]]:
    """The most alike first. At least half of a new recording's distinct pieces must be the old one's."""
    then = list(_pieces(old, base))
    holders: dict[int, list[int]] = {}
    for number, pieces in enumerate(then):
        for piece in pieces:
            holders.setdefault(piece, []).append(number)
    scored = []
    for index, pieces in enumerate(_pieces(new, tree)):
        votes = Counter(n for piece in pieces if len(held := holders.get(piece, ())) <= _FEW for n in held)
        likely = sorted(votes, key=lambda number: (-votes[number], number))[:_CANDIDATES]
        # Recordings too alike to tell apart are taken to have kept their order.
        for number in {*likely, min(index, len(old) - 1)}:
            shared = len(pieces & then[number])
            if shared and shared * 2 >= len(pieces):
                alike = shared / (len(pieces) + len(then[number]) - shared)
                scored.append((-alike, abs(number - index), index, number))
    taken: set[Item] = set()
    for _, _, index, number in sorted(scored):
        if taken.isdisjoint(pair := (old[number], new[index])):
            taken.update(pair)
            yield pair


def _pieces(items: list[Item], files: Files) -> Iterator[set[int]]:
    """Items come in order of path, so each file is read once."""
    path, lines = "", [b""]
    for item in items:
        recording = item.recording
        if recording is None or recording.kind == "binary":
            yield set()
            continue
        if recording.path != path:
            path = recording.path
            try:
                lines = files.read(path, SOURCE_BYTES).split(b"\n")
            except Unreadable:
                lines = []
        # The first line may hold only the key or the call.
        text = b"\n".join(lines[recording.line - 1 : recording.line + recording.known_lines])
        yield {xxh3_64_intdigest(piece) for raw in _BOUNDARY.split(text) if (piece := raw.strip())}
