"""ESLint and oxlint, each with `jest/no-large-snapshots` as its only rule."""

import json
from pathlib import Path

from benchmarks.timing import Command, Failure, output, run

_PACKAGES = {
    "eslint": "10.17",
    "oxlint": "1.100",
    "eslint-plugin-jest": "29",
    "@typescript-eslint/parser": "8",
    "typescript": "5",
}
_RULE = "no-large-snapshots"
_RULES = {f"jest/{_RULE}": ["error", {"maxSize": 50, "inlineMaxSize": 50}]}
_OVERSIZE_TEST = "test('a', () => { expect(a).toMatchInlineSnapshot(`" + "row\n" * 60 + "`); });\n"


class Peers:
    def __init__(self, home: Path, scratch: Path) -> None:
        """Install the peers in `home` unless they are there. Their configs go in `scratch`."""
        self._modules = home / "node_modules"
        if not all((self._modules / name).is_dir() for name in _PACKAGES):
            home.mkdir(parents=True, exist_ok=True)
            wanted = [f"{name}@{version}" for name, version in _PACKAGES.items()]
            run(Command(["npm", "install", "--prefix", str(home), *wanted], home, statuses=(0,)))
        self._eslint_config = scratch / "eslint.config.cjs"
        self._eslint_config.write_text(_eslint_config(home), encoding="utf-8")
        self._oxlint_config = scratch / "oxlint.json"
        oxlint = {"plugins": ["jest"], "categories": {"correctness": "off"}, "rules": _RULES}
        self._oxlint_config.write_text(json.dumps(oxlint), encoding="utf-8")
        self._check_rule_fires(scratch / "peer-check")

    def commands(self, tree: Path) -> dict[str, Command]:
        eslint, oxlint = (str(self._modules / ".bin" / name) for name in ("eslint", "oxlint"))
        return {
            "ESLint": Command([eslint, "-c", str(self._eslint_config), "."], tree),
            "oxlint": Command(
                [oxlint, "-c", str(self._oxlint_config), "--disable-nested-config", "-f", "unix", "."], tree
            ),
        }

    def versions(self) -> str:
        return ", ".join(
            f"{name} {json.loads((self._modules / name / 'package.json').read_bytes())['version']}"
            for name in _PACKAGES
        )

    def _check_rule_fires(self, folder: Path) -> None:
        """A peer that rejects its config also exits 1, and would look fast."""
        folder.mkdir()
        (folder / "large.test.ts").write_text(_OVERSIZE_TEST, encoding="utf-8")
        for name, command in self.commands(folder).items():
            if _RULE not in (said := output(command)) or "large.test.ts" not in said:
                raise Failure(f"{name} does not report a 60-line inline snapshot: {said.strip()[-400:]}")


def _eslint_config(home: Path) -> str:
    return f"""\
const load = require('node:module').createRequire({json.dumps(str(home / "package.json"))});
module.exports = [{{
  files: ['**/*.{{js,jsx,mjs,cjs,ts,tsx,mts,cts,snap}}'],
  languageOptions: {{ parser: load('@typescript-eslint/parser') }},
  plugins: {{ jest: load('eslint-plugin-jest') }},
  settings: {{ jest: {{ version: 30 }} }},
  rules: {json.dumps(_RULES)},
}}];
"""
