import pytest
from command_line import POOL, TEST, cart, commit, pool, run, suite, write
from consumers import matched_problems, shipped_json

PATTERNS = [
    *shipped_json("github/problem-matcher.json")["problemMatcher"][0]["pattern"],
    *(task["problemMatcher"]["pattern"] for task in shipped_json("vscode/tasks.json")["tasks"]),
]
LOOKALIKE = "b.js:9:9: warning: x [orphan]"


@pytest.mark.parametrize("pattern", PATTERNS)
def test_a_shipped_pattern_picks_out_the_findings_and_nothing_else(tmp_path, pattern):
    odd = {
        "my tests/é.test.js": suite(LOOKALIKE),
        "my tests/__snapshots__/é.test.js.snap": pool({f"{LOOKALIKE} 1": 70}),
    }
    write(cart(tmp_path), odd | {"snapsize.toml": '[[override]]\npaths = ["tests/**"]\nmax-lines = 60\n'})
    (problem,) = matched_problems(pattern, run(tmp_path, "scan").stdout)
    assert problem.pop("message").startswith(f'70 lines, over the ceiling of 50: "{LOOKALIKE} 1" in ')
    assert problem == {
        "file": "my tests/é.test.js",
        "line": "4",
        "column": "17",
        "severity": "error",
        "code": "oversize",
    }


@pytest.mark.parametrize("pattern", PATTERNS)
def test_a_warning_matches_and_what_was_fixed_does_not(tmp_path, pattern):
    commit(write(cart(tmp_path), {TEST: suite(LOOKALIKE, "b"), POOL: pool({f"{LOOKALIKE} 1": 70, "b 1": 1})}))
    changed = {
        POOL: pool({f"{LOOKALIKE} 1": 2, "b 1": 80}).replace("row", "item"),
        "snapsize.toml": '[rules]\noversize = "warning"\n',
    }
    output = run(write(tmp_path, changed), "scan", "--base", "HEAD").stdout
    assert "Fixed oversize" in output
    assert [(p["line"], p["severity"]) for p in matched_problems(pattern, output)] == [("8", "warning")]
