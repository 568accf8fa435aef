import ast
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import Struct, structs

from snapsize.errors import Unreadable
from snapsize.syntax import facts
from snapsize.syntax.python import parse


def show(value):
    """Every fact, lowered and written compactly."""
    match value:
        case facts.Code():
            return show(value.fact())
        case facts.Name(name):
            return name
        case facts.Constant(constant):
            return repr(constant)
        case facts.String(parts):
            return "'" + "".join(part if isinstance(part, str) else f"<{show(part)}>" for part in parts) + "'"
        case facts.Member(owner, name):
            return f"{show(owner)}.{name}"
        case facts.Assign(target, assigned, "variable"):
            return f"{show(target)}={show(assigned)}"
        case facts.Block(statements, False):
            return "{" + "; ".join(show(code) for _, code in statements) + "}"
        case Struct():
            shown = [show(f) for f in structs.astuple(value) if f not in (None, [], False, True, "plain")]
            return f"{type(value).__name__}({' '.join(shown)})"
        case list() | tuple():
            return "[" + " ".join(show(item) for item in value if item is not None) + "]"
    return str(value)


def first(text):
    return parse(text.encode()).body.fact().statements[0][1]


@pytest.mark.parametrize(
    ("text", "lowered"),
    [
        ("a = b = 0x10", "a=b=16"),
        ("a: int\nb: float = 1_0.5", "b=10.5"),
        ("a += 1; a |= 2", "a=Operation(+ [a 1]); a=Opaque([a 2])"),
        ("a.b, (c), *d = e", "Unpack([[0 a.b] [1 c]] d)=e"),
        ("a, *b, c = e", "Unpack([[0 a] [* b] [-1 c]])=e"),
        ("x = *a.b, c", "x=Items([Spread(a.b) c])"),
        ("(x := a if b else c)", "x=Choice(b a c)"),
        ("await (f)(a, *b, c=None, **d)  # note", "Call(f [a Spread(b)] [[c None] [d]])"),
        ("{'a': 1, **b}", "Entries([['a' 1] [b]])"),
        ("a[0]; a[1,]", "Index(a 0); Index(a Items([1]))"),
        ("a[:-1]; a[::2]", "Operation(slice [a None Operation(negate [1])]); Opaque([a Opaque([2])])"),
        ("a < b <= c", "Operation(and [Operation(< [a b]) Operation(<= [b c])])"),
        ("a not  in b", "Operation(not [Operation(in [a b])])"),
        ("assert a == b; assert a, b", "Operation(== [a b]); Opaque([a b])"),
        ("f(x for x in a if b)", "Call(f [Comprehension(x [[x a [b]]])])"),
        ("{k: v for k in a}", "Comprehension(v [[k a []]] k)"),
        ("[*k for k in a]", "Opaque([Comprehension(k [[k a []]])])"),
        ("lambda a, *, b=1: a", "Function(<lambda> [Parameter(a) Parameter(b 1 keyword-only)] a)"),
        (
            "@d\nasync def f(a, /, b: int = 2, *c: int, e, **g):\n  'doc'\n  yield a",
            "f=Function(f [Parameter(a) Parameter(b 2) Parameter(c rest) Parameter(e keyword-only) "
            "Parameter(g keywords)] {'doc'; Exit(yield a)} [d])",
        ),
        ("class A(B, metaclass=M):\n  x = 1", "A=Class(A [B] {x=1})"),
        ("import a.b, a.b as c", "Group([a=Import(a) c=Import(a.b)])"),
        ("from ..a import b as c; from . import *", "c=Import(..a b); ImportAll(.)"),
        ("if a: b\nelif c: d\nelse: raise e", "If(a {b} {If(c {d} {Exit(throw e)})})"),
        ("for a in b: break\nelse: c", "{Loop(a b {Exit(break)}); Maybe([{c}])}"),
        ("while a: continue", "Loop({a; {Exit(continue)}})"),
        ("with (a as b, c): return", "With([b=a c] {Exit(return)})"),
        ("with (a as (b, c),): pass", "With([Unpack([[0 b] [1 c]])=a] {})"),
        ("try: a\nexcept E as e: b\nfinally: c", "{Maybe([{a} {E; e=Opaque(); {b}}]); {{c}}}"),
        ("try: a\nfinally: c", "{{a}; {{c}}}"),
        ("match a:\n  case P(x=b, y=C.D) as c: d", "{a; {If(Opaque() {b=Opaque(); c=Opaque(); {d}})}}"),
        (r"'a\x41' r'\n' f'{{{b}}}'", r"'aA\n{<b>}'"),
        (
            "f'{a!r:>{w}}{b = }'",
            "'<Operation(format [Operation(repr [a]) '><w>'])>b = <Operation(repr [b])>'",
        ),
        (r"b'\xff\u0041' b'a'", r"b'\xff\\u0041a'"),
        ("t'{a}'", "Opaque([a])"),
    ],
)
def test_lowering(text, lowered):
    assert show(parse(text.encode()).body) == "{" + lowered + "}"


