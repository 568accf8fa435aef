import errno
import os
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from trees import commit, content, contents, git, repository, write

from snapsize.errors import CannotMeasure, Unreadable
from snapsize.model.finding import TreeState
from snapsize.model.inventory import Unseen
from snapsize.tree.base import CHUNK_BYTES, OUTSIDE
from snapsize.tree.git import top_level
from snapsize.tree.working import WorkingTree


@pytest.fixture(params=["git", "plain"])
def make(request, tmp_path):
    return lambda files: (repository if request.param == "git" else write)(tmp_path / "root", files)


def tree_of(root):
    return WorkingTree(str(root))


def test_lists_tracked_and_unignored_files_that_exist(tmp_path):
    root = repository(tmp_path, {"kept.log": "", "a.js": "", "gone.js": ""})
    write(root, {".gitignore": "*.log\n", "new/deep/b.js": "", "new/c.log": "hidden"})
    (root / "gone.js").unlink()
    tree = tree_of(root)
    assert list(tree.paths) == [".gitignore", "a.js", "kept.log", "new/deep/b.js"]
    asked = ("a.js", "new/c.log", "gone.js", "new", "a\0b", "\ud800", "x" * 5000, "../x")
    assert [tree.presence(path) for path in asked] == ["listed", "ignored", *["absent"] * 6]
    assert content(tree, "new/c.log") == b"hidden"


def test_look_ups_by_folder_and_name(make):
    tree = tree_of(make(dict.fromkeys(["a/x", "a/b/x", "a.b/x", "a0", "ab/y"], "")))
    assert tree.under("a") == ["a/b/x", "a/x"]
    assert tree.under("") == list(tree.paths)
    assert tree.named("x") == ["a.b/x", "a/b/x", "a/x"]


def test_reads_are_bounded(make):
    big = os.urandom(2 * CHUNK_BYTES + 1)
    tree = tree_of(make({"big": big, "small": "abc"}))
    assert tree.read("small", 3) == b"abc"
    with pytest.raises(Unreadable, match="limit of 2 bytes"):
        tree.read("small", 2)
    pieces = list(tree.chunks("big"))
    assert b"".join(pieces) == big
    assert max(map(len, pieces)) == CHUNK_BYTES


def test_a_walk_skips_packages_and_environments(tmp_path):
    write(tmp_path, dict.fromkeys(["a.js", "x/node_modules/b.js", "any/pyvenv.cfg", "any/lib/c.py"], ""))
    tree = tree_of(tmp_path)
    assert list(tree.paths) == ["a.js"]
    assert tree.state() == TreeState(None, dirty=False)


RULES = st.lists(
    st.sampled_from(
        [
            *(
                "*",
                "!*/",
                "*.js",
                "!*.js",
                "a",
                "a/",
                "/a",
                "!a/",
                "a/**",
                "!a/x.js",
                "**/b",
                "a/*/x.js",
                "b/",
            ),
            *("/x.js  ", "#x.js", "[xy].*", "!y.log", "a/**/y.log", "./a", "?", "[", "!", "/", "x.js/"),
        ]
    ),
    max_size=4,
)


@settings(max_examples=40)
@given(top=RULES, nested=RULES, ending=st.sampled_from(["\n", "\r\n"]))
def test_a_walk_agrees_with_git(tmp_path_factory, top, nested, ending):
    files = {folder + name: "" for folder in ("", "a/", "a/a/", "a/b/", "b/") for name in ("x.js", "y.log")}
    files |= {".gitignore": "\ufeff" + ending.join(top), "a/.gitignore": ending.join(nested)}
    root = write(tmp_path_factory.mktemp("walk"), files)
    walked = list(tree_of(root).paths)
    git(root, "init", "--quiet", "--template=")
    assert walked == list(tree_of(root).paths)


def test_links_inside_the_root_are_followed(make):
    root = make({"real/a.js": "a"})
    for name, target in {"b.js": "real/a.js", "c.js": root / "b.js", "d.js": "../root/b.js"}.items():
        (root / name).symlink_to(target)
    (root / "folder").symlink_to("real")
    (root / "dangling.js").symlink_to("nothing")
    tree = tree_of(root)
    assert contents(tree) == dict.fromkeys(["b.js", "c.js", "d.js", "real/a.js"], b"a")
    assert (tree.presence("folder/a.js"), content(tree, "folder/a.js")) == ("listed", b"a")
    assert tree.presence("dangling.js") == "absent"


def test_links_out_of_the_root_and_loops_are_refused(make, tmp_path):
    root = make({"a.js": ""})
    write(tmp_path, {"root-too/secret": "secret"})
    links = {"out.js": "../root-too/secret", "folder": tmp_path / "root-too", "loop": "./loop", "up": ".."}
    for name, target in links.items():
        (root / name).symlink_to(target)
    tree = tree_of(root)
    for path in ("out.js", "folder/secret", "up/root-too/secret", "../root-too/secret", ".git/HEAD"):
        assert content(tree, path) == OUTSIDE
    assert tree.presence("folder/secret") == "listed"
    assert contents(tree)["loop"] == "it is a loop of links"
    assert tree.unseen() == [Unseen("outside", name) for name in ("folder", "out.js", "up")]


