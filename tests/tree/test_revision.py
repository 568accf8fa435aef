import os
import shlex
import shutil
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from trees import commit, content, contents, git, repository, write

from snapsize.errors import CannotMeasure
from snapsize.tree.base import CHUNK_BYTES
from snapsize.tree.revision import RevisionTree, merge_base
from snapsize.tree.working import WorkingTree

PATHS = ["a", "b", "d", "d/a", "d/b", "e/f/a"]
EDITS = st.lists(
    st.tuples(st.sampled_from(["one", "two", "delete", "link", "stage"]), *[st.sampled_from(PATHS)] * 2),
    max_size=6,
)


def base_of(root, rev="HEAD"):
    tree = WorkingTree(str(root))
    return RevisionTree(tree, merge_base(tree, rev))


def apply(root, edits):
    for action, name, other in edits:
        path = root / name
        if action == "stage":
            git(root, "add", "--all")
            continue
        for place in (*reversed(path.parents[: name.count("/")]), path):
            if place.is_symlink() or place.is_file():
                place.unlink()
        shutil.rmtree(path, ignore_errors=True)
        if action == "link":
            path.parent.mkdir(parents=True, exist_ok=True)
            path.symlink_to(other)
        elif action != "delete":
            write(root, {name: action})


def answers(tree):
    asked = {path: (tree.presence(path), content(tree, path), tree.digest(path)) for path in PATHS}
    return list(tree.paths), asked


@settings(max_examples=40)
@given(before=EDITS, after=EDITS, below=st.booleans())
def test_a_revision_equals_its_checkout(tmp_path_factory, before, after, below):
    top = repository(tmp_path_factory.mktemp("top"), {"sub/kept": ""})
    root = write(top / "sub" if below else top, {"a": "one", "d/a": "one"})
    apply(root, before)
    commit(top)
    checkout = answers(WorkingTree(str(root)))
    apply(root, after)
    base = base_of(root)
    answers(base.working)
    assert answers(base) == checkout
    base.working.close()


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_an_edit_that_git_was_told_to_overlook_is_not_in_the_base(tmp_path, flag):
    root = repository(tmp_path, {"a.js": "old"})
    git(root, "update-index", flag, "a.js")
    assert contents(base_of(write(root, {"a.js": "newer"}))) == {"a.js": b"old"}


def test_ignored_files_show_through_but_never_from_outside(tmp_path):
    root = repository(tmp_path / "root", {".gitignore": "*.log", "src/a.js": "a"})
    shutil.rmtree(root / "src")
    (root / "src").symlink_to(write(tmp_path / "outside", {"secret": "secret"}))
    base = base_of(write(root, {".gitignore": "*.log\nsrc", "a.log": "log"}))
    assert (base.presence("a.log"), content(base, "a.log")) == ("ignored", b"log")
    assert (content(base, "src/a.js"), content(base, "src/secret")) == (b"a", "no such file")


def test_a_link_is_followed_as_the_commit_had_it(tmp_path):
    (write(tmp_path, {"a": "first", "b": "second"}) / "link").symlink_to("a")
    repository(tmp_path, {})
    apply(tmp_path, [("link", "link", "b"), ("one", "a", "")])
    assert contents(base_of(tmp_path)) == {"a": b"first", "b": b"second", "link": b"first"}


def test_in_the_middle_of_a_conflict(tmp_path):
    root = repository(tmp_path, {"a.js": "old", "b.js": "old"})
    git(root, "branch", "other")
    commit(root, {"a.js": "ours", "c.js": "ours"})
    git(root, "checkout", "--quiet", "other")
    (root / "b.js").unlink()
    commit(root, {"a.js": "theirs", "c.js": "theirs"})
    subprocess.run(["git", "-C", root, "merge", "main"], capture_output=True, check=False)
    base = base_of(root, "main")
    assert list(base.working.paths) == ["a.js", "c.js"]
    assert contents(base) == {"a.js": b"old", "b.js": b"old"}


def test_sparse_paths_are_unseen_in_the_base_too(tmp_path):
    root = repository(tmp_path, {"in/a.js": "a", "out/b.js": "b"})
    commit(root, {"out/b.js": "c"})
    git(root, "sparse-checkout", "set", "--cone", "in")
    base = base_of(root, "HEAD^")
    assert (contents(base), base.presence("out/b.js")) == ({"in/a.js": b"a"}, "unseen")


