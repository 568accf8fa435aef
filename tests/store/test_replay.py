import os
import time

import pytest
from trees import commit, content, git, repository, settle, write

from snapsize.store import Store, code
from snapsize.store.replay import Replay
from snapsize.tree import observed
from snapsize.tree.revision import merge_base

ANSWER = (1, b"out", b"err")
FILES = {
    ".gitignore": "*.log\nbuild/\n",
    "src/a.js": "a",
    "src/notes.txt": "never read",
    "src/deep/b.js": "b",
}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    home = write(tmp_path / "home", {"package/main.py": "", "settings.toml": "", ".gitconfig": ""})
    (home / "linked.toml").symlink_to("settings.toml")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    monkeypatch.delenv("GIT_CONFIG_GLOBAL")
    monkeypatch.setattr(code, "_PACKAGE", str(home / "package"))
    monkeypatch.setattr(code, "_LIBRARIES", str(home / "package"))
    monkeypatch.setattr(code, "LOADED_NS", 2**63)
    return home


def furnish(root):
    write(root, {"read.log": "", "build/x": "", "own/.gitignore": "*", "new/only.log": ""})
    (root / "empty/nested").mkdir(parents=True)
    return root


def record(root, base=None, during=lambda: None):
    settle()
    started = time.time_ns()
    with Store(str(root)) as store:
        for name in ("linked.toml", "absent.toml"):
            store.depends_on(os.path.expanduser(f"~/{name}"))
        tree = store.working_tree()
        for path in ("src/a.js", "read.log", "build/later"):
            content(tree, path)
        tree.state()
        if base:
            merge_base(tree, base)
        during()
    if evidence := store.evidence(started):
        Replay(["scan"]).keep(evidence, ANSWER)
    return Replay(["scan"]).recall()


def writing(path, text="changed"):
    return pytest.param(lambda root: write(root, {path: text}), id=path)


def running(*arguments):
    return pytest.param(lambda root: git(root, *arguments), id=" ".join(arguments))


ANY_TREE = [
    *map(writing, ["src/a.js", "src/deep/c.js", "c.js", "empty/nested/c.js", "new/c.js", "read.log"]),
    *map(writing, ["build/later", ".gitignore", "own/.gitignore", "src/.gitignore"]),
    *map(writing, ["../home/settings.toml", "../home/absent.toml", "../home/package/main.py"]),
    lambda root: (root / "src/deep/b.js").unlink(),
    lambda root: (root / "src/a.js").chmod(0o600),
]
GIT_ONLY = [
    *map(writing, ["src/notes.txt", ".git/info/exclude", ".git/info/attributes", "../home/.gitconfig"]),
    *map(writing, ["../home/.config/git/ignore", "../home/ignore", "../home/included"]),
    running("commit", "--allow-empty", "--message=more"),
    running("update-ref", "refs/heads/main", "HEAD^"),
    running("rm", "--cached", "src/a.js"),
    running("config", "core.filemode", "false"),
    running("init", "new"),
]


@pytest.mark.parametrize("change", ANY_TREE + GIT_ONLY)
def test_a_change_in_a_repository_ends_the_replay(tmp_path, home, change):
    write(home, {".gitconfig": "[core]\nexcludesFile = ~/ignore\n[include]\npath = included\n"})
    root = repository(tmp_path / "root", FILES)
    commit(root)
    assert record(furnish(root)) == ANSWER
    change(root)
    assert Replay(["scan"]).recall() is None


@pytest.mark.parametrize("change", [*ANY_TREE, running("init", "..")])
def test_a_change_in_a_plain_folder_ends_the_replay(tmp_path, change):
    root = furnish(write(tmp_path / "root", FILES))
    assert record(root) == ANSWER
    change(root)
    assert Replay(["scan"]).recall() is None


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("change", [running("branch", "--force", "base", "HEAD"), running("tag", "base")])
def test_moving_the_base_ends_the_replay(tmp_path, change, packed):
    root = repository(tmp_path / "root", FILES)
    git(root, "branch", "base")
    commit(root)
    if packed:
        git(root, "pack-refs", "--all")
    assert record(root, base="base") == ANSWER
    change(root)
    assert Replay(["scan"]).recall() is None


def test_a_root_below_the_top_of_a_linked_worktree(tmp_path):
    git(repository(tmp_path / "main", FILES), "worktree", "add", str(tmp_path / "linked"))
    root = tmp_path / "linked/src"
    for change in (lambda: commit(root), lambda: write(root.parent, {".gitignore": "*.js"})):
        assert record(root) == ANSWER
        change()
        assert Replay(["scan"]).recall() is None


def test_changes_that_cannot_matter_keep_the_replay(tmp_path):
    root = furnish(repository(tmp_path / "root", FILES))
    record(root)
    write(root, {"build/x": "changed", "new/only.log": "changed"})
    assert Replay(["scan"]).recall() == ANSWER


def test_another_command_folder_or_environment_is_not_replayed(tmp_path, monkeypatch):
    assert record(write(tmp_path / "root", FILES)) == ANSWER
    assert Replay(["list"]).recall() is None
    for change in (lambda patch: patch.chdir(tmp_path), lambda patch: patch.setenv("FORCE_COLOR", "1")):
        with monkeypatch.context() as patch:
            change(patch)
            assert Replay(["scan"]).recall() is None


@pytest.mark.parametrize("path", ["src/a.js", "src/new.js", "empty/nested/new.js", ".git/info/exclude"])
def test_a_run_that_raced_with_an_edit_is_not_replayed(tmp_path, path):
    root = furnish(repository(tmp_path / "root", FILES))
    assert record(root, during=lambda: write(root, {path: "changed"})) is None


def test_a_fresh_file_or_a_base_from_the_reflog_is_not_replayed(tmp_path, monkeypatch):
    root = repository(tmp_path / "root", FILES)
    assert record(root, base="HEAD@{0}") is None
    monkeypatch.setattr(observed, "FINE_TICK_NS", observed.COARSE_TICK_NS)
    assert record(root) is None
