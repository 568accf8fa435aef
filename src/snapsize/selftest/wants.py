"""Read what a case expects from its `want` comments and its wants.txt."""

import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from snapsize.model.recording import KINDS
from snapsize.rules import RULES

WANTS_FILE = "wants.txt"

_COMMENT = re.compile(r"(?://|#) want:(.*)")
_PLACED = re.compile(r"(.+?):(\d+): (.*)")
_RECORDING_DETAILS = ("key", "path", "lines", "runner")
_FINDING_DETAILS = (*_RECORDING_DETAILS, "column", "status")


class MalformedWant(Exception):
    pass


class Want(Struct, frozen=True):
    path: str
    line: int
    text: str
    form: str
    """`finding`, `ok` or `no`."""
    rule: str = ""
    fragment: str = ""
    details: dict[str, str] = {}


def read_wants(case: Path) -> list[Want]:
    wants: list[Want] = []
    for file in sorted(path for path in case.rglob("*") if path.is_file()):
        path = file.relative_to(case).as_posix()
        lines = file.read_bytes().decode(errors="replace").split("\n")
        for place in _listed(case, lines) if path == WANTS_FILE else _commented(path, lines):
            wants += _parse(*place)
    return wants


def _commented(path: str, lines: list[str]) -> Iterator[tuple[str, int, str]]:
    waiting: list[str] = []
    for number, line in enumerate(lines, 1):
        if comment := _COMMENT.search(line):
            waiting.append(comment[1])
        if not comment or line[: comment.start()].strip() or number == len(lines):
            yield from ((path, number, text) for text in waiting)
            waiting = []


def _listed(case: Path, lines: list[str]) -> Iterator[tuple[str, int, str]]:
    for number, line in enumerate(lines, 1):
        if line.strip() and not line.startswith("#"):
            placed = _PLACED.fullmatch(line.strip())
            if not placed or not (case / placed[1]).is_file():
                raise MalformedWant(f"{WANTS_FILE}:{number}: not `PATH:LINE: WANT` for a file of this case")
            yield placed[1], int(placed[2]), placed[3]


def _parse(path: str, line: int, text: str) -> list[Want]:
    lexer = shlex.shlex(text, posix=True, punctuation_chars=";")
    lexer.whitespace_split = True
    lexer.commenters = ""
    groups: list[list[str]] = [[]]
    try:
        for word in lexer:
            if word == ";":
                groups.append([])
            else:
                groups[-1].append(word)
        return [_want(path, line, words) for words in groups]
    except ValueError as error:
        raise MalformedWant(f"{path}:{line}: cannot read the want `{text.strip()}`: {error}") from error


def _want(path: str, line: int, words: list[str]) -> Want:
    text = shlex.join(words)
    match words:
        case ["ok", *details]:
            return Want(path, line, text, "ok", details=_details(details, _RECORDING_DETAILS))
        case ["no", rule] if rule in RULES:
            return Want(path, line, text, "no", rule)
        case [rule, fragment, *details] if rule in RULES and fragment:
            pinned = {"status": "open", **_details(details, _FINDING_DETAILS)}
            return Want(path, line, text, "finding", rule, fragment, pinned)
    raise ValueError("it is not `ok`, `no RULE`, or a rule and a part of its message")


def _details(words: list[str], names: tuple[str, ...]) -> dict[str, str]:
    details: dict[str, str] = {}
    for word in words:
        name, equals, value = word.partition("=")
        if word in KINDS:
            details["kind"] = word
        elif equals and name in names:
            details[name] = value
        else:
            raise ValueError(f"`{word}` is not a kind, or one of {', '.join(f'{name}=' for name in names)}")
    return details
