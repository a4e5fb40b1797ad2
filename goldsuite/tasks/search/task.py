"""The search task's side of the task protocol."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import Any, Self

import msgspec
from msgspec.structs import replace

from goldsuite import plugins
from goldsuite.model.abilities import (
    Shortfall,
    TaskChecks,
    TaskGrading,
    TaskInputs,
    TaskOutputs,
    TaskWording,
    both_sides,
)
from goldsuite.model.case_scores import CaseScore, Runs
from goldsuite.model.cases import Case, Outcome, Record
from goldsuite.model.divergences import NO_OUTPUT, Comparison, Divergence, Kind
from goldsuite.model.errors import InputError
from goldsuite.model.metrics import Metric
from goldsuite.model.slices import Slicing
from goldsuite.model.task import Task
from goldsuite.model.views import Figure, Note, Table
from goldsuite.tasks.search import (
    judging,
    listings,
    movement,
    rates,
    relevance,
    remarks,
    transcript,
)
from goldsuite.tasks.search.corpus import QueryCorpus
from goldsuite.tasks.search.formats.base import JudgementFormat
from goldsuite.tasks.search.function import as_engine
from goldsuite.tasks.search.grading import graded, unjudged
from goldsuite.tasks.search.movement import HitMovement
from goldsuite.tasks.search.options import SearchOptions
from goldsuite.tasks.search.queries import Engine, Hit, Malformed, Query, Reply, Unavailable
from goldsuite.tasks.search.rates import QueryFacts, Rocof, State
from goldsuite.tasks.search.transcript import Recorder, RequestPlan, Transcript
from goldsuite.tasks.search.trial import Relation, Skip, Trial, Violation

_STATES: tuple[State, ...] = ("violated", "held", "skipped")
_WITHOUT_RANK = {"unstable": "other hits", "query-rejected": "an error"}
_SYSTEM = 'python = "engine:search"  # search(text, *, fields, filters, limit) gives its hits'


@dataclass(frozen=True, eq=False)
class SearchTask(Task):
    """Relations between queries, relevance judgements, or both."""

    name = "search"
    kinds = MappingProxyType(
        {
            **dict.fromkeys(listings.KINDS, Kind("relation")),
            relevance.KIND: Kind("query"),
            NO_OUTPUT: Kind("query"),
        }
    )
    traits = ("relation",)
    slicing = Slicing(headline=("MRR", "MAP", relevance.NDCG))
    option_names = tuple(SearchOptions.model_fields)
    given: SearchOptions | None = None
    """With no options it scores files, where all there is to go by is judgements."""

    @cached_property
    def options(self) -> SearchOptions:
        return self.given or SearchOptions()

    @property
    def is_judged(self) -> bool:
        return self.binding.has_golden or self.given is None

    @cached_property
    def relations(self) -> dict[str, Relation]:
        if self.is_judged and "relations" not in self.options.model_fields_set:
            return {}
        return {name: plugins.load("relations", name) for name in self.options.relations}

    @cached_property
    def counts(self) -> Sequence[str]:  # type: ignore[override]
        states = (f"{name} {state}" for name in self.relations for state in _STATES)
        return [*states, "hits", "order", *relevance.COUNTS]

    @cached_property
    def plan(self) -> RequestPlan:
        options = self.options
        about = {n: options.keys.get(n, options.key(r.about)) for n, r in self.relations.items()}
        return RequestPlan(about, options.follow_up, options.window)

    @cached_property
    def keys(self) -> list[str]:
        """The keys of a hit that are recorded."""
        always = self.options.key("title"), self.options.key("venue")
        return list(dict.fromkeys((*always, *self.plan.relations.values())))

    @classmethod
    def configured(cls, options: Mapping[str, Any], root: Path) -> Self:
        task = cls(SearchOptions.model_validate(dict(options))).bind(root=root)
        if task.options.catalogue is None and (names := task._needing_catalogue()):
            raise InputError(
                f"the relation {names[0]} has no records to look for",
                'Add `catalogue = "corpora/catalogue.jsonl"`: what the engine should hold.',
            )
        return task

    def bind(self, **known: Any) -> Self:
        for format in known.get("formats", ()):
            if not isinstance(format, JudgementFormat):
                cure = "Give the judgements as the golden, and then the run."
                raise InputError(f"the golden holds hits ({format.name}), not judgements", cure)
        return super().bind(**known)

    def _needing_catalogue(self) -> list[str]:
        return [name for name, relation in self.relations.items() if relation.needs_catalogue]

    @property
    def _files(self) -> list[Path]:
        named = self.options.catalogue
        return [self.binding.root / named.replace("\\", "/")] if named else []

    def _corpus(self, path: Path | None, encoding: str | None) -> Iterable[Record]:
        corpus = QueryCorpus(self.options, self.binding.root, encoding)
        catalogue = next(iter(self._files), None)
        if catalogue and not catalogue.is_file():
            raise InputError(
                f"the catalogue {self.options.catalogue} is not a file",
                "Correct the path, which starts from the folder of goldsuite.toml.",
            )
        if (path := path or catalogue) is None:
            raise InputError(
                "the suite has no queries",
                'Add `corpus = "corpora/keywords.txt"`: one query a line, or records to draw from.',
            )
        queries = corpus.queries(path)
        if catalogue and (names := self._needing_catalogue()):
            keys = list(dict.fromkeys((self.plan.relations[names[0]], *self.keys)))
            corpus.give_items(queries, catalogue, keys)
        return queries

    def converse(self, case: Case, function: Callable[..., Any]) -> Outcome:
        """Put a case to a Python function, which may raise `CallFailed`."""
        return self.put(case, as_engine(function))

    def put(self, case: Case, engine: Engine) -> Outcome:
        """Put a case and its follow-ups to an engine. The latency is that of the source query."""
        recording = Recorder(engine, self.keys)
        item = judging.item_of(case)
        try:
            started = time.perf_counter()
            refusal = recording.reply(Query(case.text), self._limits[0]).error
            seconds = time.perf_counter() - started
            if refusal := refusal or recording.reply(Query(case.text), self._limits[-1]).error:
                return Outcome.failed(case, f"the engine refused the query: {refusal}")
            self._try_all(case.text, item, recording.reply)
        except Unavailable as error:
            return Outcome.not_run(case, str(error))
        except Malformed as error:
            return Outcome.failed(case, f"malformed output: {error}")
        recorded = Transcript(case.id, self.plan, item, recording.replies)
        return Outcome.answered(case, transcript.write(recorded), seconds)

    @property
    def _limits(self) -> list[int]:
        """How many hits the source query is asked for: by the relations, and by judgements."""
        window = self.options.window
        limits = [window] if self.relations else []
        if self.is_judged:
            limits.append(max(window, relevance.DEPTH))
        return sorted(set(limits or [window]))

    @property
    def requests_per_case(self) -> int:
        """The source query, and a follow-up for each relation. A violation takes more."""
        return len(self._limits) + len(self.relations)

    def _try_all(
        self, text: str, item: Hit | None, reply: Callable[[Query, int, bool], Reply]
    ) -> tuple[dict[str, State], dict[str, Violation]]:
        states: dict[str, State] = {}
        violations: dict[str, Violation] = {}
        for name, relation in self.relations.items():
            trial = Trial(text, self.plan.relations[name], self.options, item, reply)
            try:
                violation = relation.check(trial)
            except Skip:
                states[name] = "skipped"
                continue
            states[name] = "violated" if violation else "held"
            if violation:
                violations[name] = violation
        return states, violations

    def _replay(self, output: str) -> tuple[Transcript, dict[str, State], dict[str, Violation]]:
        """On the record's own query and item, so that a changed catalogue hides no case."""
        recorded = transcript.read(output)
        if recorded.is_from_file:
            return recorded, dict.fromkeys(self.relations, "skipped"), {}
        recorded.plan.check_covers(self.plan)
        return recorded, *self._try_all(recorded.source.text, recorded.item, recorded.reply)

    @cached_property
    def inputs(self) -> TaskInputs:
        return TaskInputs(files=self._files, corpus=self._corpus, needs_golden=not self.relations)

    @cached_property
    def outputs(self) -> TaskOutputs:
        return TaskOutputs(_keep)

    @cached_property
    def wording(self) -> TaskWording:
        return TaskWording(
            "relation",
            ("relation",),
            self._describe,
            self._glossary(),
            system=_SYSTEM,
        )

    @cached_property
    def checks(self) -> TaskChecks:
        return TaskChecks(shortfalls=self._shortfalls, limit_names=("min_overlap",))

    @cached_property
    def grading(self) -> TaskGrading:
        ungraded = unjudged if self.is_judged else lambda case, output: []
        scale = "0 is not relevant; from 1 up, higher is better."
        return TaskGrading(ungraded, graded, "01234", scale)

    def compare(
        self, cases: Sequence[Case], output: str, ignore_features: frozenset[str]
    ) -> list[Comparison]:
        judged = relevance.judged_in(cases[0].golden)
        if (ids := transcript.ranking_in(output)) is not None:
            return [self._of_run_file(ids, judged)]
        recorded, states, violations = self._replay(output)
        source = recorded.reply(recorded.source, self.options.window)
        hits = {hit["id"]: len(hit.keys() & self.keys) for hit in source.hits}
        title = self.options.key("title")
        missed = [
            (name, found.kind, found.missed["id"], listings.text(found.missed, title))
            for name, found in violations.items()
            if found.missed
        ]
        divergences = [self._divergence(name, found) for name, found in violations.items()]
        facts = QueryFacts(states, hits, missed)
        comparison = Comparison(divergences, facts.counts(), _sides, facts, empty=not hits)
        if judged:
            ranking = recorded.ranking()
            judging.check_depth(comparison, ranking)
            judging.add(comparison, facts, ranking.ids, judged)
        else:
            comparison.untested = all(state == "skipped" for state in states.values())
        return [comparison]

    def _of_run_file(self, ids: list[str], judged: relevance.Judged | None) -> Comparison:
        hits = dict.fromkeys(ids[: self.options.window], int("id" in self.keys))
        facts = QueryFacts(dict.fromkeys(self.relations, "skipped"), hits)
        comparison = Comparison(
            [], facts.counts(), _sides, facts, empty=not ids, untested=not judged
        )
        if judged:
            judging.add(comparison, facts, ids, judged)
        if self.relations:
            comparison.notes += ("a run file has no follow-ups, so the relations are skipped",)
        return comparison

    def _divergence(self, name: str, found: Violation) -> Divergence:
        gold, test = (
            msgspec.json.encode(r.query).decode() for r in (found.source, found.follow_up)
        )
        place = list(self.relations).index(name)
        return Divergence(found.kind, name, gold, test, place, found.rank or -1, name, name)

    def unanswered(self, case: Case) -> Comparison:
        facts = QueryFacts(dict.fromkeys(self.relations, "skipped"))
        is_judged = relevance.judged_in(case.golden) is not None
        counts = {**facts.counts(), "judged": is_judged}
        return Comparison([Divergence(NO_OUTPUT, "")], counts, facts=facts)

    def metrics(self, counts: Mapping[str, Any], /) -> dict[str, Metric]:
        metrics = relevance.metrics(counts) if self.is_judged else {}
        for name in self.relations:
            metrics[name] = Rocof.of(*(counts[f"{name} {state}"] for state in _STATES))
        return metrics

    def figures(
        self, cases: Sequence[Case], index: int, output: str, divergences: Sequence[Divergence]
    ) -> tuple[Figure | None, Figure | None]:
        judged = relevance.judged_in(cases[index].golden)
        query = cases[index].text
        if not output:
            return listings.of_grades(query, judged.grades) if judged else None, None
        recorded, _, violations = self._replay(output)
        if not (judged or recorded.is_from_file or violations):
            return None, listings.of_replies(recorded.replies, self.options)
        demands = {name: relation.expects for name, relation in self.relations.items()}
        shown = listings.of_violations(violations, demands, self.options)
        if not (judged or recorded.is_from_file):
            return None, shown
        reply = recorded.ranking()
        ranking = listings.of_ranking(reply, judged, self.options)
        shown.listings.append(ranking)
        if not judged:
            return None, shown
        is_charged = any(d.kind == relevance.KIND and not d.ignored for d in divergences)
        grades = judged.grades_for(reply.ids)
        return listings.of_grades(query, grades, ranking if is_charged else None), shown

    def _describe(self, divergence: Divergence) -> tuple[str, str]:
        if divergence.kind == relevance.KIND:
            return both_sides(divergence)
        rank = divergence.test_place
        found = f"at rank {rank}" if rank > 0 else _WITHOUT_RANK.get(divergence.kind, "not found")
        return self.relations[divergence.at].expects, found

    def _glossary(self) -> dict[str, str]:
        terms = {"overlap": movement.EXPLANATION}
        if self.relations:
            terms |= {"ROCOF": rates.EXPLANATION, **listings.KINDS}
        if self.is_judged:
            terms |= {**relevance.GLOSSARY, relevance.KIND: "It costs 1 less the query's nDCG@10."}
        return terms

    def tables(self, runs: Runs) -> list[Table]:
        if not self.relations:
            return []
        return rates.tables(runs, list(self.relations), self.options.batch)

    def diff_tables(self, old: Runs, new: Runs) -> list[Table]:
        return [*rates.diff_tables(old, new), HitMovement.between(old[0], new[0]).table()]

    def remarks(self, old: Sequence[CaseScore] | None, new: Sequence[CaseScore]) -> list[Note]:
        notes = list(remarks.untested(new))
        if old is not None:
            notes.append(HitMovement.between(old, new).note())
        if self.is_judged:
            notes.append(remarks.unjudged(old, new))
        return notes

    def _shortfalls(
        self, old: Sequence[CaseScore] | None, new: Sequence[CaseScore]
    ) -> Iterator[Shortfall]:
        least = self.options.min_overlap
        if old is None and least is not None:
            raise InputError(
                "min_overlap has no baseline to compare the hits with",
                'Give --baseline, or set `baseline = "VERSION"` beside it.',
            )
        if old is None:
            yield from ((reason, ()) for reason in rates.untested(new, list(self.relations)))
            return
        yield from rates.losses(old, new, self.options.max_loss)
        if not self.is_judged:
            yield from rates.lost_records(old, new, self.options.max_loss)
        if least is not None:
            yield from HitMovement.between(old, new).under(least)


def _sides(divergence: Divergence) -> tuple[dict[str, str], dict[str, str]]:
    return {"relation": divergence.at}, {"relation": divergence.at}


def _keep(case: Case, output: str) -> str:
    return transcript.write(replace(transcript.read(output), id=case.id))


PLUGIN = SearchTask
