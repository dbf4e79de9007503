"""Persona agents hold a meeting, propose a group itinerary or a decision, and vote."""

from ._errors import CapReached, DatabaseError, Error, InputError, MeetingFailed
from ._guests import Adviser, Cue, Seat, Turn
from ._loading import build_meeting, demo, load_meeting, open_meeting, run_experiment
from ._meeting import Meeting
from ._native import VERSION as __version__
from ._results import Results

__all__ = [
    "Adviser",
    "CapReached",
    "Cue",
    "DatabaseError",
    "Error",
    "InputError",
    "Meeting",
    "MeetingFailed",
    "Results",
    "Seat",
    "Turn",
    "__version__",
    "build_meeting",
    "demo",
    "load_meeting",
    "open_meeting",
    "run_experiment",
]
