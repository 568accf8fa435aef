import os
import subprocess
import sys

import pytest

from snapsize.errors import CannotMeasure
from snapsize.model.recording import Location, Recording, Site
from snapsize.project import locate
from snapsize.settings import Settings


def load(folder, content, name="snapsize.toml"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return locate([], str(folder), None).settings


def recording(kind, path, test_file="t.test.js"):
    site = Site(Location(test_file), (), "toMatchSnapshot", "vitest", test_file, "t")
    return Recording(kind, path, None, 1, 1, 1, 1, (site,))


def limits(settings, kind, path="x", test_file="t.test.js"):
    ceiling = settings.ceiling(recording(kind, path, test_file))
    return ceiling.lines, ceiling.bytes


def test_the_defaults():
    assert limits(Settings(), "pooled") == (50, 8192)
    assert limits(Settings(), "binary") == (None, None)
    assert [Settings().severity(rule) for rule in ("oversize", "orphan", "silent-mint")] == [
        "error",
        "warning",
        "off",
    ]


def test_every_key_is_read_from_a_file_with_a_bom_and_crlf(tmp_path):
    text = """max-lines = 7
max-bytes = 70
exclude = ["vendor/**"]
recording-folders = ["./tests/golden/"]
[rules]
orphan = "error"
[matchers]
toMatchHtmlFile = "file"
"""
    settings = load(tmp_path, "\ufeff" + text.replace("\n", "\r\n"))
    assert limits(settings, "inline") == (7, 70)
    assert settings.is_excluded("vendor/a.js") and not settings.is_excluded("a.js")
    assert settings.recording_folders == ("tests/golden",)
    assert settings.severity("orphan") == "error"
    assert settings.matchers == {"toMatchHtmlFile": "file"}


def test_the_last_override_to_set_a_ceiling_wins(tmp_path):
    settings = load(
        tmp_path,
        """override = [
  { paths = ["pkg/**"], max-lines = 200, max-bytes = 900 },
  { paths = ["pkg/small/**"], kinds = ["pooled"], max-lines = 10 },
  { paths = ["shots/**"], kinds = ["binary"], max-bytes = 5000, max-lines = 3 },
]""",
    ).with_options(20, None)
    assert limits(settings, "pooled", "pkg/small/a.snap") == (10, 900)
    assert limits(settings, "file", "pkg/small/a.txt") == (200, 900)
    assert limits(settings, "file", "out/a.txt", "pkg/a.test.js") == (200, 900)
    assert limits(settings, "file", "out/a.txt") == (20, 8192)
    assert limits(settings, "binary", "pkg/a.png") == (None, None)
    assert limits(settings, "binary", "shots/a.png") == (None, 5000)
    ceiling = settings.ceiling(recording("pooled", "pkg/small/a.snap"))
    assert (ceiling.lines_from, ceiling.bytes_from) == (
        "override 2 in snapsize.toml",
        "override 1 in snapsize.toml",
    )
    assert settings.ceiling(recording("file", "a")).lines_from == "--max-lines"


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("max_lines = 5", "unknown key `max_lines`"),
        ("file = 'x'", "unknown key `file`"),
        ("max-lines = '5'", "max-lines: expected a whole number, got a string"),
        ("max-lines = true", "max-lines: expected a whole number"),
        ("max-bytes = -1", "max-bytes: expected a whole number >= 0"),
        ("max-bytes = " + "9" * 30, "max-bytes"),
        ("max-bytes = " + "9" * 9000, "not valid TOML"),
        ("exclude = 'vendor'", "exclude: expected a list"),
        ("exclude = ['[z-a]']", 'exclude: bad pattern "[z-a]"'),
        ("recording-folders = ['../x']", "recording-folders"),
        ("[rules]\norphans = 'off'", "orphans"),
        ("[rules]\norphan = 'warn'", "rules: orphan: must be one of error, warning, off"),
        ("[matchers]\ntoBeHtml = 3", "matchers: toBeHtml: must be one of"),
        ("[[override]]\nmax-lines = 1\n[[override]]\npath = ['a']", "override 2: unknown key `path`"),
        ("[[override]]\nkinds = ['image']\nmax-lines = 1", "override 1: kinds 1: unknown value 'image'"),
        ("[[override]]\npaths = ['a']", "override 1: needs the key `max-lines` or `max-bytes`"),
        ("max-lines = ", "not valid TOML"),
        ("a = " + "[" * 5000, "not valid TOML"),
        (b"\n# caf\xe9", "line 2 is not UTF-8"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_bad_settings_name_the_file_and_the_key(tmp_path, content, words):
    with pytest.raises(CannotMeasure) as raised:
        load(tmp_path, content)
    assert str(raised.value).startswith(f"{tmp_path}/snapsize.toml: ")
    assert words in str(raised.value)


def test_a_pipe_or_a_link_out_of_the_root_is_not_read(tmp_path):
    root = tmp_path / "project"
    root.mkdir()
    os.mkfifo(root / "snapsize.toml")
    with pytest.raises(CannotMeasure, match="not a regular file"):
        locate([], str(root), None)
    (root / "snapsize.toml").unlink()
    (tmp_path / "other.toml").write_text("max-lines = 1")
    (root / "snapsize.toml").symlink_to(tmp_path / "other.toml")
    with pytest.raises(CannotMeasure, match="outside the project root"):
        locate([], str(root), None)


def test_pyproject_holds_settings_only_in_its_table(tmp_path):
    assert load(tmp_path, "not TOML at all", "pyproject.toml") == Settings()
    assert load(tmp_path, "[project]\ndependencies = ['snapsize']", "pyproject.toml") == Settings()
    assert load(tmp_path, "[tool.snapsize]\nmax-lines = 9", "pyproject.toml").max_lines == 9
    with pytest.raises(CannotMeasure, match=r"pyproject.toml: \[tool.snapsize\]: unknown key `lines`"):
        load(tmp_path, "[tool.snapsize]\nlines = 9", "pyproject.toml")
    assert load(tmp_path, "max-lines = 3").max_lines == 3


def test_config_replaces_the_settings_and_keeps_the_root(tmp_path):
    (tmp_path / "ci").mkdir()
    (tmp_path / "ci/strict.toml").write_text("max-lines = 2")
    load(tmp_path, "max-bytes = 3")
    project = locate([], str(tmp_path), "ci/strict.toml")
    assert (project.root, project.settings.max_lines, project.settings.max_bytes) == (str(tmp_path), 2, 8192)
    with pytest.raises(CannotMeasure, match=r"absent\.toml: no such settings file"):
        locate([], str(tmp_path), "absent.toml")


def test_the_root_is_the_settings_then_the_repository_then_the_folder(tmp_path):
    top = tmp_path / "top"
    (top / "pkg/tests").mkdir(parents=True)
    (top / "other").mkdir()
    (top / "pkg/tests/a.js").touch()

    def root(*paths):
        return os.path.relpath(locate(paths, str(top), None).root, top)

    assert (root("pkg/tests"), root("pkg/tests/a.js")) == ("pkg/tests", ".")
    subprocess.run(["git", "init", "-q", top], check=True)
    (tmp_path / "snapsize.toml").touch()
    assert root("pkg/tests") == "."
    (top / "pkg/snapsize.toml").touch()
    assert (root("pkg/tests/a.js"), root("pkg", "other"), root()) == ("pkg", ".", ".")
    with pytest.raises(CannotMeasure, match="absent: no such file or folder"):
        root("pkg", "absent")


def test_no_parser_is_imported_when_there_are_no_settings(tmp_path):
    (tmp_path / "pyproject.toml").write_text("[project]\nname = 'x'")
    code = "import sys, snapsize.project as p; p.locate([], sys.argv[1], None); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code, tmp_path], capture_output=True, text=True, check=True)
    assert {"tomli", "tomllib", "tomlkit"}.isdisjoint(done.stdout.split())
