"""Build small folders and repositories to scan."""

import subprocess
import time

from snapsize.errors import Unreadable
from snapsize.tree.observed import FINE_TICK_NS


def write(root, files):
    root.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return root


def git(root, *arguments):
    done = subprocess.run(["git", "-C", root, *arguments], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def commit(root, files=None):
    write(root, files or {})
    git(root, "add", "--all")
    git(root, "commit", "--quiet", "--allow-empty", "--message", "change")
    return git(root, "rev-parse", "HEAD")


def repository(root, files):
    git(write(root, {}), "init", "--quiet", "--initial-branch=main", "--template=")
    commit(root, files)
    return root


def settle():
    """Wait until what has been written is old enough for its signature to be trusted."""
    time.sleep(1.5 * FINE_TICK_NS / 1e9)


def content(tree, path):
    """The bytes, or the reason why there are none."""
    try:
        return tree.read(path, 1 << 20)
    except Unreadable as error:
        return error.cause


def contents(tree):
    return {path: content(tree, path) for path in tree.paths}
