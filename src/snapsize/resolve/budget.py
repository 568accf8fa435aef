"""Keep the work on one file in proportion.

Code that leads to an assertion may run until the file's own limit. Cold code runs only for its value, so it
gets a small share, and none at all where the value could make little difference.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from snapsize import limits
from snapsize.resolve.values import Closure, PastLimit, Unknown

if TYPE_CHECKING:
    from snapsize.resolve.calls import Invocation
    from snapsize.syntax.facts import Code

_TOO_COSTLY = PastLimit(f"{limits.STEPS_PER_VALUE:,} steps to fold one value")
_FRUGAL_LOADS = 12
_NEVER = sys.maxsize


class TooLong(Exception):
    """The file has had its share of steps."""


class _Spent(Exception):
    """One value has had its share of steps."""


class Budget:
    def __init__(self, frugal: bool) -> None:
        self.shallow = False
        """A condition is being folded. Not knowing it only makes both branches possible."""
        self.glanced_past = 0
        self.was_frugal = False
        self._frugal = frugal
        self.aimless = False
        """No test is running, so no title depends on the values."""
        self._loads = 0
        self._steps = 0
        self._deadline = _NEVER
        self._wasted: dict[Code, int] = {}

    def spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > self._deadline:
            raise _Spent
        if self._steps > limits.STEPS_PER_FILE:
            raise TooLong

    def glances_past(self) -> bool:
        self.glanced_past += self.shallow
        return self.shallow

    def declines(self, call: Invocation) -> bool:
        """Whether a cold call in hot code is left unfolded."""
        if call.ev.thorough:
            return not call.ev.host.is_curious(call)
        if self.glances_past():
            return True
        declined = self._frugal and (self.aimless or call.scope.module is not call.ev.loader.first)
        self.was_frugal |= declined
        return declined

    def economises(self) -> bool:
        """Whether to leave out work that only a path is worth, such as running a cold branch."""
        self.was_frugal |= self._frugal
        return self._frugal

    def declines_load(self) -> bool:
        """Whether a cold module is left unread."""
        if self.glances_past():
            return True
        self._loads += 1
        declined = self._frugal and self._loads > _FRUGAL_LOADS
        self.was_frugal |= declined
        return declined

    def within_share(self, function: Closure, hot: bool, run: Callable[[], object]) -> object:
        """A function that has used up a whole share, with nothing to show for it, is not run again."""
        if self._deadline != _NEVER:
            return run()
        if self._wasted.get(function.code, 0) >= limits.STEPS_PER_VALUE:
            return _TOO_COSTLY
        start = self._steps
        self._deadline = start + limits.STEPS_PER_VALUE
        try:
            result = run()
        except _Spent:
            result = _TOO_COSTLY
        finally:
            self._deadline = _NEVER
        if result is _TOO_COSTLY or (isinstance(result, Unknown) and not hot and self._steps - start > 100):
            self._wasted[function.code] = self._wasted.get(function.code, 0) + self._steps - start
        return result

    def renew(self) -> None:
        """Code that reaches assertions has earned a new share."""
        if self._deadline != _NEVER:
            self._deadline = self._steps + limits.STEPS_PER_VALUE

    def unbounded(self, run: Callable[[], object]) -> object:
        """A module is loaded once, so a limit that its importer hits must not leave it half run."""
        saved = self.shallow, self._deadline
        self.shallow, self._deadline = False, _NEVER
        try:
            return run()
        finally:
            self.shallow, self._deadline = saved
