"""The report of `compare`."""

from collections.abc import Iterator
from dataclasses import asdict
from statistics import fmean, median

from goldsuite.model.contrasts import Contrasts, MeasureTest
from goldsuite.model.views import Cell, Table
from goldsuite.reports import json
from goldsuite.reports.document.blocks import Block, Grid, Heading, Paragraph, grid
from goldsuite.reports.document.wording import SIGNIFICANT
from goldsuite.reports.style import Style


def fields(result: Contrasts) -> json.Fields:
    return {"relations": list(map(asdict, result.rankings)), "warnings": result.warnings}


def outline(result: Contrasts, style: Style) -> Iterator[Block]:
    for ranking in result.rankings:
        verdict = "Significant" if ranking.p_value < SIGNIFICANT else "Not significant"
        test = f": Kruskal-Wallis H = {ranking.h:.2f}, p = {ranking.p_value:.2g}"
        yield Heading(ranking.name, 1)
        yield Paragraph([[(verdict, "strong"), (test, "")]])
        yield _samples(ranking)
        yield _pairs(ranking)


def _samples(ranking: MeasureTest) -> Grid:
    ordered = sorted(ranking.samples, key=lambda sample: fmean(sample.observations))
    rows: list[tuple[Cell, ...]] = [
        (s.name, len(own := s.observations), fmean(own), median(own), min(own), max(own))
        for s in ordered
    ]
    columns = ("", "observations", "mean", "median", "min", "max")
    return grid(Table("samples", "ROCOF, lowest first", columns, rows), rows)


def _pairs(ranking: MeasureTest) -> Grid:
    rows: list[tuple[Cell, ...]] = [
        (
            f"{pair.first} vs {pair.second}",
            f"{pair.u:g}",
            f"{pair.p_value:.2g}",
            f"{pair.p_holm:.2g}",
            pair.lower if pair.p_holm < SIGNIFICANT else "neither",
        )
        for pair in ranking.pairs
    ]
    columns = ("pair", "U", "p", "Holm p", "fails less")
    return grid(Table("pairs", "Mann-Whitney tests", columns, rows), rows)
