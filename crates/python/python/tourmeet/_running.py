"""Polls a native run for what has happened, and calls its Python seats and advisers."""

import atexit
import json
import logging
import math
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date, time
from decimal import Decimal
from os import PathLike, fspath
from typing import Any

from . import _native
from ._errors import CapReached, DatabaseError, Error, InputError, MeetingFailed
from ._guests import Adviser, Cue, Row, Seat, Turn

log = logging.getLogger("tourmeet")


def to_json(value: Any) -> str:
    try:
        text = json.dumps(value, default=_plain, allow_nan=False, ensure_ascii=False)
        # Encoding refuses a lone surrogate, which Rust cannot hold in a string.
        return text.encode().decode()
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"{error}; give text, numbers, lists and dicts") from None


def _plain(value: Any) -> Any:
    if isinstance(value, PathLike):
        return fspath(value)
    if isinstance(value, time):
        return value.isoformat("minutes")
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, Decimal):
        return float(value)
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"a {type(value).__name__} cannot be used here")


def whole(name: str, value: Any, least: int, most: int = 2**63 - 1) -> int | None:
    if value is None:
        return None
    if not (hasattr(value, "__float__") and least <= value <= most and value % 1 == 0):
        raise InputError(f"{name}: must be a whole number from {least} to {most}")
    return int(value)


def caps(max_cost: float | None, max_tokens: int | None) -> Row:
    if max_cost is not None and not (
        hasattr(max_cost, "__float__") and math.isfinite(max_cost) and 0 <= max_cost < 1e15
    ):
        raise InputError("max_cost: must be a number of US dollars, from 0")
    cost = None if max_cost is None else f"{max_cost:.8f}"
    return {"max_cost": cost, "max_tokens": whole("max_tokens", max_tokens, 0)}


class Running:
    def __init__(
        self,
        job: _native.Job,
        settings: Row,
        plan: Callable[[int], Row | None] = lambda _: None,
        seats: Mapping[str, Seat] | None = None,
        advisers: Sequence[Adviser] = (),
    ) -> None:
        self._run = _native.Run(job, to_json(settings))
        self._plan = plan
        self._seats = seats or {}
        self._advisers = advisers
        self._events: list[Row] = []
        self._cues: list[Row] = []
        self._played: set[tuple[int, str]] = set()
        self._refusals: dict[int, str | None] = {}
        self._failure: Error | None = MeetingFailed("the run broke off; run it again")
        self._is_stopping = False
        self._is_playing = False
        self._is_replaced = False
        _under_way.add(self)

    def step(self) -> list[Row | str] | None:
        """Returns new events and lines of chat after a short wait at most, or None at the end."""
        if (news := self._run.news()) is None:
            _under_way.discard(self)
            if self._is_replaced:
                self._is_replaced = False
                raise MeetingFailed("a later run of the same Meeting has taken over")
            if self._failure and not self._is_stopping:
                raise self._failure
            return None
        try:
            told = [one for kind, content in json.loads(news) for one in self._take(kind, content)]
            if self._cues and not (self._is_stopping or self._is_playing):
                self._play(self._cues[0])
        except StopIteration as error:
            # It cannot be passed through a future, which would never be done.
            raise RuntimeError("a seat or an adviser raised StopIteration") from error
        return told

    def replace(self) -> None:
        """Ends this run, because a later run of the same meeting is about to start."""
        was_wanted = self in _under_way and not self._is_stopping
        self.finish()
        self._is_replaced = was_wanted

    def stop(self) -> None:
        self._is_stopping = True
        self._run.stop()

    def finish(self) -> None:
        """Stops, and waits for the calls in flight, which are paid for, to be stored."""
        self.stop()
        while self._run.news() is not None:
            pass
        _under_way.discard(self)

    def _take(self, kind: str, content: Any) -> Iterable[Row | str]:
        match kind:
            case "event":
                self._events.append(content)
                return [content]
            case "text":
                return [content]
            case "cues":
                self._cues = content
            case "played":
                seat, refusal = content
                self._refusals[seat] = refusal
                self._is_playing = False
            case "consult" if not self._is_stopping:
                self._consult(content)
            case "retrying":
                log.warning("retrying %s", content)
            case "stopped":
                log.info("%s", content)
            case "broken":
                self._failure = DatabaseError(content)
            case "end" if content["cap"]:
                self._failure = CapReached(f"{content['cap']} is reached; raise it to carry on")
            case "end" if content["errors"]:
                self._failure = MeetingFailed("\n".join(content["errors"]))
            case "end":
                self._failure = None
        return []

    def _current_plan(self) -> Row | None:
        for event in reversed(self._events):
            if event.get("adopted") or event["kind"] == "arbitrated":
                return self._plan(event["number"])
        return None

    def _consult(self, about: Row) -> None:
        turn = Turn(**about, current_plan=self._current_plan(), events=list(self._events))
        for adviser in self._advisers:
            words = adviser.advise(turn)
            if not isinstance(words, str | None):
                raise InputError(f"{adviser.name}: advise() must return text or None")
            if words:
                self._run.advise(adviser.name, words)
        self._run.proceed()

    def _play(self, cue: Row) -> None:
        keys = dict(cue)
        cue_id = keys.pop("id")
        seat = keys.pop("seat")
        refusal = self._refusals.get(seat)
        # A refused plan brings a new cue. Any other refusal is the seat's own bug.
        if (seat, cue_id) in self._played:
            raise InputError(f"{cue['name']}, in turn {cue['turn']}: {refusal}")
        opened = sum(event["kind"] == "vote_opened" for event in self._events)
        proposal = self._plan(opened) if cue["phase"] == "voting" else None
        asked = Cue(
            **keys,
            current_plan=self._current_plan(),
            proposal=proposal,
            refusal=refusal if cue["task"] == "proposal" else None,
        )
        move = self._seats[cue["name"]].act(asked)
        if not isinstance(move, Mapping):
            raise InputError(f"{cue['name']}: act() must return a dict, with an `action`")
        self._played.add((seat, cue_id))
        given = {key: value for key, value in move.items() if value is not None}
        self._run.play(seat, cue_id, to_json(given))
        self._is_playing = True


_under_way: set[Running] = set()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_under_way.clear)


@atexit.register
def _store_calls_in_flight() -> None:
    """An event loop that ends does not wait for a generator that was left open."""
    for running in list(_under_way):
        running.finish()
