import os
import signal
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from trees import content, git, repository, settle, write

from snapsize import limits
from snapsize.errors import CannotMeasure, Unreadable
from snapsize.store import Store, code, folder, tables, watched, workers
from snapsize.tree import observed, working
from snapsize.tree.base import CHUNK_BYTES
from snapsize.tree.revision import RevisionTree


@pytest.fixture(autouse=True)
def package(monkeypatch, tmp_path_factory):
    package = write(tmp_path_factory.mktemp("package"), {"main.py": ""})
    monkeypatch.setattr(code, "_PACKAGE", str(package))
    monkeypatch.setattr(code, "_LIBRARIES", str(package))
    monkeypatch.setattr(code, "LOADED_NS", 2**63)
    return package


def read(files, path):
    return content(files, path)


def run(root, compute=read, tasks=("a",), base=None, weight=0, **options):
    """The results, and the tasks that had to be computed in this process."""
    computed = []

    def counted(files, task):
        computed.append(task)
        return repr(compute(files, task))

    with Store(str(root), **options) as store:
        tree = store.working_tree()
        tree = RevisionTree(tree, base) if base else tree
        return store.each(tree, "test", tasks, counted, str, lambda _: weight), computed


def search(root, words, **options):
    with Store(str(root), **options) as store:
        tree = store.working_tree()
        return store.search(tree, list(tree.paths), words)


def cache_files():
    return list(Path(os.environ["XDG_CACHE_HOME"]).glob("snapsize/*.results"))


@pytest.fixture
def opened(monkeypatch):
    paths = []
    stream = working.WorkingTree._stream
    monkeypatch.setattr(
        working.WorkingTree, "_stream", lambda tree, real: paths.append(real) or stream(tree, real)
    )
    return paths


def test_only_what_a_change_affects_is_redone(tmp_path):
    write(tmp_path, {"a": "1", "b": "2"})
    assert run(tmp_path, tasks="aba") == (["b'1'", "b'2'", "b'1'"], ["a", "b"])
    write(tmp_path, {"b": "3"})
    assert run(tmp_path, tasks="ab") == (["b'1'", "b'3'"], ["b"])


def refused_past_one_byte(files, path):
    try:
        return files.read(path, 1)
    except Unreadable as error:
        return error.cause


def first_chunk(files, path):
    try:
        return next(iter(files.chunks(path)), b"")
    except Unreadable as error:
        return error.cause


def through_groups(files, path):
    return files.shared(("outer", path), lambda files: files.shared(path, lambda files: read(files, path)))


def through_a_failing_group(files, path):
    try:
        return files.shared(("failing", path), lambda files: files.read(path, 1))
    except Unreadable as error:
        return error.cause


QUESTIONS = [
    *(read, refused_past_one_byte, first_chunk, through_groups, through_a_failing_group),
    lambda files, path: files.has(path),
    lambda files, path: files.presence(path),
    lambda files, path: files.digest(path),
    lambda files, path: list(files.under(os.path.dirname(path))),
    lambda files, path: list(files.named(os.path.basename(path))),
    lambda files, path: files.shared("kept", lambda files: files).has(path),
]
PATHS = ["a", "d/a", "d/b"]
EDIT = st.tuples(st.sampled_from([*PATHS, ".gitignore"]), st.sampled_from([None, "", "a", "b", "word"]))


@settings(max_examples=40)
@given(st.lists(EDIT, min_size=2, max_size=6))
def test_cached_equals_uncached(tmp_path_factory, edits):
    root = tmp_path_factory.mktemp("root")
    tasks = [(number, path) for number in range(len(QUESTIONS)) for path in PATHS]

    def ask(files, task):
        return QUESTIONS[task[0]](files, task[1])

    for path, text in edits:
        if text is None:
            (root / path).unlink(missing_ok=True)
        else:
            write(root, {path: text})
        assert run(root, ask, tasks)[0] == run(root, ask, tasks, enabled=False)[0]
        assert run(root, ask, tasks)[1] == []
        words = [b"or", text.encode() if text else b"a"]
        assert search(root, words) == search(root, words, enabled=False)


def test_a_group_is_computed_once_and_binds_every_user(tmp_path):
    calls = []

    def compute(files, _):
        return files.shared("config", lambda files: calls.append(1) or read(files, "a"))

    assert run(write(tmp_path, {"a": "1"}), compute, "xy") == (["b'1'"] * 2, ["x", "y"])
    assert calls == [1]
    assert run(write(tmp_path, {"a": "2"}), compute, "xy") == (["b'2'"] * 2, ["x", "y"])


def test_a_dropped_group_is_computed_again_and_still_binds(tmp_path, monkeypatch):
    monkeypatch.setattr(watched, "SHARED_VALUES", 0)
    monkeypatch.setattr(watched, "SHED_WEIGHT", 0)
    calls = []

    def compute(files, _):
        return files.shared("config", lambda files: calls.append(1) or read(files, "a"))

    assert run(write(tmp_path, {"a": "1"}), compute, "xy", weight=1)[0] == ["b'1'"] * 2
    assert calls == [1, 1]
    assert run(tmp_path, compute, "xy")[1] == []
    assert run(write(tmp_path, {"a": "2"}), compute, "xy")[0] == ["b'2'"] * 2


