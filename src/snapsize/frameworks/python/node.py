"""One collected test, with one row of its parameters."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from snapsize.frameworks.session import Test
from snapsize.resolve import text
from snapsize.resolve.values import Class, Closure, External, Instance, Named, one_of

if TYPE_CHECKING:
    from snapsize.frameworks.python.setup import Setup


class NameHole(Named):
    """An unknown part of a test's name. A path that holds one still lies in the runner's own place."""

    __slots__ = ()


ANY_NAME = NameHole("test name")


def as_name(value: object) -> object:
    return text.across(
        lambda one: text.concat(*(p if isinstance(p, str) else ANY_NAME for p in text.parts_of(one))), value
    )


def authored(value: object) -> object:
    """The `written` part of an address, which is empty when only the test's name is unknown in it."""
    holes = text.holes(value)
    return "" if holes and all(isinstance(hole, NameHole) for hole in holes) else value


def is_test_case(cls: Class) -> bool:
    names = (getattr(base, "name", "") for base in cls.foreign_bases if not isinstance(base, Closure))
    return any(name.endswith("TestCase") for name in names)


def is_known_base(base: object) -> bool:
    """Whether a class outside the tree is sure to bring no tests of its own."""
    if not isinstance(base, External):
        return hasattr(base, "inherited")
    return base.name == "object" or base.name.startswith(("unittest.", "abc.", "typing.", "django.test."))


class Node(Test):
    __slots__ = ("classes", "cls", "function", "ids", "instance", "setup", "state", "stem")

    def __init__(
        self,
        stem: object,
        function: Closure | None = None,
        classes: Sequence[str] = (),
        cls: Class | None = None,
        ids: Sequence[object] = (None,),
    ) -> None:
        super().__init__((*classes, stem) if stem != "" else ())
        self.stem = stem
        """Its name without an id."""
        self.function = function
        self.classes = classes
        self.cls = cls
        self.instance = Instance(cls) if cls else None
        self.ids = ids
        """Each id that it may have. None is no id at all."""
        self.setup: Setup | None = None
        self.state: dict[str, object] = {}
        """For a runner to keep what lasts as long as the test."""

    @property
    def name(self) -> object:
        return one_of(self.stem if id is None else text.concat(self.stem, "[", id, "]") for id in self.ids)
