"""The edges of folding in Python. What is proven is compared with what Python itself gives."""

import pytest
from python_scenes import POOL, TEST, amber, scan
from scenes import blamed, files_read, rules


def program(body):
    lines = "".join(f"    {line}\n" for line in body.split("\n"))
    return f"import os.path\nfrom pathlib import Path\ndef name():\n{lines}"


def run(folder, body, files=None):
    """`body` is that of a function whose result names a file."""
    test = (
        "from inline_snapshot import external_file\ndef test_a():\n    external_file(f'out/{name()}.txt')\n"
    )
    return scan(folder, {TEST: program(body) + test} | (files or {}))


@pytest.mark.parametrize(
    "body",
    [
        "return f'{not []}{not [0]}{not dict(a=1)}{not ()}'",
        "return f\"{1 in {1: 2}}{'1' in {1: 2}}{[1, 2][-1]}{[1, 2][-2]}\"",
        "return 'x' + os.path.basename('a/') + os.path.split('b/')[1] + os.path.relpath('c', 'c')",
        "return 'x' + Path('a').parent.name + Path().stem",
        "return ''.join(k for k in {'a': 1, 'b': 2})",
        "return ''.join(a + b for a in 'xy' for b in 'uv' if b != 'u')",
        "return {k: k + k for k in 'ab'}['b']",
        "a, *b = 'x', 'y', 'z'\nreturn ''.join(b) + a",
        "def f(a, *b, c='c', **d):\n    return a + b[0] + c + ''.join(d)\nreturn f('a', 'b', c='x', e=1)",
        "def f(a, *, b):\n    return a + b\nreturn f(**{'a': 'x', 'b': 'y'})",
        "def f(*a, b='b'):\n    return b\nreturn f('x', 'y')",
        "class A:\n    x = 'a'\n    def f(self):\n        return x\nx = 'b'\nreturn A().f()",
        "class A:\n    x = 'a'\nclass B(A): pass\nclass C(A):\n    x = 'c'\nclass D(B, C): pass\nreturn D.x",
        "class A(list[int]):\n    x = 'a'\nreturn A.x",
        "return ''.join(map(str, range(0, 3, 1))) + 'a a'.replace(' ', '', 0)",
        "a, b = {'x': 1, 'y': 2}\nreturn b + a",
        "def f(): pass\nreturn f()",
        "with open(os.devnull) as file:\n    return 'a'\nreturn 'b'",
        "return ''.join(map(str, [*range(2), *range(5, 1, -2)]))",
    ],
)
def test_a_proven_value(tmp_path, body):
    names = {}
    exec(program(body), names)
    path = f"t/out/{names['name']()}.txt"
    report = run(tmp_path, body, {path: "x"})
    assert (files_read(report), rules(report)) == ([path], [])


@pytest.mark.parametrize(
    "condition",
    [
        "True == 1",
        "True in [1, 2]",
        "[*more()]",
        "{**more()}",
        "[n for n in [1] if go()]",
        "[n for n in more()]",
        "{n: 1 for n in [1] if go()}",
    ],
)
def test_a_condition_that_is_not_proven_leaves_both_values(tmp_path, condition):
    report = run(tmp_path, f"return 'a' if {condition} else 'b'", {"t/out/a.txt": "x", "t/out/b.txt": "x"})
    assert (files_read(report), rules(report)) == (["t/out/a.txt", "t/out/b.txt"], [])


@pytest.mark.parametrize(
    "body",
    [
        "return '%s' % ['a', 'b']",
        "return ['a', *more()][-1]",
        "return 'a b'.split(maxsplit=0)[0]",
        "return len(range(0, 1, 0))",
        "return len(range(10001))",
        "return len(range())",
        "return len(range(1, 2, 3, 4))",
        "return len(range('a'))",
        "return len(range(1.5))",
        "return len([n for n in 'ab' if go()])",
        "return f'a {go()}'.replace(' ', '', 0)",
        "n = 'a'\nfor n in more(): pass\nreturn n",
        "return Path('a') - 1",
        "return len([n for n in more()])",
        "return len([m for n in 'a' for m in more()])",
        "return f'{range(1.5)}'",
        "def g(): yield 'a'\nreturn ''.join(g() or 'b')",
        "return len([*range(10000), *range(1)])",
        "return len([*range(10000)] + [1])",
        "return len([n for n in range(9000) for m in 'ab'])",
        "return len(('a ' * 10001).split())",
        "return len('a' * 65536 + 'b')",
        "return 'a'.strip(1)",
        "def f(a='a'):\n    return a\nreturn f(**more())",
    ],
)
def test_a_value_that_is_not_proven(tmp_path, body):
    assert rules(run(tmp_path, body)) == ["unmeasurable"]


