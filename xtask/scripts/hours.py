"""Compares our reading of OpenStreetMap's opening hours with that of the reference evaluator.

Usage: hours.py PROGRAM FOLDER [COUNTRY=FILE…], as in fi=helsinki.osm.pbf. A file is an extract or
GeoJSON. Each distinct value is evaluated for every day of 2027, with that country's holidays.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import osmium

REFERENCE = "opening_hours@3"
BENCH = ["cargo", "bench", "--quiet", "--package", "tourmeet-itinerary", "--bench", "hours"]
# For each line of input, it prints null or each day's open minutes, as our bench does.
EVALUATE = """
const Hours = require("opening_hours");
for (const line of require("fs").readFileSync(0, "utf8").trim().split("\\n")) {
  const [text, lat, lon, country_code] = JSON.parse(line);
  let days = null;
  try {
    const hours = new Hours(text, { lat: `${lat}`, lon: `${lon}`, address: { country_code } });
    days = Array.from({ length: 365 }, (_, day) => {
      const [from, to] = [day, day + 1].map((day) => new Date(2027, 0, 1 + day));
      const spans = hours.getOpenIntervals(from, to);
      if (spans.some((span) => span[2])) return null;
      return spans.map((span) => span.slice(0, 2).map((time) => (time - from) / 60000));
    });
  } catch {}
  console.log(JSON.stringify(days));
}
"""
MORNING = 6 * 60
Days = list[list[list[int]] | None]


def values(path: Path) -> tuple[set[str], float, float]:
    """The distinct values in a file, and a position in its city."""
    if path.suffix != ".pbf":
        features = json.loads(path.read_text())["features"]
        longitude, latitude = features[0]["geometry"]["coordinates"]
        return {one["properties"].get("opening_hours", "") for one in features}, latitude, longitude
    elements = osmium.FileProcessor(path).with_filter(osmium.filter.KeyFilter("opening_hours"))
    found: list[tuple[str, Any]] = [
        (
            one.tags["opening_hours"],
            (one.lat, one.lon) if isinstance(one, osmium.osm.Node) else None,
        )
        for one in elements
    ]
    latitude, longitude = found[0][1]
    return {text for text, _ in found}, latitude, longitude


def evaluate(command: list[str], lines: str, folder: str | None = None) -> list[Days | None]:
    variables = {**os.environ, "TZ": "UTC"}
    said = subprocess.check_output(command, input=lines, text=True, cwd=folder, env=variables)
    return [json.loads(line) for line in said.splitlines()]


def joined(spans: list[list[int]]) -> set[int]:
    return {minute for opens, closes in spans for minute in range(opens, closes, 5)}


def main(folder: str, files: list[str]) -> None:
    subprocess.run(["npm", "install", "--silent", "--prefix", folder, REFERENCE], check=True)
    cases = []
    for country, _, path in (file.partition("=") for file in files):
        texts, latitude, longitude = values(Path(path))
        cases += [(text, latitude, longitude, country) for text in sorted(texts) if text]
    lines = "".join(json.dumps(case) + "\n" for case in cases)
    results = zip(cases, evaluate(BENCH, lines), evaluate(["node", "-e", EVALUATE], lines, folder))
    valid = kept = days = differing_days = differing_by_day = 0
    for (text, *_), ours, theirs in results:
        if theirs is None:
            continue
        valid += 1
        if ours is None:
            print(f"not kept: {text}")
            continue
        kept += 1
        both = [(a, b) for a, b in zip(ours, theirs) if a is not None and b is not None]
        differing = [(a, b) for a, b in both if a != b and joined(a) != joined(b)]
        days += len(both)
        differing_days += len(differing)
        by_day = [(a, b) for a, b in differing if max(joined(a) ^ joined(b)) >= MORNING]
        differing_by_day += len(by_day)
        if by_day:
            print(f"differs by day on {len(by_day)} days, as {by_day[0]}: {text}")
    print(
        f"Of {len(cases)} distinct values, {valid} are valid and {kept / valid:.1%} of those kept."
    )
    print(f"Where both are sure, they agree on {1 - differing_days / days:.2%} of {days} days.")
    print(f"From 06:00 on, they agree on {1 - differing_by_day / days:.2%}.")


main(sys.argv[2], sys.argv[3:])
