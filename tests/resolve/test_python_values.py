"""Python expressions fold to what Python itself gives, or else are left unknown."""

import pytest
from python_scenes import TEST, manifest, scan
from scenes import files_read, rules

PRELUDE = """
import enum, functools, itertools, os.path, re
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import NamedTuple, TypedDict

class Colour(enum.Enum):
    RED = "r"
class Word(enum.StrEnum):
    ONE = enum.auto()
class Spoken(enum.StrEnum):
    TWO = "two"
    def __str__(self):
        return str(self.value)
class Level(enum.Enum):
    LOW = 1
    def __str__(self):
        return f"{self.name.lower()}{self._value_}"
class Loud(str, enum.Enum):
    A = "a"
    def __str__(self):
        return self.name
class Padded(enum.Enum):
    A = "a"
    def __format__(self, spec):
        return input()
@dataclass
class Case:
    size: int
    name: str = "default"
class Pair(NamedTuple):
    left: str
    right: str
class Row(TypedDict):
    name: str
@dataclass
class Changed:
    tag: str
    def __post_init__(self):
        self.tag = input()
class Base:
    absent = None
    @classmethod
    def label(cls):
        return cls.__name__
    def word(self):
        return "base"
class Child(Base):
    @property
    def title(self):
        return super().word() + "-child"
def pick(flag):
    if flag:
        name = "yes"
    else:
        name = "no"
    return name
FILLED = []
FILLED.append("x")
"""


def scan_with(folder, expression, files):
    test = f"from inline_snapshot import external_file\ndef test_a():\n    external_file({expression})\n"
    return scan(folder, {TEST: PRELUDE + test} | files)


@pytest.mark.parametrize(
    "expression",
    [
        "f'{1 + 2:03d}-{\"a\"!r}-{None}-{1.5}'",
        "'%s_%02d_%%' % ('a', 7)",
        "'%(k)s' % {'k': 'v'}",
        "'{}-{name}-{{x}}'.format(1, name='n')",
        "'{1}{0.name}'.format(Case(1), 'z')",
        "' A b '.strip().lower().replace(' ', '_').title()",
        "'-'.join(str(n * 2) for n in range(3) if n % 2 == 0)",
        "'-'.join(a + b for a, b in zip('ab', 'cd'))",
        "'-'.join(f'{n}{c}' for n, c in enumerate(sorted(['b', 'a']), 1))",
        "'-'.join(map(''.join, itertools.product('ab', repeat=2)))",
        "'-'.join(k + v for k, v in dict(a='1', b='2').items())",
        "{'a': 'x'}.get('b', 'fallback')",
        "'a.b.c'.rsplit('.', 1)[0] + 'xyz'[1:] + 'n' * 2",
        "str(PurePosixPath('a/b.txt').with_suffix('.md'))",
        "(PurePosixPath('a') / 'b' / 'c.d').parents[1].joinpath('e').as_posix()",
        "os.path.splitext(os.path.basename('x/y.z'))[0]",
        "re.sub(r'\\W', '_', 'a b')",
        "functools.partial('{}-{}'.format, 'a')('b')",
        "getattr(Case(1, 'given'), 'name') + Case(2).name + Pair('l', 'r').right + Row(name='n')['name']",
        "f'{Colour.RED}-{Colour.RED.name}-{Colour.RED.value}-{Word.ONE}'",
        "Child.label() + Child().title + ('none' if Child.absent is None else 'some')",
        "f'{Spoken.TWO}-{Level.LOW}-' + str(Level.LOW) + Spoken.TWO",
        "pick(True) + pick(0)",
    ],
)
def test_folds_as_python_does(tmp_path, expression):
    names = {}
    exec(PRELUDE, names)
    path = f"t/{eval(expression, names)}"
    report = scan_with(tmp_path, expression, {path: "x\n"})
    assert (files_read(report), rules(report)) == ([path], [])


@pytest.mark.parametrize(
    "expression",
    [
        "Path(__file__).resolve().parents[1] / 'golden' / Path(__file__).stem",
        "os.path.join(os.path.dirname(os.path.abspath(__file__)), os.pardir, 'golden', 'test_a')",
    ],
)
def test_own_location(tmp_path, expression):
    assert files_read(scan_with(tmp_path, expression, {"golden/test_a": "x\n"})) == ["golden/test_a"]


@pytest.mark.parametrize(
    "expression",
    [
        "os.environ['NAME']",
        "Changed('a').tag",
        "'-' + Loud.A",
        "f'{Padded.A}'",
        "'-'.join(FILLED)",
        "'-'.join(set('ab'))",
        "'%999999999d' % 1",
        "f'{1:>999999999}'",
        "'a' * 10000000000000",
        f"str(0x{'f' * 5000})",
    ],
    ids=lambda expression: expression[:30],
)
def test_is_left_unknown(tmp_path, expression):
    assert rules(scan_with(tmp_path, expression, {})) == ["unmeasurable"]


@pytest.mark.parametrize(
    ("statement", "module", "more"),
    [
        ("from pkg.names import NAME", "src/pkg/names.py", {"src/pkg/__init__.py": ""}),
        ("from . import names\nNAME = names.NAME", "t/names.py", {}),
        ("import space.inner.names\nNAME = space.inner.names.NAME", "space/inner/names.py", {}),
        ("import importlib\nNAME = importlib.import_module('names').NAME", "t/names.py", {}),
        ("import importlib\nNAME = importlib.import_module('.names', __package__).NAME", "t/names.py", {}),
        ("import importlib\nNAME = importlib.import_module('.names', 'pkg').NAME", "pkg/names.py", {}),
        ("import pytest\nNAME = pytest.importorskip('names').NAME", "t/names.py", {}),
        ("from names import *", "t/names.py", {}),
        ("from names import NAME", "lib/names.py", {"pytest.ini": "[pytest]\npythonpath = lib\n"}),
        ("from other import NAME", "libs/o/other/__init__.py", {"libs/o/pyproject.toml": ""}),
    ],
)
def test_imports(tmp_path, statement, module, more):
    test = f"from inline_snapshot import external_file\n{statement}\ndef test_a():\n    external_file(NAME)\n"
    report = scan(tmp_path, {TEST: test, module: "NAME = 'x.txt'\n", "t/x.txt": "x\n"} | more)
    assert (files_read(report), rules(report)) == (["t/x.txt"], [])


@pytest.mark.parametrize(("more", "name"), [({}, "test_a"), ({"t/__init__.py": ""}, "t.test_a")])
def test_the_name_of_a_test_module(tmp_path, more, name):
    report = scan_with(tmp_path, "__name__ + '.txt'", {f"t/{name}.txt": "x\n"} | more)
    assert (files_read(report), rules(report)) == ([f"t/{name}.txt"], [])


@pytest.mark.parametrize(
    ("expression", "named"),
    [
        ("f'g/{__name__}'", "__name__"),
        ("Path('g') / __name__", "__name__"),
        ("Path('g') / Base()", "Base()"),
        ("os.path.join('g', Base())", "Base()"),
        ("'g/{}'.format(Base())", "'g/{}'.format(Base())"),
        ("'g/%d' % Base()", "'g/%d' % Base()"),
    ],
)
def test_what_a_path_depends_on_is_named_as_written(tmp_path, expression, named):
    config = manifest(pytest="addopts = '--import-mode=importlib'")
    [finding] = scan_with(tmp_path, expression, {"pyproject.toml": config}).findings
    assert f"depends on `{named}`" in finding.message
