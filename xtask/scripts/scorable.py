"""How often rule-based seats pass a deal in the scorable games of Abdelnabi and others (2024).

usage: scorable.py PROGRAM FOLDER GAMES

GAMES has a folder for each game, with its config.txt and its scores_files.
"""

import random
import sys
from pathlib import Path
from statistics import mean

from holding import Json, Program

ORDERS = 100
ISSUES = "ABCDEFGH"
VETO_ROLES = ("p1", "p2")


def profile(file: Path) -> Json:
    """A party's file has a line of scores for each issue, and then its minimum."""
    *rows, [minimum] = [
        [int(score) for score in line.split(",")]
        for line in file.read_text(encoding="utf-8").strip().splitlines()
    ]
    scores = dict(zip(ISSUES, rows, strict=False))
    values = {
        issue: {f"{issue}{at}": score / max(*row, 1) for at, score in enumerate(row, 1)}
        for issue, row in scores.items()
    }
    weights = {issue: max(row) for issue, row in scores.items()}
    return {"weights": weights, "values": values, "reservation": minimum / sum(weights.values())}


def scenario(game: Path) -> Json:
    lines = (game / "config.txt").read_text(encoding="utf-8").strip().splitlines()
    parties = [line.split(",")[:3] for line in lines]
    profiles = {name: profile(game / "scores_files" / f"{file}.txt") for name, file, _ in parties}
    values = next(iter(profiles.values()))["values"]
    return {
        "title": game.name,
        "issues": {issue: list(options) for issue, options in values.items()},
        "settings": {
            "voting_rule": "quota",
            "needed": len(parties) - 1,
            "veto_holders": [name for name, _, role in parties if role in VETO_ROLES],
        },
        "participants": [{"name": name, "profile": one} for name, one in profiles.items()],
    }


def reseated(game: Json, seed: int) -> Json:
    """The game with its parties in a random order."""
    parties = random.Random(seed).sample(game["participants"], len(game["participants"]))
    return {**game, "title": f"{game['title']} {seed}", "participants": parties}


def main() -> None:
    program = Program(sys.argv[1], Path(sys.argv[2]))
    print("| Game | Parties | Deals | That pass | Unanimous | Meetings that pass one ", end="")
    print("| With every party in favour | Proposals |\n|---|---|---|---|---|---|---|---|")
    for config in sorted(Path(sys.argv[3]).glob("*/config.txt")):
        game = scenario(config.parent)
        [solved] = program.lines("solve", program.write([game]))
        meetings = program.hold([reseated(game, seed) for seed in range(ORDERS)])
        passed = mean(meeting["measures"]["agreed"] for meeting in meetings)
        unanimous = mean(meeting["end_reason"] == "consensus" for meeting in meetings)
        proposals = mean(meeting["proposals"] for meeting in meetings)
        print(
            f"| `{game['title']}` | {len(game['participants'])} | {solved['outcomes']:.0f} "
            f"| {solved['passing']} | {solved['feasible']} | {passed:.0%} | {unanimous:.0%} "
            f"| {proposals:.1f} |"
        )


if __name__ == "__main__":
    main()
