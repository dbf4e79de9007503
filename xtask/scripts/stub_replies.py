"""What the stub model says. It finds out what is asked for from the prompt's last message."""

import random
import re
from typing import Any

WORDS = (
    "I would begin with the old temple while it is still quiet, and then follow the river down to "
    "the market, where lunch is cheap enough to leave us well inside the budget. That gives us the "
    "whole afternoon for the museum, which I know is not to everyone's taste, so I am glad to keep "
    "the visit short if we can end the day with coffee in one of the side streets before six. "
    "Would that suit the two of you, or not?"
)
PLACES = ["Old Temple", "Market", "Museum", "Park", "Tea House", "Tower", "Shrine", "Noodle Bar"]
# How often a varied reply takes each action, relative to the others that are on offer.
ACTION_WEIGHTS = {"propose": 4, "ask": 2, "reflect": 1, "pass": 1, "reject": 6, "accept": 2}


def stop(name: str, minutes: int, cost: int) -> dict[str, Any]:
    return {
        "name": name,
        "description": "A look round",
        "stay_duration": minutes,
        "cost": str(cost),
        "transport_mode": "walk",
        "transport_cost": "0",
        "travel_time_from_previous": 15,
    }


def offers(instruction: str, action: str) -> bool:
    return f"\n- {action}:" in instruction


def fixed(instruction: str, agrees: bool) -> dict[str, Any]:
    """The same reply to every request of one kind."""
    liked = ["accept", "score", "satisfied", "propose"] if agrees else ["reject", "propose"]
    for action in liked:
        if offers(instruction, action):
            return {"action": action, "score": 8, "message": WORDS}
    if '"stops"' in instruction:
        return {"stops": [stop(name, 90, 10) for name in PLACES[:3]]}
    if '"satisfaction"' in instruction:
        return {"reason": "It will do.", "satisfaction": 8}
    return {"summary" if '"summary"' in instruction else "message": WORDS}


def varied(instruction: str, dice: random.Random) -> dict[str, Any]:
    """Questions, votes both ways, and plans of three to six stops, in words that never repeat."""
    if '"stops"' in instruction:
        names = dice.sample(PLACES, dice.randint(3, 6))
        return {"stops": [stop(name, dice.randint(30, 70), dice.randint(0, 15)) for name in names]}
    reply: dict[str, Any] = {}
    actions = [action for action in ACTION_WEIGHTS if offers(instruction, action)]
    if actions:
        [reply["action"]] = dice.choices(actions, [ACTION_WEIGHTS[action] for action in actions])
    others = re.search(r'"target" \((.+?)\)', instruction)
    if others and reply.get("action") == "ask":
        reply["target"] = dice.choice(others[1].split(" or "))
    reply["message"] = " ".join(dice.choices(WORDS.split(), k=dice.randint(40, 120)))
    return reply
