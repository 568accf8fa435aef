"""What a project's config and manifests say: which tests run, which libraries it has, what rewrites."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from snapsize.frameworks.python.runner import PythonRunner
from snapsize.frameworks.runner import self_updating
from snapsize.model.inventory import Problem
from snapsize.model.recording import Location
from snapsize.resolve import paths
from snapsize.resolve.python.config import MANIFESTS, Config, config_for, text_of
from snapsize.syntax import facts
from snapsize.syntax.facts import Code

if TYPE_CHECKING:
    from snapsize.frameworks.python.collect import Collected
    from snapsize.frameworks.python.session import PythonSession
    from snapsize.store import Watched

_NOT_ENTERED = "*.egg .* _darcs build CVS dist node_modules venv {arch}"
_DEPENDENCY_LISTS = (
    r"(?:requirements?/)?[^/]*requirements[^/]*\.(?:txt|in)|requirements/[^/]*|tox\.ini|Pipfile"
)
_MAY_DESELECT = re.compile(rb"[sS]kip|xfail|deselect|items\[:\]|\.remove\(|\.pop\(|\bdel\b")
_SELECTING_HOOKS = ("pytest_collection_modifyitems", "pytest_runtest_setup", "pytest_itemcollected")
_COLLECTORS = ("pytest_collect_file", "pytest_pycollect_makeitem", "pytest_pycollect_makemodule")
_RENAMES = re.compile(rb"item\.(?:name|_nodeid)\s*\+?=(?!=)")
_IGNORING = ("collect_ignore", "collect_ignore_glob", "pytest_ignore_collect")


def _names(config: Config, key: str, default: str, name: str) -> bool:
    if key not in config.table:
        return name.startswith(default)
    return any(name.startswith(each) or fnmatchcase(name, each) for each in config.words(key))


def names_function(config: Config, name: str) -> bool:
    return _names(config, "python_functions", "test", name)


def names_class(config: Config, name: str) -> bool:
    return _names(config, "python_classes", "Test", name)


def names_file(config: Config, path: str) -> bool:
    return any(
        fnmatchcase(f"/{path}", f"*/{each}") if "/" in each else fnmatchcase(paths.name_of(path), each)
        for each in config.words("python_files", "test_*.py *_test.py")
    )


def surely_collects(session: PythonSession) -> bool:
    """Whether a plain run of pytest collects the file."""
    config = session.config
    path = session.job.path.removeprefix(paths.child(config.folder, ""))

    def is_under(patterns: Sequence[str]) -> bool:
        roots = (posixpath.normpath(each.partition("::")[0]) for each in patterns)
        return any(root == "." or fnmatchcase(path, root) or fnmatchcase(path, f"{root}/*") for root in roots)

    barred = config.words("norecursedirs", _NOT_ENTERED)
    ignored = [each for flag in ("--ignore", "--ignore-glob", "--deselect") for each in config.options(flag)]
    return (
        config.is_sound
        and names_file(config, path)
        and is_under(config.words("testpaths", "."))
        and not is_under([*ignored, *barred])
        and not any(fnmatchcase(folder, each) for folder in path.split("/")[:-1] for each in barred)
        and not any(word.startswith("-k") for word in config.arguments)
        and not any(map(session.around.has_hook, (*_IGNORING, "__test__")))
    )


def may_collect_others(session: PythonSession) -> bool:
    """Whether doctests or hooks may give the file tests, or names, that its definitions do not show."""
    return (
        b"getfixture(" in session.module.source.data
        or any(map(session.around.has_hook, _COLLECTORS))
        or any(_RENAMES.search(plugin.source.data) for plugin in session.around.plugins)
    )


def surely_selects(session: PythonSession, test: Collected, marks: set[str]) -> bool:
    """Whether the test is defined whatever happens, and no option or hook may leave it out."""
    if not session.ev.thorough:
        return True
    arguments = session.config.arguments
    chosen = [*session.config.options("-m"), *(word[2:] for word in arguments if word[:2] == "-m")]
    if any(each and (not each.startswith("not ") or marks & set(each.split())) for each in chosen):
        return False
    for plugin in session.around.plugins:
        if any(name in plugin.scope.variables for name in _SELECTING_HOOKS) and _MAY_DESELECT.search(
            plugin.source.data
        ):
            return False
    function = test.function
    spans = [(each.scope.module.source, each.code) for cls in test.classes for each in cls.lineage]
    if b".__test__" in function.scope.module.source.data or any(
        source.occurrences_within("abstractmethod", code.start, code.end) for source, code in spans
    ):
        return False
    defined = [(function.code, function.scope), *((each.code, each.scope) for each in test.classes)]
    return all(_stands_alone(code, scope.module.source.body) for code, scope in defined)


def _stands_alone(code: Code, body: Code) -> bool:
    """Whether a definition is a statement of the module or of classes in it, and so under no condition."""
    block = body.fact()
    for _, statement in block.statements if isinstance(block, facts.Block) else ():
        if statement.start <= code.start < statement.end and isinstance(
            fact := statement.fact(), facts.Assign
        ):
            value = fact.value.fact()
            return fact.value is code or (isinstance(value, facts.Class) and _stands_alone(code, value.body))
    return False


def declares(files: Watched, folder: str, packages: Sequence[str]) -> bool:
    """Whether a manifest or a list of requirements, in the folder or above it, names one of the packages."""

    def lists(files: Watched) -> str:
        start = len(paths.child(folder, ""))
        names = [path[start:] for path in files.under(folder) if path.count("/", start) <= 1]
        found = [name for name in names if name in MANIFESTS or re.fullmatch(_DEPENDENCY_LISTS, name)]
        return (
            "\n".join(text_of(files, paths.child(folder, name)) for name in found).lower().replace("_", "-")
        )

    written = files.shared(("python dependencies", folder), lists)
    if any(name in written and re.search(rf"(?<![\w-]){name}(?![\w-])", written) for name in packages):
        return True
    return bool(folder) and declares(files, paths.folder_of(folder), packages)


def place_of(files: Watched, path: str, word: str) -> Location:
    written = text_of(files, path)
    found = re.search(rf"(?m)^[^#;\n]*?({re.escape(word)})", written)
    before = written[: found.start(1) if found else 0]
    return Location(path, before.count("\n") + 1, len(before.rpartition("\n")[2]) + 1)


def updating_flags(files: Watched, folder: str, runner: PythonRunner, *flags: str) -> Iterator[Problem]:
    config = config_for(files, folder)
    for flag in flags:
        if config.path is not None and flag in config.arguments:
            yield self_updating(place_of(files, config.path, flag), runner.name, f"`{flag}` in `addopts`")


def silent_mint(files: Watched, folder: str, runner: PythonRunner) -> Iterator[Problem]:
    manifests = (paths.child(folder, name) for name in MANIFESTS)
    if path := config_for(files, folder).path or next(filter(files.has, manifests), None):
        message = f"{runner.name} writes a missing recording and passes"
        yield Problem("silent-mint", Location(path), message, runner.name)


def owner_of(files: Watched, folder: str, stem: str) -> str | None:
    """The test file that a recording's place is named after, if it is there."""
    path = paths.child(folder, f"{stem}.py")
    return path if files.presence(path) != "absent" else None
