"""Runs `places travel` against a real OSRM server, and holds a meeting with its times.

Usage: routing.py PROGRAM FOLDER EXTRACT, where EXTRACT is a small .osm.pbf file such as Monaco's.
"""

import csv
import json
import shutil
import socket
import sqlite3
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import chdir, closing, contextmanager
from itertools import pairwise
from pathlib import Path

SECONDS_TO_START = 30


def installed(name: str) -> str:
    """A program or a profile that came in OSRM's wheel."""
    return str(next(Path(sys.prefix).rglob(name)))


@contextmanager
def osrm(extract: Path) -> Iterator[str]:
    """Prepares the map for walking, and serves it on loopback."""
    shutil.copyfile(extract, "map.osm.pbf")
    extracting = [installed("osrm-extract"), "-p", installed("foot.lua"), "map.osm.pbf"]
    for step in (extracting, [installed("osrm-contract"), "map.osrm"]):
        subprocess.run(step, check=True, capture_output=True)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    command = [installed("osrm-routed"), "--ip", "127.0.0.1", "--port", str(port), "map.osrm"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:
        try:
            wait_for(port)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


def wait_for(port: int) -> None:
    for _ in range(10 * SECONDS_TO_START):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    sys.exit("osrm-routed did not start")


def main(program: str, extract: Path) -> None:
    def tourmeet(*arguments: str) -> str:
        return subprocess.check_output([program, *arguments], text=True)

    print(tourmeet("places", "import", str(extract), "--output", "city.csv"), end="")
    with osrm(extract) as address:
        flags = ["--osrm", address, "--output", "times.csv", "--json"]
        made = json.loads(tourmeet("places", "travel", "city.csv", *flags))
    assert made["places"] > 100, "the extract is too small to need several requests"
    tourmeet("init", "--places", "city.csv")
    print(tourmeet("run", "tour.toml", "--set", "travel_times=times.csv"))
    with Path("times.csv").open(newline="") as file:
        minutes = {row["walk"]: row for row in csv.DictReader(file)}
    with closing(sqlite3.connect("tourmeet.db")) as database:
        stops = database.execute(
            """SELECT name, travel_time_from_previous FROM stops WHERE proposal_id =
               (SELECT proposal_id FROM proposals WHERE adopted ORDER BY number DESC)
               ORDER BY position"""
        ).fetchall()
    assert len(stops) > 2, "no plan was adopted"
    for (origin, _), (destination, planned) in pairwise(stops):
        assert planned == int(minutes[origin][destination]), (origin, destination)
    print(f"The matrix has {made['places']} places. All {len(stops) - 1} journeys take its times.")


with chdir(sys.argv[2]):
    main(sys.argv[1], Path(sys.argv[3]))
