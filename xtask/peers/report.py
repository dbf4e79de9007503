"""Times `tourmeet report` on copies of a study's meetings, beside pandas."""

import os
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd

TABLES = (
    "meetings participants measures evaluations action_log proposals utilities votes "
    "proposal_attempts experiment_meetings"
)
IDS = {"meeting_id", "scenario_id", "proposal_id", "final_proposal_id", "unit"}


def copy_meetings(source: Path, target: Path, times: int) -> int:
    """Each copy is of new scenarios. A report reads no events or stops of these."""
    target.write_bytes(source.read_bytes())
    db = sqlite3.connect(target)
    db.execute("ATTACH ? AS source", [str(source)])
    for table in TABLES.split():
        names = [row[1] for row in db.execute(f"PRAGMA table_info({table})")]
        cells = ", ".join(f"{name} || ?1" if name in IDS else name for name in names)
        insert = f"INSERT INTO {table} SELECT {cells} FROM source.{table}"
        db.executemany(insert, [[f"+{copy}"] for copy in range(1, times)])
    db.commit()
    (meetings,) = db.execute("SELECT count(*) FROM meetings").fetchone()
    db.close()
    return int(meetings)


def by_pandas(path: str) -> None:
    """Means and counts from the same tables, with no intervals, tests or charts."""
    db = sqlite3.connect(path)
    for table in TABLES.split()[:-1]:
        join = f"{table} JOIN experiment_meetings USING (meeting_id)"
        frame = pd.read_sql(f"SELECT * FROM {join}", db).groupby("condition")
        print(frame.mean(numeric_only=True), frame.size())


def measure(name: str, meetings: int, command: list[str]) -> None:
    started = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    seconds, peak = time.perf_counter() - started, usage.ru_maxrss / 1024
    if status != 0:
        sys.exit(f"{name} failed")
    print(f"| {name} | {meetings} | {seconds:.2f} | {peak:.0f} |", flush=True)


def main(program: str, source: Path) -> None:
    print("| Program | Meetings | Seconds | Peak MB |\n|---|---|---|---|")
    for times in [20, 200]:
        target = source.with_name("copies.db")
        meetings = copy_meetings(source, target, times)
        ours = [program, "report", "--format=html", f"--db={target}"]
        measure("`report`", meetings, ours)
        # On the larger file it would take 7 GB.
        if times == 20:
            measure("pandas", meetings, [sys.executable, __file__, str(target)])
        target.unlink()


if len(sys.argv) == 2:
    by_pandas(sys.argv[1])
else:
    main(sys.argv[1], Path(sys.argv[2]))
