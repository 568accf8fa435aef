"""Python's own names, conversions and module system."""

from __future__ import annotations

import builtins
from collections.abc import Iterator
from typing import TYPE_CHECKING

from snapsize import limits
from snapsize.resolve import paths, strings, text
from snapsize.resolve.calls import Invocation
from snapsize.resolve.language import Language
from snapsize.resolve.modules import Module
from snapsize.resolve.operators import contains
from snapsize.resolve.python import classes, filesystem, formatting, imports, methods
from snapsize.resolve.python.standard import STANDARD
from snapsize.resolve.scope import Scope
from snapsize.resolve.values import (
    UNKNOWN,
    Class,
    Closure,
    External,
    Handle,
    Instance,
    Items,
    Text,
)
from snapsize.syntax import python_imports

if TYPE_CHECKING:
    from snapsize.resolve.evaluator import Evaluator
    from snapsize.store import Watched
    from snapsize.syntax.source import Source

_RUNS_CODE = ("eval", "exec", "globals", "locals", "vars")


class _Namespace(Handle):
    """A package that has no file of its own."""

    __slots__ = ("_evaluator", "_importer", "_specifier")

    def __init__(self, evaluator: Evaluator, specifier: str, importer: Scope) -> None:
        self._evaluator = evaluator
        self._specifier = specifier
        self._importer = importer

    def member(self, name: str, scope: Scope, at: int) -> object:
        specifier = python_imports.submodule(self._specifier, name)
        return self._evaluator.loader.imported(specifier, self._importer, 0)


class Python(Language):
    folder_module = imports.PACKAGE_FILE
    dots_alone = (". import",)
    longest_import = 2000
    constructor = "__init__"
    nothing = None
    empty_is_true = False
    variables_are_public = True
    keys_are_members = False
    standard = STANDARD

    def parse(self, path: str, data: bytes) -> Source:
        from snapsize.syntax.python import parse

        return parse(data)

    def locate(self, files: Watched, importer: str, specifier: str) -> str | None:
        return imports.locate(files, importer, specifier)

    def specifiers(self, data: bytes) -> Iterator[str]:
        for module, name, _ in python_imports.imports(data):
            yield module
            if name not in (None, python_imports.STAR):
                yield python_imports.submodule(module, str(name))

    def import_words(self, files: Watched, path: str) -> list[str]:
        return imports.words_for(path)

    def external_name(self, specifier: str) -> str:
        return specifier

    def outside(self, evaluator: Evaluator, specifier: str, scope: Scope, at: int) -> object:
        installed = specifier in evaluator.host.packages
        if not installed and imports.is_namespace(evaluator.files, scope.module.path, specifier):
            return _Namespace(evaluator, specifier, scope)
        return evaluator.external(specifier, scope, at)

    def is_inert(self, name: str) -> bool:
        return name not in _RUNS_CODE and (imports.is_standard(name) or hasattr(builtins, name))

    def global_value(self, evaluator: Evaluator, module: Module, name: str) -> object | None:
        if name == "__file__":
            return paths.absolute(module.path)
        return imports.module_name(evaluator.files, module.path) or UNKNOWN if name == "__name__" else None

    def absent_export(self, evaluator: Evaluator, module: Module, name: str) -> object:
        if paths.name_of(module.path) == imports.PACKAGE_FILE and self.locate(
            evaluator.files, module.path, f".{name}"
        ):
            return evaluator.loader.imported(f".{name}", module.scope, 0)
        return self.global_value(evaluator, module, name) or External(f"{module.path}.{name}")

    def member(self, evaluator: Evaluator, owner: object, name: str) -> object:
        return methods.member(owner, name)

    def as_method(self, evaluator: Evaluator, function: Closure, owner: Instance | Class) -> object:
        return classes.as_method(evaluator, function, owner)

    def completed(self, evaluator: Evaluator, made: Class) -> Class:
        return classes.completed(evaluator, made)

    def filled(self, instance: Instance, call: Invocation) -> object:
        return classes.filled(instance, call)

    def text(self, evaluator: Evaluator, value: object) -> object:
        return formatting.represented(value)

    def operate(self, evaluator: Evaluator, operator: str, operands: list[object]) -> object:
        first, last = operands[0], operands[-1]
        if operator == "str":
            return evaluator.text(first)
        if operator == "repr":
            return formatting.represented(first)
        if operator == "format":
            return formatting.formatted(evaluator, first, last)
        if operator == "slice":
            return strings.sliced(*operands)
        if operator == "%" and isinstance(first, str):
            return formatting.percent(evaluator, first, last)
        if operator == "/" and any(isinstance(each, (str, Text, filesystem.Path)) for each in operands):
            return filesystem.joined(*map(evaluator.text, operands))
        if operator == "in" and isinstance(last, Items):
            return contains(evaluator, last, first)
        if operator == "+" and any(isinstance(each, Items) for each in operands):
            return strings.chained([classes.iterate(evaluator, each) for each in operands])
        return _on_scalars(operator, first, last)


def _on_scalars(operator: str, first: object, last: object) -> object:
    if operator == "in" and isinstance(first, str) and isinstance(last, str):
        return first in last
    if type(last) is not int:
        return UNKNOWN
    if operator == "*" and isinstance(first, str):
        return strings.repeated(first, last) if abs(last) <= limits.FOLDED_CHARACTERS else text.TOO_LONG
    if operator in ("//", "%") and type(first) is int and last:
        return first // last if operator == "//" else first % last
    return UNKNOWN


PYTHON = Python()
