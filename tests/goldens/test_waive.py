"""Writing waivers into the settings."""

from datetime import date

import pytest

from goldsuite.goldens.waive import waived
from goldsuite.model.errors import InputError
from goldsuite.suites import config
from goldsuite.suites.config import Waiver

SUITE = "[suites.a]  # ours\ntask = \"parse\"\ngolden   = 'g'\n"
NEXT = '\n# The other one\n[suites.b]\ntask = "parse"\ngolden = "h"\n'
TABLE = '\n[[suites.a.waive]]\ncase = "7"\nreason = "say \\"so\\""\nuntil = 2099-01-02\n'
WAIVER = Waiver(case="7", reason='say "so"', until=date(2099, 1, 2))


def after(folder, content):
    folder.write("goldsuite.toml", content)
    return waived(config.load(folder.root), "a", [WAIVER]).after


@pytest.mark.parametrize("own", ["", "\n[suites.a.gate]\nmax_delta = 1\n", TABLE.replace("7", "6")])
def test_a_waiver_follows_its_suite_and_all_else_stays(folder, own):
    def saved(text):
        return text.replace("\n", "\r\n").encode("utf-8-sig")

    assert after(folder, saved(SUITE + own + NEXT)) == saved(SUITE + own + TABLE + NEXT)


def test_a_cases_earlier_waiver_is_renewed(folder):
    old = '\n[[suites.a.waive]]\ncase = "7"\nreason = "old"\nuntil = 2001-01-01\nmax_penalty = 1\n'
    assert after(folder, SUITE + old + NEXT).decode() == SUITE + TABLE + NEXT


def test_an_inline_list_stays_inline(folder):
    text = after(folder, SUITE + 'waive = [{ case = "1", reason = "x" }]\n').decode()
    folder.write("goldsuite.toml", text)
    assert config.load(folder.root).suites["a"].settings.waive[1:] == [WAIVER]
    assert text.count("\n") == 4


def test_a_suite_that_is_an_inline_table_is_refused(folder):
    with pytest.raises(InputError, match="by hand"):
        after(folder, '[suites]\na = { task = "parse", golden = "g" }\n')