def test_roles():
    text = b"'doc'\nimport a\ndef f(): pass\nx += 1\nassert x\nyield\nif x: pass\nglobal y\npass\ndel x\n"
    roles = [role for role, _ in parse(text).body.fact().statements]
    assert roles == ["effect", "binds", "binds", "binds", "effect", "flow", "flow", "effect"]


PIECES = [*"a\n 7{", *[r"\n", r"\\", r"\'", r"\q", r"\101", r"\x41", r"\u00e9"], "\\\n", "\\N{BULLET}"]


@given(
    st.sampled_from(["", "r", "b", "Rb", "u"]),
    st.lists(st.sampled_from(PIECES)),
)
def test_strings_decode_as_python_does(prefix, pieces):
    text = f"{prefix}'''{''.join(pieces)} '''"
    with warnings.catch_warnings(action="ignore"):
        value = ast.literal_eval(text)
    fact = first(text).fact()
    assert (fact.value if isinstance(value, bytes) else fact.parts[0]) == value


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("''", 0),
        (r"'a\nb'", 1),
        ('"""\n  a\n  b\n  """', 2),
        ('"""\\\na\nb\\\n"""', 2),
        ("(\n'a'\n'b'\n'c'\n)", 3),
    ],
)
def test_source_lines(text, lines):
    assert first(text).fact().source_lines == lines


@pytest.mark.parametrize(
    "data",
    [b"\xef\xbb\xbf#\r\n'''\xc3\xa9\r\nb'''", b"# coding: latin-1\n'''\xe9\nb'''", b"#\r'''\xc3\xa9\rb'''"],
)
def test_files_as_people_save_them(data):
    assert show(parse(data).body) == "{'é\nb'}"


@pytest.mark.parametrize(
    ("data", "line"), [(b"a\nb\n'\xe9'", 3), (b"# coding: none\n", 1), (b"# coding: hex\n", 1)]
)
def test_an_undecodable_file(data, line):
    with pytest.raises(Unreadable) as caught:
        parse(data)
    assert caught.value.line == line


def test_valid_python_that_the_grammar_rejects_is_repaired():
    text = (
        "def f[É = int](a):\n"
        "    lazy import b\n"
        "    lazy from c import d\n"
        "    g(  # snapsize: allow 9 lines -- why\n"
        "        {**e for e in a})\n"
        "    return (a.  # é\n"
        "  snapshot)\n"
    )
    source = parse(text.encode())
    assert (source.broken, source.has_damage) == (None, False)
    assert show(source.body) == (
        "{f=Function(f [Parameter(a)] {b=Import(b); d=Import(c d); "
        "Call(g [Opaque([Comprehension(e [[e a []]])])]); Exit(return a.snapshot)})}"
    )
    assert [line for _, _, line, _ in source.directives()] == [4]


def test_invalid_python_is_broken_at_its_line():
    line, cause = parse(b"a = 1\n\ndef f(:\n    pass\n").broken
    assert line == 3
    assert "parameter" in cause


def test_nesting_that_overflows_the_other_parser_is_survived():
    assert parse(b"def f[T = int](): pass\nx = " + b"-" * 200_000 + b"1 1").broken


def test_deep_nesting_lowers():
    depth = 5000
    assert show(first("(" * depth + "a" + ")" * depth)) == "a"
    assert isinstance(first("[" * depth + "a" + "]" * depth + " = b").fact().target, facts.Unpack)
    assert isinstance(first("if a: b\n" + "elif a: b\n" * depth).fact(), facts.If)


def test_computed_parts():
    text = """f(Is(a), x.Is(f'{b}'), RF"{c}" 'd', f'{{e}}', 'Is(g) f"{h}"', This(i), Is.j(), 'of', t'{k}')"""
    source = parse(f"Is(before); {text}  # f'{{z}}'".encode())
    found = source.computed_parts(source.body.fact().statements[1][1])
    assert [source.text(code.start, code.end) for code in found] == [
        "Is(a)",
        "x.Is(f'{b}')",
        'RF"{c}"',
        "t'{k}'",
    ]


@pytest.mark.parametrize(
    ("text", "rebound", "mutated"),
    [
        ("a = 1; f(a=2); a[0] == 1; a.get(1); b[a] = 2", False, False),
        ("'global a'  # a := 1\nglobal b", False, False),
        ("def f():\n  global b, a", True, False),
        ("def f():\n  nonlocal a", True, False),
        ("f(a := 1)", True, False),
        ("del (b,\n a)", True, False),
        ("del a[0]", False, True),
        ("a.append(1)", False, True),
        ("a['x'].update(b)", False, True),
        ("a[b[0]] += 1", False, True),
        ("a.b = 1", False, True),
    ],
)
def test_hidden_changes(text, rebound, mutated):
    source = parse(text.encode())
    assert (source.is_rebound("a", 0, len(text)), source.is_mutated("a", 0, len(text))) == (rebound, mutated)


@pytest.mark.parametrize(
    ("body", "exits"),
    [("f()", False), ("return", True), ("pytest.importorskip('a')", True), ("pytest.xfail()", True)],
)
def test_may_exit(body, exits):
    source = parse(f"if a: {body}".encode())
    assert source.may_exit(source.body) is exits
