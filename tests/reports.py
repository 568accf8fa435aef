"""Hand-built reports, for the tests of the output formats."""

from snapsize.model.finding import Finding, Identity, Report, TreeState
from snapsize.model.recording import Location, Recording, Site
from snapsize.report.view import View

ROOT = "/project"
AT_ROOT = View(ROOT, ROOT)

HOSTILE = [
    "\x1b[2J\x1b]0;title\x07",
    "\x9b31m\x7f",
    "a\n::error::forged",
    "a\r::stop-commands::x",
    "::set-output name=x::y",
    " ::warning::indented",
    "##[error]forged ##vso[task.complete]",
    "a\u2028b\u202ec",
    "<img src=x onerror=alert(1)></table><!--",
    "a | b \\| c \\\\| d",
    "`` ` [link](https://example.invalid) ![i](x) @someone #1 `",
    "=HYPERLINK(1)",
    "+1",
    "@SUM(A1)",
    "-2+3",
    "\t=1",
    '50%0A,"x": {0} [a](1)',
]


def site(path="tests/cart.test.ts", line=14, test="cart", via=()):
    return Site(
        Location(path, line, 16), via, "toMatchSnapshot", "vitest", via[0].path if via else path, test
    )


def pooled(lines=212, key="cart 1", path="tests/__snapshots__/cart.test.ts.snap", sites=None, line=41):
    return Recording("pooled", path, key, line, lines, lines * 10, 0, (site(),) if sites is None else sites)


def oversize(recording=None, **fields):
    recording = recording or pooled()
    reader = recording.sites[0]
    message = f'{recording.lines} lines, over the ceiling of 50: "{recording.key}" in {recording.path}'
    defaults = {"severity": "error", "location": reader.entry, "message": message}
    identity = Identity(recording.path, recording.key)
    return Finding(rule="oversize", identity=identity, recording=recording, site=reader, **defaults | fields)


def orphan(key="gone 1"):
    recording = pooled(3, key, sites=(), line=7)
    location = Location(recording.path, 7)
    message = f'no assertion reads "{key}"'
    return Finding("orphan", "warning", location, message, Identity(recording.path, key), recording)


def many(number):
    return [oversize(pooled(51 + n, f"cart {n}", sites=(site(line=n + 1),))) for n in range(number)]


def hostile(text):
    return oversize(pooled(key=text, path=f"{text}.snap", sites=(site(f"{text}.ts", test=text),)))


def report(findings=(), recordings=None, **fields):
    if recordings is None:
        recordings = [finding.recording for finding in findings if finding.recording]
    defaults = {
        "root": ROOT,
        "prefix": "",
        "tree": TreeState("3f2a" * 10, False),
        "base": None,
        "sites": [reader for recording in recordings for reader in recording.sites],
        "files_read": 7,
        "unseen": [],
    }
    return Report(recordings=recordings, findings=list(findings), **defaults | fields)
