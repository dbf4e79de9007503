"""Recommenders written in Python."""

import json
from collections.abc import Callable
from typing import Any

from . import _native
from ._errors import InputError
from ._guests import Row
from ._running import log, to_json


def register_recommender(name: str, recommend: Callable[[Row], Any]) -> None:
    """Lets the scenarios and experiments that are loaded from now on use `name` as a `recommender`.

    `recommend` is given a dict with the keys `scenario`, `catalogue` and `seed`. It returns a plan,
    such as `{"stops": [{"name": "Belém Tower"}]}` or `{"choices": {"car": "estate"}}`. An invalid
    plan is counted against the recommender. If it raises, the meeting fails with its message and
    can be carried on later. It is called on other threads.

    A meeting's id does not follow from the code, so give a recommender that decides differently a
    new name.
    """
    if not isinstance(name, str):
        raise InputError("name: must be text")
    if not callable(recommend):
        raise InputError(f"{name}: the recommender must be a function")

    def call(keys: str) -> str:
        try:
            return to_json(recommend(json.loads(keys)))
        except Exception:
            # Only the message reaches the meeting's log, and the author needs the traceback.
            log.exception("the recommender %s raised an exception", name)
            raise

    _native.register_recommender(name, call)
