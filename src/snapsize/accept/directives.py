"""The grammar of `snapsize:` comments, and which assertions each one speaks for."""

import re
from collections.abc import Iterable
from typing import Generic, TypeVar

from msgspec import Struct

from snapsize.model.inventory import Comment, Problem
from snapsize.model.recording import Location, Site
from snapsize.rules import RULES

T = TypeVar("T")

_ITEM = r"(?:(\d{1,3}(?:[,_]\d{3}){1,5}|\d{1,18})\s*(line|byte)s?\b|([^\s,]+))"


class Allow(Struct, frozen=True, eq=False):
    comment: Comment
    rules: frozenset[str]
    lines: int | None
    bytes: int | None
    reason: str


class Reads(Struct, frozen=True, eq=False):
    comment: Comment
    glob: str


def parse(comment: Comment) -> Allow | Reads | Problem:
    """A malformed comment is a `stale` problem, and accepts nothing."""
    request, *reason = re.split(r"(?:^|\s)--(?:\s|$)", comment.text, maxsplit=1)
    verb, *rest = request.split(None, 1) or [""]
    argument = "".join(rest).strip()
    try:
        if verb == "allow":
            return _allow(comment, argument, "".join(reason).strip())
        if verb != "reads":
            raise ValueError("it must start with `allow` or `reads`")
        if not argument:
            raise ValueError("`reads` needs a glob, such as ./expected/*.out")
        return Reads(comment, argument)
    except ValueError as error:
        return stale(comment, f"is malformed: {error}")


def stale(comment: Comment, cause: str) -> Problem:
    request = comment.text.partition(" --")[0]
    return Problem("stale", comment.location, f"the comment `snapsize: {request}` {cause}", request)


def _allow(comment: Comment, argument: str, reason: str) -> Allow:
    if not reason:
        raise ValueError("it needs a reason, after ` -- `")
    rules = set()
    sizes: dict[str, int] = {}
    for number, unit, word in re.findall(_ITEM, argument):
        if unit in sizes:
            raise ValueError(f"it gives {unit}s twice")
        if unit:
            sizes[unit] = int(number.replace(",", ""))
            rules.add("oversize")
        elif word in RULES and word != "stale":
            rules.add(word)
        elif word != "and":
            raise ValueError(f"`{word}` is not `N lines`, `N bytes` or a rule that can be allowed")
    if not rules:
        raise ValueError("`allow` needs `N lines`, `N bytes` or a rule")
    if "oversize" in rules and not sizes:
        raise ValueError("`oversize` is allowed by a size: `N lines` or `N bytes`")
    return Allow(comment, frozenset(rules), sizes.get("line"), sizes.get("byte"), reason)


class Coverage(Generic[T]):
    """Looks up the directives that speak for a place."""

    def __init__(self, directives: Iterable[tuple[Comment, T]]) -> None:
        self._files: dict[str, dict[int, list[T]]] = {}
        for comment, directive in directives:
            lines = self._files.setdefault(comment.location.path, {})
            for line in range(comment.first_line, comment.last_line + 1):
                lines.setdefault(line, []).append(directive)

    def at(self, place: Location) -> list[T]:
        lines = self._files.get(place.path)
        return lines.get(place.line, []) if lines else []

    def on_the_way_to(self, site: Site) -> list[T]:
        return [directive for call in (*site.via, site.location) for directive in self.at(call)]
