"""Find the files that name a matcher or hold a `snapsize:` comment, from their bytes alone."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import Any

from snapsize import limits
from snapsize.errors import Unreadable
from snapsize.frameworks.runner import Framework, Shares, Survey
from snapsize.resolve.modules import NO_LEADS
from snapsize.store import Store, Watched
from snapsize.syntax.excerpts import surroundings
from snapsize.tree.protocol import Tree

_DIRECTIVE = "snapsize"
_SHARED_NEEDLE = "naps"
"""In both "snapshot" and "snapsize", so one pass over the source serves both."""
_REACH = 48


def light(task: object) -> int:
    """The weight of a task that parses nothing."""
    return 300


def needles_for(words: Iterable[str]) -> list[bytes]:
    return sorted({(_SHARED_NEEDLE if _SHARED_NEEDLE in word else word).encode() for word in words})


def containing(tree: Tree, store: Store, paths: Sequence[str], needles: Sequence[bytes]) -> list[str]:
    return sorted({path for hits in store.search(tree, paths, needles).values() for path in hits})


def words_in(chunks: Iterable[bytes], needles: Sequence[bytes], vocabulary: Iterable[str]) -> list[str]:
    """Only the surroundings of each needle are searched for whole words."""
    near: set[bytes] = set()
    tail = b""
    for chunk in chunks:
        data = tail + chunk
        near.update(surroundings(data, needles, _REACH))
        tail = data[-2 * _REACH :]
    found = b" ".join(near).decode(errors="replace")
    return sorted(word for word in vocabulary if word in found and _stands_whole(re.escape(word), found))


def _stands_whole(word: str, text: str) -> bool:
    return re.search(rf"{word}(?<![\w$]{word})(?![\w$])", text) is not None


def survey(
    tree: Tree, store: Store, framework: Framework[Any], sources: Sequence[str], configured: Sequence[str]
) -> tuple[dict[str, Survey], list[str]]:
    """What each file that names a matcher shows, and the files that may hold a comment."""
    needles = needles_for([*framework.needles, *configured, _DIRECTIVE])
    vocabulary = {*framework.vocabulary, *configured, _DIRECTIVE}

    def look(files: Watched, task: tuple[str, Sequence[str]]) -> tuple[Survey | None, bool]:
        path = task[0]
        try:
            words = words_in(files.chunks(path), needles, vocabulary)
            matchers = [word for word in words if word != _DIRECTIVE]
            found = framework.survey(files, path, _opening(files, path), matchers) if matchers else None
        except Unreadable:
            return None, False
        return found if found and found.leads != NO_LEADS else None, _DIRECTIVE in words

    hits = containing(tree, store, sources, needles)
    tasks = [(path, configured) for path in hits]
    results = dict(
        zip(hits, store.each(tree, "survey", tasks, look, tuple[Survey | None, bool], light), strict=True)
    )
    return (
        {path: found for path, (found, _) in results.items() if found},
        [path for path, (_, commented) in results.items() if commented],
    )


def sharing(tree: Tree, store: Store, framework: Framework[Any], paths: Sequence[str]) -> dict[str, Shares]:
    """For files that name no matcher themselves: whether they may hand on the wrappers that they use."""

    def look(files: Watched, path: str) -> Survey:
        try:
            return Survey(NO_LEADS, framework.shares(path, _opening(files, path)))
        except Unreadable:
            return Survey(NO_LEADS)

    found = store.each(tree, "shares", paths, look, Survey, light)
    return {path: each.shares for path, each in zip(paths, found, strict=True)}


def _opening(files: Watched, path: str) -> bytes:
    """All of a file that is within the limit on source, and the start of any other."""
    try:
        return files.read(path, limits.SOURCE_BYTES)
    except Unreadable:
        return next(files.chunks(path), b"")
