"""The `conftest.py` files and in-tree plugins that apply to a test file, nearest first."""

from __future__ import annotations

from typing import TYPE_CHECKING

from snapsize.resolve import members, paths, text
from snapsize.resolve.modules import Module
from snapsize.resolve.python.config import PYPROJECT, toml_table

if TYPE_CHECKING:
    from snapsize.frameworks.python.session import PythonSession

CONFTEST = "conftest.py"


def plugins_of(session: PythonSession, module: Module) -> list[Module]:
    ev, config = session.ev, session.config
    found: list[Module] = []
    for folder in paths.ancestors(paths.folder_of(module.path)):
        path = paths.child(folder, CONFTEST)
        if path != module.path and session.files.has(path):
            if conftest := ev.loader.load(path, ev.thorough):
                found.append(conftest)
            if conftest is None or conftest.source.broken:
                session.blind_to_all()
        if folder == config.folder and config.path is not None:
            break
    named = [(name, each) for each in (module, *found) for name in _requested(session, each)]
    named += [(name, module) for name in (*config.options("-p"), *_entry_points(session))]
    for name, importer in named:
        plugin = ev.loader.imported(name, importer.scope, 0)
        if isinstance(plugin, Module) and plugin is not module and plugin not in found:
            found.append(plugin)
            named += [(inner, plugin) for inner in _requested(session, plugin)]
    return found


def _requested(session: PythonSession, module: Module) -> list[str]:
    ev = session.ev
    if "pytest_plugins" not in module.scope.variables:
        return []
    value = ev.variable("pytest_plugins", module.scope)
    if isinstance(value, str):
        return value.split(",")
    listed = members.iterate(ev, value)
    names = [ev.force(name) for name in listed.items]
    if not listed.exact or text.known(names) is None:
        session.blind_to_all()
    return [name for name in names if isinstance(name, str)]


def _entry_points(session: PythonSession) -> list[str]:
    path = paths.child(session.config.folder, PYPROJECT)
    try:
        table = toml_table(session.files, path, "project", "entry-points", "pytest11")
    except ValueError:
        return []
    return [str(target).partition(":")[0] for target in (table or {}).values()]
