import json
import sys

import pytest

from goldsuite.model.errors import InputError, NoVerdictError
from tests.support.faulty import answers, failures, faulty_project, logged, outcomes, texts
from tests.support.processes import is_running

STYLES = ["stream", "buffer", "all", "files"]
QUICK = "timeout = 1\nstartup = 2"


def script(folder, source, *arguments):
    folder.write("own.py", source)
    return f"command = {json.dumps([sys.executable, '-S', 'own.py', *arguments])}"


def forms(outcome):
    return " ".join(row.split("\t")[1] for row in outcome.output.split("\n") if "\t" in row)


@pytest.mark.parametrize("style", STYLES)
def test_it_starts_once_when_nothing_fails(folder, style):
    found = answers(faulty_project(folder, style, texts(3000)))
    assert [forms(outcome) for outcome in found] == texts(3000)
    assert len(logged(folder, "starts")) == 1


@pytest.mark.parametrize("style", STYLES)
def test_each_fault_costs_exactly_its_own_case(folder, style):
    faults = {1: "CRASH", 9: "DROP", 15: "QUIT", 20: "BAD", 26: "CUT", 31: "HALF", 40: "SEGFAULT"}
    cases = texts(40, faults | {8: 'says "so"', 10: "SPLIT", 25: 'says "no"'})
    found = answers(faulty_project(folder, style, cases))
    reasons = failures(found)
    assert sorted(reasons) == sorted(faults)
    assert reasons[1].startswith("the system exited with status 7; stderr: ")
    assert reasons[1].endswith("grammar loaded\ncannot parse Sentence number 1 CRASH at [time]")
    assert reasons[9].startswith("the system gave no conllu for it")
    assert reasons[20] == "malformed output: the head '99' is out of range"
    assert reasons[40].startswith("the system was killed by SIGSEGV")
    assert all(forms(o) == o.text.replace('"', "``") for o in found if o.status == "answered")


@pytest.mark.parametrize(("style", "most"), [("stream", 3), ("all", 14)])
def test_a_crash_takes_few_restarts(folder, style, most):
    found = answers(faulty_project(folder, style, texts(1000, {700: "CRASH"})))
    assert list(failures(found)) == [700]
    assert len(logged(folder, "starts")) <= most


@pytest.mark.parametrize(
    ("style", "fault"), [("stream", "HANG"), ("files", "HANG"), ("stream", "CHATTER")]
)
def test_a_hang_costs_its_own_case_and_is_ended(folder, style, fault):
    reasons = failures(answers(faulty_project(folder, style, texts(6, {3: fault}), QUICK)))
    assert list(reasons) == [3]
    assert reasons[3].startswith("timed out: no answer within 1 s")
    assert not any(is_running(int(pid)) for pid in logged(folder, "starts"))


@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_any_line_end_is_read(folder, end):
    source = f"import runpy, sys; sys.stdout.reconfigure(newline={end!r})\n"
    source += "runpy.run_path('faulty.py', None, '__main__')"
    found = answers(faulty_project(folder, script(folder, source, "stream"), texts(3)))
    assert [forms(outcome) for outcome in found] == texts(3)
    assert len(logged(folder, "starts")) == 1


def test_a_flood_is_cut_off(folder):
    reasons = failures(answers(faulty_project(folder, "stream", texts(3, {2: "FLOOD"}))))
    assert list(reasons) == [2]
    assert "over the limit of 33,554,432 bytes" in reasons[2]


def test_start_up_has_its_own_allowance_and_is_no_part_of_latency(folder):
    slow = script(
        folder,
        "import runpy, time; time.sleep(2); runpy.run_path('faulty.py', None, '__main__')",
        "stream",
    )
    found = answers(faulty_project(folder, slow, texts(2), "timeout = 1"))
    assert not failures(found)
    assert max(outcome.seconds for outcome in found) < 1


SILENT_WORKER = """
import sys, time, faulty
lines = sys.stdin.readlines()
time.sleep(float(sys.argv[1]) * len(lines))
print("".join(faulty.tree(line.split()) for line in lines))
"""


