"""Each case folds an expression, and is judged by the file that it then says is missing."""

import pytest
from scenes import TEST, files_read, rules, scan

PRELUDE = 'import path, { join } from "node:path"; import { fileURLToPath, pathToFileURL } from "node:url";\n'


def run(folder, setup, expression, **others):
    source = (
        f"{PRELUDE}{setup}\ntest('a', async () => {{ await expect(1).toMatchFileSnapshot({expression}); }});"
    )
    return scan(folder, {TEST: source} | others)


PROVEN = [
    ("", "'a' + 1 + 'b'", "t/a1b"),
    ("", "`${1 + 2}-${2 * 3 - 1}-${-1}-${1.5}-${0x10}-${1_000}`", "t/3-5--1-1.5-16-1000"),
    ("", "`${true}${null}${undefined}${[1, 'b']}`", "t/truenullundefined1,b"),
    ("", r"'\x41\u0042\u{43}\ud83d\ude00'", "t/ABC\U0001f600"),
    ("", r"String.raw`a\n`", r"t/a\n"),
    ("", "join(__dirname, '..', 'x', './y')", "x/y"),
    ("", "join('a', '/b')", "t/a/b"),
    ("", "path.resolve('x', 'y')", "x/y"),
    ("", "path.resolve(__dirname, 'x', process.cwd(), 'y')", "y"),
    ("", "path.posix.normalize('a//b/../c')", "t/a/c"),
    ("", "path.basename(__filename, '.ts') + path.extname(import.meta.filename)", TEST),
    ("", "path.basename(__filename, '.test.ts')", "t/a"),
    ("", "path.parse(__filename).name + path.sep + path.parse('x.y').ext", "t/a.test/.y"),
    ("", "path.relative(process.cwd(), __dirname)", "t/t"),
    ("", "path.dirname(__dirname) + '/x'", "x"),
    ("", "fileURLToPath(new URL('../x', import.meta.url))", "x"),
    ("", "fileURLToPath(new URL('.', import.meta.url)) + 'x'", "t/x"),
    ("", "new URL('x', new URL('./d/', pathToFileURL(__filename))).pathname", "t/d/x"),
    ("", "'A b'.toLowerCase().replace(' ', '-').toUpperCase()", "t/A-B"),
    ("", "'a b c'.replace(/\\s+/g, '_') + 'a b c'.replace(/\\s/, '')", "t/a_b_cab c"),
    ("", "'a.b.c'.replaceAll('.', '') + 'x1'.replace(/(\\d)/, '[$1$&]')", "t/abcx[11]"),
    ("", "'a/b/c'.split('/').slice(1).join('-')", "t/b-c"),
    ("", "' a '.trim() + '7'.padStart(3, '0') + 'x'.padEnd(2, '.') + 'ab'.repeat(2)", "t/a007x.abab"),
    ("", "'hello'.slice(1, -1) + 'hello'.substring(3) + 'hello'.charAt(0) + 'hello'[1]", "t/elllohe"),
    ("", "`${'abc'.length}${[1, 2].length}${'abca'.indexOf('a')}${'abca'.lastIndexOf('a')}`", "t/3203"),
    ("", "'abc'.startsWith('a') && 'abc'.endsWith('c') && 'abc'.includes('b') ? 'y' : 'n'", "t/y"),
    ("", "[1, 2].includes(3) || /b/.test('a') ? 'y' : 'n'", "t/n"),
    ("", "(null ?? 'a') + ('' ?? 'b') + ('' || 'c') + ('x' && 'd')", "t/acd"),
    (
        "",
        "`${1 < 2}${2 <= 1}${1 === 1}${'a' !== 'a'}${null == undefined}${0 != null}`",
        "t/truefalsetruefalsetruetrue",
    ),
    (
        "",
        "`${typeof 'a'}${typeof (() => 1)}${typeof {}}${!0}${'a' in { a: 1 }}`",
        "t/stringfunctionobjecttruetrue",
    ),
    ("", "[1, 2, 3].filter((n) => n > 1).map((n, i) => n * i).join('')", "t/03"),
    ("", "[[1], [2, 3]].flat().concat([4], 5).flatMap((n) => [n]).join('')", "t/12345"),
    ("", "Array.from({ length: 3 }, (_, i) => i).join('') + [...new Set([1, 1, 2])].join('')", "t/01212"),
    ("", "Object.keys({ b: 1, 2: 1, 1: 1 }).join('') + Object.values({ a: 'x' })[0]", "t/12bx"),
    ("", "Object.entries({ a: 1 }).map(([k, v]) => k + v)[0] + Object.fromEntries([['k', 'v']]).k", "t/a1v"),
    ("", "JSON.stringify({ a: [1, 'b', null], c: undefined })", 't/{"a":[1,"b",null]}'),
    ("", "String(1) + Boolean('') + Array.isArray([]) + (2).toString()", "t/1falsetrue2"),
    (
        "const { a, b: [c, , d = 'z'], ...rest } = { a: 'x', b: ['y', 0], e: 'w' };",
        "a + c + d + rest.e",
        "t/xyzw",
    ),
    ("const [first, ...others] = ['a', 'b', 'c'];", "first + others.join('')", "t/abc"),
    (
        "const base = { a: 'x', b: 'y' }; const o = { ...base, b: 'z', ['c' + 1]: 'w' };",
        "o.a + o.b + o.c1",
        "t/xzw",
    ),
    ("const o = Object.freeze(Object.assign({}, { a: 'x' }));", "o.a + (o.b?.c ?? 'y')", "t/xy"),
    ("enum Dir { Out = 'out' }", "Dir.Out", "t/out"),
    ("let a = 'x'; const b = a; a = 'y'; a += 'z';", "b + a", "t/xyz"),
    ("const f = (a, b = 'y', ...c) => a + b + c.length;", "f('x') + f('x', 'z', 1, 2)", "t/xy0xz2"),
    ("const late = early(); function early() { return 'x'; }", "late", "t/x"),
    ("function f(n) { if (n) return 'a'; return 'b'; }", "f(1) + f(0)", "t/ab"),
    (
        "function f() { let s = ''; for (const c of 'abc') { if (c === 'b') continue; s += c; } return s; }",
        "f()",
        "t/ac",
    ),
    (
        "function f() { let s = ''; for (let i = 1; i <= 9; i++) { if (i > 2) break; s += i; } return s; }",
        "f()",
        "t/12",
    ),
    ("function f() { let s = ''; for (const k in { a: 1, b: 2 }) s += k; return s; }", "f()", "t/ab"),
    ("const maker = (dir) => (name) => `${dir}/${name}`;", "maker('d')('n')", "t/d/n"),
    (
        "const f = (a, b) => a + b;",
        "f.call(null, 'a', 'b') + f.apply(null, ['c', 'd']) + f.bind(null, 'e')('f')",
        "t/abcdef",
    ),
    (
        "class P { constructor(d) { this.d = d; } at(n) { return this.d + n; } static s = 's'; }",
        "new P('d').at('n') + P.s",
        "t/dns",
    ),
    ("class A { x() { return 'a'; } } class B extends A {}", "new B().x() + B.name", "t/aB"),
    ("const o = { d: 'd', at(n) { return this.d + n; } };", "o.at('n')", "t/dn"),
]


