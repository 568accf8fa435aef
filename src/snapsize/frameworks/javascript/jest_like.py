"""The matchers, pools and keys that Jest began and other runners copied."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from snapsize.frameworks.address import Inline, Pooled
from snapsize.frameworks.javascript.runner import Matcher, Role, Use
from snapsize.frameworks.javascript.suites import AnyTitles, Block
from snapsize.frameworks.javascript.tables import VARIABLE, Row, printf, substitute
from snapsize.frameworks.runner import Claim
from snapsize.frameworks.session import may_be_string
from snapsize.pools import exports
from snapsize.resolve import paths, text
from snapsize.resolve.calls import Invocation
from snapsize.resolve.javascript.imports import SUFFIXES
from snapsize.resolve.values import SCALARS, UNKNOWN, Entries, Items, Lazy, Text, Unknown
from snapsize.syntax import facts
from snapsize.syntax.facts import UNDEFINED

if TYPE_CHECKING:
    from snapsize.store import Watched

FOLDER = "__snapshots__"
API: dict[str, Role] = {
    **dict.fromkeys(("describe", "xdescribe", "fdescribe"), "suite"),
    **dict.fromkeys(("test", "it", "xtest", "xit", "fit"), "test"),
    **dict.fromkeys(("beforeEach", "afterEach", "beforeAll", "afterAll"), "hook"),
    "expect": "expect",
}


def default_pool(test_path: str) -> str:
    return f"{paths.folder_of(test_path)}/{FOLDER}/{paths.name_of(test_path)}.snap"


def owners_of(files: Watched, test: str, pool_of: Callable[[str], str] | None = None) -> list[str] | None:
    """The test file that a pool is named after: itself, nothing if it is surely gone, or None."""
    if files.has(test):
        return [test]
    if files.presence(test) != "absent":
        return None
    # Tests may be compiled before they run, and a config that is not seen may move pools.
    stem = paths.name_of(test).rpartition(".")[0]
    namesakes = (other for suffix in SUFFIXES for other in files.named(stem + suffix))
    return [] if all(pool_of and files.has(pool_of(other).removeprefix("/")) for other in namesakes) else None


def sources_in(files: Watched, folder: str) -> list[str]:
    return [
        each for each in files.under(folder) if paths.folder_of(each) == folder and each.endswith(SUFFIXES)
    ]


def claim(files: Watched, path: str) -> Claim | None:
    folder, name = paths.folder_of(path), paths.name_of(path)
    is_pool = name.removesuffix(".snap").endswith(SUFFIXES) and name.endswith(".snap")
    if paths.name_of(folder) != FOLDER:
        return Claim(exports.read, None) if name.endswith(".snap") else None
    home = paths.folder_of(folder)
    if is_pool:
        return Claim(
            exports.read, owners_of(files, paths.child(home, name.removesuffix(".snap")), default_pool)
        )
    if name.endswith(".snap"):
        return Claim(exports.read, None)
    beside = sources_in(files, home)
    return Claim(None, beside) if beside and not name.startswith(".") and not name.endswith(".ambr") else None


def joined_titles(block: Block, separator: str, keep_empty: bool = False) -> object:
    pieces: list[object] = []
    loose = True
    for title in block.titles:
        if isinstance(title, AnyTitles):
            pieces.append(UNKNOWN)
            loose = True
        elif keep_empty or title != "":
            pieces += [title] if loose else [separator, title]
            loose = False
    return text.concat(*pieces)


def with_hint(use: Use, name: object, separator: str, first: int = 0) -> object:
    """Add the hint, which is the argument at `first`, or the next one if property matchers come before it."""
    call = use.call
    if len(call.arguments) <= first and not call.open:
        return name
    hint = UNKNOWN if _is_literal_object(call.raw(first)) else call.value(first)
    if len(call.arguments) > first + 1 or _is_literal_object(call.raw(first)) or not may_be_string(hint):
        hint = call.value(first + 1)

    def add(name: object, hint: object) -> object:
        if isinstance(hint, (str, Text)):
            return text.concat(name, separator if name else "", hint) if hint else name
        # What is unknown may be no hint at all, so the separator is part of the hole.
        return text.concat(name, call.ev.text(hint)) if may_be_string(hint) else name

    return text.across(add, name, hint)


def _is_literal_object(argument: object) -> bool:
    written = argument.code.fact() if isinstance(argument, Lazy) and argument.code else None
    return isinstance(written, (facts.Entries, facts.Items))


def inline_position(use: Use) -> int:
    """Property matchers may come before the value, and a hint after it."""
    call = use.call
    if not call.arguments:
        return 0
    first = call.ev.origin(call.arguments[0])
    if isinstance(first, Lazy) and first.code and isinstance(first.code.fact(), facts.String):
        return 0
    value = UNKNOWN if _is_literal_object(first) else call.value(0)
    if _is_literal_object(first) or isinstance(value, (Entries, Items)):
        return 1
    return int(len(call.arguments) > 1 and not isinstance(value, (str, Text)))


def matchers(key_name: Callable[[Use, int | None], object], hints_inline: bool) -> dict[str, Matcher]:
    """`key_name` takes the position at which to look for a hint, if the call can have one."""

    def pooled(use: Use) -> None:
        pool = use.session.pool(use.runner)
        key = use.numbered(key_name(use, 0))
        use.record(Pooled(pool, key, exports.read))

    def inline(use: Use) -> None:
        position = inline_position(use)
        # Inline snapshots are numbered too, so they use up a key that the pool never holds.
        text.across(use.count, key_name(use, position + 1 if hints_inline else None))
        use.record(Inline(use.call.raw(position)))

    return {
        "toMatchSnapshot": pooled,
        "toThrowErrorMatchingSnapshot": pooled,
        "toMatchInlineSnapshot": inline,
        "toThrowErrorMatchingInlineSnapshot": inline,
    }


def fill_placeholders(
    call: Invocation, title: object, row: Row, show: Callable[[str, object], object]
) -> object:
    """Replace `%s` and its like in turn, leaving those for which no value is left."""
    taken = 0

    def placeholder(match: re.Match[str]) -> object:
        nonlocal taken
        letter = match[1]
        if letter in "%#$":
            return "%" if letter == "%" else row.number(call.ev, int(letter == "$"))
        taken += 1
        if not row.has(taken - 1):
            return match[0]
        value = row.value(call.ev, taken - 1)
        plain = printf(call, letter, value)
        return show(letter, value) if isinstance(plain, Unknown) else plain

    return substitute(title, r"%([sdifjoOp#$%])", placeholder)


def fill_variables(call: Invocation, title: object, row: Row, show: Callable[[object], object]) -> object:
    """Replace `$name` from a row that is an object, leaving those that it lacks."""
    item = call.ev.force(row.item)

    def variable(match: re.Match[str]) -> object:
        if match[1] == "#":
            return row.number(call.ev, 0) if isinstance(item, Entries) else UNKNOWN
        names = match[1].split(".")
        if not isinstance(item, Entries) or item.open:
            return UNKNOWN
        if names[0] not in item.entries:
            # A key may be followed by more letters, which then stay in the title.
            return UNKNOWN if any(match[1].startswith(str(key)) for key in item.entries) else match[0]
        value = call.get(item, *names)
        if value is UNDEFINED and len(names) > 1:
            return UNKNOWN
        return call.ev.text(value) if isinstance(value, (*SCALARS, Text)) else show(value)

    return substitute(title, VARIABLE, variable) if isinstance(item, (Entries, Unknown)) else title