A = "assert 1 == snapshot"


def with_body(folder, lines, *keys):
    """The lines start on line 2."""
    source = "def test_a(snapshot):\n" + "".join(f"    {line}\n" for line in lines)
    return scan(folder, {TEST: source, POOL: amber(*keys)})


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["[n == snapshot for n in (1, 2) if go()]", A], [[2, 3], [2, 3], [3]]),
        (["[1 == each for each in (snapshot, snapshot)]", A], [[2], [2], [3]]),
        (["assert 1 == (snapshot if go() else 2)", A], [[2, 3], [3]]),
        (["assert [1] == [snapshot]", A], [[2], [3]]),
        (["assert {'a': 1} == {'a': snapshot}", A], [[2], [3]]),
        (["if 1 == snapshot: pass", A], [[2], [3]]),
        (["with raises(Error):", f"    {A}", A], [[3, 4], [4]]),
        (["with managed(1 == snapshot): pass", A], [[2], [3]]),
        (["for each in [snapshot]: pass", "assert 1 == each", A], [[3], [4]]),
        (["def f(): assert 1 == snapshot", "g = f if go() else None", "g()", A], [[4], [5]]),
        (["class Box: pass", "box = Box(held=snapshot)", "assert 1 == box.held"], [[3, 4]]),
    ],
)
def test_each_entry_goes_to_the_assertions_that_may_have_its_number(tmp_path, lines, expected):
    keys = ["test_a", "test_a.1", "test_a.2"][: len(expected)]
    assert blamed(with_body(tmp_path, lines, *keys)) == dict(zip(keys, expected, strict=True))


@pytest.mark.parametrize(
    ("before", "expected"),
    [
        (["with raises(Error): go()"], 1),
        (["with managed():", "    if go(): return"], 0),
        (["with managed(): return"], 0),
    ],
)
def test_an_entry_is_missing_only_when_no_exit_can_come_first(tmp_path, before, expected):
    assert rules(with_body(tmp_path, [*before, A], "test_b")).count("missing") == expected


def test_a_literal_in_a_comprehension_of_nothing_is_measured(tmp_path):
    source = "from inline_snapshot import snapshot\ndef test_a():\n    [n == snapshot(1) for n in []]\n"
    assert [each.lines for each in scan(tmp_path, {TEST: source}).recordings] == [1]


def test_broken_source_that_assigns_to_no_name_is_unmeasurable(tmp_path):
    source = "def test_a(snapshot):\n    assert f(1) f(1) == snapshot\n" + "= snapshot\n" * 50
    assert set(rules(scan(tmp_path, {TEST: source}))) == {"unmeasurable"}


@pytest.mark.parametrize("body", ["return 'a\\ud800'", "return 'a%c' % 0xD800"])
def test_a_lone_surrogate_in_a_path_is_spelled_out(tmp_path, body):
    assert [each.message for each in run(tmp_path, body).findings] == ["t/out/a\\ud800.txt does not exist"]


@pytest.mark.parametrize("stand_in", ["def snapshot(value=None): return value", "snapshot = None"])
def test_a_stand_in_for_a_library_that_is_not_installed_changes_nothing(tmp_path, stand_in):
    source = f"try:\n    from inline_snapshot import snapshot\nexcept ImportError:\n    {stand_in}\n"
    assert rules(scan(tmp_path, {TEST: source + "def test_a():\n    assert 1 == snapshot()\n"})) == [
        "missing"
    ]


def test_replacing_no_times_changes_nothing_around_a_hole(tmp_path):
    report = run(tmp_path, "return f'a {go()}'.replace(' ', '-', 0)", {"t/out/a b.txt": "x"})
    assert files_read(report) == ["t/out/a b.txt"]
