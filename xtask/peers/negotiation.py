"""The peers' side of `cargo xtask negotiation`. Prints a line of JSON for each result.

usage: negotiation.py NEGOTIATOR|solve FIRST_SEED COUNT

The problems are those of `Problem::random` in crates/bargaining/tests/support.
"""

import json
import resource
import sys
import time
from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.typing import NDArray

Table = NDArray[np.float64]
PEOPLE = 3
ROUNDS = 20


def fractions(state: int) -> Iterator[float]:
    """SplitMix64."""
    while True:
        state = (state + 0x9E3779B97F4A7C15) % 2**64
        mixed = (state ^ state >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB % 2**64
        yield ((mixed ^ mixed >> 31) >> 11) / 2**53


def problem(seed: int, issues: int, options: int) -> tuple[Table, Table]:
    """Weights by person and issue; values by person, issue and option."""
    count = PEOPLE * issues * (1 + options)
    draws = np.array(list(islice(fractions(seed), count))).reshape(PEOPLE, -1)
    weights, raw = draws[:, :issues], draws[:, issues:].reshape(PEOPLE, issues, options)
    values = (raw - raw.min(2, keepdims=True)) / np.ptp(raw, axis=2, keepdims=True)
    return weights / weights.sum(1, keepdims=True), values


def utilities(weights: Table, values: Table) -> Table:
    """A row for each outcome, and a column for each person."""
    rows = np.zeros((1, PEOPLE))
    for shares in (weights[:, :, None] * values).transpose(1, 2, 0):
        rows = (rows[:, None, :] + shares).reshape(-1, PEOPLE)
    return rows


def negotiate(negotiator: str, seeds: range) -> None:
    """Only the negotiation itself is timed."""
    import negmas

    seconds, rounds, ratios, optimal = 0.0, 0, [], 0
    for seed in seeds:
        weights, values = problem(seed, 5, 5)
        space = negmas.make_os([negmas.make_issue(5, f"issue {n}") for n in range(5)])
        session = negmas.SAOMechanism(outcome_space=space, n_steps=ROUNDS)
        for own_weights, own_values in zip(weights, values, strict=True):
            worth = negmas.LinearAdditiveUtilityFunction(
                [dict(enumerate(row)) for row in own_values.tolist()],
                weights=own_weights.tolist(),
                outcome_space=space,
                reserved_value=0.0,
            )
            session.add(getattr(negmas.sao, negotiator)(), ufun=worth)
        started = time.process_time()
        state = session.run()
        seconds += time.process_time() - started
        rounds += state.step
        if state.agreement:
            rows = utilities(weights, values)
            agreed = rows[np.ravel_multi_index(state.agreement, [5] * 5)]
            ratios.append(agreed.sum() / rows.sum(1).max())
            optimal += not ((rows >= agreed).all(1) & (rows > agreed).any(1)).any()
    figures = {
        "runs": len(seeds),
        "agreed": len(ratios),
        "rounds": rounds / len(seeds),
        "pareto_optimal": optimal,
        "welfare_ratio": float(np.mean(ratios)),
        "per_second": len(seeds) / seconds,
    }
    print(json.dumps(figures))


def solve(seed: int) -> None:
    """Takes the row with most welfare, drops all that it beats, and repeats."""
    weights, values = problem(seed, 6, 10)
    started = time.process_time()
    rows, found = utilities(weights, values), []
    while len(rows):
        found.append(rows[rows.sum(1).argmax()])
        rows = rows[(rows > found[-1]).any(1)]
    frontier = np.array(found)
    figures = {
        "pareto_size": len(frontier),
        "welfare": frontier.sum(1).max(),
        "nash": frontier.prod(1).max(),
        "seconds": time.process_time() - started,
        "peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
    }
    print(json.dumps(figures))


def main() -> None:
    task, first, count = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
    if task == "solve":
        for seed in range(first, first + count):
            solve(seed)
    else:
        negotiate(task, range(first, first + count))


if __name__ == "__main__":
    main()
