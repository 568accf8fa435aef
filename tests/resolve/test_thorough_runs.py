"""An orphan is proven by following every call, so one that cannot be followed withholds it."""

import pytest
import python_scenes as python
from scenes import POOL, TEST, pool, rules, scan

from snapsize import limits

PRELUDE = "import { shoot } from 'library'; import { helper } from './h';\n"
KEPT = "test('kept', () => expect(1).toMatchSnapshot());\n"
COSTLY = "const f0 = () => 1;" + "".join(f"const f{n + 1} = () => f{n}() && f{n}();" for n in range(6))
DEEP = "const f0 = () => shoot();" + "".join(f"const f{n + 1} = () => f{n}();" for n in range(30))


@pytest.fixture(autouse=True)
def lowered(monkeypatch):
    monkeypatch.setattr(limits, "STEPS_PER_VALUE", 200)
    monkeypatch.setattr(limits, "WRAPPER_DEPTH", 20)


def run(folder, setup, body, others):
    source = f"{PRELUDE}{KEPT}{setup}\ntest('gone', () => {{ {body} }});"
    return scan(folder, {TEST: source, POOL: pool("kept 1", "gone 1")} | others)


@pytest.mark.parametrize(
    ("setup", "body", "others"),
    [
        ("", "const unused = shoot();", {}),
        ("", "void shoot();", {}),
        ("", "1 % shoot();", {}),
        ("", "expect(shoot()).toMatchInlineSnapshot(`1`);", {}),
        (DEEP, "f30();", {}),
        (
            "",
            "helper();",
            {"t/h.ts": f"import x from 'library'; {COSTLY} export const helper = () => {{ f6(); x(); }};"},
        ),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_library_call_anywhere_in_the_test_may_read_the_entry(tmp_path, setup, body, others):
    assert rules(run(tmp_path, setup, body, others)) == []


@pytest.mark.parametrize(
    ("setup", "body", "others"),
    [
        (COSTLY, "f6();", {}),
        ("", "let n = 0; while (n < 3) n += 1;", {}),
        ("class Box {}", "new Box(() => expect(1).toMatchInlineSnapshot(`1`));", {}),
        (
            "",
            "helper();",
            {
                "t/h.ts": "import './polyfill'; export const helper = () => 1;",
                "t/polyfill.ts": "import install from 'library'; install();",
            },
        ),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_code_that_cannot_read_the_entry_leaves_it_an_orphan(tmp_path, setup, body, others):
    assert rules(run(tmp_path, setup, body, others)) == ["orphan"]


@pytest.mark.parametrize("place", ["app.box[0]", "app.box[0].held"])
@pytest.mark.parametrize(("stored", "expected"), [("snapshot", []), ("1", ["orphan"])])
def test_a_fixture_that_is_stored_out_of_sight_may_be_used_later(tmp_path, place, stored, expected):
    source = "import app\ndef test_kept(snapshot): assert 1 == snapshot\n"
    source += f"def test_a(snapshot): {place} = {stored}\n"
    report = python.scan(tmp_path, {python.TEST: source, python.POOL: python.amber("test_kept", "test_a")})
    assert rules(report) == expected
