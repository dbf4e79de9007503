"""The report that `tourmeet report` writes, as data frames."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ._errors import InputError
from ._guests import Row

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl

_COUNTS = ("condition", "meetings", "finished", "failed", "unfinished", "without_plan", "unrated")
_LISTS = (
    "effects",
    "label_effects",
    "comparisons",
    "seat_comparisons",
    "judge_agreement",
    "versions",
)
_PAIRS = {
    "units": ("units", "units_against"),
    "missing": ("missing", "missing_against"),
    "bounds": ("bound_low", "bound_high"),
}


class Report:
    """A report on stored meetings. Each method takes one of the names in `frames`."""

    #: The names of the data frames.
    frames = ("conditions", "metrics", "by_label", "against_people", *_LISTS)

    def __init__(self, written: str) -> None:
        report = json.loads(written)
        #: Every figure, with the same keys as `tourmeet report --format json` has.
        self.json: Row = report["figures"]
        #: The largest effects, each as a sentence.
        self.findings: list[str] = self.json["findings"]
        #: What a reader must know before reading the figures.
        self.warnings: list[str] = report["caveats"]
        #: The whole report as Markdown.
        self.markdown: str = report["markdown"]

    def __repr__(self) -> str:
        return "\n".join([self.json["title"], *self.findings, *self.warnings])

    def rows(self, frame: str = "metrics") -> list[Row]:
        conditions = self.json["conditions"]
        if frame == "conditions":
            return [{key: one[key] for key in _COUNTS} for one in conditions]
        if frame == "metrics":
            return [row for one in conditions for row in _metrics(one)]
        if frame == "by_label":
            people = self.json["by_label"]
            return [{"label": one["label"], **row} for one in people for row in _metrics(one)]
        if frame == "against_people":
            sources = self.json["against_people"]
            return [{"source": one["source"], **row} for one in sources for row in _metrics(one)]
        if frame in _LISTS:
            return [_flat(row) for row in self.json[frame]]
        raise InputError(f"{frame!r} is not a frame; use one of: {', '.join(self.frames)}")

    def polars(self, frame: str = "metrics") -> pl.DataFrame:
        import polars as pl

        return pl.DataFrame(self.rows(frame), infer_schema_length=None)

    def pandas(self, frame: str = "metrics") -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame(self.rows(frame))


def _metrics(condition: Row) -> Iterator[Row]:
    """A row for each rate and each mean that has any observations."""
    for name, figure in _figures("", condition):
        if count := figure.get("n", figure.get("of")):
            yield {
                "condition": condition["condition"],
                "metric": name,
                "value": figure.get("mean", figure.get("rate")),
                "low": figure["low"],
                "high": figure["high"],
                "sd": figure.get("sd"),
                "n": count,
                "units": figure["units"],
            }


def _figures(prefix: str, table: Row) -> Iterator[tuple[str, Row]]:
    for key, value in table.items():
        if key == "answers":
            for answers in value:
                name = f"answers.{answers['question']}"
                if answers["mean"]:
                    yield name, answers["mean"]
                yield from ((f"{name}: {choice}", rate) for choice, rate in answers["shares"])
        elif isinstance(value, dict) and "units" in value:
            yield prefix + key, value
        elif isinstance(value, dict):
            yield from _figures(f"{key}.", value)


def _flat(row: Row) -> Row:
    """Gives each item of a pair a column of its own, and joins any other list into text."""
    flat: dict[str, Any] = {}
    for key, value in row.items():
        if key in _PAIRS:
            flat.update(zip(_PAIRS[key], value or (None, None), strict=True))
        else:
            flat[key] = "; ".join(value) if isinstance(value, list) else value
    return flat
