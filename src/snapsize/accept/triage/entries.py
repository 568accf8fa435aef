"""Read and check the triage file."""

import posixpath
import re
from functools import cached_property
from typing import Any

import msgspec
from msgspec import Struct

from snapsize import tomlfile
from snapsize.errors import CannotMeasure
from snapsize.model.finding import Finding
from snapsize.rules import RULES
from snapsize.settings import Count

TRIAGE_FILE = "snapsize-triage.toml"
VERDICTS = ("harmless", "fix-later", "live-bug")
FORMAT_VERSION = 1

Name = tuple[str, str, str]
"""The rule, the path, and the key or the test."""

_TRIAGED_RULES = tuple(rule for rule in RULES if rule != "stale")
# Strings and comments are matched too, so that a header inside one is passed over.
_TOKEN = (
    r'''(?ms)(?P<header>^[ \t]*+\[[^\n#]*+)|(?P<comment>#[^\n]*+)|"""(?:[^"\\]|\\.|"(?!""))*+"{3,5}'''
    r"""|'''.*?'{3,5}|"(?:[^"\\]|\\.)*+"|'[^']*+'|[^\s"'#]++"""
)


class Entry(Struct, forbid_unknown_fields=True, gc=False):
    rule: str
    path: str
    verdict: str
    reason: str
    key: str = ""
    test: str = ""
    lines: Count | None = None
    bytes: Count | None = None

    @property
    def name(self) -> Name:
        return self.rule, self.path, self.key or self.test

    def __str__(self) -> str:
        return f'"{self.key or self.test}" in {self.path}' if self.key or self.test else self.path


class _Layout(Struct, forbid_unknown_fields=True):
    version: int = FORMAT_VERSION
    reasons: dict[str, str] = {}
    finding: list[Any] = []


class Span(Struct):
    """From an entry's header to the end of its last value's line, in characters."""

    line: int
    start: int
    end: int


def name_of(finding: Finding) -> Name:
    identity = finding.identity
    return finding.rule, _storable(identity.path), _storable(identity.key or identity.test)


def _storable(text: str) -> str:
    """TOML cannot hold a lone surrogate, so one is spelled out."""
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


class Triage:
    """A checked triage file. Raises CannotMeasure, naming the entry at fault."""

    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        self.data = data
        self.text = tomlfile.decode(data, path)
        table = tomlfile.parse(self.text, path)
        if table.get("version", FORMAT_VERSION) != FORMAT_VERSION:
            raise CannotMeasure(
                f"{path}: version: this snapsize reads format {FORMAT_VERSION}, not {table['version']!r}; "
                "a later format needs a later snapsize"
            )
        layout = tomlfile.convert(table, _Layout, path)
        self.reasons = layout.reasons
        for name, reason in self.reasons.items():
            if not reason.strip():
                raise CannotMeasure(f"{path}: reasons: {name}: is empty")
        self.entries = self._checked(layout.finding)

    def _checked(self, tables: list[Any]) -> list[Entry]:
        try:
            entries = msgspec.convert(tables, list[Entry])
        except msgspec.ValidationError:
            entries = [
                tomlfile.convert(table, Entry, self._where(n, table)) for n, table in enumerate(tables)
            ]
        for number, entry in enumerate(entries):
            if fault := _fault(entry) or self.fault_in_reason(entry.reason):
                raise CannotMeasure(f"{self._where(number, tables[number])}: {fault}")
            if entry.path.startswith("./"):
                entry.path = posixpath.normpath(entry.path)
        return entries

    def fault_in_reason(self, reason: str) -> str:
        """Where reasons have names, a single word that is not one of them is a typing error."""
        if not reason.strip():
            return "reason: is empty; say why the finding is accepted"
        if self.reasons and reason not in self.reasons and reason.isascii() and " " not in reason:
            return f'reason: "{reason}" is not in [reasons]; add it there, or write the reason out'
        return ""

    def _where(self, number: int, table: object) -> str:
        names = [table.get(key) for key in ("path", "key", "test")] if isinstance(table, dict) else []
        label = ", ".join(name for name in names if isinstance(name, str) and name)
        return f"{self.path}:{self.line_of(number)}: finding {number + 1}" + (label and f" ({label})")

    def line_of(self, number: int) -> int:
        """Entries written as one inline array have no headers, and are all placed on the first line."""
        return self.spans[number].line if self.spans else 1

    @cached_property
    def spans(self) -> list[Span]:
        text = self.text
        spans: list[Span] = []
        line, counted, inside = 1, 0, False
        for token in re.finditer(_TOKEN, text):
            if token.lastgroup == "header":
                inside = token[0].lstrip().startswith("[[")
                if inside:
                    line += text.count("\n", counted, token.start())
                    counted = token.start()
                    spans.append(Span(line, counted, counted))
            if inside and token.lastgroup != "comment":
                spans[-1].end = token.end()
        for span in spans:
            span.end = text.find("\n", span.end) + 1 or len(text)
        return spans


def _fault(entry: Entry) -> str:
    sized = entry.lines is not None or entry.bytes is not None
    if entry.rule not in _TRIAGED_RULES:
        return f"rule: {tomlfile.not_one_of(entry.rule, _TRIAGED_RULES)}"
    if not entry.verdict:
        return f"verdict: is empty; give one of {', '.join(VERDICTS)}, or delete the entry"
    if entry.verdict not in VERDICTS:
        return f"verdict: {tomlfile.not_one_of(entry.verdict, VERDICTS)}"
    if not entry.path:
        return "path: is empty"
    if entry.key and entry.test:
        return "has both `key` and `test`; a pooled recording goes by its key alone"
    if entry.rule == "oversize" and not sized:
        return "needs the key `lines` or `bytes`, so that growth reopens the finding"
    if entry.rule != "oversize" and sized:
        return "only an `oversize` entry has `lines` or `bytes`"
    return ""
