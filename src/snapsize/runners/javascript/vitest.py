"""Vitest, after @vitest/snapshot and its runner's `formatTitle`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from snapsize.frameworks.address import Elsewhere
from snapsize.frameworks.javascript import globs, jest_like, updating
from snapsize.frameworks.javascript.config import Config, any_matches
from snapsize.frameworks.javascript.runner import JavaScriptRunner, Use
from snapsize.frameworks.javascript.suites import Block
from snapsize.frameworks.javascript.tables import VARIABLE, Row, inspected, printf, substitute
from snapsize.frameworks.runner import self_updating
from snapsize.model.inventory import Problem
from snapsize.resolve import paths, text
from snapsize.resolve.calls import Invocation
from snapsize.resolve.javascript.manifests import MANIFEST, read_json, table
from snapsize.resolve.values import UNKNOWN, Closure, Entries, Items, Unknown, one_of
from snapsize.syntax.facts import UNDEFINED, Regex

if TYPE_CHECKING:
    from snapsize.store import Watched

_SUFFIXES = ("ts", "mts", "cts", "js", "mjs", "cjs")
_DEFAULT_FILES: list[object] = ["**/*.{test,spec}.?(c|m)[jt]s?(x)"]
_LONGEST_VALUE = 40


def _name(block: Block) -> object:
    return jest_like.joined_titles(block, " > ")


def _key_name(use: Use, hint: int | None) -> object:
    return _name(use.test) if hint is None else jest_like.with_hint(use, _name(use.test), " > ", hint)


def _file(use: Use) -> None:
    text.across(use.count, _key_name(use, 1))
    path = use.call.value(0)
    use.record(Elsewhere("it is given no path") if path is UNDEFINED else use.session.beside_test(path))


def _major_version(files: Watched, folder: str) -> int | None:
    for each in paths.ancestors(folder):
        written = table(read_json(files, paths.child(each, MANIFEST)), "devDependencies").get("vitest")
        if version := re.match(r"[~^]?(\d{1,3})\b", str(written)):
            return int(version[1])
    return None


def _row_title(call: Invocation, title: object, row: Row) -> object:
    """Older releases put quotes around a string that `$name` gives."""
    version = _major_version(call.ev.files, paths.folder_of(call.scope.module.path))
    quotes = ("", "'") if version in (None, 4) else ("'",) if version and version < 4 else ("",)
    return one_of(_formatted(call, title, row, quote) for quote in quotes)


def _formatted(call: Invocation, title: object, row: Row, quote: str) -> object:
    ev, taken = call.ev, 0

    def show(value: object) -> object:
        return inspected(ev, value, "'", quoted_keys=False, padded=True)

    def placeholder(match: re.Match[str]) -> object:
        nonlocal taken
        letter = match[1]
        if letter is None:
            return variable(match[2]) or match[0]
        if letter in "#$":
            return row.number(ev, int(letter == "$"))
        taken += 1
        if letter == "%":
            # It takes a value without printing it in its place, so the rest of the title is not worked out.
            return text.concat("%", UNKNOWN)
        value = row.value(ev, taken - 1)
        return show(value) if letter in "oO" else printf(call, letter, value)

    def variable(written: str) -> object:
        names, first = written.split("."), row.value(ev, 0)
        if "" in names and isinstance(first, Entries):
            return UNKNOWN
        if written.isdigit() and (row.table.has_lists or not isinstance(first, Entries)):
            value = row.value(ev, int(written[:9]))
        elif isinstance(first, (Entries, Unknown)) and written != "#":
            value = call.get(first, *names)
        else:
            return None
        if not isinstance(value, str):
            return show(value)
        # Releases differ on how they escape a string, and on where they cut it.
        if len(value) > _LONGEST_VALUE - 2 or re.search(r"['\\\x00-\x1f]", value):
            return text.concat(UNKNOWN, re.split(r"['\\\x00-\x1f]", value[:30])[0], UNKNOWN)
        return quote + value + quote or UNKNOWN

    return substitute(title, rf"%([sdifjoOc#$%])|{VARIABLE}", placeholder)


def _pool(config: Config | None, test: str) -> object:
    options = config.get("test") if config else None
    if config is None or not isinstance(options, Entries) or "resolveSnapshotPath" not in options.entries:
        return jest_like.default_pool(test)
    resolve = config.get("test", "resolveSnapshotPath")
    if not isinstance(resolve, Closure):
        return jest_like.default_pool(test)
    return paths.resolved(config.folder, config.ev.text(config.call(resolve, test, ".snap", UNKNOWN)))


def _collects(config: Config | None, test: str) -> bool | None:
    if config is None:
        return any_matches(_DEFAULT_FILES, lambda pattern: globs.matches(pattern, test))
    relative = test.removeprefix(config.folder + "/")

    def glob(pattern: str) -> bool | None:
        return (
            None
            if pattern.startswith(("!", ".."))
            else globs.matches(pattern, test if pattern[:1] == "/" else relative)
        )

    # A pattern that names a folder excludes what is in it.
    excluded = any_matches(
        config.strings("test", "exclude") or [], lambda p: glob(p) or glob(p.rstrip("/") + "/**")
    )
    elsewhere = (
        ("root",),
        ("test", "root"),
        ("test", "dir"),
        ("test", "projects"),
        ("test", "workspace"),
        ("test", "snapshotEnvironment"),
    )
    if any(config.get(*names) is not UNDEFINED for names in elsewhere):
        return False if excluded else None
    patterns = [
        *(config.strings("test", "include") or _DEFAULT_FILES),
        *(config.strings("test", "includeSource") or ()),
    ]
    included = any_matches(patterns, glob)
    return False if excluded or included is False else None if excluded is None else included


def _setup_files(config: Config) -> object:
    listed = config.strings("test", "setupFiles") or []
    more = UNKNOWN if config.get("test", "projects") is not UNDEFINED else None
    return Items([paths.resolved(config.folder, config.ev.text(each)) for each in listed], more)


def _aliases(config: Config) -> Iterator[tuple[str, object]]:
    for section in ("test", "resolve"):
        given = config.get(section, "alias")
        pairs = (
            [(key, config.ev.force(to)) for key, to in given.entries.items()]
            if isinstance(given, Entries)
            else []
        )
        for each in given.items if isinstance(given, Items) else ():
            pairs.append((config.get("find", within=each), config.get("replacement", within=each)))
        for name, target in pairs:
            if isinstance(name, str):
                yield f"^{re.escape(name.rstrip('/'))}(/.*|)$", text.concat(config.ev.text(target), "$1")
            elif isinstance(name, Regex):
                yield name.pattern, config.ev.text(target)


def _merged(call: Invocation) -> object:
    def merge(base: object, other: object, depth: int) -> object:
        base, other = call.ev.force(base), call.ev.force(other)
        if isinstance(base, Items) and isinstance(other, Items):
            return Items(base.items + other.items, base.open or other.open, base.sparse or other.sparse)
        if not isinstance(other, Entries) or depth > 2:
            return base if other is UNDEFINED else other
        if not isinstance(base, Entries):
            base = Entries({}, None if base is UNDEFINED else UNKNOWN)
        absent = base.open or UNDEFINED
        merged = {
            key: merge(base.entries.get(key, absent), value, depth + 1)
            for key, value in other.entries.items()
        }
        return Entries(base.entries | merged, base.open or other.open)

    return merge(call.raw(0), call.raw(1), 0)


def _inspect(files: Watched, folder: str) -> Iterator[Problem]:
    yield from updating.in_test_script(
        files,
        RUNNER,
        folder,
        r"(?:-u|--update)(?:=(?:new|all|true))?(?! +(?:none|false)\b)",
        "UPDATE_SNAPSHOT=(?:new|all|true|1)",
    )
    mints = True
    for config in updating.configs_naming(files, RUNNER, folder, rb"\bupdate\b"):
        mode = config.get("test", "update")
        mints = mints and mode != "none"
        if mode is True or mode in ("new", "all"):
            yield self_updating(config.place("test", "update"), RUNNER.name, "`test.update`")
    if mints:
        yield from updating.silent_mint(files, RUNNER, folder)


_MATCHERS = jest_like.matchers(_key_name, hints_inline=True)
_MATCHERS |= {"matchSnapshot": _MATCHERS["toMatchSnapshot"], "toMatchFileSnapshot": _file}
_DEFINERS = (
    "vitest/config.defineConfig",
    "vitest/config.defineProject",
    "vite.defineConfig",
    "vite-plus.defineConfig",
)

RUNNER = JavaScriptRunner(
    name="vitest",
    words=tuple(_MATCHERS),
    matchers=_MATCHERS,
    modules=("vitest", "import.meta.vitest", "vite-plus/test"),
    api={
        **jest_like.API,
        "suite": "suite",
        **dict.fromkeys(("vi", "vitest", "assert", "expectTypeOf"), "tools"),
    },
    has_globals=True,
    delegates={f"vitest.Snapshots.{name}": name for name in _MATCHERS},
    context={"expect": "expect"},
    packages=("vitest",),
    config_names=tuple(f"{tool}.config.{suffix}" for tool in ("vitest", "vite") for suffix in _SUFFIXES),
    fold={
        **dict.fromkeys(_DEFINERS, lambda call: call.raw(0)),
        **dict.fromkeys(("vitest/config.mergeConfig", "vite.mergeConfig"), _merged),
    },
    header="// Vitest Snapshot",
    markers=(jest_like.FOLDER, ".snap"),
    claim=jest_like.claim,
    inspect=_inspect,
    name_of=_name,
    row_title=_row_title,
    pool_of=_pool,
    pool_options=("resolveSnapshotPath",),
    collects=_collects,
    aliases=_aliases,
    setup_files=_setup_files,
)
