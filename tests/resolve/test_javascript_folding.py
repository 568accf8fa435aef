"""The edges of folding: what is proven, what is one of a few values, and what must stay unknown."""

import pytest
from scenes import TEST, faults, files_read, rules, scan

from snapsize import limits

NAMES = "abcd"


def run(folder, body, files=None):
    """`body` is that of a function whose result names a file."""
    source = (
        f"import path from 'node:path';\nfunction name() {{ {body} }}\n"
        "test('a', () => expect(1).toMatchFileSnapshot(`out/${name()}.txt`));"
    )
    return scan(folder, {TEST: source} | (files or {}))


PROVEN = [
    ("return `${1 < 1}${1 <= 1}${1 > 1}${1 >= 1}${1 + 0}${0 - 1}`", "falsetruefalsetrue1-1"),
    ("return `${0 === true}${true === true}${1 === 1.0}`", "falsetruetrue"),
    ("return [, 1, , 2,].join() + [/* none */].length", ",1,,20"),
    ("return path.join('a', 'b/', '') + path.normalize('c//') + path.join('/').length", "a/b/c/1"),
    ("return path.parse('a.b').dir + path.parse('a/b.c/').name + path.parse('a/b').dir", "ba"),
    (
        "let s = JSON.stringify({ b: 1, 1: 2 }); for (const k in { b: 1, 1: 2 }) s += k; return s",
        '{"1":2,"b":1}1b',
    ),
    ("return `${[] === null}${undefined === {}}${true === []}${name !== null}`", "falsefalsefalsetrue"),
    ("return `${'b' in { a: 1 }}${1 in { 1: 1 }}`", "falsetrue"),
    ("return `${![]}${!{}}${!name}${!undefined}${!`a${go()}`}`", "falsefalsefalsetruefalse"),
    ("return `${!(go() ? 'a' : 'b')}${[1, go()].includes(1)}`", "falsetrue"),
    ("return `${[1][1]}${[1][-1]}${{ 1: 'a' }[1]}${'ab'[0]}`", "undefinedundefinedaa"),
    ("return `${0 ?? 1}${undefined ?? 1}${0 && 1}${'a' || go()}`", "010a"),
    ("return ['a', ...more()][0] + { ...more(), a: 'b' }.a + { a: 'c', ...null }.a", "abc"),
    ("return Object.fromEntries([[1, 'a']])[1]", "a"),
    ("const [, ...r] = ['a', 'b', ...more()]; return r[0]", "b"),
    ("const { a, ...r } = { a: 1, b: 2 }; return Object.keys(r).join()", "b"),
    ("const [a, b] = 'xy'; return b + a", "yx"),
    ("const { a = 'x', b = 'y' } = { a: null, b: undefined }; return a + b", "nully"),
    ("const f = (a, b) => `${a}${b}`; return f(...['x'], 'y') + f('z')", "xyzundefined"),
    ("const f = () => {}; const g = () => { return; }; return `${f()}${g()}`", "undefinedundefined"),
    ("const f = () => {}; return f.name", "f"),
    ("return path.join('/', 'a').length", "2"),
    ("const n = go() ? 1 : 2; return n ? 'a' : 'b'", "a"),
    ("const f = () => { go(); }; return `${f()}`", "undefined"),
    ("const o = { a: {} }; return `${o.a.b?.c}${(go() ? 0 : '') || 'x'}`", "undefinedx"),
    ("return path.basename(path.join('a', go(), 'b')) + 'a-b'.replace('-', '')", "bab"),
    ("let a = 'x'; { let a = 'y'; } return a", "x"),
    ("let a = 'x'; const f = () => a; a = 'y'; return f()", "y"),
    ("let a = 'x'; const o = { a }; a = 'y'; return o.a + a", "xy"),
    ("let a = 'x'; if (go()) { a = 'y'; throw 1; } return a", "x"),
    ("let a = 'x'; if (go()) { a = 'y'; return 'x'; } else { return a; }", "x"),
    ("for (const c of 'ab') return c; return 'z'", "a"),
    ("for (const c of []) return c; return 'z'", "z"),
    ("let s = ''; for (const a of 'xy') for (const b of 'uv') { s += a + b; break; } return s", "xuyu"),
    ("let s = ''; for (let i = 0; i < 0; i++) s += i; return s + 'z'", "z"),
    ("switch (2) { case 1: return 'a'; case 2: return 'b'; default: return 'c'; }", "b"),
    ("switch (3) { default: return 'c'; case 1: return 'a'; }", "c"),
    ("switch (3) { case 1: return 'a'; } return 'z'", "z"),
    ("switch (1) { case 1: return 'a'; case go(): return 'b'; } return 'z'", "a"),
    (
        "let s = ''; switch (1) { case 1: s += 'a'; case 2: s += 'b'; break; case 3: s += 'c'; } return s",
        "ab",
    ),
    (
        "class A { x() { return 'a'; } } class B extends A { x() { return super.x() + 'b'; } }"
        "class C extends B { x() { return super.x() + 'c'; } } return new C().x()",
        "abc",
    ),
    (
        "class A { constructor(d) { this.d = d; } } class B extends A { constructor() { super('a'); } }"
        "return new B().d",
        "a",
    ),
    (
        "class A { static x() { return 'a'; } }"
        "class B extends A { static x() { return super.x(); } } return B.x()",
        "a",
    ),
    ("class A { get x() { return 'a'; } y = null; } return new A().x + new A().y", "anull"),
    ("return path.join('', '') + path.dirname('a') + path.dirname('a/b/') + path.basename('a/b/')", "..ab"),
    ("return path.basename(`${go()}/a.b`) + path.extname(`${go()}/a.b`)", "a.b.b"),
    ("return 'x' + path.relative('a', 'a') + path.relative('a', 'a/b')", "xb"),
    ("return path.basename(path.join('a\\0b', '..', 'c'))", "c"),
    ("return 'aXa'.replace('a', '') + 'aXa'.replaceAll('a', 'bb') + 'ab'.slice()", "XabbXbbab"),
    ("return 'a1b2'.replace(/(?:a|b)\\d?/g, '-') + 'a b'.replace(/^\\w+\\s*(\\w{1,2})$/, '$1')", "--b"),
    ("return 'hello'.substring(3, 1) + 'hello'.charAt(-2) + 'abca'.indexOf('a', -1)", "el0"),
    ("const [a, , ...r] = ['a', 'b', 'c']; return a + r.join()", "ac"),
    ("return `${'ab'.startsWith('b', -1)}${'ab'.startsWith('b', 1)}${'ab'.indexOf('', 9)}`", "falsetrue2"),
    ("return [...new Set([1, true])].join()", "1,true"),
]


