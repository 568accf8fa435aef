import csv
import io
import json

from reports import AT_ROOT, oversize, pooled, report, site

from snapsize.model.finding import Size
from snapsize.model.recording import Location, Recording
from snapsize.report import csv as csv_format
from snapsize.report import json as json_format
from snapsize.report import ranking
from snapsize.settings import Override, Settings

IMAGE = Recording("binary", "shots/logo.png", None, 1, None, 90_000, 0, ())
INTERPOLATED = Recording("inline", "tests/cart.test.ts", None, 20, None, 30, 0, (site(line=20),), at_least=3)


def test_json_spells_out_a_finding_and_gives_the_recording_as_list_does():
    recording = pooled(sites=(site("support/check.ts", 8, via=(Location("cart.test.ts", 14, 3),)),))
    scanned = report([oversize(recording, previous=Size(200, 2000))])
    document = json.loads(json_format.render(scanned, AT_ROOT))
    (listed,) = json.loads(json_format.render_recordings(scanned))["recordings"]
    assert listed == {
        "kind": "pooled",
        "path": "tests/__snapshots__/cart.test.ts.snap",
        "key": "cart 1",
        "line": 41,
        "lines": 212,
        "bytes": 2120,
        "sites": [
            {
                "path": "support/check.ts",
                "line": 8,
                "column": 16,
                "via": [{"path": "cart.test.ts", "line": 14, "column": 3}],
                "runner": "vitest",
                "matcher": "toMatchSnapshot",
                "test_file": "cart.test.ts",
                "test": "cart",
            }
        ],
    }
    assert document == {
        "schema": 1,
        "tree": {"commit": "3f2a" * 10, "dirty": False},
        "base": None,
        "verdict": "fail",
        "findings": [
            {
                "rule": "oversize",
                "severity": "error",
                "path": "cart.test.ts",
                "line": 14,
                "column": 3,
                "message": scanned.findings[0].message,
                "status": "open",
                "reason": None,
                "recording": listed,
                "previous": {"lines": 200, "bytes": 2000},
            }
        ],
        "summary": {
            "files_read": 7,
            "sites": 1,
            "unseen": [],
            "errors": 1,
            "warnings": 0,
            "recordings": {"pooled": 1, "file": 0, "inline": 0, "binary": 0},
            "findings": {"open": 1, "harmless": 0, "fix-later": 0, "allowed": 0, "existing": 0, "fixed": 0},
        },
    }


def test_json_keeps_accepted_findings_and_passes():
    document = json.loads(
        json_format.render(report([oversize(status="harmless", reason="A table")]), AT_ROOT)
    )
    assert document["verdict"] == "pass"
    assert [(f["status"], f["reason"]) for f in document["findings"]] == [("harmless", "A table")]


def test_csv_has_a_row_per_recording_largest_first():
    output = csv_format.render_recordings(report(recordings=[IMAGE, pooled(3), pooled(9, key='a, "b" 1')]))
    rows = list(csv.DictReader(io.StringIO(output)))
    assert [(row["kind"], row["lines"], row["bytes"], row["key"], row["runner"]) for row in rows] == [
        ("pooled", "9", "90", 'a, "b" 1', "vitest"),
        ("pooled", "3", "30", "cart 1", "vitest"),
        ("binary", "", "90000", "", ""),
    ]


def listed_sections(recordings, settings):
    output = ranking.render_recordings(report(recordings=recordings), AT_ROOT, settings)
    return [[" ".join(line.split()) for line in part.splitlines()[1:]] for part in output.split("\n\n")[1:]]


def test_list_shows_the_spread_other_ceilings_heavy_files_and_the_ranking():
    other = (site("tests/menu.test.ts"),)
    recordings = [pooled(30), pooled(31), pooled(30), pooled(120, sites=other), IMAGE, INTERPOLATED]
    histogram, ceilings, files, ranks = listed_sections(recordings, Settings(max_lines=30))
    assert histogram == [
        *("0-5 0", "6-10 0", "11-20 0", "21-30 2 " + "#" * 40),
        "-" * 23 + " ceiling, 30 lines",
        *("31-50 1 " + "#" * 20, "51-100 0", "101-200 1 " + "#" * 20),
    ]
    assert ceilings == ["20 4 100%", "30 2 50% (now)", "50 1 25%", "100 1 25%", "200 0 0%"]
    assert files == ["120 1 1 tests/menu.test.ts", "94 4 1 tests/cart.test.ts"]
    assert [rank.split(" tests/")[0] for rank in ranks] == [
        *("over 120 1,200 pooled", "over 31 310 pooled", "30 300 pooled", "30 300 pooled"),
        *("3+ 30 inline", "- 90,000 binary shots/logo.png"),
    ]


def test_list_marks_each_recording_against_its_own_ceiling():
    settings = Settings(override=(Override(paths=("wide/**",), max_lines=100),))
    ranks = listed_sections([pooled(70, path="wide/a.snap"), pooled(60)], settings)[-1]
    assert [rank.startswith("over") for rank in ranks] == [False, True]


def test_list_of_images_alone_has_no_histogram():
    assert listed_sections([IMAGE], Settings()) == [["- 90,000 binary shots/logo.png"]]
