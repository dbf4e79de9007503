"""Persona agents hold a meeting, propose a group itinerary or a decision, and vote."""

from ._errors import CapReached, DatabaseError, Error, InputError, MeetingFailed
from ._guests import Adviser, Cue, Seat, Turn
from ._loading import build_meeting, demo, load_meeting, open_meeting, run_experiment
from ._meeting import Meeting
from ._native import VERSION as __version__
from ._recommenders import register_recommender
from ._report import Report
from ._results import Results
from ._rules import Count, TurnContext, register_turn_rule, register_voting_rule

__all__ = [
    "Adviser",
    "CapReached",
    "Count",
    "Cue",
    "DatabaseError",
    "Error",
    "InputError",
    "Meeting",
    "MeetingFailed",
    "Report",
    "Results",
    "Seat",
    "Turn",
    "TurnContext",
    "__version__",
    "build_meeting",
    "demo",
    "load_meeting",
    "open_meeting",
    "register_recommender",
    "register_turn_rule",
    "register_voting_rule",
    "run_experiment",
]
