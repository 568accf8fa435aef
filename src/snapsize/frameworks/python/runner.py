"""What a Python runner declares, and the objects that it hands to tests."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar

from snapsize.frameworks.address import Address
from snapsize.frameworks.runner import Runner
from snapsize.resolve.calls import Invocation
from snapsize.resolve.values import Builtin, Class, Handle, Instance

if TYPE_CHECKING:
    from snapsize.frameworks.python.session import PythonSession

Matcher = Callable[["PythonSession", Invocation], object]
COMPARED, CALLED = "==", "()"


class Fixture(Handle):
    """A library's fixture, made anew for each test."""

    __slots__ = ("node", "session")
    uses: ClassVar[frozenset[str]] = frozenset()
    """Its members, `COMPARED` and `CALLED`. They tell it from other fixtures of the same name."""

    def __init__(self, session: PythonSession) -> None:
        self.session = session
        self.node = session.node

    def accepts(self, call: Invocation) -> bool:
        """Whether the arguments suit a method that another library's fixture has too."""
        return True

    def escape(self, call: Invocation) -> None:
        self.session.blind()


class Function(Builtin):
    """A library's function. Its name lets it win over a stand-in that the tree defines as a fallback."""

    __slots__ = ("name",)

    def __init__(self, session: PythonSession, name: str, matcher: Matcher) -> None:
        super().__init__(lambda call: matcher(session, call))
        self.name = name


class LibraryClass(Handle):
    """A class that those in the tree may extend."""

    __slots__ = ()

    def inherited(self, owner: Instance | Class, name: str) -> object | None:
        return None


class PythonRunner(Runner, frozen=True, kw_only=True, eq=False):
    packages: Sequence[str]
    """The names that it is installed under."""
    fixtures: Mapping[str, Callable[[PythonSession], Fixture]] = {}
    plain_fixtures: Mapping[str, Callable[[PythonSession], object]] = {}
    """Fixtures that come with it and assert nothing."""
    functions: Mapping[str, Matcher] = {}
    """Functions in its modules, by their last name."""
    submodules: Sequence[str] = ()
    """Other names that lead to those functions when imported."""
    classes: Callable[[PythonSession, str], Handle | None] | None = None
    """Given a last name: its class or other object, which asserts nothing by itself."""
    methods: Mapping[str, Matcher] = {}
    """They count on any object that the tree does not define them for."""
    has_recordings: Callable[[PythonSession], bool] | None = None
    """Whether the tree holds recordings of its own for the file being run."""
    any_entry: Callable[[PythonSession], Address] | None = None
    """Where a configured `pooled` matcher is taken to record."""
