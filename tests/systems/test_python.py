import os
import py_compile
from contextlib import closing

import pytest

from goldsuite.model.errors import InputError
from goldsuite.model.system import CallFailed
from goldsuite.tasks.search.systems.python import PythonEngine
from goldsuite.tasks.search.task import SearchTask
from tests.support.faulty import answers, failures, faulty_project, logged, planned, texts
from tests.support.processes import is_running


def own(folder, source, count=1, settings=""):
    folder.write("own.py", source)
    return faulty_project(folder, 'python = "own:parse"', texts(count), settings)


def test_the_module_is_loaded_once_and_called_in_batches(folder):
    found = answers(faulty_project(folder, "python", texts(300), "batch = 20"))
    assert not failures(found)
    assert len(logged(folder, "starts")) == 1
    assert max(map(int, logged(folder, "calls"))) == 20
    assert not is_running(int(logged(folder, "starts")[0]))


def test_each_fault_costs_exactly_its_own_case(folder):
    faults = {1: "RAISE", 7: "SEGFAULT", 12: "QUIT", 13: "DROP", 20: "BAD", 25: "CRASH"}
    reasons = failures(answers(faulty_project(folder, "python", texts(30, faults | {9: "SPLIT"}))))
    assert sorted(reasons) == sorted(faults)
    assert reasons[1].startswith("ValueError: no rule applies (at faulty.py:")
    assert reasons[7] == "the system was killed by SIGSEGV; stderr: parsing 1"
    assert reasons[12].startswith("the system exited with status 0")
    assert reasons[13] == "the function returned no conllu for it"
    assert reasons[20].startswith("malformed output")
    assert reasons[25].endswith("cannot parse Sentence number 25 CRASH at [time]")


def test_an_exception_costs_no_restart(folder):
    found = answers(faulty_project(folder, "python", texts(100, {50: "RAISE", 51: "RAISE"})))
    assert list(failures(found)) == [50, 51]
    assert len(logged(folder, "starts")) == 1


@pytest.mark.parametrize("fault", ["HANG", "CHATTER"])
def test_a_hang_costs_its_own_case(folder, fault):
    faulty_project(folder, "python", texts(3, {2: fault}), "timeout = 1\nstartup = 3")
    reasons = failures(answers(folder))
    assert list(reasons) == [2]
    assert reasons[2].startswith("timed out")


def test_a_short_list_is_not_paired_by_place(folder):
    source = """
    import faulty
    def parse(texts):
        return (faulty.parse_one(text) for text in texts if " 5 " not in text)
    """
    found = answers(own(folder, source, 12))
    assert failures(found) == {5: "the function returned 0 answers for 1 text"}
    assert all(f"\t{outcome.id}\t{outcome.id}\t" in outcome.output for outcome in found[5:])


def test_a_model_that_loads_in_the_first_call_is_start_up(folder):
    source = """
    import functools, time, faulty
    load = functools.cache(lambda: time.sleep(2))
    def parse(texts):
        load()
        return faulty.parse(texts)
    """
    first, *rest = answers(own(folder, source, 3, "timeout = 1"))
    assert (first.status, first.seconds) == ("answered", None)
    assert all(outcome.seconds < 1 for outcome in rest)


def test_bytecode_is_neither_written_nor_trusted(folder):
    source = "import faulty\nparse = lambda texts: [faulty.tree(['{}']) for text in texts]\n"
    path = own(folder, source.format("old")) / "own.py"
    py_compile.compile(path)
    before, cached = path.stat(), folder.snapshot("__pycache__")
    path.write_text(source.format("new"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "\tnew\t" in answers(folder)[0].output
    assert folder.snapshot("__pycache__") == cached


def test_exit_handlers_run(folder):
    source = "import atexit\nfrom faulty import log, parse\natexit.register(log, 'exit.log', 'bye')"
    answers(own(folder, source))
    assert logged(folder, "exit") == ["bye"]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import no_such_module", "No module named 'no_such_module' (at own.py:1)"),
        ("parse = 3", "parse is not a function"),
        ("raise SystemExit('no licence')", "exited with status 1; stderr: no licence"),
    ],
)
def test_a_function_that_cannot_be_loaded_is_exit_3(folder, source, cause):
    assert cause in own(folder, source).run("run", "--as", "v1", code=3).err
    assert not (folder / "reports").exists()


def test_a_file_name_is_no_module(folder):
    with pytest.raises(InputError, match=r"goldsuite\.toml:2: 'own.py:parse' does not name"):
        planned(faulty_project(folder, 'python = "own.py:parse"', texts(1)))


def test_a_conversation_survives_exceptions_and_deaths(folder):
    source = """
    import os
    def parse(text, *, limit):
        if text == "die":
            os._exit(3)
        yield 12 // limit
    """
    recipe, cases = planned(own(folder, source))

    def converse(case, function):
        for text, limit in [("ask", 0), ("die", 1), ("ask", 4)]:
            try:
                yield function(text, limit=limit)
            except CallFailed as failed:
                yield failed.reason.split(":")[0], failed.raised

    task = type("Own", (SearchTask,), {"converse": staticmethod(converse)})()
    with closing(PythonEngine(recipe.spec.settings, task, recipe.root)) as system:
        heard = list(next(system.answer(cases)))
    assert heard == [("ZeroDivisionError", True), ("the system exited with status 3", False), [3]]
