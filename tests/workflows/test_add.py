"""`goldsuite add`, on the demo and on goldens of other shapes."""

import pytest

NLU = """
    [systems.bot]
    python = "bot:predict"

    [suites.bot]
    task = "nlu"
    mode = "regression"
    system = "bot"
    golden = "{golden}"
"""
BOT = """
    def predict(texts):
        return [{"intent": text.split()[0]} if text != "crash" else 1 / 0 for text in texts]
"""


@pytest.fixture
def demo(folder):
    folder.run("init", ".", "--demo")
    return folder


def bot(folder, golden, more=""):
    folder.write("goldsuite.toml", NLU.format(golden=golden) + more)
    folder.write("bot.py", BOT)
    return folder


def cases(folder, suite, code=0):
    return folder.run("run", suite, "--format", "json", code=code).suite["cases"]


def test_the_answer_is_drawn_and_appended_under_the_next_number(demo):
    before = demo.read("golden/grammar.tgt")
    ran = demo.run("add", "grammar", "The owl sang.", "--tag", "subject", "--yes")
    assert "predic" in ran.out
    assert "added case 161 to golden/grammar.tgt" in ran.out
    kept, _, added = demo.read("golden/grammar.tgt").partition('<S ID="161" TAGS="subject">')
    assert kept + added.partition("</S>\n")[2] == before
    assert demo.run("gate", "--suite", "grammar", "--case", "The owl sang.").code == 0


@pytest.mark.parametrize(("reply", "code"), [("n\n", 0), ("", 2), ("\nwhat\n", 2)])
def test_nothing_is_written_without_a_yes(demo, reply, code):
    before = demo.snapshot("golden")
    demo.run("add", "grammar", "The owl sang.", input=reply, code=code)
    assert demo.snapshot("golden") == before


def test_an_edited_case_is_added_as_edited_and_then_fails_the_gate(demo):
    editor = {"EDITOR": "sed -i s/determ/modif/", "VISUAL": ""}
    ran = demo.run("add", "grammar", "The owl sang.", input="e\ny\n", env=editor)
    assert "does not get it right yet" in ran.out
    verdict = demo.run("gate", "--suite", "grammar", "--format", "json", code=1)
    assert (verdict.suite["kinds"], verdict.suite["cases"][-1]["id"]) == ({"relation": 1}, "161")


def test_an_edit_with_a_slip_is_refused_and_offered_again(demo):
    demo.write("edit.sh", """sed -i -e 's/DOM="7"/DOM="3"/;t' -e 's/DOM="2"/DOM="7"/' "$1" """)
    editor = {"EDITOR": "sh edit.sh", "VISUAL": ""}
    ran = demo.run("add", "grammar", "The owl sang.", input="e\ne\ny\n", env=editor)
    assert "cannot be added" in ran.err
    assert cases(demo, "grammar")[-1]["divergences"][0]["kind"] == "head"


def test_a_sentence_that_is_there_already_is_refused(demo):
    assert "as case 101" in demo.run("add", "grammar", "Owls  hunt.", "--yes", code=2).err


@pytest.mark.parametrize("golden", ["g.jsonl", "g.yml", "g.csv", "folder"])
def test_a_first_case_makes_the_golden_and_later_ones_join_it(folder, golden):
    bot(folder, golden)
    folder.run("add", "bot", "greet me", "--yes")
    editor = {"EDITOR": "sed -i s/order/ask/;s/ask.tea/order\\\\x20tea/", "VISUAL": ""}
    folder.run("add", "bot", "order tea", input="e\ny\n", env=editor)
    found = [(case["text"], case["penalty"]) for case in cases(folder, "bot")]
    assert found == [("greet me", 0), ("order tea", 1)]


def test_in_a_folder_a_case_goes_to_the_file_that_its_tag_names(folder):
    bot(folder, "golden")
    folder.write("golden/tea.jsonl", '{"text": "order tea", "intent": "order"}\n')
    folder.write("golden/small-talk.jsonl", '{"text": "greet", "intent": "greet"}\n')
    folder.run("add", "bot", "order more", "--tag", "tea", "--yes")
    assert "order more" in folder.read("golden/tea.jsonl")


def test_a_corpus_gains_the_sentence_too(folder):
    bot(folder, "g.jsonl", 'corpus = "c.txt"')
    folder.write("g.jsonl", '{"text": "greet", "intent": "greet"}\n')
    folder.write("c.txt", "greet")
    folder.run("add", "bot", "order tea", "--yes")
    assert folder.read("c.txt") == "greet\norder tea\n"
    folder.run("gate")


def test_a_sentence_on_which_the_system_fails_is_not_added(folder):
    ran = bot(folder, "g.jsonl").run("add", "bot", "crash", "--yes", code=3)
    assert "ZeroDivisionError" in ran.err
    assert not (folder / "g.jsonl").exists()
