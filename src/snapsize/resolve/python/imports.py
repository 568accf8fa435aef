"""Find the file, or the namespace package, that an import names."""

from __future__ import annotations

import posixpath
import sys
from functools import partial
from itertools import takewhile
from typing import TYPE_CHECKING

from snapsize.resolve import paths
from snapsize.resolve.python.config import config_for, has_manifest

if TYPE_CHECKING:
    from snapsize.store import Watched

PACKAGE_FILE = "__init__.py"
_NAMESPACES = "consider_namespace_packages"


def is_standard(name: str) -> bool:
    return name.partition(".")[0] in sys.stdlib_module_names


def _is_package(files: Watched, folder: str) -> bool:
    return files.has(paths.child(folder, PACKAGE_FILE))


def _roots(files: Watched, folder: str) -> list[str]:
    """The folders that may be on the path when a file in this one runs."""
    config = config_for(files, folder)
    listed = [posixpath.normpath(paths.child(config.folder, each)) for each in config.words("pythonpath")]
    above = [
        each for each in paths.ancestors(folder) if each == config.folder or not _is_package(files, each)
    ]
    roots = [*above[:1], *("" if each == "." else each for each in listed), *above]
    return list(dict.fromkeys([*roots, *(paths.child(each, "src") for each in above)]))


def _installable(files: Watched) -> dict[str, list[str]]:
    """For each package that a project in the tree could install, the folders that hold it."""
    found: dict[str, list[str]] = {}
    for path in files.named(PACKAGE_FILE):
        package = paths.folder_of(path)
        root = paths.folder_of(package)
        project = paths.folder_of(root) if paths.name_of(root) == "src" else root
        if has_manifest(files, project):
            found.setdefault(paths.name_of(package), []).append(root)
    return found


def _places(files: Watched, folder: str, specifier: str) -> list[str]:
    """Where the module may lie, without its suffix."""
    name = specifier.lstrip(".")
    relative = name.replace(".", "/")
    if dots := len(specifier) - len(name):
        above = list(paths.ancestors(folder))[dots - 1 : dots]
        return [paths.child(base, relative).rstrip("/") for base in above]
    if is_standard(name):
        return []
    roots = files.shared(("python roots", folder), lambda files: _roots(files, folder))
    installed = files.shared("python packages", _installable).get(name.partition(".")[0], [])
    return [paths.child(root, relative) for root in (*roots, *installed[: len(installed) == 1])]


def file_at(files: Watched, place: str) -> str | None:
    return next(filter(files.has, (paths.child(place, PACKAGE_FILE), f"{place}.py")), None)


def locate(files: Watched, importer: str, specifier: str) -> str | None:
    folder = paths.folder_of(importer)

    def find(files: Watched) -> str | None:
        return next(
            filter(None, (file_at(files, place) for place in _places(files, folder, specifier))), None
        )

    return files.shared(("python import", folder, specifier), find)


def is_namespace(files: Watched, importer: str, specifier: str) -> bool:
    """Whether the import names a folder of modules that has no file of its own."""
    folder = paths.folder_of(importer)

    def find(files: Watched) -> bool:
        return any(
            path.endswith(".py") for place in _places(files, folder, specifier) for path in files.under(place)
        )

    return specifier.startswith(".") or files.shared(("python namespace", folder, specifier), find)


def module_name(files: Watched, path: str) -> str | None:
    """The name that pytest imports a test file under. That of any other file depends on its importer."""
    folder, stem = paths.folder_of(path), paths.name_of(path).removesuffix(".py")
    config = config_for(files, folder)
    is_usual = config.option("--import-mode") != "importlib" and _NAMESPACES not in config.table
    if not (is_usual and config.is_sound and (stem.startswith("test_") or stem.endswith("_test"))):
        return None
    packages = takewhile(partial(_is_package, files), paths.ancestors(folder))
    names = [stem, *map(paths.name_of, packages)]
    return ".".join(reversed(names)) if all(map(str.isidentifier, names[1:])) else None


def words_for(path: str) -> list[str]:
    name = paths.name_of(path)
    if name.startswith("test_"):
        # Each word costs a pass over all source, so test files share theirs.
        return [".test_", "from test_", "import test_"]
    return [paths.name_of(paths.folder_of(path)) or "import"] if name == PACKAGE_FILE else [name[:-3]]