@pytest.mark.parametrize(("body", "expected"), PROVEN)
def test_a_proven_value(tmp_path, body, expected):
    messages = [finding.message for finding in run(tmp_path, body).findings]
    assert messages == [f"t/out/{expected}.txt does not exist"]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("let n = 'a'; if (go()) n = 'b'; return n", "ab"),
        ("let n = 'a'; if (go()) n = 'b'; else n = 'c'; return n", "bc"),
        ("let n = 'a', m = 'c'; if (go()) n = 'b'; else m = n; return m", "ac"),
        ("let n = 'a'; if (go()) { if (go()) n = 'b'; } else n = 'c'; return n", "abc"),
        ("let n = 'a'; if (go()) { n = 'b'; n = 'c'; } return n", "ac"),
        ("let n = 'a'; try { n = 'b'; } catch {} return n", "ab"),
        ("for (const n of 'ab') if (go()) return n; return 'c'", "abc"),
        ("for (const n of 'ab') { if (go()) break; return n; } return 'c'", "ac"),
        ("for (const n of 'ab') { if (go()) continue; else return n; } return 'c'", "abc"),
        ("for (const n of more()) return 'a'; return 'b'", "ab"),
        ("for (const n of go() ? ['a'] : ['b']) return n; return 'c'", "abc"),
        ("for (const n of ['a', 'b'].filter(() => go())) return n; return 'c'", "abc"),
        ("switch (go()) { case 1: return 'a'; case 2: return 'b'; } return 'c'", "abc"),
        ("switch (go()) { case 1: return 'a'; default: return 'b'; } return 'c'", "ab"),
        ("switch (1) { case go(): return 'a'; case 1: return 'b'; default: return 'c'; }", "ab"),
        ("return ['a', 'b'][go()]", "ab"),
        ("const f = () => { if (go()) return 'a'; }; return f() ?? 'b'", "ab"),
        ("return ['a', 'b', 'c'][go() ? 0 : 2]", "ac"),
        ("return (go() ? ['a', 'b'] : ['c', 'd'])[1]", "bd"),
        ("return (go() ? { n: 'a' } : { n: 'b' }).n", "ab"),
        ("return (go() ? () => 'a' : () => 'b')()", "ab"),
        ("return (go() ? 'A' : 'B').toLowerCase()", "ab"),
        ("return (go() ? '' : 'a') || 'b'", "ab"),
        ("return (go() ? null : 'a') ?? 'b'", "ab"),
        ("return (go() ? 0 : 1) ? 'a' : 'b'", "ab"),
        ("const { n = 'b' } = { n: go() ? undefined : 'a' }; return n", "ab"),
        ("return ['b', 'a'].sort()[0]", "ab"),
        ("return ['a', 'b'].slice(go())[0]", "ab"),
        ("return ['a', 'b'].sort().slice(1)[0]", "ab"),
        ("return [...['b', 'a'].sort()][0]", "ab"),
        ("return ['b', 'a'].sort().concat(['c'])[0]", "abc"),
        ("return `${go()}${go()}` ? 'a' : 'b'", "ab"),
        ("return process.env.X ? 'a' : 'b'", "ab"),
        ("return ['x'].filter(() => go()).includes('x') ? 'a' : 'b'", "ab"),
        ("return ['x', ...more()].includes('y') ? 'a' : 'b'", "ab"),
        ("return [go()].includes('y') ? 'a' : 'b'", "ab"),
        ("return 'x' in { ...more() } ? 'a' : 'b'", "ab"),
        ("return go() === null ? 'a' : 'b'", "ab"),
        ("return `x${go()}` === 'xy' ? 'a' : 'b'", "ab"),
    ],
)
def test_each_possible_value_and_no_other(tmp_path, body, expected):
    report = run(tmp_path, body, {f"t/out/{name}.txt": "x" for name in NAMES})
    assert (files_read(report), rules(report)) == ([f"t/out/{name}.txt" for name in expected], [])


