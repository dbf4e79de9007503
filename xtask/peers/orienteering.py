"""PyVRP on orienteering instances, for one second each. Usage: orienteering.py TOURS FILE…"""

import json
import math
import sys
import time
from pathlib import Path

from pyvrp import Model
from pyvrp.stop import MaxRuntime

HUNDREDTHS = 100
# PyVRP minimises distance plus the prizes that it misses. At this weight, distance only breaks ties.
PRIZE_WEIGHT = 10_000


def solve(path: Path, tours: int) -> dict[str, object]:
    lines = path.read_text().splitlines()[2:]
    nodes = [[float(word) for word in line.split()] for line in lines if line.strip()]
    precision = 1 if path.stem.lower().startswith("pr") else 10
    model = Model()
    places = [model.add_location(x=node[1], y=node[2]) for node in nodes]
    opens, closes = (round(limit * HUNDREDTHS) for limit in nodes[0][-2:])
    model.add_depot(places[0])
    model.add_vehicle_type(tours, tw_early=opens, tw_late=closes)
    for place, node in zip(places[1:], nodes[1:]):
        stay, opens, closes = (round(value * HUNDREDTHS) for value in [node[3], *node[-2:]])
        prize = round(node[4] * PRIZE_WEIGHT)
        model.add_client(
            place,
            service_duration=stay,
            tw_early=opens,
            tw_late=closes,
            prize=prize,
            required=False,
        )
    for origin, start in zip(places, nodes):
        for destination, end in zip(places, nodes):
            length = int(math.dist(start[1:3], end[1:3]) * HUNDREDTHS) // precision * precision
            model.add_edge(origin, destination, distance=length, duration=length)
    started = time.process_time()
    best = model.solve(MaxRuntime(1), seed=1, display=False).best
    score = best.prizes() / PRIZE_WEIGHT if best.is_feasible() else 0
    return {"instance": path.stem, "score": score, "seconds": time.process_time() - started}


for file in sys.argv[2:]:
    print(json.dumps(solve(Path(file), int(sys.argv[1]))), flush=True)
