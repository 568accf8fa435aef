"""expecttest: every recording is a string in the source."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from snapsize.frameworks.address import Inline
from snapsize.frameworks.python import project
from snapsize.frameworks.python.runner import Matcher, PythonRunner
from snapsize.frameworks.runner import self_updating
from snapsize.model.inventory import Problem
from snapsize.resolve.calls import Invocation
from snapsize.resolve.python.config import config_for
from snapsize.resolve.values import UNKNOWN

if TYPE_CHECKING:
    from snapsize.frameworks.python.session import PythonSession
    from snapsize.store import Watched

_ACCEPT = "EXPECTTEST_ACCEPT"


def _assert(matcher: str, position: int, keyword: str, session: PythonSession, call: Invocation) -> object:
    session.record(call, matcher, Inline(call.raw(position, keyword)), RUNNER.name)
    return UNKNOWN


def _matchers(**places: tuple[int, str]) -> dict[str, Matcher]:
    return {name: partial(_assert, name, *place) for name, place in places.items()}


def _inspect(files: Watched, folder: str) -> Iterator[Problem]:
    """pytest-env sets variables from the `env` key. Any value but an empty one accepts."""
    config = config_for(files, folder)
    settings = (word.removeprefix("D:").partition("=") for word in config.words("env"))
    if config.path is not None and any(name == _ACCEPT and value for name, _, value in settings):
        yield self_updating(
            project.place_of(files, config.path, _ACCEPT), RUNNER.name, f"`{_ACCEPT}` in `env`"
        )


_METHODS = _matchers(assertExpectedInline=(1, "expect"), assertExpectedRaisesInline=(2, "expect"))

RUNNER = PythonRunner(
    name="expecttest",
    words=("expecttest", *_METHODS),
    needles=("expecttest", "assertExpected"),
    modules=("expecttest",),
    packages=("expecttest",),
    methods=_METHODS,
    functions=_matchers(assert_expected_inline=(1, "expect"), Expect=(0, "expected")),
    inspect=_inspect,
)
