"""Deno's built-in `t.assertSnapshot`, and the one in its standard library."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from snapsize.frameworks.address import Pooled
from snapsize.frameworks.javascript import globs, jest_like, updating
from snapsize.frameworks.javascript.config import Config
from snapsize.frameworks.javascript.context import Context
from snapsize.frameworks.javascript.runner import JavaScriptRunner, Use
from snapsize.frameworks.javascript.suites import AnyTitles, Block
from snapsize.frameworks.runner import self_updating
from snapsize.frameworks.session import locate
from snapsize.model.inventory import Problem
from snapsize.pools import exports
from snapsize.resolve import members, paths, text
from snapsize.resolve.calls import Invocation
from snapsize.resolve.javascript.manifests import MANIFEST
from snapsize.resolve.values import SCALARS, UNKNOWN, Entries, Handle, Text, one_of
from snapsize.syntax.facts import UNDEFINED

if TYPE_CHECKING:
    from snapsize.frameworks.javascript.session import JavaScriptSession
    from snapsize.store import Watched

_MATCHER = "assertSnapshot"
_CONFIGS = ("deno.json", "deno.jsonc")
_FILES = "**/{{*.,*_,}test,__tests__/**/*}.?(m)[jt]s?(x)"
_ESCAPES = str.maketrans({"\n": "\\n", "\r": "\\r", "\t": "\\t", "\b": "\\b", "\f": "\\f", "\v": "\\v"})
Options = dict[object, object]


def _name(block: Block) -> object:
    return text.convert(jest_like.joined_titles(block, " > "), lambda part: part.translate(_ESCAPES))


def _options(call: Invocation, position: int) -> Options:
    """A string in their place is only a failure message."""
    given = call.value(position)
    if isinstance(given, (*SCALARS, Text)):
        return {}
    if isinstance(given, Entries) and not given.open:
        return {key: call.get(given, key) for key in ("name", "path", "dir", "mode") if key in given.entries}
    return {"name": UNKNOWN}


def _has_global_hook(session: JavaScriptSession) -> bool:
    """A hook outside any suite puts the library's tests into one that is called `global`."""
    module = session.ev.loader.first
    return bool(module and re.search(rb"\n(?:before|after)(?:All|Each)?\(", module.source.data))


def _assert(use: Use, options: Options) -> None:
    session, ev = use.session, use.call.ev
    path, folder, name = (options.get(key, UNDEFINED) for key in ("path", "dir", "name"))
    pool: object = jest_like.default_pool(session.test_path)
    written: object = ""
    if members.truth(ev, path) is not False:
        written = ev.text(path)
        pool = paths.resolved(session.test_folder, written)
    elif members.truth(ev, folder) is not False:
        written = ev.text(folder)
        pool = paths.resolved(session.test_folder, written, paths.name_of(session.test_path) + ".snap")
    if members.truth(ev, name) is not False:
        name = ev.text(name)
    elif session.files.shared(("global hook", session.job.path), lambda files: _has_global_hook(session)):
        name = one_of([_name(use.test), text.concat("global > ", _name(use.test))])
    else:
        name = _name(use.test)
    if options.get("mode") == "update":
        place = locate(use.call.scope.module, use.call.at)
        session.problems.append(self_updating(place, RUNNER.name, "`mode: 'update'`"))
    key = use.numbered(name, text.starred(pool))
    use.record(Pooled(pool, key, exports.read, written))


def _library(session: JavaScriptSession, call: Invocation, defaults: Options | None = None) -> object:
    """An import map may give the library any name, so it is known by the context that it is given."""
    context = call.value(0)
    if isinstance(context, Context) and context.runner is RUNNER:
        test = context.test
    elif b"testing/snapshot" in call.scope.module.source.data:
        test = Block(session.block, AnyTitles(), RUNNER)
    else:
        return call.unfollowed()
    _assert(Use(session, call, _MATCHER, RUNNER, test), (defaults or {}) | _options(call, 2))
    return UNKNOWN


class _WithDefaults(Handle):
    """What `createAssertSnapshot` makes, perhaps on top of another of its kind."""

    __slots__ = ("defaults", "session")

    def __init__(self, session: JavaScriptSession, call: Invocation) -> None:
        base = call.value(1)
        self.session = session
        self.defaults: Options = (base.defaults if isinstance(base, _WithDefaults) else {}) | _options(
            call, 0
        )

    def call(self, call: Invocation) -> object:
        return _library(self.session, call, self.defaults)


def _collects(config: Config | None, test: str) -> bool | None:
    narrowed = config is not None and any(config.get(key) is not UNDEFINED for key in ("test", "exclude"))
    return None if narrowed else globs.matches(_FILES, test) or None


def _inspect(files: Watched, folder: str) -> Iterator[Problem]:
    for kept_in in ((MANIFEST, "scripts"), *((name, "tasks") for name in _CONFIGS)):
        yield from updating.in_test_script(
            files, RUNNER, folder, "-u|--update(?:-snapshots)?", kept_in=kept_in
        )


_HOOKS = ("beforeAll", "afterAll", "beforeEach", "afterEach", "before", "after")

RUNNER = JavaScriptRunner(
    name="deno",
    words=(_MATCHER, "createAssertSnapshot"),
    modules=("Deno", "@std/testing/bdd"),
    api={"test": "test", "it": "test", "describe": "suite", **dict.fromkeys(_HOOKS, "hook")},
    functions={
        f"*.{_MATCHER}": _library,
        "*.createAssertSnapshot": _WithDefaults,
    },
    constants={"Deno.build.os": one_of(("linux", "darwin", "windows"))},
    context={_MATCHER: lambda use: _assert(use, _options(use.call, 1)), "step": "test"},
    packages=("deno test",),
    config_names=_CONFIGS,
    header="export const snapshot",
    markers=(jest_like.FOLDER, ".snap"),
    claim=jest_like.claim,
    inspect=_inspect,
    name_of=_name,
    pool_of=lambda config, test: jest_like.default_pool(test),
    collects=_collects,
)
