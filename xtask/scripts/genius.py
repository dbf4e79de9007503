"""Our negotiators beside NegMAS's, on the domains of the negotiation competitions.

usage: genius.py PROGRAM FOLDER SCENARIOS [NEGOTIATOR...]

SCENARIOS is a file such as `tourmeet import genius` writes.
"""

import json
import random
import sys
import warnings
from pathlib import Path

import numpy as np
from holding import Json, Program, outcome_cells
from numpy.typing import NDArray

SEED, REPEATS, ROUNDS = 1000, 20, 20
OURS = {
    "`integrative`, with `improve_agreement`": "settings.improve_agreement=true",
    "`integrative`": "settings.improve_agreement=false",
    "`tit_for_tat`": "participants.*.profile.strategy=tit_for_tat",
    "`boulware`": "participants.*.profile.strategy=boulware",
}
PEERS = ["BoulwareTBNegotiator", "HybridNegotiator", "MiCRONegotiator", "CABNegotiator"]
# The competitions allow far more rounds than people would sit through.
ROUNDS_FOR_PEERS = [ROUNDS, 200]
TIE = 1e-9


def shares(domain: Json, profile: Json) -> list[list[float]]:
    """What each option of each issue adds to one party's utility."""
    total = sum(profile["weights"].values())
    return [
        [
            profile["weights"][issue["name"]] / total * profile["values"][issue["name"]][name]
            for name in (one if isinstance(one, str) else one["name"] for one in issue["options"])
        ]
        for issue in domain["issues"]
    ]


def utilities(table: list[list[float]]) -> NDArray[np.float64]:
    """One party's utility for every outcome, with an axis for each issue."""
    return np.sum(np.meshgrid(*table, indexing="ij"), axis=0)  # type: ignore[no-any-return]


def negotiate(domain: Json, negotiator: str, rounds: int) -> Json:
    """The measures of one negotiation in NegMAS, as tourmeet defines them."""
    import negmas

    random.seed(SEED)
    np.random.seed(SEED)
    profiles = [party["profile"] for party in domain["participants"]]
    tables = [shares(domain, profile) for profile in profiles]
    reservations = np.array([profile.get("reservation", 0.0) for profile in profiles], dtype=float)
    issues = [negmas.make_issue(len(row), f"issue {at}") for at, row in enumerate(tables[0])]
    space = negmas.make_os(issues)
    session = negmas.SAOMechanism(outcome_space=space, n_steps=rounds)
    for table, reservation in zip(tables, reservations, strict=True):
        worth = negmas.LinearAdditiveUtilityFunction(
            [dict(enumerate(row)) for row in table],
            weights=[1.0] * len(table),
            outcome_space=space,
            reserved_value=float(reservation),
        )
        session.add(getattr(negmas.sao, negotiator)(), ufun=worth)
    agreement = session.run().agreement
    if agreement is None:
        return {"agreed": False}
    everything = np.stack([utilities(table) for table in tables], axis=-1)
    agreed = everything[tuple(agreement)]
    feasible = everything[(everything >= reservations - TIE).all(-1)]
    is_better = (feasible >= agreed - TIE).all(1) & (feasible > agreed + TIE).any(1)
    group = {
        "welfare_ratio": float(agreed.sum() / feasible.sum(1).max()),
        "pareto_optimal": not is_better.any(),
    }
    return {"agreed": True, "group": group}


def main() -> None:
    warnings.simplefilter("ignore")
    program = Program(sys.argv[1], Path(sys.argv[2]))
    domains = json.loads(Path(sys.argv[3]).read_text(encoding="utf-8"))["meetings"]
    print("| Negotiator | Rounds allowed | Agreed | Welfare / best | Pareto-optimal |")
    print("|---|---|---|---|---|")
    for name, setting in OURS.items():
        flags = ["--seed", str(SEED), "--repeat", str(REPEATS), "--set", setting]
        measures = [meeting["measures"] for meeting in program.hold(domains, *flags)]
        print(f"| {name} | {ROUNDS} | {outcome_cells(measures)} |", flush=True)
    for peer in sys.argv[4:] or PEERS:
        for rounds in ROUNDS_FOR_PEERS:
            measures = [negotiate(domain, peer, rounds) for domain in domains]
            print(f"| NegMAS {peer} | {rounds} | {outcome_cells(measures)} |", flush=True)


if __name__ == "__main__":
    main()
