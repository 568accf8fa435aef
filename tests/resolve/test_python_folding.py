"""The edges of folding in Python. What is proven is compared with what Python itself gives."""

import pytest
from python_scenes import TEST, scan
from scenes import files_read, rules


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