def test_streams_may_be_interleaved_and_abandoned(tmp_path):
    files = {"a": os.urandom(2 * CHUNK_BYTES), "b": b"b", "c": b"c"}
    base = base_of(write(repository(tmp_path, files), dict.fromkeys(files, "")))
    stream, abandoned = base.chunks("a"), base.chunks("a")
    first = next(stream)
    assert content(base, "b") == b"b"
    next(abandoned)
    abandoned.close()
    assert first + b"".join(stream) == files["a"]
    assert content(base, "c") == b"c"


def test_renames_staged_or_not(tmp_path):
    text = "".join(f"line {number}\n" for number in range(20))
    root = repository(tmp_path, {"sub/a.js": text, "sub/b.js": "b", "sub/c.js": "c"}) / "sub"
    git(root, "mv", "a.js", "edited.js")
    (root / "b.js").rename(root / "moved.js")
    (root / "c.js").unlink()
    write(root, {"edited.js": text + "more\n", "new.js": "new"})
    assert base_of(root).renames() == {"a.js": "edited.js", "b.js": "moved.js"}


@pytest.fixture
def origin(tmp_path):
    root = repository(tmp_path / "origin", {"a.js": "start"})
    git(root, "tag", "v1")
    git(root, "branch", "topic")
    commit(root, {"b.js": "main"})
    git(root, "checkout", "--quiet", "topic")
    commit(root, {"a.js": "topic"})
    git(root, "config", "uploadpack.allowFilter", "true")
    return root


def follow_advice(refusal):
    advice = str(refusal.value).partition("fetch it with: ")[2]
    subprocess.run(advice, shell=True, check=True, capture_output=True)


@pytest.mark.parametrize("depth", ["--depth=1", "--single-branch"])
@pytest.mark.parametrize("rev", ["origin/main", "refs/remotes/origin/main^", "main", "sha", "short"])
def test_the_advised_fetch_brings_the_merge_base(origin, tmp_path, monkeypatch, depth, rev):
    git(tmp_path, "clone", "--quiet", depth, origin.as_uri(), "clone")
    monkeypatch.chdir(tmp_path / "clone")
    sha = git(origin, "rev-parse", "main")
    rev = {"sha": sha, "short": sha[:10]}.get(rev, rev)
    with pytest.raises(CannotMeasure, match="no such commit") as refusal:
        base_of(".", rev)
    follow_advice(refusal)
    assert base_of(".", rev).commit == git(origin, "rev-parse", "v1")


@pytest.mark.parametrize("rev", ["origin/main", "HEAD^1", "v1"])
def test_the_advised_fetch_deepens_a_pull_request_checkout(origin, tmp_path, monkeypatch, rev):
    git(origin, "update-ref", "refs/pull/1/head", "topic")
    git(origin, "checkout", "--quiet", "main")
    git(origin, "branch", "-D", "topic")
    clone = write(tmp_path / "clone", {})
    git(clone, "init", "--quiet")
    git(clone, "remote", "add", "origin", origin.as_uri())
    git(clone, "fetch", "--no-tags", "--depth=1", "origin", "refs/pull/1/head:refs/remotes/pull/1", "main")
    git(clone, "checkout", "--quiet", "refs/remotes/pull/1")
    monkeypatch.chdir(clone)
    with pytest.raises(CannotMeasure, match="--unshallow") as refusal:
        base_of(".", rev)
    follow_advice(refusal)
    assert base_of(".", rev).commit == git(origin, "rev-parse", "v1")


def test_a_partial_clone_is_never_fetched_into(origin, tmp_path, monkeypatch):
    monkeypatch.delenv("GIT_NO_LAZY_FETCH", raising=False)
    git(tmp_path, "clone", "--quiet", "--filter=blob:none", origin.as_uri(), "clone")
    with pytest.raises(CannotMeasure, match=r"a\.js: this partial clone") as refusal:
        contents(base_of(tmp_path / "clone", "origin/main"))
    follow_advice(refusal)
    assert contents(base_of(tmp_path / "clone", "origin/main")) == {"a.js": b"start"}


@pytest.mark.parametrize(
    ("rev", "message"),
    [
        ("--all", "not the name"),
        ("nothing", "no remote"),
        ("HEAD~9", "no such commit"),
        ("alone", "no history"),
    ],
)
def test_a_base_that_no_fetch_can_mend(origin, rev, message):
    git(origin, "branch", "alone", git(origin, *shlex.split("commit-tree -m alone HEAD^{tree}")))
    with pytest.raises(CannotMeasure, match=message):
        base_of(origin, rev)
