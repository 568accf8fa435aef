import pytest

from snapsize.syntax.javascript import parse


@pytest.mark.parametrize(
    "source",
    [
        "const real = await load<typeof import('./a')>('./a');",
        "const list: import('./a').Shape[] = [];",
        "export type * from './a';",
        "export { a } from './a.json' with { type: 'json' };",
        "interface Box<in out T> { value: T }",
        "import defer * as a from './a';",
        "const a = <a href='/?a=1&b=2'>R&D, salt & pepper</a>;",
        "const A = styled.div<{ $on: boolean; f: () => void }>`color: red`;",
        "const A = styled(B)<{\n  on: boolean;\n}>`color: red`;",
        "test.each<[string, number]>`a`('a', () => {});",
        "const a = `max(\0b)`, b = '\0';",
        "using time: FakeTime = new FakeTime();",
        "abstract class A { protected abstract override readonly b: B; }",
    ],
)
def test_valid_code_that_the_grammar_rejects_is_not_damaged(source):
    assert not parse(source.encode(), jsx=True).has_damage


def test_a_repair_leaves_the_code_around_it_alone():
    source = b"const s = use<{ a: 1 }>(check.here);\nconst A = styled.div<{ b: 1 }>`${a & b}`;"
    parsed = parse(source, jsx=True)
    assert (parsed.use_at(source.index(b"here"), 4), parsed.data) == ("code", source)


@pytest.mark.parametrize("end", [b"\r", b"\r\n"])
def test_line_ends_as_people_save_them(end):
    clean = b"// note\nf(`a\nb`)\n"
    assert parse(clean.replace(b"\n", end), False).data == clean
