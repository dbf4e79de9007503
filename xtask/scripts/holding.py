"""Holds the meetings of some scenarios with the built program, and sums up their measures."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any

Json = dict[str, Any]


@dataclass
class Program:
    path: str
    folder: Path

    def lines(self, *arguments: str) -> list[Json]:
        """What a command prints with --json."""
        command = [self.path, *arguments, "--json"]
        ran = subprocess.run(command, check=False, cwd=self.folder, capture_output=True, text=True)
        assert ran.returncode == 0, ran.stderr
        return [json.loads(line) for line in ran.stdout.splitlines()]

    def write(self, scenarios: list[Json]) -> str:
        (self.folder / "scenarios.json").write_text(json.dumps({"meetings": scenarios}))
        return "scenarios.json"

    def hold(self, scenarios: list[Json], *flags: str) -> list[Json]:
        """The result of each meeting, with rules in every seat. They go in a new database."""
        for file in self.folder.glob("tourmeet.db*"):
            file.unlink()
        every_run = ["--model", "rules", "--concurrency", "32"]
        return self.lines("run", self.write(scenarios), *every_run, *flags)


def outcome_cells(measures: list[Json]) -> str:
    """How many meetings agreed, and the welfare and the Pareto-optimal share of those that did."""
    agreed = [one["group"] for one in measures if one["agreed"]]
    welfare = mean(one["welfare_ratio"] for one in agreed)
    optimal = mean(bool(one["pareto_optimal"]) for one in agreed)
    return f"{len(agreed) / len(measures):.1%} | {welfare:.3f} | {optimal:.1%}"