@pytest.mark.parametrize(("setup", "expression", "expected"), PROVEN)
def test_a_proven_path(tmp_path, setup, expression, expected):
    report = run(tmp_path, setup, expression)
    if expected == TEST:
        assert files_read(report) == [TEST]
    else:
        assert [finding.message for finding in report.findings] == [f"{expected} does not exist"]


UNPROVEN = [
    ("", "process.env.OUT", "process.env.OUT"),
    ("import { name } from 'elsewhere';", "`out/${name}`", "elsewhere.name"),
    ("let a = 'x'; beforeEach(() => { a = 'y'; });", "a", "a"),
    ("let a = 'x'; use(a = 'y');", "a", "a"),
    ("let a = 'x'; while (go()) a += 'y';", "a", "a"),
    ("let a = 'x'; if (go()) { a = other(); }", "a", "other()"),
    ("let a = 'x'; later(() => { [a] = pair(); });", "a", "a"),
    ("const o = { a: 'x' }; later(() => { o.a = 'y'; });", "o.a", "o.a"),
    ("const o = { a: 'x', ...more() };", "o.a", "o.a"),
    ("const list = ['x']; later(() => list.push('y'));", "list.join()", "list.join()"),
    ("const list = []; fill(list);", "'x' + list.length", "list.length"),
    ("class P { constructor() { this.d = 'a'; } move() { this.d = 'b'; } }", "new P().d", "new P().d"),
    ("const o = { a: 'x' }; function set(p) { p.a = 'y'; } set(o);", "o.a", "o.a"),
    (
        "const add = (to) => to.push(1); function f() { const l = ['x']; add(l); return l; }",
        "f().join()",
        "f().join()",
    ),
    ("const o = { a: 'x', [key()]: 'y' };", "o.a", "o.a"),
    ("", "`${go() && false}`", "go()"),
    ("const f = (n) => f(n) + 'x';", "f(1)", "f(n)"),
    ("const a = b, b = a;", "a", "a"),
    ("", "'aaaa'.replace(/(a+)+b/, '')", "'aaaa'.replace(/(a+)+b/, '')"),
]


@pytest.mark.parametrize(("setup", "expression", "culprit"), UNPROVEN)
def test_a_path_that_is_not_proven_names_the_expression(tmp_path, setup, expression, culprit):
    report = run(tmp_path, setup, expression)
    assert rules(report) == ["unmeasurable"]
    assert f"depends on `{culprit}`" in report.findings[0].message


