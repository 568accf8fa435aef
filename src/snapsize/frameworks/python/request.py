"""The objects through which pytest tells tests, fixtures and hooks about the test."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from snapsize.frameworks.python.node import ANY_NAME
from snapsize.resolve import members, text
from snapsize.resolve.calls import Invocation
from snapsize.resolve.python.filesystem import Path
from snapsize.resolve.scope import Scope
from snapsize.resolve.values import UNKNOWN, Builtin, Handle, Items, one_of

if TYPE_CHECKING:
    from snapsize.frameworks.python.session import PythonSession


class Record(Handle):
    """An object whose members are worked out when they are read."""

    __slots__ = ("_members",)

    def __init__(self, members: Mapping[str, Callable[[], object]]) -> None:
        self._members = members

    def member(self, name: str, scope: Scope, at: int) -> object:
        return self._members[name]() if name in self._members else UNKNOWN


def _shared(session: PythonSession) -> dict[str, Callable[[], object]]:
    node = session.node
    root = Path(session.working_folder())
    return {
        **dict.fromkeys(("path", "fspath"), lambda: Path(session.test_path)),
        "module": lambda: session.ev.loader.first,
        "function": lambda: node.function or UNKNOWN,
        "instance": lambda: node.instance if node.function else UNKNOWN,
        "config": lambda: Record(dict.fromkeys(("rootdir", "rootpath"), lambda: root)),
    }


def _item(session: PythonSession) -> Record:
    node = session.node
    callspec = Record({"id": lambda: one_of(ANY_NAME if id is None else id for id in node.ids)})
    own: dict[str, Callable[[], object]] = {
        "name": lambda: node.name,
        "originalname": lambda: node.stem,
        "cls": lambda: node.cls if node.function else UNKNOWN,
        "callspec": lambda: callspec,
    }
    return Record(_shared(session) | own)


class Request(Handle):
    __slots__ = ("_fixture", "_param", "_session")

    def __init__(self, session: PythonSession, param: object, fixture: str) -> None:
        self._session = session
        self._param = param
        self._fixture = fixture

    def member(self, name: str, scope: Scope, at: int) -> object:
        session = self._session
        if name == "cls":
            # What a fixture stores on the class is read through the instance, so it goes there.
            return session.node.instance or _item(session).member(name, scope, at)
        own: dict[str, Callable[[], object]] = {
            "param": lambda: self._param,
            "node": lambda: _item(session),
            "fixturename": lambda: self._fixture or None,
            "getfixturevalue": lambda: Builtin(self._fixture_value),
        }
        return Record(_shared(session) | own).member(name, scope, at)

    def escape(self, call: Invocation) -> None:
        """It gives access to every fixture."""
        self._session.blind()

    def _fixture_value(self, call: Invocation) -> object:
        setup, name = self._session.node.setup, call.value(0, "argname")
        if setup is None or text.holes(name):
            self._session.blind()
            return UNKNOWN
        return members.each(name, lambda one: call.ev.force(setup.named(str(one))))


class Metafunc(Handle):
    """What `pytest_generate_tests` is given."""

    __slots__ = ("_names", "_session", "calls", "is_unclear")

    def __init__(self, session: PythonSession, names: Sequence[str]) -> None:
        self._session = session
        self._names = names
        self.calls: list[Invocation] = []
        self.is_unclear = False
        """The hook may parametrise in ways that `calls` does not show."""

    def member(self, name: str, scope: Scope, at: int) -> object:
        if name == "parametrize":
            return Builtin(self._parametrize)
        if name == "fixturenames":
            return Items(list(self._names))
        return _item(self._session).member(name, scope, at)

    def _parametrize(self, call: Invocation) -> None:
        if call.ev.region is None:
            self.calls.append(call)
        else:
            self.is_unclear = True

    def escape(self, call: Invocation) -> None:
        self.is_unclear = True
