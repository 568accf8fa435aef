"""node-tap, whose module is the context of the file as a whole."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from snapsize import limits
from snapsize.errors import Unreadable
from snapsize.frameworks.address import Pooled
from snapsize.frameworks.javascript import globs, jest_like, project, updating
from snapsize.frameworks.javascript.config import Config, place_of_key
from snapsize.frameworks.javascript.runner import JavaScriptRunner, Use
from snapsize.frameworks.javascript.suites import Block
from snapsize.frameworks.runner import Claim, self_updating
from snapsize.model.inventory import Problem
from snapsize.model.recording import Location
from snapsize.pools import exports
from snapsize.resolve import paths, text
from snapsize.resolve.javascript.manifests import MANIFEST, nearest, read_json, table
from snapsize.resolve.values import SCALARS, UNKNOWN, Entries, Text, one_of, options

if TYPE_CHECKING:
    from snapsize.store import Watched

_FOLDER = "tap-snapshots"
_SUFFIX = ".test.cjs"
_CONFIG = ".taprc"
_MESSAGES = {
    "matchSnapshot": "must match snapshot",
    "resolveMatchSnapshot": "promise must resolve to match snapshot",
}
_OLD_MESSAGES = _MESSAGES | {"resolveMatchSnapshot": "expect resolving Promise"}
_SEPARATOR, _OLD_SEPARATOR = " > ", " "
"""Between titles. Before tap 18, only the message came after a `>`."""
_UNTITLED = "(unnamed test)"
_FILES = "**/{{test,tests,__test__,__tests__}/**/*,*.{test,tests,spec},test,tests}.*"
_FIXTURES = "**/{fixture,fixtures,dist}/**"


def _layout(files: Watched, test: str) -> tuple[str, str, str]:
    """The test's pool, the test's path as keys spell it, and what they put between titles."""

    def under(home: str) -> Iterator[tuple[str, str]]:
        inner = test[len(home) :].lstrip("/")
        folder = paths.absolute(paths.child(home, _FOLDER))
        yield f"{folder}/{inner}{_SUFFIX}", inner
        # Before tap 15.
        yield f"{folder}/{re.sub(r'[^a-zA-Z0-9._-]+', '-', inner)}-TAP.test.js", inner

    folder = paths.folder_of(test)
    for home in paths.ancestors(folder):
        for pool, inner in under(home):
            if project.exists(files, pool):
                spaced = re.search(r"exports\[`[^>`]* TAP ", project.header_of(files, pool, 2_000))
                return pool, inner, _OLD_SEPARATOR if spaced else _SEPARATOR
    return *next(under(paths.folder_of(nearest(files, folder, _CONFIG, MANIFEST) or ""))), _SEPARATOR


def _titles(block: Block, separator: str) -> object:
    pieces: list[object] = []
    old = separator == _OLD_SEPARATOR
    titles = ["" if old and title == _UNTITLED else title for title in block.titles]
    for title in titles:
        if isinstance(title, str):
            pieces += [separator, title.strip()] if title.strip() else []
        else:
            # A title with a hole may be trimmed at either end, or to nothing.
            parts = [part.strip() if isinstance(part, str) else part for part in text.parts_of(title)]
            pieces += [separator, *parts] if any(isinstance(p, str) and p for p in parts) else [UNKNOWN]
    return text.concat(*pieces, separator * (old and titles[-1:] == [""]))


def _name(block: Block) -> object:
    return text.concat(
        UNKNOWN, "TAP", one_of(_titles(block, separator) for separator in (_SEPARATOR, _OLD_SEPARATOR))
    )


def _snapshot(use: Use) -> None:
    session, ev, test = use.session, use.call.ev, use.test
    path = session.job.path
    pool: object
    pool, inner, separator = session.files.shared(("tap layout", path), lambda files: _layout(files, path))
    old = separator == _OLD_SEPARATOR
    # Old releases read the test's path from the command line at each assertion, and tests replace that.
    start = UNKNOWN if old and b"process.argv" in use.call.scope.module.source.data else inner
    written: object = ""
    for block in test.lineage():
        if "snapshotFile" in block.options:
            written = text.convert(
                ev.text(block.options["snapshotFile"]), lambda p: p.removeprefix("file://")
            )
            pool = paths.resolved(session.working_folder(), written)

    def message(given: object) -> object:
        if isinstance(given, Entries) or (
            isinstance(given, SCALARS) and not (given and isinstance(given, str))
        ):
            return (_OLD_MESSAGES if old else _MESSAGES)[use.matcher]
        return given if isinstance(given, (str, Text)) else UNKNOWN

    said = one_of(map(message, options(use.call.value(1))))
    name = text.concat(start, separator, "TAP", _titles(test, separator), " > ", said)
    key = use.numbered(name, text.starred(pool))
    use.record(Pooled(pool, key, exports.read, written))


def _collects(config: Config | None, test: str) -> bool | None:
    if config is None or paths.name_of(config.path) == _CONFIG or not isinstance(config.value, Entries):
        return None
    relative = test.removeprefix(config.folder + "/")
    narrowed = any(
        re.search("files|clude|test-(?:ignore|regex|arg)", str(key)) for key in config.value.entries
    )
    return None if narrowed or globs.matches(_FIXTURES, relative) else globs.matches(_FILES, relative) or None


def _claim(files: Watched, path: str) -> Claim | None:
    home, marker, inner = f"/{path}".rpartition(f"/{_FOLDER}/")
    if not marker or not inner.endswith((_SUFFIX, ".test.js")):
        return None
    test = paths.child(home[1:], inner.removesuffix(_SUFFIX))
    # The arguments that a test was started with follow its name, and `snapshotFile` may be any name.
    if not inner.endswith(_SUFFIX) or not re.search(r"\.[cm]?[jt]sx?\Z", test):
        return Claim(exports.read, None)
    return Claim(
        exports.read,
        jest_like.owners_of(files, test, lambda other: paths.within_root(_layout(files, other)[0]) or ""),
    )


def _inspect(files: Watched, folder: str) -> Iterator[Problem]:
    yield from updating.in_test_script(
        files, RUNNER, folder, "-S|--snapshot", "TAP_SNAPSHOT=1", names=("snap", "snapshot")
    )
    manifest, config = paths.child(folder, MANIFEST), paths.child(folder, _CONFIG)
    found = partial(self_updating, runner=RUNNER.name, what="the `snapshot` key")
    if not files.has(config):
        if table(read_json(files, manifest), "tap").get("snapshot") is True:
            yield found(place_of_key(files, manifest, "snapshot", after="tap"))
        return
    try:
        lines = files.read(config, limits.SOURCE_BYTES).decode("utf-8-sig", errors="replace").split("\n")
    except Unreadable:
        return
    for number, line in enumerate(lines, 1):
        if re.match(r"snapshot: *true\b", line):
            yield found(Location(config, number))


RUNNER = JavaScriptRunner(
    name="tap",
    words=(*_MESSAGES, "snapshotFile"),
    modules=("tap",),
    api={"": "context"},
    context={
        **dict.fromkeys(_MESSAGES, _snapshot),
        **dict.fromkeys(("test", "skip", "todo", "only"), "test"),
        **dict.fromkeys(("beforeEach", "afterEach"), "hook"),
    },
    untitled=_UNTITLED,
    packages=("tap",),
    config_names=(_CONFIG, MANIFEST),
    manifest_key="tap",
    header="/* IMPORTANT",
    markers=(_FOLDER,),
    claim=_claim,
    inspect=_inspect,
    name_of=_name,
    collects=_collects,
)
