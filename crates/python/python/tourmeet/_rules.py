"""Voting rules and turn rules written in Python."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from . import _native
from ._errors import InputError
from ._running import log

Asked = TypeVar("Asked")


@dataclass(frozen=True, kw_only=True)
class Count:
    """The ballots on one valid proposal, once every voter has had a turn."""

    #: The number of participants, the proposer included.
    people: int
    #: Who made the proposal, or None if it is the mediator's compromise.
    proposer: str | None
    #: Each voter's "accept", "reject" or "abstain", or their score from 1 to 10.
    ballots: dict[str, str | int]
    #: The ballots that adopted the current plan, if there is one.
    current: dict[str, str | int] | None
    #: The number of ballots that accept.
    accepts: int
    #: The number of participants besides the proposer.
    others: int


@dataclass(frozen=True, kw_only=True)
class TurnContext:
    """The state of a meeting between two turns."""

    #: Either "conversation" or "voting".
    phase: str
    #: Those who may go next, in seat order. There are at least two.
    eligible: list[str]
    #: Who had the last conversation turn. In a vote, the last voter or else the proposer.
    last: str | None
    #: The number of each person's latest conversation turn, or 0.
    last_turn: dict[str, int]
    #: How far each person has moved from their first proposal, from 0 to 1.
    concession: dict[str, float]
    #: A random number for this turn. Drawing from anything else makes a meeting unrepeatable.
    seed: int


def register_voting_rule(
    name: str,
    decide: Callable[[Count], bool | tuple[bool, str]],
    *,
    description: str,
    uses_scores: bool = False,
) -> None:
    """Lets the scenarios that are loaded from now on use `name` as their `voting_rule`.

    `decide` returns whether the proposal is adopted, alone or with a tally such as "2 of 3 in
    favour". The participants are told the tally, and also `description`, which is one sentence
    on how a proposal is adopted. With `uses_scores`, everyone gives a score from 1 to 10.
    Otherwise everyone but the proposer accepts or rejects.

    `decide` is called on another thread, for many meetings, so it should be quick and keep no
    state. If it raises, the meeting fails with its message and can be carried on later.

    Registering a name again replaces its rule. A meeting's id does not follow from the rule's
    code, so give a rule that decides differently a new name.
    """
    _check(name, decide)
    if not isinstance(description, str):
        raise InputError("description: must be one sentence of text")

    def call(keys: str) -> tuple[bool, str]:
        verdict = _ask(name, decide, Count(**json.loads(keys)))
        is_pair = isinstance(verdict, tuple) and len(verdict) == 2
        adopted, tally = verdict if is_pair else (verdict, "")
        # A comparison of NumPy values gives a bool of NumPy's own.
        adopted = adopted.tolist() if hasattr(adopted, "tolist") else adopted
        if not (isinstance(adopted, bool) and isinstance(tally, str)):
            raise TypeError(f"it must return True or False, alone or with text, not {verdict!r}")
        return adopted, tally

    _native.register_voting_rule(name, call, description, bool(uses_scores))


def register_turn_rule(name: str, choose: Callable[[TurnContext], str]) -> None:
    """Lets the scenarios loaded from now on use `name` as their `turn_rule` or `vote_turn_rule`.

    `choose` returns one of the names in `eligible`, and is not called if there is only one. Any
    other name fails the meeting. In other ways it is like the function of a voting rule.
    """
    _check(name, choose)

    def call(keys: str) -> str:
        chosen = _ask(name, choose, TurnContext(**json.loads(keys)))
        if not isinstance(chosen, str):
            raise TypeError(f"it must return a name, not {chosen!r}")
        return chosen

    _native.register_turn_rule(name, call)


def _check(name: object, rule: object) -> None:
    if not isinstance(name, str):
        raise InputError("name: must be text")
    if not callable(rule):
        raise InputError(f"{name}: the rule must be a function")


def _ask(name: str, rule: Callable[[Asked], object], asked: Asked) -> Any:
    try:
        return rule(asked)
    except Exception:
        # Only the message reaches the meeting's log, and the rule's author needs the traceback.
        log.exception("the rule %s raised an exception", name)
        raise
