"""Path arithmetic on strings that may have holes.

Scanned code sees the project at `ROOT`, so no result depends on where the tree is checked out.
"""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Iterator

from snapsize.resolve import text
from snapsize.resolve.values import UNKNOWN, Unknown

_ABOVE = "/<above>"
ROOT = _ABOVE * 8 + "/<root>"
# A noncharacter. `normpath` cuts a path at a NUL before Python 3.11.5.
_HOLE = "\uffff"


def absolute(path: str) -> str:
    return f"{ROOT}/{path}" if path else ROOT


def within_root(path: str) -> str | None:
    """An absolute, normalised path as the tree names it. None when it lies outside."""
    return path[len(ROOT) + 1 :] if path == ROOT or path.startswith(ROOT + "/") else None


def outside_root(path: str) -> str:
    """An absolute path that lies outside the root, spelled from the root if it was reached from there."""
    return posixpath.relpath(path, ROOT) if path.startswith(_ABOVE) else path


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def child(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


def ancestors(folder: str) -> Iterator[str]:
    """The folder, then each one above it, ending with the root."""
    while folder:
        yield folder
        folder = folder_of(folder)
    yield ""


def fold(operation: Callable[..., str], *values: object) -> object:
    """Apply a function of strings to text with holes, each hole passing through as an opaque run."""

    def once(*combination: object) -> object:
        if any(_HOLE in text.starred(value) for value in combination):
            return UNKNOWN
        if (strings := text.known(combination)) is not None:
            return text.concat(operation(*strings))
        holes: list[Unknown] = []
        marked = []
        for value in combination:
            pieces = []
            for part in text.parts_of(value):
                if isinstance(part, Unknown):
                    holes.append(part)
                pieces.append(part if isinstance(part, str) else _mark(len(holes) - 1))
            marked.append("".join(pieces))
        result = operation(*marked).split(_HOLE)
        if len(result) % 2 == 0:
            return UNKNOWN
        return text.concat(*(holes[int(piece)] if n % 2 else piece for n, piece in enumerate(result)))

    return text.across(once, *values)


def _mark(number: int) -> str:
    return f"{_HOLE}{number}{_HOLE}"


def _normalised(path: str) -> str:
    segments: list[str] = []
    for segment in path.split("/"):
        if segment == ".." and segments and _HOLE in segments[-1]:
            # A hole may span any number of folders, so nothing is known of its parent but the hole.
            hole = segments[-1].split(_HOLE)[1]
            return _normalised(
                "/".join((*segments[:-2], _mark(int(hole)), *path.split("/")[len(segments) + 1 :]))
            )
        segments.append(segment)
    # `normpath` keeps exactly two leading slashes.
    return posixpath.normpath(path).replace("//", "/") if path else "."


def joined(*values: object) -> object:
    """As Node joins: a later absolute part does not discard the earlier ones."""
    return fold(lambda *parts: _normalised("/".join(filter(None, parts))), *values)


def resolved(*values: object) -> object:
    """As a shell would follow the parts in turn."""
    return fold(lambda *parts: _normalised(posixpath.join(*parts)), *values)


def _last_segment(operation: Callable[[str], str]) -> Callable[[object], object]:
    def apply(value: object) -> object:
        def once(one: object) -> object:
            last = text.parts_of(one)[-1]
            settled = isinstance(one, str) or (isinstance(last, str) and "/" in last)
            return fold(operation, one) if settled else text.holes(one)[-1]

        return text.across(once, value)

    return apply


parent = _last_segment(lambda path: posixpath.dirname(path.rstrip("/") or path) or ".")
basename = _last_segment(lambda path: posixpath.basename(path.rstrip("/")))
suffix = _last_segment(lambda path: posixpath.splitext(path.rstrip("/"))[1])
stem = _last_segment(lambda path: posixpath.splitext(posixpath.basename(path.rstrip("/")))[0])


def relative(start: object, path: object) -> object:
    """Both must be absolute."""
    if text.holes(start) or not text.starred(path).startswith("/"):
        return UNKNOWN
    return fold(lambda a, b: "" if a == b else posixpath.relpath(b, a), start, path)
