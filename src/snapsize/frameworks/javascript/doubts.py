"""In a thorough run: note what could not be followed, and decide what is still worth following."""

from __future__ import annotations

from bisect import bisect_left
from typing import TYPE_CHECKING

from snapsize.frameworks.javascript.context import Context
from snapsize.frameworks.javascript.suites import Block
from snapsize.resolve.calls import Invocation
from snapsize.resolve.pattern import Pattern

if TYPE_CHECKING:
    from snapsize.frameworks.javascript.session import JavaScriptSession

_MOST_BLIND_CALLS = 5


class Doubts:
    def __init__(self, session: JavaScriptSession) -> None:
        self._session = session
        self._audit = session.job.audit
        self._blind_calls: dict[Block, int] = {}

    def blind(self, block: Block | None = None) -> None:
        """Code that cannot be followed may assert in a test, or register tests in a suite."""
        if self._audit is not None:
            block = block or self._session.block
            self._session.blind_spots.append(self._session.keys_of(block))
            self._blind_calls[block] = self._blind_calls.get(block, 0) + 1

    def is_worth_following(self, call: Invocation) -> bool:
        block = self._session.block
        blind_calls = self._blind_calls.get(block, 0)
        if self._session.schedule.collecting:
            # Even where nothing more can be proven unread, a helper may skip or focus tests.
            return blind_calls < _MOST_BLIND_CALLS
        if any(isinstance(call.ev.force(each), Context) for each in call.arguments):
            return True
        return not blind_calls and self._may_read_what_is_asked(block)

    def must_run(self, test: Block) -> bool:
        if self._audit is None:
            return True
        # A subtest's label begins with its parent's.
        labels = self._audit.sites_in
        following = labels[bisect_left(labels, test.label) :][:1]
        return any(label.startswith(test.label) for label in following) or self._may_read_what_is_asked(test)

    def _may_read_what_is_asked(self, test: Block) -> bool:
        if self._audit is None or self._audit.files:
            return True
        pattern = Pattern(self._session.keys_of(test))
        return any(map(pattern.matches, pattern.candidates(self._audit.keys)))
