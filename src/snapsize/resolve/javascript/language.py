"""JavaScript's own names, conversions and module systems."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from snapsize.resolve import members, paths, text
from snapsize.resolve.calls import Invocation
from snapsize.resolve.javascript import imports, methods
from snapsize.resolve.javascript.standard import STANDARD, Require, Url, number_text, own_keys
from snapsize.resolve.language import Language
from snapsize.resolve.modules import Module
from snapsize.resolve.operators import contains
from snapsize.resolve.scope import Scope
from snapsize.resolve.values import (
    SCALARS,
    UNKNOWN,
    Class,
    Closure,
    Entries,
    External,
    Handle,
    Instance,
    Items,
    Lazy,
    Text,
    Unknown,
    is_hot,
)
from snapsize.syntax.facts import UNDEFINED

if TYPE_CHECKING:
    from snapsize.resolve.evaluator import Evaluator
    from snapsize.store import Watched
    from snapsize.syntax.source import Source

_SPECIFIER = rb"""(?:from|import|require\w*|importActual)\s*\(?\s*['"]([^'"\n]{1,300})['"]"""
_INERT = frozenset(
    """
    Array ArrayBuffer BigInt Boolean Buffer Date Error Event Function Intl JSON Map Math Number Object Promise
    Proxy RangeError Reflect RegExp Set String Symbol TextDecoder TextEncoder TypeError URL URLSearchParams
    Uint8Array WeakMap WeakSet AbortController Blob Headers Request Response ReadableStream
    atob btoa clearInterval clearTimeout console decodeURI decodeURIComponent document encodeURI
    encodeURIComponent fetch isNaN navigator parseFloat parseInt performance queueMicrotask setImmediate
    setInterval setTimeout structuredClone window
    assert buffer child_process crypto events fs http https module net os path process stream timers
    url util zlib
    """.split()  # noqa: SIM905
)
_TYPE_NAMES = {str: "string", Text: "string", bool: "boolean", int: "number", float: "number"}
_TYPE_NAMES |= {Closure: "function", Class: "function", type(UNDEFINED): "undefined"}
_TYPE_NAMES |= dict.fromkeys((Items, Entries, Instance, type(None)), "object")


class _Meta(Handle):
    """`import.meta`"""

    __slots__ = ("_evaluator", "_path")

    def __init__(self, evaluator: Evaluator, path: str) -> None:
        self._evaluator = evaluator
        self._path = paths.absolute(path)

    def member(self, name: str, scope: Scope, at: int) -> object:
        if name in ("dirname", "dir"):
            return paths.folder_of(self._path)
        if name in ("filename", "path"):
            return self._path
        if name == "url":
            return Url(self._path).text()
        return self._evaluator.external(f"import.meta.{name}", scope, at)


class _CommonModule(Handle):
    """`module`"""

    __slots__ = ("_module",)

    def __init__(self, module: Module) -> None:
        self._module = module

    def member(self, name: str, scope: Scope, at: int) -> object:
        return _common_exports(self._module) if name == "exports" else UNKNOWN

    def assign(self, name: str, value: object) -> None:
        if name == "exports":
            self._module.common_exports = value


def _common_exports(module: Module) -> object:
    if module.common_exports is None:
        module.common_exports = Entries({})
    return module.common_exports


class JavaScript(Language):
    folder_module = "index."
    dots_alone = (".'", '."', "./'", './"')
    longest_import = 200
    constructor = "constructor"
    nothing = UNDEFINED
    empty_is_true = True
    variables_are_public = False
    keys_are_members = True
    standard = STANDARD

    def parse(self, path: str, data: bytes) -> Source:
        from snapsize.syntax.javascript import parse

        return parse(data, jsx=not path.endswith((".ts", ".mts", ".cts")))

    def locate(self, files: Watched, importer: str, specifier: str) -> str | None:
        if specifier.startswith("node:") or specifier in _INERT:
            return None
        return imports.locate(files, paths.folder_of(importer), specifier)

    def specifiers(self, data: bytes) -> Iterator[str]:
        return (found.decode(errors="replace") for found in re.findall(_SPECIFIER, data))

    def import_words(self, files: Watched, path: str) -> list[str]:
        return imports.words_for(files, path)

    def external_name(self, specifier: str) -> str:
        if specifier.startswith(("jsr:", "npm:")):
            specifier = re.sub(r"\A\w+:/?|(?<=\w)@[^/]*", "", specifier)
        bare = specifier.removeprefix("node:").partition("/")[0]
        return bare if bare in _INERT else "path" if specifier in ("pathe", "upath") else specifier

    def is_inert(self, name: str) -> bool:
        return name.partition(".")[0] in _INERT

    def global_value(self, evaluator: Evaluator, module: Module, name: str) -> object | None:
        if name == "__dirname":
            return paths.absolute(paths.folder_of(module.path))
        if name == "__filename":
            return paths.absolute(module.path)
        if name in ("require", "import"):
            return Require(common=name == "require")
        if name == "import.meta":
            return _Meta(evaluator, module.path)
        if name == "module":
            return _CommonModule(module)
        if name == "exports":
            return _common_exports(module)
        return UNKNOWN if name in ("this", "super", "arguments") else None

    def absent_export(self, evaluator: Evaluator, module: Module, name: str) -> object:
        common = evaluator.force(module.common_exports)
        if name == "then":
            return methods.then(module)
        if common is None:
            return External(f"{module.path}.{name}")
        if name == "default" and not (isinstance(common, Entries) and name in common.entries):
            return common
        return members.member(evaluator, common, name, module.scope, 0)

    def member(self, evaluator: Evaluator, owner: object, name: str) -> object:
        return methods.member(evaluator, owner, name)

    def as_method(self, evaluator: Evaluator, function: Closure, owner: Instance | Class) -> object:
        if isinstance(owner, Class):
            return function.bound_to(owner)
        if function.fact.is_getter:
            scope, code = function.scope, function.code
            return evaluator.call(
                function.bound_to(owner), Invocation(evaluator, scope, code, code.start, [], written=False)
            )
        if function.fact.binds_this:
            return function.bound_to(owner)
        # An arrow in a field closes over the object that it is read from.
        scope = function.scope.inner(function.code, evaluator.tick())
        evaluator.bind(
            scope, "this", Lazy(None, None, hot=any(map(is_hot, owner.fields.values())), value=owner)
        )
        return Closure(function.fact, function.code, scope)

    def text(self, evaluator: Evaluator, value: object) -> object:
        if isinstance(value, bool):
            return "true" if value else "false"
        if isinstance(value, (int, float)):
            return number_text(value)
        if value is None or value is UNDEFINED:
            return "null" if value is None else "undefined"
        if isinstance(value, Items) and value.exact:
            evaluator.spend(len(value.items))
            items = [evaluator.force(item) for item in value.items]
            if all(isinstance(item, (*SCALARS, Text)) for item in items):
                return text.join(
                    ",", ("" if item in (None, UNDEFINED) else evaluator.text(item) for item in items)
                )
        return UNKNOWN

    def operate(self, evaluator: Evaluator, operator: str, operands: list[object]) -> object:
        first, last = operands[0], operands[-1]
        if operator == "typeof":
            return _TYPE_NAMES.get(type(first), UNKNOWN)
        if operator == "keys":
            if isinstance(first, Entries):
                return Items(own_keys(first), first.open)
            exact = isinstance(first, Items) and first.exact
            return Items([str(n) for n in range(len(first.items))]) if exact else UNKNOWN  # type: ignore[attr-defined]
        if operator.startswith("loosely") and (first in (None, UNDEFINED) or last in (None, UNDEFINED)):
            absent = [contains(evaluator, Items([None, UNDEFINED]), each) for each in operands]
            return (
                UNKNOWN if any(isinstance(a, Unknown) for a in absent) else all(absent) == ("==" in operator)
            )
        if operator == "+" and any(isinstance(each, (Handle, External, Unknown)) for each in operands):
            numeric = any(isinstance(each, (int, float)) for each in operands)
            return UNKNOWN if numeric else text.concat(*map(evaluator.text, operands))
        return UNKNOWN


JAVASCRIPT = JavaScript()
