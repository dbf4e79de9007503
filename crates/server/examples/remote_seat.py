"""Takes a `remote` seat: proposes the first places in the catalogue, then votes by price.

Start `tourmeet serve`, then: python3 remote_seat.py http://127.0.0.1:8080/
"""

import json
import sys
from typing import Any
from urllib.request import Request, urlopen

Json = dict[str, Any]

API = sys.argv[1].rstrip("/") + "/api"
SCENARIO = {
    "title": "A recommender at the table",
    "places": "lisbon",
    "constraints": {"start": "09:00", "end": "18:00", "budget": "80 EUR"},
    "participants": [
        {"name": "Recommender", "agent": "remote"},
        {"name": "Ben", "profile": {"likes": {"food": 0.8}}},
        {"name": "Cy", "profile": {"likes": {"water": 0.8}}},
    ],
}


def call(path: str, body: Json | None = None) -> Any:
    data = json.dumps(body).encode() if body else None
    with urlopen(Request(API + path, data, {"content-type": "application/json"})) as reply:
        return json.loads(reply.read() or "null")


def decide(cue: Json, latest: Json | None) -> Json:
    if cue["task"] == "answer":
        return {"action": "answer", "message": "Anything that is good value."}
    if cue["task"] == "rating":
        return {"action": "rate", "score": 7}
    if latest is None:
        stops = [{"name": place["name"]} for place in call(meeting)["places"][:2]]
        return {"action": "propose", "message": "Try these.", "plan": {"stops": stops}}
    if cue["phase"] == "voting":
        return {"action": "accept" if latest["budget_share"] < 0.9 else "reject"}
    return {"action": "satisfied" if "satisfied" in cue["actions"] else "pass"}


meeting = "/meetings/" + call("/meetings", {"scenario": SCENARIO})["meeting_id"]
print("Watch at", API.removesuffix("/api") + meeting)
latest_plan, answered = None, set()
# The stream ends when the meeting does.
for line in urlopen(f"{API}{meeting}/events?seat=1"):
    if line.startswith(b"data:"):
        message = json.loads(line.removeprefix(b"data:"))
        latest_plan = message.get("plan", latest_plan)
        for cue in message.get("cues", []):
            if cue["id"] not in answered:
                answered.add(cue["id"])
                call(
                    f"{meeting}/seats/1/moves",
                    {"cue": cue["id"], **decide(cue, latest_plan)},
                )
print("Ended:", call(meeting)["end_reason"])
