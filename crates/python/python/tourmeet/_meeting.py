import asyncio
from collections.abc import AsyncGenerator, Mapping, Sequence
from contextlib import aclosing

from . import _native
from ._errors import InputError
from ._guests import Adviser, Row, Seat
from ._results import Results
from ._running import Running, caps


class Meeting:
    """One meeting. However it is run, it carries on from whatever is stored of it."""

    def __init__(
        self,
        job: _native.Job,
        results: Results,
        seats: Mapping[str, Seat],
        advisers: Sequence[Adviser],
    ) -> None:
        """Use `build_meeting`, `load_meeting`, `open_meeting` or `demo`."""
        self.id = job.first_id or ""
        self.results = results
        #: The caps, in US dollars and in tokens. Both count the calls that are stored already.
        self.max_cost: float | None = None
        self.max_tokens: int | None = None
        self._job = job
        self._seats = seats
        self._advisers = advisers
        self._running: Running | None = None

    def __repr__(self) -> str:
        return f"<Meeting {self.id}>"

    def run(self, *, show: bool = False) -> "Meeting":
        """Runs it to its end, in a script or a notebook. `show` prints the chat."""
        running = self._start(show)
        try:
            while (news := running.step()) is not None:
                for one in news:
                    if isinstance(one, str):
                        print(one, flush=True)
        finally:
            running.finish()
        return self

    async def run_cli(self) -> "Meeting":
        """Runs it to its end, and prints the chat as it happens."""
        async with aclosing(self._stream(show=True)) as stream:
            async for one in stream:
                if isinstance(one, str):
                    print(one, flush=True)
        return self

    async def events(self) -> AsyncGenerator[Row, None]:
        """Runs it, and yields each event of its log, the stored ones first."""
        async with aclosing(self._stream(show=False)) as stream:
            async for one in stream:
                if isinstance(one, dict):
                    yield one

    @property
    def final_plan(self) -> Row | None:
        """The last plan adopted, with its `stops` or its `choices`."""
        found = self._rows("meetings")
        proposal_id = found[0]["final_proposal_id"] if found else None
        return self.results._plan(proposal_id, self.id) if proposal_id else None

    @property
    def history(self) -> list[Row]:
        """Its rows of `actions`, in transcript order."""
        return sorted(self._rows("actions"), key=lambda row: row["seq"])

    @property
    def metrics(self) -> Row:
        """Its `end_reason`, its rows of `meeting_metrics` and `measures`, and its `participants`."""
        metrics: Row = {}
        for row in self._rows("meetings"):
            metrics = {"end_reason": row["end_reason"], "participants": self._rows("participants")}
        for row in self._rows("meeting_metrics") + self._rows("measures"):
            metrics |= row
        return metrics

    def _rows(self, table: str) -> list[Row]:
        query = f"SELECT * FROM {table} WHERE meeting_id = ?"
        return self.results.rows(query, self.id) if self.results.db.exists() else []

    def _start(self, show: bool) -> Running:
        if vacant := [name for name in self._job.remotes if name not in self._seats]:
            raise InputError(f"seats: has nothing to play {', '.join(vacant)}, who is `remote`")
        # A loop over the events may have been left without closing them.
        if self._running:
            self._running.replace()
        wants = {"events": True, "chat": show, "advice": bool(self._advisers)}
        self._running = Running(
            self._job,
            {"concurrency": 1, "wants": wants, **caps(self.max_cost, self.max_tokens)},
            lambda number: self.results._plan(f"{self.id}-{number}", self.id),
            self._seats,
            self._advisers,
        )
        return self._running

    async def _stream(self, show: bool) -> AsyncGenerator[Row | str, None]:
        running = self._start(show)
        try:
            while (news := await asyncio.to_thread(running.step)) is not None:
                for one in news:
                    yield one
        finally:
            running.stop()
            # The waits are short, so that a second Ctrl-C can end them.
            while await asyncio.to_thread(running.step) is not None:
                pass
