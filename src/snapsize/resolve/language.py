"""What the evaluator needs to be told about a language."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar

from snapsize.syntax.excerpts import surroundings

if TYPE_CHECKING:
    from snapsize.resolve.calls import Invocation
    from snapsize.resolve.evaluator import Evaluator
    from snapsize.resolve.modules import Module
    from snapsize.resolve.scope import Scope
    from snapsize.resolve.values import Class, Closure, Instance
    from snapsize.store import Watched
    from snapsize.syntax.source import Source

Fold = Callable[["Invocation"], object]


class Language(ABC):
    folder_module: ClassVar[str]
    """How the name begins of the file that an import of its folder means."""
    dots_alone: ClassVar[tuple[str, ...]]
    """Text, one of which is in any import that names a folder by dots alone."""
    longest_import: ClassVar[int]
    """How far, in bytes, an import may reach on either side of a module's name."""
    constructor: ClassVar[str]
    nothing: ClassVar[object]
    """What a function returns when it does not say."""
    empty_is_true: ClassVar[bool]
    """Whether an empty list or dict passes a condition."""
    variables_are_public: ClassVar[bool]
    """Whether a module's variables can be imported without being exported."""
    keys_are_members: ClassVar[bool]
    """Whether `a.b` and `a["b"]` are the same."""
    standard: ClassVar[Mapping[str, Fold | str]]
    """The standard library's functions and constants that are folded, by dotted name."""

    @abstractmethod
    def parse(self, path: str, data: bytes) -> Source: ...

    @abstractmethod
    def locate(self, files: Watched, importer: str, specifier: str) -> str | None:
        """The file in the tree that an import names."""

    @abstractmethod
    def specifiers(self, data: bytes) -> Iterator[str]:
        """Every module that the bytes seem to import, found without a parse. Extra ones are harmless."""

    def specifiers_near(self, data: bytes, words: Sequence[str]) -> Iterator[str]:
        """At least the `specifiers` that hold one of the words, or name a folder by dots alone."""
        needles = [word.encode() for word in (*words, *self.dots_alone)]
        return self.specifiers(b"\n".join(surroundings(data, needles, self.longest_import)))

    @abstractmethod
    def import_words(self, files: Watched, path: str) -> list[str]:
        """Words, one of which is in any file that imports this one."""

    @abstractmethod
    def external_name(self, specifier: str) -> str:
        """The dotted name that stands for a module outside the tree."""

    def outside(self, evaluator: Evaluator, specifier: str, scope: Scope, at: int) -> object:
        """What an import gives when it names no file in the tree."""
        return evaluator.external(self.external_name(specifier), scope, at)

    def completed(self, evaluator: Evaluator, made: Class) -> Class:
        """A class once its body has run."""
        return made

    def filled(self, instance: Instance, call: Invocation) -> object:
        """An object whose constructor is not written in the tree."""
        return instance

    @abstractmethod
    def is_inert(self, name: str) -> bool:
        """Whether this external function can be trusted neither to assert nor to register a test."""

    @abstractmethod
    def global_value(self, evaluator: Evaluator, module: Module, name: str) -> object | None:
        """What a name means when nothing in the file binds it, such as the file's own location."""

    @abstractmethod
    def absent_export(self, evaluator: Evaluator, module: Module, name: str) -> object:
        """What importing a name gives when the module neither exports nor defines it."""

    @abstractmethod
    def member(self, evaluator: Evaluator, owner: object, name: str) -> object:
        """A property or method of a string, number, list, dict or function."""

    @abstractmethod
    def as_method(self, evaluator: Evaluator, function: Closure, owner: Instance | Class) -> object:
        """What reading a function from a class, or from an instance of it, gives."""

    @abstractmethod
    def text(self, evaluator: Evaluator, value: object) -> object:
        """The value as an interpolation would show it."""

    @abstractmethod
    def operate(self, evaluator: Evaluator, operator: str, operands: list[object]) -> object:
        """An operator that the languages do not share, on operands that are neither lazy nor `OneOf`."""
