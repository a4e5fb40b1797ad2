"""`gate --watch`: judging a project again whenever one of its files is saved."""

import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NoReturn

from goldsuite.cli import terminal
from goldsuite.cli.reporting import Report
from goldsuite.cli.saves import Saves
from goldsuite.cli.unjudged import until_judged
from goldsuite.files.disk import shown
from goldsuite.model.diffs import Verdict, warnings
from goldsuite.model.errors import GoldsuiteError, InputError, some
from goldsuite.reports import rounds, text
from goldsuite.runner.attempting import attempting
from goldsuite.runner.retrial import Retrial
from goldsuite.suites import config
from goldsuite.suites.selection import Selection


class Watch:
    """The first verdict is reported whole, and each later one by what has changed."""

    def __init__(
        self,
        judge: Callable[[config.Project], Verdict],
        report: Report,
        suites: Sequence[str],
        selection: Selection,
    ) -> None:
        if report.format != "text" and report.output is None:
            cause = f"--watch writes text to the terminal, not {report.format}"
            raise InputError(cause, "Add --output FILE: it is written anew after each run.")
        self._judge = judge
        self._report = report
        self._suites = suites
        self._selection = selection
        self._style = replace(report.style, colour=terminal.has_colour(sys.stdout))
        self._last: Verdict | None = None

    def run(self, project: config.Project) -> NoReturn:
        """Until it is interrupted. A mistake in the project is shown, and awaits its cure."""
        saves = Saves(project.root, project.inputs(), self._report.output)
        while True:
            try:
                with (
                    until_judged(self._report.format, self._report.output),
                    attempting(project.root, self._suites),
                ):
                    self._round(config.load(project.root))
            except GoldsuiteError as error:
                terminal.complain(str(error))
            terminal.tell("Watching for changes; Ctrl-C stops.")
            changed = saves.after_a_run()
            terminal.say(f"\n{time.strftime('%H:%M:%S')} {some(map(shown, changed))} changed")

    def _round(self, project: config.Project) -> None:
        retrial = Retrial(project, terminal.Bars())
        for score in retrial.scores(self._last) if self._last is not None else ():
            terminal.write(text.document([rounds.retrial(score)], self._style))
        verdict = self._judge(retrial.built_project())
        last = self._last
        self._last = verdict
        if self._report.output:
            self._report.send(verdict, project, self._selection)
        else:
            known = warnings(last) if last is not None else []
            self._report.deliver([w for w in warnings(verdict) if w not in known], ())
        if last is None:
            terminal.write(text.render(verdict, self._style))
        else:
            terminal.write(text.document(rounds.news(last, verdict, self._style), self._style))
