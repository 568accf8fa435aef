"""Every rule, with the words that `snapsize rules`, the reports and the docs show for it."""

from msgspec import Struct

from snapsize.settings import DEFAULT_LEVELS, Level


class Rule(Struct, frozen=True):
    name: str
    summary: str
    reason: str
    remedy: str
    """One line that follows the rule's name and a colon."""
    failing: str
    passing: str
    language: str = "ts"
    """Of the two examples, as a Markdown code fence names it."""

    @property
    def default(self) -> Level:
        return DEFAULT_LEVELS[self.name]


_RULES = (
    Rule(
        name="oversize",
        summary="A recording is over the line ceiling or the byte ceiling.",
        reason="Reviewers skim a long recording and authors re-record it unread, so a wrong value in it "
        "becomes the expected one.",
        remedy="assert on the part that the test is about, or accept it with a comment: "
        "`snapsize: allow N lines -- reason`",
        failing='test("cart total", () => {\n  expect(renderPage(cart)).toMatchSnapshot(); // 212 lines\n});',
        passing='test("cart total", () => {\n  expect(renderTotal(cart)).toMatchSnapshot(); // 4 lines\n});',
    ),
    Rule(
        name="unmeasurable",
        summary="The source does not show which recording an assertion reads, or it cannot be read.",
        reason="A recording that cannot be measured can grow to any size unnoticed. The causes are a path "
        "known only at run time, an interpolated inline value, a matcher that cannot be followed, source "
        "that does not parse, and a malformed or unreadable recording.",
        remedy="write the path or the value as a literal, name the files with `snapsize: reads GLOB`, "
        "or mend the file that cannot be read",
        failing="await expect(csv).toMatchFileSnapshot(`./out/${process.env.REGION}.csv`);",
        passing="// snapsize: reads ./out/*.csv\n"
        "await expect(csv).toMatchFileSnapshot(`./out/${process.env.REGION}.csv`);",
    ),
    Rule(
        name="missing",
        summary="An assertion that runs has no recording, or git ignores its recording.",
        reason="With nothing to compare against, most runners record what they are given and pass. "
        "No reviewer sees a recording that git ignores.",
        remedy="run the test to write the recording, read it, and commit it",
        failing='test("greeting", () => {\n  expect(greet("Ada")).toMatchInlineSnapshot();\n});',
        passing='test("greeting", () => {\n'
        '  expect(greet("Ada")).toMatchInlineSnapshot(`"Hello, Ada"`);\n});',
    ),
    Rule(
        name="orphan",
        summary="No assertion can read this recording.",
        reason="A recording left behind by a renamed or deleted test looks like coverage and checks nothing.",
        remedy="delete the recording, or restore the test that read it",
        failing='// The pool holds "total 1" and "total with a coupon 1".\n'
        'test("total", () => expect(total(cart)).toMatchSnapshot());',
        passing='// The pool holds "total 1".\ntest("total", () => expect(total(cart)).toMatchSnapshot());',
    ),
    Rule(
        name="stale",
        summary="A triage entry or a `snapsize:` comment is malformed or matches nothing.",
        reason="An acceptance that outlives its finding hides the next finding in the same place.",
        remedy="mend or delete the comment; `snapsize triage --prune` deletes stale triage entries",
        failing="// snapsize: allow 120 lines -- the whole help text is the contract\n"
        "expect(help).toMatchSnapshot(); // now 30 lines",
        passing="expect(help).toMatchSnapshot(); // 30 lines",
    ),
    Rule(
        name="self-updating",
        summary="The runner is set to rewrite recordings and pass, even in CI.",
        reason="When every run updates the recordings, no snapshot assertion can fail.",
        remedy="take the update option out of the config or the test script, and pass it by hand",
        failing='{ "scripts": { "test": "vitest run --update" } }',
        passing='{ "scripts": { "test": "vitest run", "test:update": "vitest run --update" } }',
        language="json",
    ),
    Rule(
        name="silent-mint",
        summary="Outside CI, the runner writes a missing recording and passes.",
        reason="A new or renamed test passes on its first run with a value that nobody has looked at.",
        remedy="set the runner to fail on a missing recording, and record on purpose with its update option",
        failing='{ "scripts": { "test": "jest" } }',
        passing='{ "scripts": { "test": "jest --ci" } }',
        language="json",
    ),
)

RULES: dict[str, Rule] = {rule.name: rule for rule in _RULES}
