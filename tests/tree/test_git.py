import os

import pytest
from trees import commit, contents, git, repository, write

from snapsize import limits
from snapsize.errors import CannotMeasure
from snapsize.model.finding import TreeState
from snapsize.tree.git import top_level
from snapsize.tree.revision import RevisionTree, merge_base
from snapsize.tree.working import WorkingTree


def ask_everything(root):
    tree = WorkingTree(str(root))
    base = RevisionTree(tree, merge_base(tree, "HEAD"))
    answers = contents(tree), tree.state(), contents(base), base.renames()
    tree.observe_listing()
    tree.close()
    return answers


def program(path, marker):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\ntouch {marker}\nexit 1\n")
    path.chmod(0o755)
    return str(path)


@pytest.mark.parametrize(
    ("key", "plain_git"),
    [
        ("core.fsmonitor", "status"),
        ("filter.a=b.clean", "status"),
        ("filter.a=b.process", "status"),
        ("diff.x.textconv", "diff"),
        ("diff.external", "diff"),
        ("core.hooksPath", "status"),
    ],
)
def test_the_repository_cannot_run_a_program(tmp_path, key, plain_git):
    files = {".gitattributes": "*.js filter=a=b diff=x\n", "a.js": "a", "b.js": "b", "c.js": "c\n" * 9}
    root = repository(tmp_path / "root", files)
    git(root, "mv", "c.js", "d.js")
    write(root, {"a.js": "z", "d.js": "c\n" * 10})
    os.utime(root / "b.js", (1, 1))
    marker = tmp_path / "ran"
    hook = program(tmp_path / "hooks/post-index-change", marker)
    git(root, "config", key, os.path.dirname(hook) if key == "core.hooksPath" else hook)
    assert ask_everything(root)[3] == {"c.js": "d.js"}
    assert not marker.exists()
    os.spawnlp(os.P_WAIT, "git", "git", "-C", str(root), "--no-pager", plain_git)
    assert marker.exists()


def test_a_required_filter_does_not_stop_the_scan(tmp_path):
    root = repository(tmp_path, {".gitattributes": "*.js filter=lfs\n", "a.js": "a"})
    git(root, "config", "filter.lfs.required", "true")
    git(root, "config", "filter.lfs.process", "no-such-program")
    assert ask_everything(write(root, {"a.js": "b"}))[1].dirty


def test_nothing_is_written_to_the_repository(tmp_path):
    root = repository(tmp_path, {"a.js": "a"})
    os.utime(root / "a.js", (1, 1))

    def times():
        return {path: path.stat().st_ctime_ns for path in root.rglob("*")}

    before = times()
    assert not ask_everything(root)[1].dirty
    assert times() == before


def test_the_repository_cannot_name_another_folder_as_its_tree(tmp_path):
    root = repository(tmp_path / "root", {"a.js": "a"})
    git(write(tmp_path, {"secret.js": ""}) / "root", "config", "core.worktree", str(tmp_path))
    assert top_level(str(root)) is None
    assert list(WorkingTree(str(root)).paths) == ["a.js"]


def test_inside_a_hook_of_a_linked_worktree(tmp_path, monkeypatch):
    main = repository(tmp_path / "main", {"sub/a.js": "a"})
    git(main, "worktree", "add", "--quiet", str(tmp_path / "linked"))
    head = commit(tmp_path / "linked", {"sub/a.js": "b"})
    monkeypatch.setenv("GIT_DIR", str(main / ".git/worktrees/linked"))
    monkeypatch.setenv("GIT_INDEX_FILE", ".git/index")
    tree = WorkingTree(str(tmp_path / "linked/sub"))
    assert (contents(tree), tree.state(), tree.prefix) == ({"a.js": b"b"}, TreeState(head, False), "sub/")
    assert contents(RevisionTree(tree, merge_base(tree, "main"))) == {"a.js": b"a"}
    tree.close()


def test_a_machine_without_git(tmp_path, monkeypatch):
    root = write(repository(tmp_path, {".gitignore": "*.log", "a.js": ""}), {"b.log": ""})
    monkeypatch.setenv("PATH", str(tmp_path / "nothing"))
    tree = WorkingTree(str(root))
    assert list(tree.paths) == [".gitignore", "a.js"]
    with pytest.raises(CannotMeasure, match="needs git"):
        merge_base(tree, "main")


def test_a_dubious_repository_is_refused_with_the_remedy(tmp_path, monkeypatch):
    root = repository(tmp_path / "root", {"a.js": ""})
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    with pytest.raises(CannotMeasure, match="another user owns") as refusal:
        WorkingTree(str(root))
    git(tmp_path, *str(refusal.value).partition("run: git ")[2].split())
    assert list(WorkingTree(str(root)).paths) == ["a.js"]


def test_a_broken_index_is_an_error(tmp_path):
    root = write(repository(tmp_path, {"a.js": ""}), {".git/index": "broken" * 20})
    with pytest.raises(CannotMeasure, match=r"git failed.*index"):
        contents(WorkingTree(str(root)))


def test_git_is_not_waited_for_for_ever(tmp_path, monkeypatch):
    root = repository(tmp_path, {"a.js": ""})
    os.mkfifo(root / "pipe")
    git(root, "config", "include.path", "../pipe")
    monkeypatch.setattr(limits, "GIT_SECONDS", 0.2)
    with pytest.raises(CannotMeasure, match="no answer"):
        WorkingTree(str(root))
