"""syrupy, after its `assertion.py` and its extensions."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from snapsize.frameworks.address import Address, Pooled
from snapsize.frameworks.counter import Counter
from snapsize.frameworks.python import amber_like, project
from snapsize.frameworks.python.amber_like import POOL_SUFFIX, Extension
from snapsize.frameworks.python.node import ANY_NAME
from snapsize.frameworks.python.runner import CALLED, COMPARED, Fixture, PythonRunner
from snapsize.model.inventory import Problem
from snapsize.pools import amber
from snapsize.resolve import members, paths, text
from snapsize.resolve.calls import Invocation
from snapsize.resolve.flow import take_one
from snapsize.resolve.scope import Region, Scope
from snapsize.resolve.values import UNKNOWN, Builtin, Class, Handle, Named, Unknown, one_of, options
from snapsize.syntax.facts import UNDEFINED

if TYPE_CHECKING:
    from snapsize.frameworks.python.session import PythonSession
    from snapsize.store import Watched

_EXTENSIONS = {
    "AmberSnapshotExtension": (POOL_SUFFIX, False),
    "SingleFileAmberSnapshotExtension": (POOL_SUFFIX, True),
    "SingleFileSnapshotExtension": ("raw", True),
    "JSONSnapshotExtension": ("json", True),
    "PNGImageSnapshotExtension": ("png", True),
    "VisualPNGSnapshotExtension": ("png", True),
    "VisualPNGImageSnapshotExtension": ("png", True),
    "SVGImageSnapshotExtension": ("svg", True),
    "AbstractSyrupyExtension": ("", False),
}


def _extension(session: PythonSession, name: str) -> Handle | None:
    return Extension(session, *_EXTENSIONS[name]) if name in _EXTENSIONS else None


def _default_address(session: PythonSession, index: object) -> Address:
    if dotted := session.config.option("--snapshot-default-extension"):
        module, _, name = dotted.rpartition(".")
        ev, scope = session.ev, session.module.scope
        return _address(session, ev.member(ev.loader.imported(module, scope, 0), name, scope), index)
    address = amber_like.Naming(Extension(session, POOL_SUFFIX, False), None).address(index)
    pool = paths.within_root(str(address.pool)) if isinstance(address, Pooled) else None
    # The command line or an installed plugin may have named another folder.
    is_moved = pool is not None and not session.files.has(pool) and amber_like.pools_near(session)
    return amber_like.found_on_disk(session, index) if is_moved else address


def _address(session: PythonSession, extension: object, index: object) -> Address:
    if extension is None:
        return _default_address(session, index)
    if naming := amber_like.naming_of(extension):
        return naming.address(index)
    session.blind()
    origins = extension.foreign_bases if isinstance(extension, Class) else [extension]
    doubt = next((each for each in origins if isinstance(each, Unknown)), None)
    if doubt is None and not _has_recordings(session):
        doubt = Named(getattr(extension, "name", "extension_class"))
    return amber_like.found_on_disk(session, index, doubt or "")


class Snapshot(Fixture):
    __slots__ = ("_counter", "_extension", "_pending")
    uses = frozenset((COMPARED, CALLED, "assert_match", "use_extension", "with_defaults", "__eq__"))

    def __init__(self, session: PythonSession, extension: object = None) -> None:
        super().__init__(session)
        self._extension = extension
        self._counter = Counter(0)
        self._pending: list[tuple[str, object, Region | None]] = []
        """What calling it has set for the next assertion, and where."""

    def accepts(self, call: Invocation) -> bool:
        return len(call.arguments) + ("data" in call.keywords) == 1 and set(call.keywords) <= {"data"}

    def member(self, name: str, scope: Scope, at: int) -> object:
        if name in ("assert_match", "__eq__"):
            return Builtin(partial(self._assert, name))
        return Builtin(self._with_extension) if name in self.uses else UNKNOWN

    def _with_extension(self, call: Invocation) -> object:
        given = options(call.value(0, "extension_class"))
        return Snapshot(self.session, one_of(self._extension if e in (None, UNDEFINED) else e for e in given))

    def call(self, call: Invocation) -> object:
        for option in ("name", "extension_class"):
            if (value := call.value(None, option)) is not UNDEFINED:
                self._pending.append((option, value, call.ev.region))
        return self

    def _taken(self, option: str, default: object) -> object:
        """The option's value for this assertion. One set in a branch that has since ended may not hold."""
        ev, value = self.session.ev, default
        for name, given, region in self._pending:
            if name == option:
                is_sure = region is None or (ev.region is not None and region in ev.region.chain)
                true = [each for each in options(given) if members.truth(ev, each) is not False]
                value = one_of(true if is_sure and len(true) == len(options(given)) else [value, *true])
        return value

    def operate(self, operator: str, call: Invocation, side: int) -> object:
        if operator == "in":
            self.escape(call)
        return self._assert("snapshot", call) if operator in ("==", "!=") else UNKNOWN

    def escape(self, call: Invocation) -> None:
        """Whatever it is given to may compare it any number of times."""
        with call.ev.uncertain(repeats=True):
            self._assert("snapshot", call)
        super().escape(call)

    def _assert(self, matcher: str, call: Invocation) -> object:
        session, ev = self.session, call.ev
        index = self._taken("name", amber_like.next_index(session, self._counter))
        extensions = options(self._taken("extension_class", self._extension))
        if any(type(each) is Unknown for each in options(index)):
            # The name may turn out empty, or a number.
            session.blind()
        index = members.each(index, lambda one: ev.text(one) if isinstance(one, Handle) else one)
        unsure = Region(None)
        self._pending = [
            (n, value, unsure) for n, value, region in self._pending if _outlasts(region, ev.region)
        ]

        def record(extension: object) -> None:
            session.record(call, matcher, _address(session, extension, index), RUNNER.name)

        take_one(ev, [partial(record, each) for each in extensions])
        return UNKNOWN


def _outlasts(set_in: Region | None, used_in: Region | None) -> bool:
    """An option is still set afterwards if the assertion that took it may not have run."""
    return used_in is not None and used_in is not set_in and (set_in is None or set_in in used_in.chain)


def _has_recordings(session: PythonSession) -> bool:
    folder = paths.child(paths.folder_of(session.job.path), f"{amber_like.FOLDER}/{session.test_stem}")
    return bool(amber_like.pools_near(session) or session.files.under(folder))


def _any_entry(session: PythonSession) -> Address:
    address = _default_address(session, 0)
    if not isinstance(address, Pooled):
        return address
    later = (text.concat(address.key, mark, ANY_NAME) for mark in ".[")
    return Pooled(address.pool, one_of([address.key, *later]), amber.read)


def _inspect(files: Watched, folder: str) -> Iterator[Problem]:
    return project.updating_flags(files, folder, RUNNER, *amber_like.UPDATING_FLAGS)


RUNNER = PythonRunner(
    name="syrupy",
    words=("snapshot",),
    modules=("syrupy",),
    packages=("syrupy",),
    fixtures={"snapshot": Snapshot},
    classes=_extension,
    has_recordings=_has_recordings,
    any_entry=_any_entry,
    markers=(f"{amber_like.FOLDER}/", f".{POOL_SUFFIX}"),
    claim=amber_like.claim,
    inspect=_inspect,
)