def test_a_command_that_works_in_silence_is_given_smaller_batches(folder):
    system = script(folder, SILENT_WORKER, "0.1")
    assert not failures(
        answers(faulty_project(folder, system, texts(24), "timeout = 1\nstartup = 1"))
    )


def test_the_silence_before_all_answers_counts_as_latency(folder):
    found = answers(faulty_project(folder, script(folder, SILENT_WORKER, "0.2"), texts(5)))
    assert min(outcome.seconds for outcome in found) > 0.05


def test_a_parsers_own_splits_and_merges_are_kept(folder):
    found = answers(faulty_project(folder, "stream", texts(5, {1: "SPLIT", 3: "MERGE"})))
    assert "# sent_id = 1/2" in found[0].output
    assert forms(found[2]) == f"{found[2].text} {found[3].text}"
    assert [outcome.joined for outcome in found] == [False, False, False, True, False]
    assert len(logged(folder, "starts")) == 1


def test_a_command_that_never_exits_and_leaves_a_child_still_answers(folder):
    line = f"sleep 600 & echo $! > left; {sys.executable} -S faulty.py stream; sleep 600"
    found = answers(faulty_project(folder, f"command = ['sh', '-c', '{line}']", texts(3)))
    assert not failures(found)
    assert not is_running(int(folder.read("left")))


def test_tokens_are_given_with_no_annotation(folder):
    source = """
    import sys
    given = sys.stdin.read()
    open("given", "w").write(given)
    print(given.replace("\\t_" * 6, "\\t_" * 4 + "\\t0\\troot"))
    """
    found = answers(faulty_project(folder, script(folder, source), ["Go on"], 'input = "conllu"'))
    blank = "\t_" * 8
    assert folder.read("given") == f"# sent_id = 1\n# text = Go on\n1\tGo{blank}\n2\ton{blank}\n\n"
    assert not failures(found)


CP1251 = """
import sys, faulty
sys.stdin.reconfigure(encoding=sys.argv[1])
sys.stdout.reconfigure(encoding="cp1251")
for text in faulty.merged(sys.stdin):
    print(faulty.tree(text.split()), end="")
"""


def test_another_encoding_goes_both_ways(folder):
    cases = ["Идёт MERGE", "Ça va", "Снег тает"]
    system = script(folder, CP1251, "cp1251")
    found = answers(faulty_project(folder, system, cases, 'encoding = "cp1251"'))
    assert failures(found) == {2: "its text has 'Ç', which cp1251 lacks"}
    assert [forms(outcome) for outcome in found] == ["Идёт MERGE", "", "Снег тает"]


def test_output_in_the_wrong_encoding_is_not_scored(folder):
    found = answers(faulty_project(folder, script(folder, CP1251, "utf-8"), ["Снег тает"]))
    assert "not valid utf-8" in failures(found)[1]


BOT = """
import json, os, sys
open("starts.log", "a").write("start\\n")
print(json.dumps({"level": "info", "message": "ready"}))
lines = sys.stdin.readlines()
for line in reversed(lines) if "reversed" in sys.argv else lines:
    case = json.loads(line) if line.startswith("{") else {"text": line.strip()}
    if "logs" in sys.argv:
        print(json.dumps({"event": "received", **case}))
        print(json.dumps({"level": "debug", **case, "intent": "a first guess"}))
    if "CRASH" in line:
        os._exit(1)
    if "DROP" not in line:
        echoed = {key: case[key] for key in case if key in sys.argv}
        level = {"level": "info"} if "logger" in sys.argv else {}
        slots = [{"label": "x", "start": 0, "end": 999}] if "BAD" in line else []
        print(json.dumps({**level, **echoed, "intent": case["text"], "slots": slots}))
"""


def bot(folder, cases, *arguments, input="text"):
    lines = [{"id": str(n), "text": text, "intent": "x"} for n, text in enumerate(cases, 1)]
    folder.write("golden.jsonl", "".join(json.dumps(line) + "\n" for line in lines))
    folder.write(
        "goldsuite.toml",
        f'[systems.it]\n{script(folder, BOT, *arguments)}\ninput = "{input}"\n'
        '[suites.main]\ntask = "nlu"\nsystem = "it"\ngolden = "golden.jsonl"\n',
    )
    return answers(folder)


