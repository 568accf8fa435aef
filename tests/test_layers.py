"""The import direction that docs/architecture.md describes."""

import ast
from pathlib import Path

import pytest

import snapsize
from snapsize.runners.registry import all_runners

PACKAGE = Path(snapsize.__file__).parent
MODULES = sorted(path.relative_to(PACKAGE) for path in PACKAGE.rglob("*.py"))
LAYERS = [
    {"__init__", "__version__", "errors", "limits", "model", "globs"},
    {"tree", "tomlfile"},
    {"measure", "settings", "store"},
    {"syntax", "pools", "project", "rules"},
    {"resolve", "report"},
    {"frameworks"},
    {"runners"},
    {"trace"},
    {"scan"},
    {"accept"},
    {"gate"},
    {"selftest"},
    {"cli"},
    {"main"},
    {"__main__"},
]
HEIGHT = {name: height for height, names in enumerate(LAYERS) for name in names}


def imports_of(module):
    for node in ast.walk(ast.parse((PACKAGE / module).read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def layer_of(module):
    return module.parts[0].removesuffix(".py")


def test_imports_point_down():
    upward = [
        (str(module), name)
        for module in MODULES
        for name in imports_of(module)
        if name.startswith("snapsize.")
        and (target := name.split(".")[1]) != layer_of(module)
        and HEIGHT[target] >= HEIGHT[layer_of(module)]
    ]
    assert upward == []


@pytest.mark.parametrize(("library", "layers"), [("tree_sitter", {"syntax"}), ("libcst", {"syntax"})])
def test_a_library_stays_in_its_layer(library, layers):
    users = {layer_of(m) for m in MODULES if any(name.startswith(library) for name in imports_of(m))}
    assert users == layers


def test_only_a_runner_imports_a_runner():
    prefixes = ("snapsize.runners.javascript", "snapsize.runners.python")
    users = {layer_of(m) for m in MODULES if any(name.startswith(prefixes) for name in imports_of(m))}
    assert users == {"runners"}


def test_the_docs_list_every_runner_and_every_limit():
    docs = PACKAGE.parent.parent / "docs"
    table = (docs / "runners.md").read_text(encoding="utf-8")
    assert [runner.name for runner in all_runners() if f"\n| `{runner.name}` |" not in table] == []
    page = (docs / "limits.md").read_text(encoding="utf-8")
    values = {name: value for name, value in vars(snapsize.limits).items() if name.isupper()}
    assert [name for name, value in values.items() if f"| {value:,} " not in page] == []
