import fnmatch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from snapsize.globs import PathPatterns, matching


@pytest.mark.parametrize(
    ("pattern", "inside", "outside"),
    [
        ("vendor", ["vendor", "vendor/a.js", "x/vendor/y/a.js"], ["vendors/a.js", "my-vendor"]),
        ("vendor/", ["vendor/a.js", "x/vendor/a.js"], ["vendor"]),
        ("/vendor", ["vendor/a.js"], ["x/vendor/a.js"]),
        ("./vendor", ["vendor/a.js"], ["x/vendor/a.js"]),
        ("vendor/**", ["vendor/a.js", "vendor/x/a.js"], ["vendor", "x/vendor/a.js"]),
        ("*.min.js", ["a.min.js", "x/.min.js", "a.min.min.js"], ["a.js", "a.min.jsx"]),
        ("a/*/c", ["a/b/c", "a/b/c/d"], ["a/c", "a/b/b/c"]),
        ("a/**/c", ["a/c", "a/b/b/c", "a/c/c"], ["a/bc", "x/a/c"]),
        ("**/a/**/b/*.js", ["a/b/x.js", "a/a/b/y/b/x.js"], ["b/a/x.js"]),
        ("**", ["a", "a/b"], []),
        ("*", ["a", "a/b"], []),
        ("**/", ["a/b"], ["a"]),
        ("t?st[0-9][!a]", ["test1b"], ["test1a", "t/st1b", "test1/b"]),
        (r"\[id\].ts", ["pages/[id].ts"], ["pages/i.ts"]),
        ("a[.ts", ["a[.ts"], ["a.ts"]),
        ("é (1)+.js", ["é (1)+.js"], ["é 11.js"]),
    ],
)
def test_a_pattern_follows_gitignore_syntax(pattern, inside, outside):
    patterns = PathPatterns([pattern])
    assert [path for path in inside + outside if patterns.match(path)] == inside


def test_the_last_match_wins():
    patterns = PathPatterns(["vendor/**", "!vendor/ours/**", "*.min.js"])
    assert [patterns.match(p) for p in ("vendor/a.js", "vendor/ours/a.js", "vendor/ours/a.min.js")] == [
        True,
        False,
        True,
    ]


def test_a_glob_matches_whole_paths():
    paths = ["a.out", "b.out/c", "d/e.out"]
    assert matching("*.out", paths) == ["a.out"]
    assert matching("**/*.out", paths) == ["a.out", "d/e.out"]
    assert matching("d/**", paths) == ["d/e.out"]


def test_wildcards_never_backtrack_on_each_other():
    assert not PathPatterns(["*a" * 200 + "*b"]).match("a" * 1000)
    assert not PathPatterns(["**/a/" * 200 + "b"]).match("a/" * 1000 + "c")


@pytest.mark.parametrize("pattern", ["", "/", "!", "[z-a]", "[[:digit:]]", "../x", "x" * 5000])
def test_a_pattern_that_cannot_work_is_refused(pattern):
    with pytest.raises(ValueError, match="pattern"):
        PathPatterns([pattern])


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from(["a", "b", "*", "?", "[ab]", "[!a]"]), min_size=1), st.text("abc", min_size=1)
)
def test_one_component_agrees_with_fnmatch(parts, name):
    glob = "".join(parts)
    assert bool(matching(glob, [name])) == fnmatch.fnmatchcase(name, glob)
