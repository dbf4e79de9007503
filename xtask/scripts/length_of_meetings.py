"""How the CPU time of one meeting grows with its number of turns."""

import json
import os
import resource
import tempfile
import tomllib
from pathlib import Path
from typing import Any
from urllib.request import Request, urlopen

from measuring import TRIO, ask, measure
from serving import serve, stub_model

SHORT, LONG = 500, 5000
MOST_RATIO = 15
COMMANDS = ["run", "show", "replay", "serve"]
# Each asks for all that their favourite gives, and never concedes.
STUBBORN = {"threshold": 1, "concession": 0}
SETTINGS = {"voting_rule": "unanimous", "max_rounds": "none", "deadlock_detection": True}


def stubborn_tour() -> dict[str, Any]:
    tastes = {"Ana": "art", "Ben": "food", "Cy": "water"}
    people = [
        {"name": name, "profile": {"likes": {tag: 0.9}, **STUBBORN}} for name, tag in tastes.items()
    ]
    constraints = {"start": "09:00", "end": "18:00", "budget": "60 EUR"}
    return {
        "places": "lisbon",
        "constraints": constraints,
        "participants": people,
        "settings": SETTINGS,
    }


def stubborn_decision() -> dict[str, Any]:
    issues = {
        issue: [f"{issue} {letter}" for letter in "abcd"] for issue in ["place", "month", "hotel"]
    }

    def person(seat: int, name: str) -> dict[str, Any]:
        values = {
            issue: {option: (at + seat) % 4 / 3 for at, option in enumerate(options)}
            for issue, options in issues.items()
        }
        weights = dict.fromkeys(issues, 1)
        return {"name": name, "profile": {"weights": weights, "values": values, **STUBBORN}}

    return {
        "issues": [{"name": issue, "options": options} for issue, options in issues.items()],
        "participants": [person(seat, name) for seat, name in enumerate(["Ana", "Ben", "Cy"])],
        "settings": SETTINGS,
    }


def models_that_never_agree() -> dict[str, Any]:
    """A small context fills in the first turns, so that prompts are as long in both meetings."""
    scenario = tomllib.loads(TRIO)
    scenario["settings"] |= {"model": "vllm/m", "max_context_length": 8192}
    return scenario


def serve_with_a_watcher(program: str, scenario: Any, variables: dict[str, str]) -> float:
    """The server's CPU-seconds, from its start until the watcher has had every event."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    folder = Path("served")
    folder.mkdir()
    with serve(program, folder, variables) as url:
        meetings = url + "api/meetings"
        body = json.dumps({"scenario": scenario}).encode()
        with urlopen(Request(meetings, body, {"content-type": "application/json"})) as reply:
            meeting = json.load(reply)["meeting_id"]
        with urlopen(f"{meetings}/{meeting}/events") as stream:
            watched = sum(line == b"event: event\n" for line in stream)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    assert watched == ask("served/tourmeet.db", "SELECT count(*) FROM events")
    assert ask("served/tourmeet.db", "SELECT end_reason FROM meetings") == "max_turns"
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def cpu_seconds(program: str, scenario: Any, turns: int, variables: dict[str, str]) -> list[float]:
    """For each of `COMMANDS`, in a new folder."""
    scenario = scenario | {"settings": scenario["settings"] | {"max_turns": turns}}
    home = Path.cwd()
    with tempfile.TemporaryDirectory(dir=home) as folder:
        os.chdir(folder)
        try:
            Path("long.json").write_text(json.dumps(scenario))
            seconds = [measure([program, "run", "long.json"], variables).cpu_seconds]
            assert ask("tourmeet.db", "SELECT end_reason FROM meetings") == "max_turns"
            meeting = ask("tourmeet.db", "SELECT meeting_id FROM meetings")
            for command in ["show", "replay"]:
                seconds.append(measure([program, command, meeting], {}).cpu_seconds)
            return [*seconds, serve_with_a_watcher(program, scenario, variables)]
        finally:
            os.chdir(home)


def compare(program: str) -> None:
    print(f"| Meeting | Command | CPU-seconds for {SHORT} turns | For {LONG:,} | Ratio |")
    ratios = []
    with stub_model("--never-agrees") as stub:
        variables = {"VLLM_BASE_URL": stub.url}
        for name, scenario in [
            ("Rule-based tour", stubborn_tour()),
            ("Rule-based decision", stubborn_decision()),
            ("Models on the stub", models_that_never_agree()),
        ]:
            shorts = cpu_seconds(program, scenario, SHORT, variables)
            longs = cpu_seconds(program, scenario, LONG, variables)
            for command, short, long in zip(COMMANDS, shorts, longs):
                if command in ["run", "serve"]:
                    ratios.append(long / short)
                figures = f"{short:.2f} | {long:.2f} | {long / short:.1f}"
                print(f"| {name} | `{command}` | {figures} |", flush=True)
    print(f"`run` and `serve` take at most ×{max(ratios):.1f}, for a target of ×{MOST_RATIO}")