def test_a_tracked_folder_that_became_a_link_out_is_not_read(tmp_path):
    root = repository(tmp_path / "root", {"src/a.js": "a"})
    shutil.move(root / "src", tmp_path / "moved")
    (root / "src").symlink_to(tmp_path / "moved")
    tree = tree_of(root)
    assert not tree.has("src/a.js")
    assert content(tree, "src/a.js") == OUTSIDE


def test_a_tracked_file_that_became_a_folder(tmp_path):
    root = repository(tmp_path, {"a": ""})
    (root / "a").unlink()
    assert list(tree_of(write(root, {"a/b.js": ""})).paths) == ["a/b.js"]


def test_a_pipe_is_refused_without_waiting(make):
    root = make({"a.js": ""})
    (root / "a.js").unlink()
    os.mkfifo(root / "a.js")
    assert contents(tree_of(root)) == {"a.js": "it is not a regular file"}


def test_a_file_that_vanishes_or_is_refused_names_the_cause(make, monkeypatch):
    root = make({"a.js": "a", "b.js": "b"})
    tree = tree_of(root)
    assert len(tree.paths) == 2
    (root / "a.js").unlink()
    assert content(tree, "a.js") == "no such file"

    def refuse(*_):
        raise PermissionError(errno.EACCES, "Permission denied")

    with monkeypatch.context() as patch:
        patch.setattr(os, "open", refuse)
        tree.digest("b.js")
    assert tree.faults == {"b.js": "permission denied"}


@pytest.mark.skipif(os.geteuid() == 0, reason="root may read every folder")
def test_a_folder_that_cannot_be_listed_is_unseen(make):
    root = write(make({"sub/a.js": ""}), {"sub/closed/b.js": ""})
    (root / "sub/closed").chmod(0)
    try:
        assert tree_of(root).unseen() == [Unseen("unreadable", "sub/closed")]
        assert tree_of(root / "sub").unseen() == [Unseen("unreadable", "closed")]
    finally:
        (root / "sub/closed").chmod(0o755)


def test_awkward_names(make):
    names = ["café au lait.js", "tab\there.js", "line\nbreak.js", ":(glob)*/a.js", "-a.js", "back\\xslash.js"]
    root = make({os.fsdecode(b"caf\xe9/\xff.js"): "odd"})
    write(root, dict.fromkeys(names, "plain"))
    assert contents(tree_of(root)) == dict.fromkeys(names, b"plain") | {"caf\\xe9/\\xff.js": b"odd"}


def test_one_name_cannot_hide_behind_the_spelling_of_another(make):
    root = make({os.fsdecode(b"\xff.js"): "", "\\xff.js": ""})
    with pytest.raises(CannotMeasure, match="spelled alike"):
        contents(tree_of(root))


def test_submodules_and_nested_repositories_are_unseen(tmp_path):
    root = repository(tmp_path, {"a.js": ""})
    repository(root / "module", {"b.js": ""})
    commit(root)
    repository(root / "new/nested", {"c.js": ""})
    tree = tree_of(root)
    assert list(tree.paths) == ["a.js"]
    assert tree.unseen() == [Unseen("submodule", "module"), Unseen("submodule", "new/nested")]
    assert tree.presence("module/b.js") == tree.presence("module/none.js") == "unseen"


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
def test_a_sparse_checkout_leaves_paths_unseen(tmp_path, index):
    root = repository(tmp_path, {"in/a.js": "", "out/b.js": ""})
    git(root, "sparse-checkout", "set", "--cone", index, "in")
    tree = tree_of(root)
    assert tree.unseen() == [Unseen("sparse", "out/b.js")]
    assert (tree.presence("out/b.js"), tree.presence("out/c.js")) == ("unseen", "absent")
    assert not tree.state().dirty


@pytest.mark.parametrize(
    ("change", "dirty"),
    [
        (lambda root: None, False),
        (lambda root: os.utime(root / "sub/a.js", (1, 1)), False),
        (lambda root: write(root, {"sub/a.log": "", "elsewhere.js": ""}), False),
        (lambda root: write(root, {"sub/a.js": "b"}), True),
        (lambda root: write(root, {"sub/new.js": ""}), True),
        (lambda root: (root / "sub/a.js").unlink(), True),
        (lambda root: git(write(root, {"sub/a.js": "b"}), "add", "."), True),
    ],
)
def test_state_of_a_root_below_the_top_level(tmp_path, change, dirty):
    root = repository(tmp_path, {"sub/a.js": "a", ".gitignore": "*.log"})
    change(root)
    tree = tree_of(root / "sub")
    assert tree.prefix == "sub/"
    assert tree.state() == TreeState(git(root, "rev-parse", "HEAD"), dirty)


def test_an_unborn_head(tmp_path):
    git(write(tmp_path, {"a.js": ""}), "init", "--quiet")
    tree = tree_of(tmp_path)
    assert (list(tree.paths), tree.state()) == (["a.js"], TreeState(None, dirty=True))


def test_a_root_that_is_untracked_or_ignored(tmp_path):
    root = repository(tmp_path, {".gitignore": "build/\n*.log\n"})
    write(root, dict.fromkeys(["new/in/a.js", "new/in/a.log", "build/in/b.js"], ""))
    assert list(tree_of(root / "new").paths) == ["in/a.js"]
    assert list(tree_of(root / "new/in").paths) == ["a.js"]
    assert list(tree_of(root / "build").paths) == ["in/b.js"]
    assert top_level(str(root / "new/in")) == str(root)
    assert top_level(str(root / "build/in")) is None