@pytest.mark.parametrize(
    ("setup", "expression"),
    [
        ("", "process.platform === 'win32' ? 'out/a' : 'out/b'"),
        ("const names = { x: 'a', y: 'b' };", "'out/' + names[key()]"),
        ("function f() { let n; if (go()) n = 'a'; else n = 'b'; return n; }", "`out/${f()}`"),
        ("function f() { if (go()) return 'a'; return 'b'; }", "`out/${f()}`"),
    ],
)
def test_every_possible_path_is_measured(tmp_path, setup, expression):
    report = run(tmp_path, setup, expression, **{"t/out/a": "1", "t/out/b": "2", "t/out/c": "3"})
    assert (files_read(report), rules(report)) == (["t/out/a", "t/out/b"], [])


def test_an_unknown_index_proves_no_file_missing(tmp_path):
    assert rules(run(tmp_path, "", "'out/' + ['a'][pick()]")) == []


FILES = ["t/out/a.css", "t/out/deep/b.css", "t/out/c.txt", "t/d.css", "t/cases/e/expected.html", "top.css"]


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("`./out/${name}.css`", ["t/out/a.css", "t/out/deep/b.css"]),
        ("join('out', name)", ["t/out/a.css", "t/out/c.txt", "t/out/deep/b.css"]),
        ("`./${name}`", []),
        ("`../${name}`", []),
        ("`./${name}.css`", ["t/d.css"]),
        ("join(name, 'expected.html')", ["t/cases/e/expected.html"]),
        ("join('cases', name, '..', 'expected.html')", ["t/cases/e/expected.html"]),
        (
            "(await Promise.all(f().map((n) => ({ out: join('out', n + '.css') })))).filter(g)[0].out",
            ["t/out/a.css", "t/out/deep/b.css"],
        ),
        ("input().replace('input.html', 'expected.html')", ["t/cases/e/expected.html"]),
    ],
)
def test_a_pattern_is_unmeasurable_and_its_files_are_measured(tmp_path, expression, expected):
    report = run(tmp_path, "", expression, **dict.fromkeys(FILES, "x"))
    assert (files_read(report), rules(report)) == (expected, ["unmeasurable"])


TSCONFIG = '{ // comment\n "extends": "./base.json", "compilerOptions": {},}'
IMPORTS = [
    ("import { D } from './dir'", {"t/dir.ts": "export const D = 'found'"}),
    ("import { D } from './dir.js'", {"t/dir.ts": "const x = 'found'; export { x as D }"}),
    ("import D from './dir'", {"t/dir/index.js": "export default 'found'"}),
    ("import * as all from './dir'; const { D } = all", {"t/dir.mjs": "export let D = 'found'"}),
    (
        "import { D } from './all'",
        {
            "t/all.ts": "export * from './no'; export * from './dir'",
            "t/no.ts": "export * from './all'",
            "t/dir.ts": "export const D = 'found'",
        },
    ),
    (
        "import { D } from './all'",
        {"t/all.ts": "export { default as D } from './dir'", "t/dir.ts": "export default 'found'"},
    ),
    ("const { D } = require('./dir')", {"t/dir.cjs": "exports.D = 'found'"}),
    ("import { D } from './dir'", {"t/dir.js": "module.exports = { D: 'found' }"}),
    ("import D = require('./dir')", {"t/dir.js": "module.exports = 'found'"}),
    ("const { D } = await import('./dir')", {"t/dir.ts": "export const D = 'found'"}),
    (
        "import data from './dir.json' with { type: 'json' }; const D = data.d[0]",
        {"t/dir.json": '{"d": ["found"]}'},
    ),
    (
        "import { D } from '@x/dir'",
        {
            "tsconfig.json": TSCONFIG,
            "base.json": '{"compilerOptions": {"paths": {"@x/*": ["./no/*", "./lib/*"]}}}',
            "lib/dir.ts": "export const D = 'found'",
        },
    ),
    (
        "import { D } from 'dir'",
        {
            "tsconfig.json": '{"compilerOptions": {"baseUrl": "lib"}}',
            "lib/dir.ts": "export const D = 'found'",
        },
    ),
    ("import { D } from '@/dir'", {"src/dir.ts": "export const D = 'found'"}),
    (
        "import { D } from '#dir'",
        {"t/package.json": '{"imports": {"#dir": "./d.js"}}', "t/d.js": "export const D = 'found'"},
    ),
    (
        "import { D } from '@w/p'",
        {
            "p/package.json": '{"name": "@w/p", "main": "dist/entry.js"}',
            "p/src/entry.ts": "export const D = 'found'",
        },
    ),
    (
        "import { D } from 'p/sub'",
        {
            "p/package.json": '{"name": "p", "exports": {"./*": {"types": "x.d.ts", "node": "./s/*.ts"}}}',
            "p/s/sub.ts": "export const D = 'found'",
        },
    ),
]


@pytest.mark.parametrize(("statement", "others"), IMPORTS)
def test_an_imported_constant(tmp_path, statement, others):
    report = run(tmp_path, statement + ";", "D", **others, **{"t/found": "x"})
    assert (files_read(report), rules(report)) == (["t/found"], [])
