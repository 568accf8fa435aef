"""Steps go only to what an answer needs, and all work that can grow is counted. Limits are lowered."""

import pytest
import python_scenes as python
from scenes import TEST, files_read, rules, scan

from snapsize import limits

INLINE = "expect(1).toMatchInlineSnapshot(`1`);"
COSTLY = "const f0 = () => 'x';" + "".join(f"const f{n + 1} = () => f{n}() && f{n}();" for n in range(7))
LOOP = "let n = 0; for (let i = 0; i < 900; i++) { n += 1; }"
PLAIN = {f"t/m{n}.ts": f"export const m{n} = 'x';" for n in range(4)}


def reads(expression):
    return f"\ntest('a', () => expect(1).toMatchFileSnapshot({expression}));"


def messages(report):
    return "\n".join(finding.message for finding in report.findings)


@pytest.mark.parametrize(
    ("source", "others"),
    [
        (f"{COSTLY} test('a', () => {{ if (f7()) {INLINE} }});", {}),
        (f"{COSTLY} test('a', () => {{ f7(); {INLINE} }});", {}),
        (f"{COSTLY} test('a', () => {{ f7(), {INLINE} }});", {}),
        (f"{COSTLY} const o = f7(); o.x = 1; test('a', () => {{ {INLINE} }});", {}),
        (f"{COSTLY} test('a', () => {{ f7().x = 1; f7().x.y = 1; {INLINE} }});", {}),
        (
            f"import {{ m0 }} from './m0'; import {{ m1 }} from './m1'; if (m0) {INLINE} if (m1) {INLINE}",
            PLAIN,
        ),
        (
            "import { x } from './h'; const f = () => x;" + reads("f()"),
            {"t/h.ts": f"{LOOP} export const x = 'x';"},
        ),
        (
            "import { check } from './all'; test('a', () => check('x'));",
            PLAIN
            | {
                "t/all.ts": "".join(f"export * from './{name}';" for name in ("m0", "m1", "h", "m2", "m3")),
                "t/h.ts": "export const check = (name) => expect(1).toMatchFileSnapshot(name);",
            },
        ),
        (
            "import { suite } from './h'; suite();",
            {"t/h.ts": f"{COSTLY} export const suite = () => test(f7(), () => {{ {INLINE} }});"},
        ),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_work_that_no_answer_needs_is_not_done(tmp_path, monkeypatch, source, others):
    monkeypatch.setattr(limits, "STEPS_PER_FILE", 500)
    report = scan(tmp_path, {TEST: source, "t/x": "x"} | others)
    assert (bool(report.recordings), rules(report)) == (True, [])


def test_loading_modules_counts_towards_the_limit_for_a_file(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "STEPS_PER_FILE", 500)
    source = "import { m0 } from './m0'; import { m1 } from './m1';" + reads("m0 + m1")
    assert "steps for one file" in messages(scan(tmp_path, {TEST: source} | PLAIN))


def test_comparing_with_nested_lists_counts_towards_the_limit_for_a_file(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "STEPS_PER_FILE", 500)
    lists = "".join(f" a{n + 1} = [a{n}, a{n}]\n" for n in range(10))
    source = f"def test_a(snapshot):\n a0 = lambda: 1 == snapshot\n{lists} assert 1 == a10\n"
    assert "steps for one file" in messages(python.scan(tmp_path, {python.TEST: source}))


@pytest.mark.parametrize(
    "setup",
    [
        f"import {{ m0 }} from './m0'; const name = () => {{ if (!m0) throw 1; {LOOP} return 'x'; }};",
        "const name = () => {" + "go();" * 600 + "return 'x'; };",
    ],
    ids=["after a load", "many statements"],
)
def test_the_share_for_one_value_runs_out(tmp_path, monkeypatch, setup):
    monkeypatch.setattr(limits, "STEPS_PER_VALUE", 500)
    assert "steps to fold" in messages(scan(tmp_path, {TEST: setup + reads("name()")} | PLAIN))


def test_a_cheap_function_can_be_called_any_number_of_times(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "STEPS_PER_VALUE", 50)
    report = scan(tmp_path, {TEST: "const name = () => 'x';" + reads("name()") * 20, "t/x": "x"})
    assert (len(report.sites), rules(report)) == (20, [])


@pytest.mark.parametrize("statements", [150, 600])
def test_a_function_that_keeps_giving_nothing_does_not_use_up_the_file(tmp_path, monkeypatch, statements):
    monkeypatch.setattr(limits, "STEPS_PER_VALUE", 400)
    monkeypatch.setattr(limits, "STEPS_PER_FILE", 2000)
    source = f"const name = () => {{ {'go();' * statements} return go(); }};"
    report = scan(tmp_path, {TEST: source + reads("`out/${name()}`") * 20 + reads("'x'"), "t/x": "x"})
    assert files_read(report) == ["t/x"]


def test_destructuring_does_not_loosen_the_limit_on_nesting(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "NESTING_DEPTH", 40)
    source = "{ const [n] = ['x']; expect(1).toMatchFileSnapshot(n); }" * 30 + "{" * 50 + INLINE + "}" * 50
    assert "levels of nesting" in messages(scan(tmp_path, {TEST: source, "t/x": "x"}))


def named_by(folder, body):
    source = f"from inline_snapshot import external_file\ndef name():\n {body}\n"
    source += "def test_a(): external_file(f'out/{name()}.txt')\n"
    return messages(python.scan(folder, {python.TEST: source}))


def test_a_long_run_of_branches_is_past_the_limit_on_nesting(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "NESTING_DEPTH", 40)
    body = "a = 'x'\n" + " if go():\n  for a in 'y': pass\n" * 50 + " return a"
    assert "levels of nesting" in named_by(tmp_path, body)


def test_turns_of_a_comprehension_count_though_they_add_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "STEPS_PER_VALUE", 100)
    assert "steps to fold" in named_by(tmp_path, "return len([n for n in range(200) if False])")


@pytest.mark.parametrize(("last", "expected"), [("c", "t/out/xxxxxxxx.txt"), ("cd", "values per")])
def test_a_comprehension_as_long_as_the_limit_is_folded(tmp_path, monkeypatch, last, expected):
    monkeypatch.setattr(limits, "VALUES_PER_EXPRESSION", 8)
    body = f"return ''.join(['x' for word in ('aaaa', 'bbb', '{last}') for letter in word])"
    assert expected in named_by(tmp_path, body)
