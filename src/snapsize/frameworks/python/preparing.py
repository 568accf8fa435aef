"""Tell whether what runs before a test can hand it a way to assert, so that it cannot be run alone."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from snapsize.frameworks.python.marks import Mark, Param
from snapsize.resolve.python.classes import decorator_names
from snapsize.resolve.scope import Scope
from snapsize.resolve.values import Class, Closure, Entries, Instance, Items, contents, is_hot, options

if TYPE_CHECKING:
    from snapsize.resolve.evaluator import Evaluator

OF_MODULE = ("setUpModule", "setup_module", "setup_function")
BEFORE = (*OF_MODULE, "setUpClass", "setup_class", "setup_method", "setup", "setUp", "asyncSetUp")
GENERATE = "pytest_generate_tests"


def prepares_assertions(ev: Evaluator, module: Scope) -> bool:
    """Whether a hook, a fixture or a shared mark in the file, or in a base of its classes, is hot."""
    pending, seen = [module], {module}
    while pending:
        variables = pending.pop().variables
        for name in [name for name, cell in variables.items() if is_hot(cell.value)]:
            value = variables[name].value
            if name in BEFORE or name == GENERATE or (name == "pytestmark" and gives_code(ev, [value])):
                return True
            for option in options(ev.force(value)):
                if isinstance(option, Closure) and "fixture" in decorator_names(option):
                    return True
                for cls in option.lineage if isinstance(option, Class) else ():
                    if gives_code(ev, cls.decorators):
                        return True
                    if cls.scope not in seen:
                        seen.add(cls.scope)
                        pending.append(cls.scope)
    return False


def gives_code(ev: Evaluator, marks: Iterable[object]) -> bool:
    """Whether the marks hold something that asserts when the test calls it."""
    pending, seen = list(marks), set[int]()
    while pending:
        written = pending.pop()
        for value in options(ev.force(written)) if is_hot(written) else ():
            if id(value) in seen:
                continue
            seen.add(id(value))
            if isinstance(value, (Mark, Param)):
                pending += (*value.given.arguments, *value.given.keywords.values()) if value.given else ()
            elif isinstance(value, (Items, Entries)):
                pending += contents(value)
            elif isinstance(value, Instance) and not value.of.scope.heat.touches(value.of.code):
                pending += value.fields.values()
            elif isinstance(value, (Closure, Class, Instance)):
                return True
    return False
