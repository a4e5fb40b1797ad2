"""Cutting a command's output with `split`: each answer goes to its own case, or to none."""

import json
import sys

import pytest

from tests.support.faulty import answers, logged, texts

SPLITS = ["line", "paragraph", "echo", "process"]
TOOL = """
import os, sys, time
split, *habits = sys.argv[1:]
open("starts.log", "a").write("start\\n")
print("Tool 1.0" + (f", process {os.getpid()}" if split != "process" else ""))
held, count = [], 0
for text in sys.stdin.read().splitlines():
    count += 1
    answer = [text if "SAME" in text else text.upper()]
    answer += ["Sentence number 1 ends"] * ("QUOTE" in text)
    answer = "\\n".join(answer) + "\\n" * (split == "paragraph")
    if "CRASH" in text:
        sys.exit("out of rules")
    if "HANG" in text:
        time.sleep(60)
    if "DROP" in text:
        continue
    if "early" in habits:
        print(answer)
    if split == "echo":
        print("tool> " * ("prompt" in habits) + text)
    if "late" in habits:
        held.append(answer)
    elif "early" not in habits and "MUTE" not in text:
        print(*[answer] * (1 + ("TWICE" in text)), sep="\\n")
for answer in held:
    print(answer)
if "rate" in habits:
    print(1 / count, "seconds each")
print("Bye" if split == "process" else f"Read {count} sentence" + "s" * (count != 1))
"""


def cut(folder, split, cases, *habits, settings="", tool=TOOL):
    """Each case's answer, or else why it has none."""
    folder.write("tool.py", tool)
    folder.write("corpus.txt", "".join(f"{text}\n" for text in cases))
    command = json.dumps([sys.executable, "-S", "tool.py", split, *habits])
    folder.write(
        "goldsuite.toml",
        f'[systems.it]\ncommand = {command}\nsplit = "{split}"\n{settings}\n'
        '[suites.main]\ntask = "text"\nmode = "snapshot"\nsystem = "it"\n'
        'corpus = "corpus.txt"\ngolden = "golden.snap"\n',
    )
    return [
        "\n".join(line[2:] for line in outcome.output.splitlines()[1:]) or outcome.reason
        for outcome in answers(folder)
    ]


def shouted(cases):
    return [text.upper() for text in cases]


@pytest.mark.parametrize(("split", "starts"), [("line", 4), ("paragraph", 4), ("echo", 1)])
def test_a_banner_and_a_closing_line_belong_to_no_case(folder, split, starts):
    cases = [*texts(5), *texts(1)]
    assert cut(folder, split, cases) == shouted(cases)
    assert len(logged(folder, "starts")) == starts
    assert cut(folder, split, texts(1)) == shouted(texts(1))


def test_the_text_of_a_process_is_all_that_it_prints(folder):
    assert cut(folder, "process", ["owls", "mice"]) == [
        "Tool 1.0\nOWLS\nBye",
        "Tool 1.0\nMICE\nBye",
    ]
    assert len(logged(folder, "starts")) == 2
    tool = "print(); print(' ', input()); print()"
    assert cut(folder, "process", ["owls"], tool=tool) == ["\n  owls\n"]


@pytest.mark.parametrize("habit", ["prompt", "rate"])
@pytest.mark.parametrize("count", [1, 4])
def test_an_echo_may_follow_a_prompt_and_any_closing_line_may_follow_it(folder, habit, count):
    assert cut(folder, "echo", texts(count), habit) == shouted(texts(count))


@pytest.mark.parametrize("split", SPLITS)
def test_a_crash_costs_its_own_case(folder, split):
    cases = texts(7, {4: "CRASH"})
    frame = "Tool 1.0\n{}\nBye" if split == "process" else "{}"
    expected = [frame.format(text) for text in shouted(cases)]
    expected[3] = "the system exited with status 1; stderr: out of rules"
    assert cut(folder, split, cases) == expected


@pytest.mark.parametrize("split", ["line", "echo"])
def test_a_hang_costs_its_own_case(folder, split):
    found = cut(folder, split, texts(3, {2: "HANG"}), settings="timeout = 1\nstartup = 2")
    assert found[::2] == shouted(texts(3))[::2]
    assert found[1].startswith("timed out")


@pytest.mark.parametrize("split", ["line", "paragraph"])
@pytest.mark.parametrize(("twice", "drop"), [(2, 4), (5, 2)])
def test_two_slips_that_cancel_out_shift_no_answer(folder, split, twice, drop):
    cases = texts(5, {twice: "TWICE", drop: "DROP"})
    expected = shouted(cases)
    expected[twice - 1] = f'the system printed 2 {split}s for it, and split = "{split}"'
    expected[drop - 1] = f'the system printed 0 {split}s for it, and split = "{split}"'
    assert cut(folder, split, cases) == expected


@pytest.mark.parametrize("place", [1, 3, 5])
def test_a_case_that_is_not_echoed_has_no_answer(folder, place):
    cases = texts(5, {place: "DROP"})
    expected = shouted(cases)
    expected[place - 1] = 'the system did not repeat it, and split = "echo"'
    assert cut(folder, "echo", cases) == expected


@pytest.mark.parametrize("habits", [[], ["prompt"]])
def test_an_answer_may_spell_an_input_or_be_empty(folder, habits):
    cases = texts(6, {2: "QUOTE", 4: "SAME", 5: "MUTE", 6: "MUTE"})
    expected = shouted(cases)
    expected[1] += f"\n{cases[0]}"
    expected[3:] = [cases[3], "", ""]
    assert cut(folder, "echo", cases, *habits) == expected


def test_answers_that_are_held_back_from_their_echoes_find_their_cases(folder):
    assert cut(folder, "echo", texts(4), "late") == shouted(texts(4))


def test_an_answer_before_its_echo_is_not_given_to_the_case_before(folder):
    cases = ["owls", "mice", "voles"]
    assert cut(folder, "echo", cases, "early") == [""] * 3


def test_a_closing_line_that_looks_like_an_answer_is_not_taken_for_a_banner(folder):
    tool = "for text in open(0).read().split('\\n'): print(len(text.split()), 'words')"
    assert cut(folder, "line", ["a b", "a b c"], tool=tool) == ["2 words", "3 words"]