def test_a_base_and_the_working_tree_share_and_keep_their_results(tmp_path):
    root = write(repository(tmp_path, {"a": "old", "b": "same"}), {"a": "newer"})
    head = git(root, "rev-parse", "HEAD")
    assert run(root, tasks="ab")[1] == ["a", "b"]
    assert run(root, tasks="ab", base=head) == (["b'old'", "b'same'"], ["a"])
    assert run(root, tasks="ab")[1] == run(root, tasks="ab", base=head)[1] == []


def test_remember_depends_on_the_key_alone(tmp_path):
    for value in (1, 2):
        with Store(str(tmp_path)) as store:
            assert store.remember("key", int, lambda value=value: value) == 1
            assert store.remember(value, int, lambda value=value: value) == value


def test_a_search_reads_each_file_once_and_then_only_what_changed(tmp_path, opened):
    write(tmp_path, {"a": "toMatchSnapshot", "b": "toMatchFileSnapshot", "c": "Snapshot"})
    settle()
    words = [b"toMatchSnapshot", b"toMatchFileSnapshot"]
    with Store(str(tmp_path)) as store:
        tree = store.working_tree()
        assert store.search(tree, "abc", words) == {words[0]: ["a"], words[1]: ["b"]}
        assert store.search(tree, "cba", [b"Sn"]) == {b"Sn": ["c", "b", "a"]}
    assert opened == ["a", "b", "c"]
    assert search(write(tmp_path, {"c": "toMatchSnapshot()"}), words)[words[0]] == ["a", "c"]
    assert opened[3:] == ["c"]


def test_a_file_past_the_source_limit_is_searched_across_chunks(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "SOURCE_BYTES", 100)
    write(tmp_path, {"a": b" " * (CHUNK_BYTES - 2) + b"word"})
    assert search(tmp_path, [b"word", b"none"]) == {b"word": ["a"], b"none": []}


def test_a_file_that_vanishes_before_the_search_is_reported_and_not_remembered(tmp_path):
    write(tmp_path, {"a": "word"})
    settle()
    search(tmp_path, [b"other"])
    with Store(str(tmp_path)) as store:
        tree = store.working_tree()
        assert tree.has("a")
        (tmp_path / "a").unlink()
        assert store.search(tree, ["a"], [b"word"]) == {b"word": []}
        assert store.unreadable(tree, ["a"]) == {"a": "no such file"}
    assert search(write(tmp_path, {"a": "word"}), [b"word"]) == {b"word": ["a"]}


def test_an_edit_that_keeps_size_and_mtime_is_seen(tmp_path):
    write(tmp_path, {"a": "1"})
    settle()
    before = (tmp_path / "a").stat()
    run(tmp_path)
    os.utime(write(tmp_path, {"a": "2"}) / "a", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert run(tmp_path)[0] == ["b'2'"]


def test_two_edits_within_one_tick_of_a_coarse_clock(tmp_path, monkeypatch):
    second = write(tmp_path, {"a": "1"}).stat().st_ctime_ns // 10**9 * 10**9
    exact = observed.signature
    monkeypatch.setattr(observed, "signature", lambda path: (*exact(path)[:2], second, second, 1))
    settle()
    run(tmp_path)
    assert run(write(tmp_path, {"a": "2"}))[0] == ["b'2'"]


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-3], lambda data: data.replace(b"b'1'", b"b'7'")]
)
def test_a_corrupt_cache_costs_only_time(tmp_path, damage):
    run(write(tmp_path, {"a": "1"}))
    (file,) = cache_files()
    file.write_bytes(damage(file.read_bytes()))
    assert run(tmp_path) == (["b'1'"], ["a"])
    assert run(tmp_path) == (["b'1'"], [])


def test_an_unwritable_cache_costs_only_time(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(write(tmp_path, {"a": "1"}) / "a"))
    assert run(tmp_path) == run(tmp_path) == (["b'1'"], ["a"])


def test_a_disabled_cache_is_neither_read_nor_written(tmp_path):
    run(write(tmp_path, {"a": "1"}), enabled=False)
    assert cache_files() == []
    run(tmp_path)
    assert run(tmp_path, enabled=False)[1] == ["a"]


def test_two_scans_at_once(tmp_path):
    write(tmp_path, {"a": "1"})

    def interrupted(files, path):
        seen = through_groups(files, path)
        assert run(write(tmp_path, {"a": "2"}), through_groups)[0] == ["b'2'"]
        return seen

    assert run(tmp_path, interrupted)[0] == ["b'1'"]
    assert run(tmp_path, through_groups)[0] == ["b'2'"]


