"""Match a path against a runner's glob, in polynomial time."""

import re
from fnmatch import fnmatchcase
from functools import lru_cache

_GROUP = r"\{([^{}()]*)\}|([?@+]?)\(([^{}()]*)\)"
_MOST_ALTERNATIVES = 512


@lru_cache(maxsize=512)
def _alternatives(pattern: str) -> list[str] | None:
    """Expand braces and groups, innermost first. None for a form that is not understood."""
    if "!(" in pattern or "*(" in pattern:
        return None
    waiting, plain = [pattern], []
    while waiting:
        each = waiting.pop()
        group = re.search(_GROUP, each)
        if group is None:
            plain.append(each)
            continue
        choices = (
            group[1].split(",") if group[1] is not None else group[3].split("|") + [""] * (group[2] == "?")
        )
        waiting += [each[: group.start()] + choice + each[group.end() :] for choice in choices]
        if len(waiting) + len(plain) > _MOST_ALTERNATIVES:
            return None
    return plain


def matches(pattern: str, path: str) -> bool | None:
    plain = _alternatives(pattern.removeprefix("./")) if len(pattern) < 1000 else None
    return None if plain is None else any(_matches(each.split("/"), path.split("/")) for each in plain)


def _matches(pattern: list[str], path: list[str]) -> bool:
    reached = {0}
    for segment in pattern:
        if segment == "**":
            reached = set(range(min(reached), len(path) + 1))
        else:
            reached = {n + 1 for n in reached if n < len(path) and _segment_matches(segment, path[n])}
        if not reached:
            return False
    return len(path) in reached


def _segment_matches(segment: str, name: str) -> bool:
    return (
        fnmatchcase(name, segment) if "*" in segment or "?" in segment or "[" in segment else name == segment
    )
