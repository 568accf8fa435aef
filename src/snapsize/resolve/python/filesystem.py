"""`pathlib` and `os.path`."""

from __future__ import annotations

import posixpath
from collections.abc import Callable

from snapsize.resolve import paths, text
from snapsize.resolve.calls import Invocation
from snapsize.resolve.language import Fold
from snapsize.resolve.scope import Scope
from snapsize.resolve.values import UNKNOWN, Builtin, Handle, Items, Unknown

_MOST_PARENTS = 12


def from_folder(folder: object, path: object) -> object:
    """A path that starts with a hole may be absolute already, so nothing is put before it."""
    return text.across(
        lambda one: one if isinstance(text.parts_of(one)[0], Unknown) else paths.resolved(folder, one), path
    )


def _absolute(call: Invocation, path: object) -> object:
    return from_folder(call.ev.working_folder(), path)


def _without_suffix(path: object) -> object:
    return paths.resolved(paths.parent(path), paths.stem(path))


class Path(Handle):
    __slots__ = ("value",)

    def __init__(self, value: object) -> None:
        self.value = value

    def text(self) -> object:
        return self.value

    def member(self, name: str, scope: Scope, at: int) -> object:
        if name in _PROPERTIES:
            return _PROPERTIES[name](self.value)
        method = _METHODS.get(name)
        return Builtin(lambda call: method(self.value, call)) if method else UNKNOWN

    def operate(self, operator: str, call: Invocation, side: int) -> object:
        return joined(*call.texts()) if operator == "/" else UNKNOWN


def joined(*parts: object) -> Path:
    return Path(paths.resolved(*parts or (".",)))


def _parents(path: object) -> Items:
    found: list[object] = []
    while len(found) < _MOST_PARENTS and path not in ("/", "."):
        path = paths.parent(path)
        found.append(Path(path))
    return Items(found, UNKNOWN)


def _relative(call: Invocation, path: object, start: object) -> object:
    return paths.relative(_absolute(call, start), _absolute(call, path)) or "."


_PROPERTIES: dict[str, Callable[[object], object]] = {
    "parent": lambda path: Path(paths.parent(path)),
    "parents": _parents,
    "name": lambda path: "" if path == "." else paths.basename(path),
    "stem": lambda path: "" if path == "." else paths.stem(path),
    "suffix": paths.suffix,
    # pytest's older path objects.
    "dirname": paths.parent,
    "basename": paths.basename,
    "purebasename": paths.stem,
    "strpath": lambda path: path,
}
_METHODS: dict[str, Callable[[object, Invocation], object]] = {
    **dict.fromkeys(("resolve", "absolute"), lambda path, call: Path(_absolute(call, path))),
    **dict.fromkeys(("as_posix", "__str__", "__fspath__"), lambda path, call: path),
    "joinpath": lambda path, call: joined(path, *call.texts()),
    "with_name": lambda path, call: joined(paths.parent(path), call.text(0, "name")),
    "with_stem": lambda path, call: joined(
        paths.parent(path), text.concat(call.text(0, "stem"), paths.suffix(path))
    ),
    "with_suffix": lambda path, call: Path(text.concat(_without_suffix(path), call.text(0, "suffix"))),
    "relative_to": lambda path, call: Path(_relative(call, path, call.text(0))),
}


def _dirname(path: object) -> object:
    return posixpath.dirname(path) if isinstance(path, str) else paths.parent(path)


def _basename(path: object) -> object:
    return "" if text.starred(path).endswith("/") else paths.basename(path)


def _splitext(call: Invocation) -> object:
    path = call.text(0)
    if isinstance(path, str):
        return Items(list(posixpath.splitext(path)))
    return Items([_without_suffix(path), paths.suffix(path)])


_OS_PATH: dict[str, Fold | str] = {
    "join": lambda call: paths.fold(posixpath.join, *call.texts()) if call.arguments else UNKNOWN,
    "dirname": lambda call: _dirname(call.text(0)),
    "basename": lambda call: _basename(call.text(0)),
    "split": lambda call: Items([_dirname(call.text(0)), _basename(call.text(0))]),
    "splitext": _splitext,
    "normpath": lambda call: paths.resolved(call.text(0)),
    "relpath": lambda call: _relative(call, call.text(0), call.text(1, "start")),
    **dict.fromkeys(("abspath", "realpath"), lambda call: _absolute(call, call.text(0))),
    "sep": "/",
    "pardir": "..",
    "curdir": ".",
}
FUNCTIONS: dict[str, Fold | str] = {
    **{f"{module}.{name}": each for module in ("os.path", "posixpath") for name, each in _OS_PATH.items()},
    **{f"os.{name}": each for name, each in _OS_PATH.items() if isinstance(each, str)},
    **{
        f"pathlib.{name}": lambda call: joined(*call.texts())
        for name in ("Path", "PurePath", "PosixPath", "PurePosixPath")
    },
    "os.getcwd": lambda call: call.ev.working_folder(),
    "os.fspath": lambda call: call.text(0),
}
