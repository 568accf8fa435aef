"""Jest projects of any size, each growing along one axis, with the counts that a scan must give."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

Files = Iterator[tuple[str, str]]

_MANIFEST = ("package.json", '{"devDependencies": {"jest": "30"}}\n')
_SMALL, _JUST_OVER, _PAGE = 8, 51, 280
_PER_FILE = 50


class Counts(NamedTuple):
    recordings: int
    open: int = 0
    triaged: int = 0

    @classmethod
    def of_scan(cls, report: Any) -> "Counts":
        summary = report["summary"]
        findings = summary["findings"]
        return cls(sum(summary["recordings"].values()), findings["open"], findings["fix-later"])


class Axis(NamedTuple):
    name: str
    base: int
    """How many units the smaller tree has."""
    make: Callable[[int], Files]
    per_unit: Counts

    def files(self, units: int) -> Files:
        yield _MANIFEST
        yield from self.make(units)

    def expected(self, units: int) -> Counts:
        return Counts(*(count * units for count in self.per_unit))


def _components(count: int) -> Files:
    """378 of these have the size of ant-design: 5,000 files, and 4,500 entries in 30 MB of pools."""
    yield (
        "tests/shared/demos.ts",
        "import { readdirSync } from 'node:fs';\n\n"
        "export function demoTests(name: string) {\n"
        "  for (const file of readdirSync(`components/${name}/demo`)) {\n"
        "    it(`renders ${name}/${file}`, () => {\n"
        "      expect(require(`../../components/${name}/demo/${file}`).Part0({})).toMatchSnapshot();\n"
        "    });\n  }\n}\n",
    )
    for number in range(count):
        name = f"widget{number}"
        folder = f"components/{name}"
        demos = [f"demo{demo}.tsx" for demo in range(6)]
        titles = [f"state {state}" for state in range(6)]
        yield f"{folder}/index.tsx", _source(name)
        for demo in demos:
            yield f"{folder}/demo/{demo}", _source(f"{name} {demo}")
        for page in range(4):
            yield f"{folder}/page{page}.md", f"{name} is described on page {page}.\n" * 30
        yield (
            f"{folder}/index.test.tsx",
            "import { demoTests } from '../../tests/shared/demos';\nimport { Part0 } from '.';\n\n"
            f"demoTests('{name}');\n" + "".join(_test(title, _pooled(title)) for title in titles),
        )
        entries = [(f"renders {name}/{demo}", _PAGE) for demo in demos] + [(one, _SMALL) for one in titles]
        yield f"{folder}/__snapshots__/index.test.tsx.snap", _pool(entries)


def _pool_entries(count: int) -> Files:
    yield (
        "pages.test.js",
        "for (const name of require('node:fs').readdirSync('pages')) {\n"
        "  test(`page ${name}`, () => expect(render(name)).toMatchSnapshot());\n}\n",
    )
    yield "__snapshots__/pages.test.js.snap", _pool((f"page {number}", _SMALL) for number in range(count))


def _sites(count: int) -> Files:
    titles = [f"case {number}" for number in range(count)]
    yield "cases.test.js", "".join(_test(title, _pooled(title)) for title in titles)
    yield "__snapshots__/cases.test.js.snap", _pool((title, 1) for title in titles)


def _callers(count: int) -> Files:
    yield "check.js", "export function check(value) {\n  expect(value).toMatchSnapshot();\n}\n"
    for number in range(count):
        name, title = f"caller{number}.test.js", f"caller {number}"
        yield name, "import { check } from './check';\n\n" + _test(title, f"check({number})")
        yield f"__snapshots__/{name}.snap", _pool([(title, 1)])


def _findings(count: int) -> Files:
    for name, titles in _suites(count):
        yield name, "".join(_test(title, _pooled(title)) for title in titles)
        yield f"__snapshots__/{name}.snap", _pool((title, _JUST_OVER) for title in titles)


def _triaged(count: int) -> Files:
    yield from _findings(count)
    yield (
        "snapsize-triage.toml",
        "".join(
            f'[[finding]]\nrule = "oversize"\npath = "__snapshots__/{name}.snap"\nkey = "{title} 1"\n'
            f'lines = {_JUST_OVER}\nverdict = "fix-later"\nreason = "From before the gate"\n\n'
            for name, titles in _suites(count)
            for title in titles
        ),
    )


def _suites(tests: int) -> Iterator[tuple[str, list[str]]]:
    for start in range(0, tests, _PER_FILE):
        numbers = range(start, min(start + _PER_FILE, tests))
        yield f"suite{start}.test.js", [f"case {number}" for number in numbers]


def _source(label: str) -> str:
    return "".join(
        f"export const Part{part} = ({{ size = {part} }}: {{ size?: number }}) => (\n"
        f'  <div className="part" data-size={{size}}>{label}</div>\n);\n\n'
        for part in range(22)
    )


def _pooled(title: str) -> str:
    return f"expect(render('{title}')).toMatchSnapshot()"


def _test(title: str, statement: str) -> str:
    return f"test('{title}', () => {{\n  {statement};\n}});\n\n"


def _pool(entries: Iterable[tuple[str, int]]) -> str:
    return "// Jest Snapshot v1\n" + "".join(
        f"\nexports[`{title} 1`] = `{_value(title, lines)}`;\n" for title, lines in entries
    )


def _value(title: str, lines: int) -> str:
    row = f"  <p>{title}</p>".ljust(44, ".")
    return row if lines == 1 else "\n" + f"{row}\n" * lines


COMPONENTS = Axis("components (ant-design's size)", 378, _components, Counts(12, open=6))
AXES = (
    COMPONENTS,
    Axis("entries in a pool", 5_000, _pool_entries, Counts(1)),
    Axis("sites in a file", 1_000, _sites, Counts(1)),
    Axis("callers of a wrapper", 300, _callers, Counts(1)),
    Axis("findings", 2_000, _findings, Counts(1, open=1)),
    Axis("triage entries", 2_000, _triaged, Counts(1, triaged=1)),
)