def intents(found):
    return [json.loads(outcome.output or "{}").get("intent") for outcome in found]


@pytest.mark.parametrize(("echo", "input"), [("", "text"), ("text", "text"), ("id", "jsonl")])
def test_no_answer_slides_onto_a_neighbour(folder, echo, input):
    cases = texts(12, {3: "DROP", 9: "CRASH"})
    found = bot(folder, cases, echo, input=input)
    assert intents(found) == [text if text.endswith("ends") else None for text in cases]


@pytest.mark.parametrize(("echo", "input"), [("text", "text"), ("id", "jsonl")])
def test_answers_may_come_in_any_order(folder, echo, input):
    assert intents(bot(folder, texts(200), echo, "reversed", input=input)) == texts(200)
    assert len(logged(folder, "starts")) == 1


@pytest.mark.parametrize(("echo", "input"), [("", "text"), ("text", "text"), ("id", "jsonl")])
def test_a_log_line_that_quotes_the_utterance_is_not_its_answer(folder, echo, input):
    cases = [*texts(8), *texts(2)]
    assert intents(bot(folder, cases, echo, "logs", input=input)) == cases
    assert len(logged(folder, "starts")) == 1
    cases = texts(8, {5: "CRASH"})
    found = bot(folder, cases, echo, "logs", input=input)
    assert intents(found) == [text if text.endswith("ends") else None for text in cases]


def test_a_command_may_answer_through_its_logger(folder):
    assert intents(bot(folder, texts(8), "text", "logger", "logs")) == texts(8)
    assert len(logged(folder, "starts")) == 1


def test_a_malformed_answer_that_names_its_case_needs_no_further_start(folder):
    reasons = failures(bot(folder, texts(8, {2: "BAD", 8: "BAD"}), "text"))
    assert list(reasons) == [2, 8]
    assert reasons[2].startswith("malformed output: ")
    assert len(logged(folder, "starts")) == 1


def test_line_breaks_become_spaces_one_for_one(folder):
    assert intents(bot(folder, ["play\r\nsome\u2028jazz", "stop"])) == ["play  some jazz", "stop"]


def test_secrets_and_temporary_paths_stay_out_of_what_is_recorded(folder):
    source = """
    import os, sys, faulty
    text = open(sys.argv[1]).read()
    if "CRASH" in text:
        sys.exit(f"{sys.argv[1:]} {os.environ['PARSER_TOKEN']} {os.path.abspath('own.py')}")
    print("".join(faulty.tree(line.split()) for line in text.splitlines()))
    """
    system = script(folder, source, "{input}", "--api-key", "hunter2-flag")
    faulty_project(folder, system, texts(2, {2: "CRASH"}))
    ran = folder.run("run", "--as", "v1", env={"PARSER_TOKEN": "hunter2-variable"})
    stored = b"".join(folder.snapshot("reports").values()).decode()
    assert "hunter2" not in stored + ran.out + ran.err
    assert "['{input}', '--api-key', '***'] *** own.py" in stored


def test_a_missing_program_gives_no_verdict(folder):
    with pytest.raises(NoVerdictError, match="cannot start 'no-such-parser'"):
        outcomes(faulty_project(folder, 'command = ["no-such-parser"]', texts(1)))


@pytest.mark.parametrize(
    ("output", "cause"), [("conlu", "Did you mean 'conllu'"), ("jsonl", "of the nlu task")]
)
def test_the_output_format_is_checked(folder, output, cause):
    with pytest.raises(InputError, match=cause):
        outcomes(faulty_project(folder, "stream", texts(1), f'output = "{output}"'))


ETAP = """
import sys
print("<?xml version='1.0'?><text><body>")
for line in sys.stdin:
    print("<S>", *(f'<W DOM="_root">{word}</W>' for word in line.split()), end="")
    if "CRASH" in line:
        sys.exit(1)
    print("</S>")
"""


def test_xml_that_breaks_off_keeps_its_whole_sentences(folder):
    faulty_project(folder, script(folder, ETAP), texts(5, {3: "CRASH"}), 'output = "etap"')
    assert failures(answers(folder)) == {3: "the system exited with status 1"}
    assert answers(folder)[3].output.startswith('<S ID="4">')
