"""Python objects that play a seat or give advice."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

Row = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Cue:
    """What a meeting wants of a seat now."""

    name: str
    turn: int
    phase: str
    task: str
    actions: list[str]
    asker: str | None
    question: str | None
    eligible: list[str]
    among: list[int]
    #: The plan that was last adopted, and the one being voted on.
    current_plan: Row | None
    proposal: Row | None
    #: Why this seat's last plan was refused, if it is being asked again.
    refusal: str | None
    #: All that this seat may know.
    events: list[Row] = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class Turn:
    """A turn of conversation that is about to be taken."""

    turn: int
    speaker: str
    current_plan: Row | None
    #: The whole log, private steps included.
    events: list[Row] = field(repr=False)


class Seat(Protocol):
    def act(self, cue: Cue, /) -> Mapping[str, Any]:
        """Returns a move, like `{"action": "accept", "message": "Fine."}`."""


class Adviser(Protocol):
    @property
    def name(self) -> str: ...

    def advise(self, turn: Turn, /) -> str | None:
        """Returns words for the whole table, or nothing."""
