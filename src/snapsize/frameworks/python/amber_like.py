"""Name recordings through an extension class, which the tree may subclass to move or rename them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from snapsize.frameworks.address import Address, Pooled, Stored
from snapsize.frameworks.counter import Counter
from snapsize.frameworks.python import project
from snapsize.frameworks.python.node import ANY_NAME, NameHole, Node
from snapsize.frameworks.python.request import Record
from snapsize.frameworks.python.runner import LibraryClass
from snapsize.frameworks.runner import Claim
from snapsize.pools import amber
from snapsize.resolve import members, paths, text
from snapsize.resolve.calls import Invocation
from snapsize.resolve.python.classes import invocation
from snapsize.resolve.python.config import config_for
from snapsize.resolve.python.filesystem import from_folder
from snapsize.resolve.scope import Scope
from snapsize.resolve.values import UNKNOWN, Builtin, Class, Closure, Instance, Number, Text, one_of

if TYPE_CHECKING:
    from snapsize.frameworks.python.session import PythonSession
    from snapsize.store import Watched

FOLDER = "__snapshots__"
POOL_SUFFIX = "ambr"
UPDATING_FLAGS = ("--snapshot-update", "--snapshot-update-new-only")
_DIRNAME_FLAG = "--snapshot-dirname"
_BARRED = str.maketrans("", "", '\\/?*:|"<>')
_LONGEST_NAME = 200


def next_index(session: PythonSession, counter: Counter) -> object:
    number = counter.next(session.ev.region, session.node.region, False)
    if isinstance(number, Number) and number.low == 0:
        return one_of([0, Number(1, number.high, number.loose)])
    return number


def _test_name(node: Node) -> object:
    def once(name: object) -> object:
        # The classes are read from the node's id, so a `::` in a parameter looks like one more.
        extra = name.split("::")[:-1] if isinstance(name, str) else []
        return text.join(".", (*node.classes, *extra, name))

    return text.across(once, node.name)


def _index_suffix(index: object) -> object:
    if isinstance(index, (int, Number)):
        return text.concat(".", str(index) if isinstance(index, int) else index) if index else ""
    return text.concat("[", index if isinstance(index, (str, Text)) else ANY_NAME, "]")


def _file_name(name: object) -> object:
    def clean(part: str) -> str:
        if not part.isprintable():
            from unicodedata import category

            part = "".join(each for each in part if category(each)[0] != "C")
        return part.translate(_BARRED)

    def cut(one: object) -> object:
        is_long = isinstance(one, str) and len(one) > _LONGEST_NAME
        return text.concat(str(one)[:_LONGEST_NAME], ANY_NAME) if is_long else one

    return text.across(cut, text.convert(name, clean))


class Extension(LibraryClass):
    __slots__ = ("is_single", "session", "suffix")

    def __init__(self, session: PythonSession, suffix: str, is_single: bool) -> None:
        self.session = session
        self.suffix = suffix
        self.is_single = is_single

    def member(self, name: str, scope: Scope, at: int) -> object:
        found = Naming(self, None).library_member(name)
        return UNKNOWN if found is None else found

    def inherited(self, owner: Instance | Class, name: str) -> object | None:
        return Naming(self, owner.of if isinstance(owner, Instance) else owner).library_member(name)


class Naming:
    """One extension: a library's class, and the class in the tree that extends it, if any."""

    def __init__(self, base: Extension, subclass: Class | None) -> None:
        self.base = base
        self.subclass = subclass
        self.session = base.session
        self.ev = base.session.ev
        self._rules: dict[str, Callable[[object], object]] = {
            "dirname": self._dirname,
            "get_snapshot_name": self._name,
            "get_file_basename": self._basename,
            "get_location": self._location,
        }

    def library_member(self, name: str) -> object | None:
        def call_it(call: Invocation) -> object:
            return self._rules[name](call.ev.force(call.keywords.get("index", 0)))

        if name in self._rules:
            return Builtin(call_it)
        if name == "snapshot_dirname":
            return self.session.config.option(_DIRNAME_FLAG) or FOLDER
        return self.base.suffix if name in ("file_extension", "_file_extension") else None

    def _own(self, name: str) -> object | None:
        return self.ev.force(members.attribute(self.ev, self.subclass, name)) if self.subclass else None

    def _ask(self, name: str, index: object) -> object:
        method = self._own(name)
        if not isinstance(method, Closure):
            return self._rules[name](index) if method is None else UNKNOWN
        given = {"test_location": self._test_location()} | ({} if name == "dirname" else {"index": index})
        return self.ev.text(self.ev.call(method, invocation(self.ev, method, **given)))

    def _test_location(self) -> object:
        session, node = self.session, self.session.node
        return Record(
            {
                "filepath": lambda: session.test_path,
                "basename": lambda: session.test_stem,
                "methodname": lambda: node.stem,
                "classname": lambda: ".".join(node.classes) or None,
                **dict.fromkeys(("testname", "nodename"), lambda: node.name),
                **dict.fromkeys(("snapshot_name", "snapshot_name_parametrized"), partial(_test_name, node)),
            }
        )

    def _dirname(self, index: object) -> object:
        session = self.session
        own = None if self.base.is_single else self._own("snapshot_dirname")
        name = self.library_member("snapshot_dirname") if own is None else self.ev.text(own)
        return paths.resolved(session.test_folder, name, session.test_stem if self.base.is_single else "")

    def _name(self, index: object) -> object:
        name = text.concat(_test_name(self.session.node), text.across(_index_suffix, index))
        return _file_name(name) if self.base.is_single else name

    def _basename(self, index: object) -> object:
        return self._ask("get_snapshot_name", index) if self.base.is_single else self.session.test_stem

    def _suffix(self) -> object:
        current, old = self._own("file_extension"), self._own("_file_extension")
        # Each version of the library ignores the other's name for it.
        either = [self.base.suffix, old] if current is None and old is not None else []
        return one_of(map(self.ev.text, either or [self.base.suffix if current is None else current]))

    def _location(self, index: object) -> object:
        dotted = text.across(lambda suffix: text.concat(".", suffix) if suffix != "" else "", self._suffix())
        name = text.concat(self._ask("get_file_basename", index), dotted)
        return text.concat(self._ask("dirname", index), "/", name)

    def address(self, index: object) -> Address:
        session = self.session
        location = self._ask("get_location", index)
        path = from_folder(session.working_folder(), location) if self.subclass else location
        written: object = ""
        if self.subclass:
            own = location if self._own("get_location") else self._ask("dirname", index)
            is_open = any(not isinstance(hole, (Number, NameHole)) for hole in text.holes(own))
            written = own if is_open else ""
        if self.base.suffix != POOL_SUFFIX:
            return Stored(path, written)
        return Pooled(path, self._ask("get_snapshot_name", index), amber.read, written)


