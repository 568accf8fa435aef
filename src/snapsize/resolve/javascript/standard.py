"""The functions of JavaScript and Node that are folded."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

from snapsize.resolve import members, paths, text
from snapsize.resolve.calls import Invocation
from snapsize.resolve.language import Fold
from snapsize.resolve.modules import Module
from snapsize.resolve.operators import counted
from snapsize.resolve.scope import Scope
from snapsize.resolve.values import (
    SCALARS,
    UNKNOWN,
    Builtin,
    Entries,
    External,
    Handle,
    Items,
    OneOf,
    Text,
    Unknown,
)
from snapsize.syntax.facts import UNDEFINED

_SCHEME = "file://"


def number_text(value: float) -> object:
    if isinstance(value, int) or value.is_integer():
        return str(int(value)) if abs(value) < 2**53 else UNKNOWN
    return repr(value) if 1e-4 <= abs(value) < 1e16 else UNKNOWN


class Url(Handle):
    __slots__ = ("path",)

    def __init__(self, path: object) -> None:
        self.path = path

    def member(self, name: str, scope: Scope, at: int) -> object:
        if name == "toString":
            return Builtin(lambda call: self.text())
        return self.path if name == "pathname" else self.text() if name == "href" else UNKNOWN

    def text(self) -> object:
        return text.concat(_SCHEME, self.path)


def _url_path(value: object) -> object:
    if not text.starred(value).startswith(_SCHEME):
        return value if isinstance(value, Unknown) else UNKNOWN
    return paths.fold(lambda url: url.removeprefix(_SCHEME), value)


def _url(call: Invocation) -> object:
    if len(call.arguments) < 2:
        return Url(text.across(_url_path, call.text(0)))
    written = call.text(0)
    folder = paths.fold(lambda path: path.rpartition("/")[0], text.across(_url_path, call.text(1)))
    is_folder = text.starred(written).endswith("/") or written in (".", "..")
    return Url(text.concat(paths.resolved(folder, written), "/" if is_folder else ""))


class Require(Handle):
    """`require`, and the `import` of a dynamic import."""

    __slots__ = ("_common",)

    def __init__(self, common: bool) -> None:
        self._common = common

    def call(self, call: Invocation) -> object:
        specifier = call.value(0)
        if not isinstance(specifier, str):
            return call.unfollowed()
        module = call.ev.loader.imported(
            specifier, call.scope, call.at, call.ev.thorough and not call.ev.running
        )
        if self._common and isinstance(module, Module) and module.common_exports is not None:
            return module.common_exports
        return module

    def member(self, name: str, scope: Scope, at: int) -> object:
        return Builtin(_require_resolve) if name == "resolve" else UNKNOWN


def _require_resolve(call: Invocation) -> object:
    specifier = call.value(0)
    found = isinstance(specifier, str) and call.ev.language.locate(
        call.ev.files, call.scope.module.path, specifier
    )
    return paths.absolute(found) if found else UNKNOWN


def _basename(call: Invocation) -> object:
    name, suffix = paths.basename(call.text(0)), call.value(1)
    if suffix is UNDEFINED:
        return name
    return paths.fold(str.removesuffix, name, suffix) if isinstance(suffix, str) else UNKNOWN


def _parse_path(call: Invocation) -> object:
    path = call.text(0)
    parts = {"dir": paths.parent, "base": paths.basename, "ext": paths.suffix, "name": paths.stem}
    parsed: dict[object, object] = {name: part(path) for name, part in parts.items()}
    if isinstance(path, str) and "/" not in path.rstrip("/"):
        parsed["dir"] = "/" if path.startswith("/") else ""
    return Entries(parsed, UNKNOWN)


def _join(*parts: object) -> object:
    """A final slash is kept, and a name may be appended to it."""
    path = paths.joined(*parts)
    last = next((part for part in reversed(parts) if part != ""), "")
    return text.concat(path, "/") if text.starred(last).endswith("/") and path != "/" else path


def _absolute(call: Invocation, *parts: object) -> object:
    """A path that starts with a hole may be absolute already, so nothing is put before it."""
    first = parts[0] if parts else "."
    return (
        paths.resolved(*parts)
        if text.starred(first)[:1] in "*/"
        else paths.resolved(call.ev.working_folder(), *parts)
    )


def own_keys(owner: Entries) -> list[object]:
    """Keys that are array indexes come first, in their numeric order."""
    return sorted(
        owner.entries, key=lambda key: int(str(key)) if re.fullmatch(r"0|[1-9]\d{0,8}", str(key)) else 2**32
    )


def _from_entries(pick: Callable[[object, object], object]) -> Fold:
    def fold(call: Invocation) -> object:
        value = call.value(0)
        if isinstance(value, Items) and value.exact:
            value = Entries({str(position): item for position, item in enumerate(value.items)})
        if not isinstance(value, Entries):
            return UNKNOWN
        return Items([pick(key, value.entries[key]) for key in own_keys(value)], value.open)

    return fold


def _object_assign(call: Invocation) -> object:
    target = call.value(0)
    for position in range(1, len(call.arguments)):
        given = call.value(position)
        settled = isinstance(given, SCALARS) or (isinstance(given, Entries) and not given.open)
        if isinstance(target, Entries) and not settled:
            target.entries, target.open = dict.fromkeys(target.entries, UNKNOWN), UNKNOWN
        for key, value in list(given.entries.items()) if isinstance(given, Entries) else ():
            members.store(call.ev, target, key, value, as_member=True)
    return target


def _array_from(call: Invocation) -> object:
    from snapsize.resolve.javascript.methods import mapped

    value = call.value(0)
    if isinstance(value, Entries):
        value = _blank_array(call.get(value, "length"))
    items = members.iterate(call.ev, value)
    return mapped(items, call.passing(call.arguments[1:])) if len(call.arguments) > 1 else items


def _blank_array(length: object) -> object:
    numbers = counted([length])
    return Items([UNDEFINED] * len(numbers.items), numbers.open) if isinstance(numbers, Items) else UNKNOWN


def _is_array(value: object) -> object:
    return UNKNOWN if isinstance(value, (Unknown, External, Handle)) else isinstance(value, Items)


def stringify(call: Invocation, value: object, depth: int = 0) -> object:
    """`JSON.stringify` without indentation."""
    ev = call.ev
    value = ev.force(value)
    ev.spend(1)
    if isinstance(value, str):
        import json

        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, SCALARS):
        return ev.text(None if value is UNDEFINED and depth else value)
    if depth > 8 or isinstance(value, (Text, OneOf)):
        return UNKNOWN
    inner = partial(stringify, call, depth=depth + 1)
    if isinstance(value, Items) and value.exact:
        return text.concat("[", text.join(",", map(inner, value.items)), "]")
    if isinstance(value, Entries) and not value.open:
        pairs = [(k, each) for k in own_keys(value) if (each := ev.force(value.entries[k])) is not UNDEFINED]
        return text.concat("{", text.join(",", (text.concat(inner(k), ":", inner(v)) for k, v in pairs)), "}")
    return UNKNOWN


def _truth(call: Invocation) -> object:
    verdict = members.truth(call.ev, call.value(0))
    return UNKNOWN if verdict is None else verdict


def _new_set(call: Invocation) -> object:
    items = members.iterate(call.ev, call.raw(0))
    values = [call.ev.force(item) for item in items.items]
    if not items.exact or not all(isinstance(value, SCALARS) for value in values):
        return UNKNOWN
    return Items([value for _, value in dict.fromkeys((type(each) is bool, each) for each in values)])


class Pairs(Items):
    """A `Map`, which iterates as its pairs."""

    __slots__ = ()


def _new_map(call: Invocation) -> object:
    items = members.iterate(call.ev, call.raw(0))
    return Pairs(items.items, items.open, items.sparse) if call.arguments else UNKNOWN


def _first(call: Invocation) -> object:
    return call.raw(0)


_PATH: dict[str, Fold | str] = {
    "join": lambda call: _join(*call.texts()),
    "normalize": lambda call: _join(call.text(0)),
    "resolve": lambda call: _absolute(call, *call.texts()),
    "relative": lambda call: paths.relative(_absolute(call, call.text(0)), _absolute(call, call.text(1))),
    "dirname": lambda call: paths.parent(call.text(0)),
    "extname": lambda call: paths.suffix(call.text(0)),
    "basename": _basename,
    "parse": _parse_path,
    "sep": "/",
}

STANDARD: dict[str, Fold | str] = {
    **{f"{module}.{name}": fold for module in ("path", "path.posix") for name, fold in _PATH.items()},
    **dict.fromkeys(("URL", "url.URL"), _url),
    **dict.fromkeys(("Object.freeze", "Object.seal", "Promise.all", "Promise.allSettled"), _first),
    "url.fileURLToPath": lambda call: text.across(_url_path, call.text(0)),
    "url.pathToFileURL": lambda call: Url(_absolute(call, call.text(0))),
    "process.cwd": lambda call: call.ev.working_folder(),
    "module.createRequire": lambda call: Require(common=True),
    "Object.keys": _from_entries(lambda key, value: key),
    "Object.values": _from_entries(lambda key, value: value),
    "Object.entries": _from_entries(lambda key, value: Items([key, value])),
    "Object.fromEntries": lambda call: members.from_pairs(call.ev, members.iterate(call.ev, call.raw(0))),
    "Object.assign": _object_assign,
    "Array.from": _array_from,
    "Array.isArray": lambda call: text.across(_is_array, call.value(0)),
    "Set": _new_set,
    "Map": _new_map,
    "String": lambda call: call.text(0),
    "Boolean": _truth,
    "JSON.stringify": lambda call: stringify(call, call.raw(0)) if len(call.arguments) == 1 else UNKNOWN,
}