@pytest.mark.parametrize(
    "body",
    [
        "return go() ?? 'a'",
        "return 'a'.padStart(1e15)",
        "return `${'a'.trim.x}`",
        "return `${[].map}`",
        "class A {} const f = (o) => o.f(); return f({ f() { return `${super.x}`; } })",
        "const f = (n) => `${f(n)}`; return f(1)",
        "class A { x = 'a'; move() { this.x = 'b'; } } return `${new A().x}`",
        "return `${module.x}`",
        "return module",
        "let s = 'a'; for (const n of more()) s = 'b'; return s",
        "return path.relative(`/${go()}`, '/a')",
        "const [a, ...r] = go(); return r",
        "function* g() { yield 'a'; } return g().length",
        "const f = (n) => f(n); return f(1)",
        "return void go() + delete o.x",
        "return 'a'.includes(go())",
        "return 'a'.repeat('x', 'y')",
        "return import.meta.resolve.x",
        "return `${module}`",
        "return module.exports[go()] - module",
        "const o = { f() { return super.f(); } }; return o.f()",
        "return process.env.X ?? 'a'",
        "return go() || 'a'",
        "return [...more(), 'a'][0]",
        "return [...more(), ...['a']][0]",
        "return ['a', ...more()][1]",
        "return ['a', ...more()][go()]",
        "return [][go()]",
        "return ['a', ...more()].concat(['b'])[1]",
        "return ['a', ...more()].slice(1).length",
        "return (go() ? ['a'] : ['b', ...more()]).join()",
        "return [...(go() ? ['a'] : ['b', ...more()])][1]",
        "return { [go()]: 'a' }.x",
        "return 'a'.replace(/a/, '$$')",
        "return 'ab'.replace(/b/y, '')",
        "return String(((0)<(-1)))",
        "return path.join('a\\uffffb', '..')",
        "return { x: 'a', ...{ ...more() } }.x",
        "return Object.fromEntries([[go(), 'a']]).x",
        "return Object.fromEntries([['x', 'a']].filter(() => go())).x",
        "return ((a, b) => b)(...more(), 'a')",
        "return ((a, b) => b)('a', ...more())",
        "return ((...r) => r.length)('a', ...more())",
        "return 'ab'.charAt(...more())",
        "return 'ab'.slice(go())",
        "return 'ab'.replace(go(), 'x')",
        "return 'ab'.replace('a', go())",
        "return `a${go()}`.replace('a', 'b')",
        "return 'a'[1]",
        "return 9007199254740992 + 1 - 9007199254740992",
        "return 'a'.padStart(70000).trim()",
        "return path.basename(`a${go()}`)",
        "return path.relative(go(), 'a')",
        "return path.relative('a', go())",
        "const [a, ...r] = ['b', 'a'].sort(); return r.join()",
        "const o = { x: 'a' }; o.x; if (go()) o.x = 'b'; return o.x",
        "const o = { x: 'a' }; o.x; o[go()] = 'b'; return o.x",
        "let s = 'a'; for (const n of more()) s += 'b'; return s",
        "let s = 'a'; for (const n of more()) { if (go()) return s; s = 'b'; } throw 1",
        "function* g() { yield 'a'; } return [...g()].join()",
        "class A { x = 'a'; move() { this.x = 'b'; } } return new A().x",
        *(
            f"return 'ab'.replace(/{pattern}/, '')"
            for pattern in ("(a)*", "(a){2}", "a*a*a*a*", "(a)\\1", "[^]", "a?" * 9, "(a|b)" * 9, "a?a*a*a*")
        ),
        "return 'a'.repeat(301).replace(/a+/, 'b')",
    ],
)
def test_a_value_that_is_not_proven(tmp_path, body):
    assert rules(run(tmp_path, body)) == ["unmeasurable"]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("return `a b${go()}`.replaceAll(' ', '-')", ["a-bc"]),
        ("return path.join('x', 'y', go(), '..', 'c')", ["x/y/c", "x/z/c"]),
        ("return [...more().map((n) => `a-${n}`)][0]", ["a-bc"]),
    ],
)
def test_what_is_known_around_a_hole_is_kept(tmp_path, body, expected):
    report = run(
        tmp_path, body, {f"t/out/{name}.txt": "x" for name in ("a-bc", "c", "z/c", "x/y/c", "x/z/c")}
    )
    assert files_read(report) == [f"t/out/{name}.txt" for name in expected]


