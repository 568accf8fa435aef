"""Small Vitest projects in temporary git repositories, for tests that run the whole gate."""

import subprocess

from snapsize import gate

TEST = "a.test.js"
POOL = "__snapshots__/a.test.js.snap"
TRIAGE = "snapsize-triage.toml"


def rows(count, word="row"):
    return "\n".join(f"{word} {number}" for number in range(count))


class Project:
    """The ceiling is 5 lines."""

    def __init__(self, top, folder=""):
        self.top = top
        self.root = top / folder
        self.write("package.json", '{"type": "module", "devDependencies": {"vitest": "^4.0.0"}}')
        self.write("snapsize.toml", "max-lines = 5\n")
        self.git("init", "-q", "-b", "main")

    def git(self, *arguments):
        return subprocess.run(
            ["git", *arguments], cwd=self.top, check=True, capture_output=True, text=True
        ).stdout

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "change")

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def replace(self, path, old, new):
        assert old in self.read(path)
        self.write(path, self.read(path).replace(old, new))

    def remove(self, *paths):
        for path in paths:
            (self.root / path).unlink()

    def source(self, body, path=TEST):
        """The body starts on line 2."""
        self.write(path, 'import { expect, test } from "vitest";\n' + body + "\n")

    def pool(self, entries, path=POOL):
        body = "".join(f"\nexports[`{key}`] = `\n{value}\n`;\n" for key, value in entries.items())
        self.write(path, "// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html\n" + body)

    def pooled(self, tests, path=TEST):
        """Each test's title, with the values that it records."""
        call = "  expect(value).toMatchSnapshot();\n"
        self.source("".join(f'test("{t}", () => {{\n{call * len(v)}}});\n' for t, v in tests.items()), path)
        folder, slash, name = path.rpartition("/")
        entries = {f"{t} {n}": value for t, values in tests.items() for n, value in enumerate(values, 1)}
        self.pool(entries, f"{folder}{slash}__snapshots__/{name}.snap")

    def inline(self, tests, path=TEST):
        def calls(values):
            return "".join(f"  expect(value).toMatchInlineSnapshot(`\n{value}\n`);\n" for value in values)

        self.source("".join(f'test("{t}", () => {{\n{calls(v)}}});\n' for t, v in tests.items()), path)

    def run(self, *paths, **options):
        return gate.run(gate.Request(paths=paths, cwd=str(self.root), **options))

    def findings(self, *paths, **options):
        return self.run(*paths, **options).report.findings

    def statuses(self, *paths, **options):
        """Each finding's rule, status and name, sorted."""
        return sorted(
            (f.rule, f.status, f.identity.key or f.identity.test or f.identity.path)
            for f in self.findings(*paths, **options)
        )