def naming_of(extension: object) -> Naming | None:
    if isinstance(extension, Extension):
        return Naming(extension, None)
    bases = extension.foreign_bases if isinstance(extension, Class) else ()
    base = next((each for each in bases if isinstance(each, Extension)), None)
    return Naming(base, extension) if base and isinstance(extension, Class) else None


def pools_near(session: PythonSession) -> list[str]:
    """The pools named after the test file, in any folder beside it."""
    folder = paths.folder_of(session.job.path)
    named = session.files.named(f"{session.test_stem}.{POOL_SUFFIX}")
    return [path for path in named if paths.folder_of(paths.folder_of(path)) == folder and "/" in path]


def found_on_disk(session: PythonSession, index: object, doubt: object = "") -> Address:
    """Where an extension that is not in the tree seems to record. A `doubt` makes that unmeasurable."""
    pooled, single = (Naming(Extension(session, POOL_SUFFIX, each), None) for each in (False, True))
    if pools := pools_near(session):
        return Pooled(one_of(map(paths.absolute, pools)), pooled._name(index), amber.read, doubt)
    return Stored(text.concat(single._dirname(index), "/", single._name(index), ".", ANY_NAME), doubt)


def claim(files: Watched, path: str) -> Claim | None:
    folder, name = paths.folder_of(path), paths.name_of(path)
    reader = amber.read if name.endswith(f".{POOL_SUFFIX}") else None
    usual = (FOLDER, config_for(files, folder).option(_DIRNAME_FLAG))
    if paths.name_of(paths.folder_of(folder)) in usual and not name.startswith("."):
        home, stem = paths.folder_of(paths.folder_of(folder)), paths.name_of(folder)
    elif reader is not None:
        home, stem = paths.folder_of(folder), name.rpartition(".")[0]
    else:
        return None
    if owner := project.owner_of(files, home, stem):
        return Claim(reader, [owner])
    namesakes = any(files.has(paths.child(home, f"{stem}.{each}")) for each in ("txt", "md", "rst", "ipynb"))
    is_usual = any(each in usual for each in path.split("/")[-3:-1])
    if (
        is_usual
        and not namesakes
        and project.names_file(config_for(files, home), paths.child(home, f"{stem}.py"))
    ):
        return Claim(reader, [])
    return Claim(reader, None) if reader else None
