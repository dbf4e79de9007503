"""Fits the strategy `human_like` to CaSiNo's negotiations, and cross-validates it.

usage: casino.py PROGRAM FOLDER FILE...

Two campers' priorities can relate in only six ways. So each candidate is tried once on those six,
and its results are then weighted by how often each occurs among the people that it is fitted to.
"""

import itertools
import random
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass
from json import loads
from pathlib import Path
from statistics import correlation, linear_regression, mean
from typing import NamedTuple

from holding import Json, Program

FOLDS = 5
THRESHOLDS = [0.55, 0.6, 0.65, 0.7, 0.75, 0.8]
CONCESSIONS = [0.03, 0.06]
# Results are worked out for each of these from meetings in which both, one or neither side trades.
TRADING = [step / 20 for step in range(21)]
TRIALS = "15"
# A miss of this size in welfare counts as much as one of this size in the Pareto-optimal share.
UNIT_OF_WELFARE, UNIT_OF_SHARE = 0.01, 0.05
TIE = 1e-9

Pairing = tuple[int, ...]


class Candidate(NamedTuple):
    threshold: float
    concession: float
    trading: float


@dataclass
class Deal:
    scenario: Json
    utilities: list[float]
    is_optimal: bool


def utilities(scenario: Json, choices: dict[str, str]) -> list[float]:
    profiles = [person["profile"] for person in scenario["participants"]]
    return [
        sum(one["weights"][issue] * one["values"][issue][choices[issue]] for issue in choices)
        / sum(one["weights"].values())
        for one in profiles
    ]


def deal(scenario: Json, choices: dict[str, str]) -> Deal:
    ours = utilities(scenario, choices)
    issues = {issue["name"]: issue["options"] for issue in scenario["issues"]}
    for options in itertools.product(*issues.values()):
        other = utilities(scenario, dict(zip(issues, options, strict=True)))
        if sum(other) > sum(ours) + TIE and all(map(lambda a, b: a >= b - TIE, other, ours)):
            return Deal(scenario, ours, is_optimal=False)
    return Deal(scenario, ours, is_optimal=True)


def peoples_deals(scenarios: list[Json]) -> list[Deal]:
    agreed = [one for one in scenarios if "choices" in one["observed"]]
    return [deal(one, one["observed"]["choices"]) for one in agreed]


def pairing(scenario: Json) -> Pairing:
    """The second camper's points for the first camper's items, from the least wanted."""
    first, second = (person["profile"]["weights"] for person in scenario["participants"])
    return tuple(second[issue] for issue in sorted(first, key=first.get))


def summary(deals: list[Deal]) -> tuple[float, float]:
    """The mean welfare, and the Pareto-optimal share."""
    return mean(sum(one.utilities) for one in deals), mean(one.is_optimal for one in deals)


def simulate(program: Program, scenarios: list[Json], *flags: str) -> list[Deal]:
    by_title = {one["title"]: one for one in scenarios}
    agreed = [one for one in program.hold(scenarios, *flags) if one["measures"]["agreed"]]
    return [deal(by_title[one["title"]], one["choices"]) for one in agreed]


def as_people(**keys: float) -> list[str]:
    settings = {"strategy": "human_like", **keys}
    return [f"--set=participants.*.profile.{key}={value}" for key, value in settings.items()]


def try_candidates(
    program: Program, scenarios: list[Json]
) -> dict[Candidate, dict[Pairing, tuple[float, float]]]:
    examples = list({pairing(one): one for one in scenarios}.values())
    results: dict[Candidate, dict[Pairing, tuple[float, float]]] = defaultdict(dict)
    for threshold, concession in itertools.product(THRESHOLDS, CONCESSIONS):
        by_traders: dict[Pairing, dict[tuple[int, ...], list[Deal]]] = defaultdict(dict)
        for traders in itertools.product([0, 1], repeat=2):
            flags = as_people(threshold=threshold, concession=concession)
            flags += [f"--set=participants.{at}.profile.trading={traders[at]}" for at in (0, 1)]
            for one in simulate(program, examples, "--repeat", TRIALS, *flags):
                by_traders[pairing(one.scenario)].setdefault(traders, []).append(one)
        for trading, (kind, deals) in itertools.product(TRADING, by_traders.items()):
            chances = [trading ** sum(key) * (1 - trading) ** (2 - sum(key)) for key in deals]
            candidate = Candidate(threshold, concession, trading)
            results[candidate][kind] = weighted(chances, list(map(summary, deals.values())))
    return results


