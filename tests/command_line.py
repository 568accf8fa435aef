"""Small projects, and the ways to run snapsize on them."""

import os
import subprocess
import sys
from contextlib import chdir

from snapsize import cli

SNAPSIZE = (sys.executable, "-m", "snapsize")
POOL = "tests/__snapshots__/cart.test.js.snap"
TEST = "tests/cart.test.js"


def write(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(text.encode())
    return folder


def rows(count):
    return "".join(f"row {number}\n" for number in range(1, count + 1))


def pool(sizes):
    entries = (f"\nexports[`{key}`] = `\n{rows(lines)}`;\n" for key, lines in sizes.items())
    return "// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html\n" + "".join(entries)


def suite(*titles):
    """Test n has its assertion on line 4n, at column 17."""
    tests = (f'\ntest("{title}", () => {{\n  expect(value).toMatchSnapshot();\n}});\n' for title in titles)
    return 'import { expect, test } from "vitest";\n' + "".join(tests)


def cart(folder, small=3, large=60):
    files = {
        "package.json": '{"devDependencies": {"vitest": "4"}}',
        TEST: suite("small", "large"),
        POOL: pool({"large 1": large, "small 1": small}),
    }
    return write(folder, files)


def git(folder, *arguments):
    return subprocess.run(
        ["git", *arguments], cwd=folder, check=True, capture_output=True, text=True
    ).stdout.strip()


def commit(folder):
    if not (folder / ".git").exists():
        git(folder, "init", "--initial-branch=main")
    git(folder, "add", "--all")
    git(folder, "commit", "--allow-empty", "--message=Change")
    return git(folder, "rev-parse", "HEAD")


def run(folder, *arguments):
    with chdir(folder):
        return cli.run(arguments)


def spawn(folder, *arguments, **variables):
    environment = os.environ | variables
    return subprocess.run(
        [*SNAPSIZE, *arguments], cwd=folder, env=environment, capture_output=True, timeout=60
    )
