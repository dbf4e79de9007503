"""Making meetings from arguments, files and stored ids."""

import warnings
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from . import _native
from ._errors import InputError
from ._guests import Adviser, Row, Seat
from ._meeting import Meeting
from ._results import Results
from ._running import Running, caps, to_json, whole

if TYPE_CHECKING:
    from typing_extensions import Unpack

FilePath = str | PathLike[str]


class Resuming(TypedDict, total=False):
    db: FilePath
    config: FilePath | None
    max_cost: float | None
    max_tokens: int | None
    seats: Mapping[str, Seat]
    advisers: Sequence[Adviser]


class Options(Resuming, total=False):
    model: str | None
    seed: int | None
    set: Mapping[str, Any]


def build_meeting(
    title: str | None = None,
    global_goals: str | Sequence[str] | None = None,
    participants: Sequence[Mapping[str, Any]] | None = None,
    constraints: Mapping[str, Any] | str | None = None,
    settings: Mapping[str, Any] | None = None,
    **keys: Any,
) -> Meeting:
    """A meeting from a scenario file's keys, and any of the options of `load_meeting`."""
    named = {
        "title": title,
        "global_goals": global_goals,
        "participants": participants,
        "constraints": constraints,
        "settings": settings,
    }
    keys = {key: value for key, value in named.items() if value is not None} | keys
    options = {key: keys.pop(key) for key in Options.__optional_keys__ & keys.keys()}
    return _meeting({"keys": to_json(keys)}, options)


def load_meeting(path: FilePath, **options: "Unpack[Options]") -> Meeting:
    """The meeting of a scenario file."""
    return _meeting({"file": Path(path).expanduser()}, options)


def demo(
    kind: Literal["tour", "trip", "decision"] = "tour", **options: "Unpack[Options]"
) -> Meeting:
    """A bundled meeting, which needs no key and no server."""
    if kind not in ("tour", "trip", "decision"):
        raise InputError('kind: must be "tour", "trip" or "decision"')
    return _meeting(kind, options)


def open_meeting(meeting_id: str, **options: "Unpack[Resuming]") -> Meeting:
    """A stored meeting, to read or to carry on. Any unique start of its id will do."""
    return _meeting({"stored": meeting_id}, options, Resuming.__optional_keys__)


def run_experiment(
    path: FilePath,
    *,
    model: str | None = None,
    seed: int | None = None,
    repeat: int | None = None,
    set: Mapping[str, Any] | None = None,
    concurrency: int | None = None,
    max_cost: float | None = None,
    max_tokens: int | None = None,
    db: FilePath = "tourmeet.db",
    config: FilePath | None = None,
) -> Results:
    """Runs an experiment or a file of scenarios. Running it again finishes what is missing."""
    results = Results(db)
    options = {"model": model, "seed": seed, "repeat": repeat, "set": set, "config": config}
    job = _job({"file": Path(path).expanduser()}, options, results)
    settings = {
        "concurrency": whole("concurrency", concurrency, 1, 65_535),
        "wants": {"events": False, "chat": False, "advice": False},
    }
    if job.remotes:
        raise InputError(f"{path}: has a `remote` seat; hold it with load_meeting(seats=…)")
    running = Running(job, settings | caps(max_cost, max_tokens))
    try:
        while running.step() is not None:
            pass
    finally:
        running.finish()
    return results


def _meeting(
    source: Row | str,
    options: Mapping[str, Any],
    known: frozenset[str] = Options.__optional_keys__,
) -> Meeting:
    if unknown := options.keys() - known:
        raise TypeError(f"{min(unknown)} is not an option; use {', '.join(sorted(known))}")
    results = Results(options.get("db", "tourmeet.db"))
    job = _job(source, options, results)
    if job.count != 1:
        raise InputError(f"this comes to {job.count} meetings; use run_experiment")
    seats = options.get("seats") or {}
    if unknown_seats := seats.keys() - job.remotes:
        raise InputError(
            f"seats: {min(unknown_seats)!r} is not among the `remote` seats {job.remotes}"
        )
    meeting = Meeting(job, results, seats, tuple(options.get("advisers") or ()))
    meeting.max_cost = options.get("max_cost")
    meeting.max_tokens = options.get("max_tokens")
    return meeting


def _job(source: Row | str, options: Mapping[str, Any], results: Results) -> _native.Job:
    config = options.get("config")
    request = {
        "source": source,
        "db": results.db,
        "config": config and Path(config).expanduser().absolute(),
        "model": options.get("model"),
        "set": [f"{key}={_typed(value)}" for key, value in (options.get("set") or {}).items()],
        "seed": whole("seed", options.get("seed"), 0),
        "repeat": whole("repeat", options.get("repeat"), 1, 2**32 - 1),
        "seats": list(options.get("seats") or ()),
        "is_advised": bool(options.get("advisers")),
    }
    job = _native.Job(to_json(request))
    for notice in job.notices:
        warnings.warn(notice, stacklevel=4)
    return job


def _typed(value: Any) -> str:
    """The value as it would be typed after `--set KEY=`."""
    return "" if value is None else value if isinstance(value, str) else to_json(value)
