"""The server's CPU time and the size of each page, with 5,000 meetings stored. It needs Linux.

usage: pages.py PROGRAM FOLDER
"""

import html
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

STUDY = """scenarios = { generate = 1250, conflict = 'conflicting' }
factors = { voting_rule = ['majority', 'least_misery'], turn_rule = ['round_robin', 'inviting'] }
"""
REPEATS = 10
MOST_SECONDS, MOST_BYTES = 0.3, 1 << 20


def cpu_seconds(process_id: int) -> float:
    """The user and system time that a process has used so far."""
    fields = Path(f"/proc/{process_id}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def visit(address: str, process_id: int, times: int) -> tuple[float, str]:
    """The server's mean CPU time for a visit, and the page."""
    before = cpu_seconds(process_id)
    pages = [urlopen(address).read().decode() for _ in range(times)]
    return (cpu_seconds(process_id) - before) / times, pages[-1]


def first_link(page: str, pattern: str) -> str:
    links = map(html.unescape, re.findall(r'href="/([^"]*)"', page))
    return next(link for link in links if pattern in link)


def measure(url: str, process_id: int) -> None:
    def row(name: str, path: str) -> str:
        first, _ = visit(url + path, process_id, 1)
        repeat, page = visit(url + path, process_id, REPEATS)
        size = len(page.encode())
        print(f"| {name} | {first:.2f} | {repeat:.3f} | {size / 1024:.0f} |", flush=True)
        assert repeat <= MOST_SECONDS and size <= MOST_BYTES, f"/{path} is past the limits"
        return page

    print("| Page | CPU-seconds, first visit | On a repeat visit | KiB |\n|---|---|---|---|")
    listing = row("The list of meetings", "")
    row("The list, searched and sorted", "?search=lisbon+majority&sort=lowest_satisfaction")
    meeting = first_link(listing, "meetings/")
    row("A meeting", meeting)
    row("Its events, which that page then asks for", f"api/{meeting}/events")
    row("The report on all meetings", "report")
    report = row("The experiment's report", "report?experiment=study")
    row("The meetings behind a victim rate", first_link(report, "figure=Victim"))
    by_title = row("The report by title, with 1,250 conditions", "report?by=title")
    row("A page of one of its tables", first_link(by_title, "report?by=title&table="))


def main(program: str, folder: Path) -> None:
    (folder / "study.toml").write_text(STUDY)
    hold = [program, "run", "study.toml", "--model=rules", "--concurrency=128"]
    subprocess.run(hold, cwd=folder, check=True, capture_output=True)
    serve = [program, "serve", "--port=0", "--json"]
    with subprocess.Popen(serve, cwd=folder, env={}, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            measure(json.loads(server.stdout.readline())["url"], server.pid)
        finally:
            server.terminate()


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
