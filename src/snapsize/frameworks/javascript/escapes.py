"""Make sure that each use of a matcher which did not end as an assertion ends as a finding."""

from __future__ import annotations

from typing import TYPE_CHECKING

from snapsize.resolve.modules import NO_LEADS, Module
from snapsize.resolve.scope import Scope
from snapsize.resolve.values import UNKNOWN

if TYPE_CHECKING:
    from snapsize.frameworks.session import Session


class Escapes:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._read: dict[tuple[Module, int], str] = {}
        self._settled: set[tuple[Module, int]] = set()

    def read(self, name: str, module: Module, at: int) -> None:
        self._read[module, at] = name

    def called(self, module: Module, at: int) -> None:
        self._settled.add((module, at))

    def escaped(self, name: str, module: Module, at: int) -> None:
        self._settled.add((module, at))
        message = f"`{name}` is used as a value, and where it is called cannot be followed"
        self._session.report(module, at, message, name)
        self._session.blind_spots.append(UNKNOWN)

    def computed(self, scope: Scope, at: int) -> None:
        """`expect(value)[name]` with an unknown name, in a file that holds a matcher's name as a string."""
        source, hot = scope.module.source, scope.module.scope.heat.positions
        for word in sorted(self._session.methods):
            if any(
                position in hot and source.is_string_at(position) for position in source.occurrences(word)
            ):
                self.escaped(word, scope.module, at)
                return

    def finish(self, module: Module) -> None:
        for (home, at), name in self._read.items():
            if home is module and (home, at) not in self._settled:
                self.escaped(name, module, at)
        if not self._session.ev.thorough:
            self._report_unreached(module)

    def _report_unreached(self, module: Module) -> None:
        """The last net: a call of a matcher in a construct that the evaluator does not enter."""
        session, source = self._session, module.source
        for word in session.job.leads.get(module.path, NO_LEADS).words:
            for at in source.occurrences(word) if word in session.methods else ():
                if (module, at) in session.ev.methods_read:
                    continue
                is_call = source.data[at - 1] == ord(".") and source.data.startswith(b"(", at + len(word))
                if is_call and source.use_at(at, len(word)) == "code":
                    session.report(module, at, f"the way to this `{word}` cannot be followed", word)
