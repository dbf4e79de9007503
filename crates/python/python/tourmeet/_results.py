from __future__ import annotations

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _native
from ._guests import Row
from ._report import Report

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl

Value = str | float | None


class Results:
    """A database of meetings. Each method takes a table's name, or a query and its parameters."""

    def __init__(self, db: str | PathLike[str] = "tourmeet.db") -> None:
        self.db = Path(db).expanduser().absolute()

    def __repr__(self) -> str:
        return f"Results({str(self.db)!r})"

    def rows(self, query: str, *parameters: Value) -> list[Row]:
        columns = self._columns(query, parameters)
        values = (values for _, values in columns.values())
        return [dict(zip(columns, row, strict=True)) for row in zip(*values, strict=True)]

    def polars(self, query: str, *parameters: Value) -> pl.DataFrame:
        import polars as pl

        types = {"INTEGER": pl.Int64, "REAL": pl.Float64, "TEXT": pl.String}
        columns = self._columns(query, parameters).items()
        return pl.DataFrame(
            [
                pl.Series(name, values, types.get(kind), strict=False)
                for name, (kind, values) in columns
            ]
        )

    def pandas(self, query: str, *parameters: Value) -> pd.DataFrame:
        import pandas as pd

        columns = self._columns(query, parameters).items()
        return pd.DataFrame({name: values for name, (_, values) in columns})

    def report(
        self,
        experiment: str | None = None,
        *,
        all: bool = False,
        by: str | Sequence[str] = (),
        rated_by: str | None = None,
        reference: str | Sequence[str] = (),
    ) -> Report:
        """The report that `tourmeet report` gives for the flags with the same names."""
        factors = by.split(",") if isinstance(by, str) else by
        levels = [reference] if isinstance(reference, str) else reference
        return Report(_native.report(self.db, experiment, all, factors, rated_by, levels))

    def _columns(
        self, query: str, parameters: tuple[Value, ...]
    ) -> dict[str, tuple[str, list[Any]]]:
        sql = f'SELECT * FROM "{query}"' if query.isidentifier() else query
        columns: dict[str, tuple[str, list[Any]]] = {}
        for name, declared, values in _native.select(self.db, sql, parameters):
            while name in columns:
                name += "_"
            # A computed column has no declared type, and a union's is its first part's.
            held = {type(value) for value in values} - {type(None)}
            fits = held <= {{"INTEGER": int, "REAL": float, "TEXT": str}.get(declared)}
            columns[name] = (declared if fits else "NULL", values)
        return columns

    def _plan(self, proposal_id: str, meeting_id: str) -> Row | None:
        def of(table: str, columns: str) -> list[Row]:
            query = f"SELECT {columns} FROM {table} WHERE meeting_id = ? AND proposal_id = ?"
            return self.rows(query, meeting_id, proposal_id)

        found = of("proposals", "number, proposer, total_cost, currency")
        if not found:
            return None
        if choices := of("choices", "issue, option"):
            return {**found[0], "choices": {row["issue"]: row["option"] for row in choices}}
        return {**found[0], "stops": of("stops", _STOP)}


_STOP = """name, place, description, start_time, stay_duration, cost, transport_mode,
           transport_cost, travel_time_from_previous"""
