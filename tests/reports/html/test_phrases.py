"""Trees of phrases in the browser."""

from playwright.sync_api import expect


def test_a_phrase_stands_over_its_words_and_a_wrong_one_is_marked(folder, visit):
    folder.write("gold.ptb", "(S (NP (DT <b>) (NN owl)) (VP (VBZ hunts)))")
    folder.write("test.ptb", "(S (DT <b>) (VP (NN owl) (VBZ hunts)))")
    folder.run("score", "gold.ptb", "test.ptb", "--format", "html", "--output", "report.html")
    golden, output = (visit(folder / "report.html").locator(".phrases").nth(n) for n in (0, 1))
    expect(golden.locator(".form")).to_have_text(["<b>", "owl", "hunts"])
    expect(golden.locator(".wanted text")).to_have_text(["● NP", "● VP"])
    expect(output.locator(".wrong text")).to_have_text(["✗ VP"])
    phrase = output.locator(".wrong text").bounding_box()
    _, first, last = (word.bounding_box() for word in output.locator(".form").all())
    assert first["x"] < phrase["x"] < last["x"]
    assert phrase["y"] < first["y"] == last["y"]
