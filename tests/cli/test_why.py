import pytest
from command_line import POOL, TEST, cart, pool, rows, run, write


def explained(folder, place, *options):
    """Each block, as its title and its rows."""
    outcome = run(folder, "why", place, *options)
    assert (outcome.status, outcome.stderr) == (0, "")
    blocks = [block.splitlines() for block in outcome.stdout.split("\n\n")]
    return [(title, {row[2:13].strip(): row[13:].strip() for row in rest}) for title, *rest in blocks]


def test_a_test_line_shows_runner_recording_size_ceiling_and_verdict(tmp_path):
    write(cart(tmp_path), {"snapsize.toml": '[[override]]\npaths = ["tests/**"]\nmax-lines = 55\n'})
    ((title, facts),) = explained(tmp_path, f"{TEST}:8")
    assert title == f"{TEST}:8:17 toMatchSnapshot"
    assert "vitest" in facts.pop("runner")
    assert facts.pop("test") == "large"
    assert facts.pop("recording") == f'pooled, {POOL}:3 "large 1"'
    assert facts.pop("size").startswith("60 lines, ")
    assert facts.pop("ceiling") == "55 lines (override 1 in snapsize.toml), 8,192 bytes (the default)"
    assert facts.pop("verdict").startswith("fails: 60 lines, over the ceiling of 55")
    assert "large" in " ".join(facts.values()), "the steps that derive the key are left"


@pytest.mark.parametrize(
    ("place", "line"),
    [(f"{TEST}:8:17:", 8), (f"{POOL}:3", 8), (f"{POOL}:40", 8), (f"{POOL}:64", 8), (f"{POOL}:66", 4)],
)
def test_a_pasted_place_or_any_line_of_an_entry_leads_to_the_assertion(tmp_path, place, line):
    assert explained(cart(tmp_path), place) == explained(tmp_path, f"{TEST}:{line}")


def test_a_line_with_nothing_on_it_says_which_line_is_shown(tmp_path):
    (note, _), (title, _) = explained(cart(tmp_path), f"{TEST}:7")
    assert note == "Line 7 holds no assertion or recording. Line 8 does:"
    assert title.startswith(f"{TEST}:8:")


def test_a_whole_file_shows_each_assertion(tmp_path):
    verdicts = [facts["verdict"].split(":")[0] for _, facts in explained(cart(tmp_path), TEST)]
    assert verdicts == ["passes", "fails"]


def test_a_whole_pool_shows_the_same_assertions(tmp_path):
    assert explained(cart(tmp_path), POOL) == explained(tmp_path, TEST)


def test_a_file_recording_leads_back_through_its_wrapper(tmp_path):
    files = {
        "check.js": 'import { expect } from "vitest";\n'
        "export const check = (p) => expect(1).toMatchFileSnapshot(p);\n",
        "a.test.js": 'import { test } from "vitest";\nimport { check } from "./check.js";\n'
        'test("a", () => check("out:1"));\n',
        "out:1": rows(2),
    }
    write(cart(tmp_path), files)
    for place in ("out:1", "out:1:2", "a.test.js:3", "check.js:2"):
        ((title, facts),) = explained(tmp_path, place)
        assert (title, facts["reached by"]) == ("check.js:2:39 toMatchFileSnapshot", "a.test.js:3:17")
        assert (facts["recording"], facts["verdict"]) == ("file, out:1", "passes")


def test_an_entry_that_nothing_reads(tmp_path):
    write(cart(tmp_path), {POOL: pool({"gone 1": 2, "large 1": 2, "small 1": 2})})
    ((title, facts),) = explained(tmp_path, f"{POOL}:4")
    assert (title, facts["read by"]) == (f"{POOL}:3", "no assertion that could be blamed")


def test_an_accepted_finding_shows_its_reason(tmp_path):
    entries = run(cart(tmp_path), "triage", "--verdict", "harmless", "--reason", "A wide table").stdout
    ((_, facts),) = explained(write(tmp_path, {"snapsize-triage.toml": entries}), f"{TEST}:8")
    assert facts["verdict"].startswith("passes, triaged as harmless: 60 lines")
    assert facts["reason"] == "A wide table"


def test_a_file_with_nothing_to_explain_is_status_2(tmp_path):
    outcome = run(write(cart(tmp_path), {"app.js": "export {};\n"}), "why", "app.js:1")
    assert (outcome.status, outcome.stderr) == (
        2,
        "snapsize: app.js: holds no snapshot assertion and no recording\n",
    )