def weighted(weights: list[float], summaries: list[tuple[float, float]]) -> tuple[float, float]:
    welfare, optimal = (
        sum(weight * figure for weight, figure in zip(weights, figures, strict=True)) / sum(weights)
        for figures in zip(*summaries, strict=True)
    )
    return welfare, optimal


def fit(
    results: dict[Candidate, dict[Pairing, tuple[float, float]]], deals: list[Deal]
) -> Candidate:
    """The candidate whose welfare and Pareto-optimal share are nearest to the people's."""
    counts = Counter(pairing(one.scenario) for one in deals)
    welfare, optimal = summary(deals)

    def miss(candidate: Candidate) -> float:
        ours = weighted(list(counts.values()), [results[candidate][kind] for kind in counts])
        return ((ours[0] - welfare) / UNIT_OF_WELFARE) ** 2 + (
            (ours[1] - optimal) / UNIT_OF_SHARE
        ) ** 2

    return min(results, key=miss)


def rated(deals: list[Deal]) -> list[tuple[float, float]]:
    """Each person's utility for a deal, with the satisfaction that the real person gave."""
    return [
        (utility, one.scenario["observed"]["satisfaction"][person["name"]])
        for one in deals
        for utility, person in zip(one.utilities, one.scenario["participants"], strict=True)
        if person["name"] in one.scenario["observed"].get("satisfaction", {})
    ]


def satisfaction_line(deals: list[Deal]) -> tuple[float, float]:
    """The satisfaction at a utility of 0, and its slope."""
    slope, at_zero = linear_regression(*zip(*rated(deals), strict=True))
    return at_zero, slope


def predict(deals: list[Deal], line: tuple[float, float]) -> list[tuple[float, float]]:
    """Each rating as a seat would give it, beside the person's."""
    return [(round(min(line[0] + line[1] * one, 10)), actual) for one, actual in rated(deals)]


def row(name: str, deals: list[Deal], predictions: list[tuple[float, float]]) -> str:
    welfare, optimal = summary(deals)
    error = mean(abs(ours - theirs) for ours, theirs in predictions)
    ours, theirs = zip(*predictions, strict=True)
    related = f"{correlation(ours, theirs):.2f}" if len(set(ours)) > 1 else ""
    return (
        f"| {name} | {welfare:.3f} | {optimal:.1%} | {mean(ours):.2f} | {error:.2f} | {related} |"
    )


def main() -> None:
    program = Program(sys.argv[1], Path(sys.argv[2]))
    scenarios: list[Json] = []
    for at, file in enumerate(sys.argv[3:]):
        program.lines("import", "casino", file, "--output", f"{at}.json")
        scenarios += loads((program.folder / f"{at}.json").read_bytes())["meetings"]
    random.Random(0).shuffle(scenarios)
    results = try_candidates(program, scenarios)
    people = peoples_deals(scenarios)
    at_zero, slope = satisfaction_line(people)
    print(f"On all {len(scenarios)}: {fit(results, people)}; {at_zero:.1f} + {slope:.1f} × utility")

    held_out: list[Deal] = []
    predictions: list[tuple[float, float]] = []
    for fold in range(FOLDS):
        others = peoples_deals([one for at, one in enumerate(scenarios) if at % FOLDS != fold])
        fitted = fit(results, others)
        print(f"Without fold {fold + 1}: {fitted}")
        flags = ["--seed", "1", *as_people(**fitted._asdict())]
        deals = simulate(program, scenarios[fold::FOLDS], *flags)
        held_out += deals
        predictions += predict(deals, satisfaction_line(others))
    integrative = simulate(program, scenarios)
    print("\n| Deals of | Welfare | Pareto-optimal | Satisfaction | Mean error | Correlation |")
    print("|---|---|---|---|---|---|")
    print(row("People", people, [(actual, actual) for _, actual in rated(people)]))
    print(row("`human_like`, cross-validated", held_out, predictions))
    print(row("The same, with rescaled utility", held_out, predict(held_out, (1, 9))))
    print(row("`integrative`", integrative, predict(integrative, (1, 9))))


if __name__ == "__main__":
    main()
