"""What a JavaScript runner declares, and what its naming rules are given."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Literal

from snapsize.frameworks.address import Address
from snapsize.frameworks.runner import Runner
from snapsize.resolve import text
from snapsize.resolve.calls import Invocation
from snapsize.resolve.language import Fold
from snapsize.resolve.scope import Region

if TYPE_CHECKING:
    from snapsize.frameworks.javascript.config import Config
    from snapsize.frameworks.javascript.session import JavaScriptSession
    from snapsize.frameworks.javascript.suites import Block
    from snapsize.frameworks.javascript.tables import Row
    from snapsize.store import Watched

Role = Literal["suite", "test", "hook", "expect", "tools", "context", "own"]
"""`tools` is an object such as `vi`, whose methods neither assert nor register tests. `context` is that of
the file as a whole. What an `own` name means, if anything, is in the runner's `functions`."""
Declaration = tuple[object, object, list[object], object]
"""A test's title, its body, what the body receives after the context, and its options."""


class Use:
    """One call of a matcher. Its arguments are those after the value under test."""

    __slots__ = ("call", "matcher", "runner", "session", "test")

    def __init__(
        self,
        session: JavaScriptSession,
        call: Invocation,
        matcher: str,
        runner: JavaScriptRunner,
        test: Block,
    ) -> None:
        self.session = session
        self.call = call
        self.matcher = matcher
        self.runner = runner
        self.test = test

    def count(self, name: object, space: object = None) -> object:
        return self.session.count(name, space, test=self.test)

    def numbered(self, name: object, space: object = None) -> object:
        """A pool's key: the name, a space, and the next number under that name."""
        return text.across(lambda one: text.concat(one, " ", self.count(one, space)), name)

    def record(self, address: Address, sure: bool = True) -> None:
        """Unless it is `sure`, something unseen may move the recording, so its absence proves nothing."""
        ev, outer = self.call.ev, self.call.ev.region
        ev.region = outer if sure else Region(outer)
        self.session.record(self.call, self.matcher, address, self.runner.name)
        ev.region = outer


Matcher = Callable[[Use], None]


class JavaScriptRunner(Runner, frozen=True, kw_only=True, eq=False):
    """A plugin declares only matchers, and they work under any runner."""

    host: JavaScriptRunner | None = None
    """The runner that a plugin is made for, whose config and pools it shares."""
    matchers: Mapping[str, Matcher] = {}
    """Methods of whatever `expect` returns. They count on any object that the tree does not define."""
    api: Mapping[str, Role] = {}
    """What its modules export. The empty name is the module itself, or its default export."""
    has_globals: bool = False
    """Whether tests may use that API without importing it."""
    is_default: bool = False
    """Whether those globals are taken to be its own when nothing names a runner."""
    functions: Mapping[str, Callable[[JavaScriptSession, Invocation], object]] = {}
    """Any other function of its own, by dotted name. `*.name` is that export of any installed module."""
    constants: Mapping[str, object] = {}
    """What its own values can be, by dotted name."""
    delegates: Mapping[str, str] = {}
    """Matchers as plain functions that take the value under test first: dotted name to matcher name."""
    context: Mapping[str, Matcher | Role] = {}
    """Members of the object that a test receives, by dotted name."""
    context_words: Sequence[str] = ()
    """Matcher names too common to count unless the file imports the runner, or calls them on `t`."""
    contexts: int = 1
    """How many of a test's parameters are a context."""
    declaration: Callable[[Invocation], Declaration] | None = None
    """Reads the arguments of `test`, if they differ from those of most runners."""
    untitled: str | None = None
    """The title of a test or suite whose own is absent or empty, and whose body has no name."""
    packages: Sequence[str] = ()
    """Dependencies, and commands in scripts, that show it is in use."""
    config_names: Sequence[str] = ()
    manifest_key: str = ""
    """The key of `package.json` that may hold its config."""
    header: str = ""
    """How the first line of its pools begins."""
    name_of: Callable[[Block], object] | None = None
    """How the keys that a test or suite reads begin."""
    row_title: Callable[[Invocation, object, Row], object] | None = None
    pool_of: Callable[[Config | None, str], object] | None = None
    """The absolute path of a test file's pool under a config, or under none."""
    pool_options: Sequence[str] = ()
    """The name of the option that moves pools, then any others through which it may come."""
    collects: Callable[[Config | None, str], bool | None] | None = None
    """Whether a config runs a test file. None when that is not known."""
    adopts: Callable[[Watched, str], bool] | None = None
    """Whether its recordings lie where a test file would keep them. Then an unknown `test` is its own."""
    setup_files: Callable[[Config], object] | None = None
    aliases: Callable[[Config], Iterable[tuple[str, object]]] | None = None
    """Each regular expression for imports, and the absolute path that replaces the import, with `$1`."""
    fold: Mapping[str, Fold] = {}
    """Helpers that its config files call, by dotted name."""