@pytest.mark.parametrize(
    ("file", "content"), [("data.json", "{"), ("data.js", "//" * 100), ("data.json", " " * 200 + "{}")]
)
def test_an_import_that_cannot_be_read_is_unknown(tmp_path, monkeypatch, file, content):
    source = f"import d from './{file}'; test('a', () => expect(1).toMatchFileSnapshot(`${{d}}.txt`));"
    monkeypatch.setattr(limits, "SOURCE_BYTES", 150)
    report = scan(tmp_path, {TEST: source, f"t/{file}": content})
    assert ("unmeasurable", TEST, 1) in faults(report)


def test_a_condition_does_not_leave_a_value_half_folded(tmp_path):
    source = """const f = () => 'x'; const a = f(); const b = a + 'y';
    test('a', () => { if (a && b) expect(1).toMatchFileSnapshot(b); });"""
    report = scan(tmp_path, {TEST: source, "t/xy": "x"})
    assert (files_read(report), rules(report)) == (["t/xy"], [])


@pytest.mark.parametrize(("length", "shown"), [(78, "x" * 78 + "()"), (79, "x" * 77 + "...")])
def test_a_long_expression_is_cut_short_in_the_message(tmp_path, length, shown):
    report = scan(tmp_path, {TEST: f"test('a', () => expect(1).toMatchFileSnapshot({'x' * length}()));"})
    assert f"`{shown}`" in report.findings[0].message
