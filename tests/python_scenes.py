"""Scan a handful of Python files."""

from textwrap import dedent

from command_line import write

from snapsize import gate

TEST = "t/test_a.py"
POOL = "t/__snapshots__/test_a.ambr"


def manifest(*packages, pytest=""):
    return f"[dependency-groups]\ndev = {list(packages)}\n[tool.pytest.ini_options]\n{pytest}\n"


def amber(*keys):
    return "# serializer version: 1\n" + "".join(f"# name: {key}\n  1\n# ---\n" for key in keys)


def scan(folder, files, **options):
    tidy = {path: dedent(text).lstrip("\n") for path, text in files.items()}
    write(folder, {"pyproject.toml": manifest("syrupy")} | tidy)
    return gate.run(gate.Request(paths=(), cwd=str(folder), cache=False, **options)).report