def test_other_code_sees_no_result(tmp_path, package):
    run(write(tmp_path, {"a": "1"}))
    write(package, {"main.py": "edited"})
    assert run(tmp_path)[1] == ["a"]


def test_nothing_is_kept_from_a_run_whose_code_was_edited(tmp_path, package):
    run(write(tmp_path, {"a": "1"}), lambda *_: write(package, {"main.py": "edited"}))
    assert cache_files() == []


def test_the_code_stamp_follows_content(tmp_path, monkeypatch):
    monkeypatch.setattr(code, "_PACKAGE", str(tmp_path))
    monkeypatch.setattr(code, "LOADED_NS", 2**63)
    stamps = [write(tmp_path, {"sub/__init__.py": text}) and code.Code().stamp for text in "aba"]
    assert stamps[0] == stamps[2] != stamps[1]
    monkeypatch.setattr(code, "LOADED_NS", 0)
    assert code.Code().stamp not in stamps


def test_the_cache_is_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr(folder, "FOLDER_FILES", 2)
    monkeypatch.setattr(tables, "SPARE_ROWS", 0)
    for name in "xyz":
        run(write(tmp_path / name, {"a": "1"}), tasks="abcd")
    assert len(cache_files()) == 2
    run(tmp_path / "x", tasks="abcd")
    run(tmp_path / "x", tasks="e")
    assert run(tmp_path / "x", tasks="ae")[1] == ["a"]


def test_a_cache_inside_the_tree_is_not_part_of_it(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / ".cache"))
    run(repository(tmp_path, {"a": "1"}))
    assert len(cache_files()) == 1
    assert git(tmp_path, "status", "--porcelain") == ""


class TestWorkers:
    tasks = tuple(f"file{number}" for number in range(6))
    expected = tuple(repr(task.encode()) for task in tasks)

    @pytest.fixture
    def root(self, tmp_path):
        return repository(tmp_path / "root", {task: task for task in self.tasks})

    def in_forks(self, root, compute, **options):
        """Hold this process in its first task until a fork has begun one."""
        parent = os.getpid()
        reading, writing = os.pipe()

        def held(files, task):
            if os.getpid() == parent:
                os.write(writing, os.read(reading, 1))
            else:
                os.write(writing, b".")
            return compute(files, task, os.getpid() != parent)

        results, computed = run(root, held, self.tasks, weight=workers.WEIGHT_PER_WORKER, jobs=3, **options)
        os.close(reading)
        os.close(writing)
        return tuple(results), computed

    @pytest.mark.parametrize("from_objects", [False, True])
    def test_results_of_forks_are_ordered_and_cached(self, root, from_objects):
        base = git(root, "rev-parse", "HEAD") if from_objects else None
        if from_objects:
            write(root, dict.fromkeys(self.tasks, "edited"))
        results, computed = self.in_forks(root, lambda files, task, _: through_groups(files, task), base=base)
        assert results == self.expected
        assert len(computed) < len(self.tasks)
        assert run(root, through_groups, self.tasks, base=base) == (list(self.expected), [])

    def test_a_search_is_shared_and_remembered(self, root, monkeypatch, opened):
        monkeypatch.setattr(workers, "WEIGHT_PER_WORKER", 1)
        files = {f"many/{number:03}": f"word{number % 7}" for number in range(300)}
        write(root, files)
        settle()
        for word in ("word3", "d5"):
            expected = {word.encode(): [path for path, text in files.items() if word in text]}
            assert search(root, list(expected), jobs=3) == expected
            opened.clear()
            assert search(root, list(expected), jobs=1) == expected
            assert opened == []

    def test_the_work_of_a_killed_fork_is_redone(self, root):
        def compute(files, task, forked):
            if forked:
                os.kill(os.getpid(), signal.SIGKILL)
            return read(files, task)

        assert self.in_forks(root, compute)[0] == self.expected

    @pytest.mark.parametrize("error", [CannotMeasure, KeyboardInterrupt])
    def test_an_error_is_raised_once_and_quietly(self, root, capfd, error):
        def compute(*_):
            raise error

        with pytest.raises(error):
            self.in_forks(root, compute)
        assert capfd.readouterr() == ("", "")

    def test_light_work_and_a_platform_without_fork_stay_in_process(self, monkeypatch):
        assert workers.worker_count([1000] * 10, 8) == 1
        assert workers.worker_count([10**6] * 10, 8) == 8
        monkeypatch.delattr(os, "fork")
        assert workers.worker_count([10**6] * 10, 8) == 1

    @given(st.lists(st.integers(0, 10**6), min_size=1, max_size=5), st.integers(1, 300))
    def test_batches_hold_every_task_once_heaviest_first(self, few, copies):
        weights = few * copies
        batches = workers.batches(weights)
        order = [number for batch in batches for number in batch]
        assert len(batches) <= 256
        assert sorted(order) == list(range(len(weights)))
        assert [weights[number] for number in order] == sorted(weights, reverse=True)
