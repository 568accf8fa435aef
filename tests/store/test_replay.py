import os
import shutil
import time
from pathlib import Path

import pytest
from trees import commit, content, contents, git, repository, settle, write

from snapsize.store import Store, code
from snapsize.store.replay import Replay
from snapsize.tree import census, observed
from snapsize.tree.revision import RevisionTree, merge_base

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
            RevisionTree(tree, merge_base(tree, base)).renames()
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


def test_a_dirty_tree_is_replayed_until_it_may_be_clean(tmp_path):
    root = write(repository(tmp_path / "root", FILES), {"src/notes.txt": "changed"})
    record(root)
    assert record(root) == ANSWER
    write(root, {"src/deep/b.js": "changed too"})
    assert Replay(["scan"]).recall() == ANSWER
    write(root, {"src/notes.txt": FILES["src/notes.txt"]})
    assert Replay(["scan"]).recall() is None


@pytest.mark.parametrize(("base", "dirt"), [(None, {}), ("HEAD", {"untracked": ""})])
def test_an_unread_file_counts_when_git_compared_it(tmp_path, base, dirt):
    root = write(repository(tmp_path / "root", FILES), dirt)
    record(root)
    assert record(root, base=base) == ANSWER
    write(root, {"src/notes.txt": "changed"})
    assert Replay(["scan"]).recall() is None


def listed(root, **options):
    with Store(str(root), **options) as store:
        tree = store.working_tree()
        return contents(tree), tree.listing.links, tree.unseen(), tree.state()


def replace_with_link(root):
    (root / "src/a.js").unlink()
    (root / "src/a.js").symlink_to("../../home/settings.toml")


@pytest.mark.parametrize(
    "change",
    [
        *ANY_TREE,
        *GIT_ONLY,
        replace_with_link,
        lambda root: (root / "src/deep").rename(root / "src/moved"),
        lambda root: write(root, {"src/more/c.js": ""}),
        lambda root: shutil.rmtree(root / "own_repository/.git"),
        lambda root: write(root, {".git/info/exclude": "loose.js"}),
        lambda root: write(root, {"../home/.config/git/ignore": "loose.js"}),
    ],
)
def test_a_remembered_list_of_files_gives_way_to_any_change(tmp_path, change):
    root = repository(tmp_path / "root", FILES)
    commit(root)
    git(root, "init", "own_repository")
    record(write(furnish(root), {"loose.js": ""}))
    change(root)
    assert listed(root) == listed(root, enabled=False)


@pytest.mark.parametrize("written", ["src/a.js", "src/a.js~"])
def test_git_does_not_list_the_files_again_after_an_edit(tmp_path, monkeypatch, written):
    root = repository(tmp_path / "root", FILES | {os.fsdecode(b"caf\xe9.js"): "latin"})
    git(root, "config", "http.extraheader", "secret")
    record(root)
    (write(root, {written: "changed"}) / written).rename(root / "src/a.js")
    expected = listed(root, enabled=False)
    monkeypatch.delattr(census, "GitLister")
    assert listed(root) == expected
    assert expected[3].dirty
    cached = b"".join(path.read_bytes() for path in Path(os.environ["XDG_CACHE_HOME"]).glob("snapsize/*"))
    assert b"notes.txt" in cached
    assert b"secret" not in cached


def test_a_folder_that_was_only_touched_is_still_watched(tmp_path):
    root = repository(tmp_path / "root", FILES)
    record(root)
    (write(root, {"src/a.js~": "changed"}) / "src/a.js~").rename(root / "src/a.js")
    assert record(root) == ANSWER
    write(root, {"src/new.js": ""})
    assert Replay(["scan"]).recall() is None
    assert "src/new.js" in listed(root)[0]


def test_a_run_that_follows_a_miss_sees_the_change(tmp_path):
    root = repository(tmp_path / "root", FILES)
    record(root)
    listed(root)
    write(root, {"src/deep/b.js": "changed"})
    replay = Replay(["scan"])
    assert replay.recall() is None
    assert listed(root, observed=replay.observed) == listed(root, enabled=False)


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
