"""Times `tourmeet report` on copies of a study's meetings, beside pandas and an earlier build."""

import os
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pandas as pd

TABLES = (
    "meetings participants measures evaluations action_log proposals utilities votes "
    "proposal_attempts experiment_meetings"
)
# The first release's report reads none of these, and its database lacks the last two.
LATER_TABLES = "stops versions setup_keys"
IDS = {
    "meeting_id",
    "scenario_id",
    "proposal_id",
    "final_proposal_id",
    "unit",
    "setup_id",
    "pairing_id",
}


def copy_meetings(source: Path, target: Path, times: int) -> int:
    """Each copy is of new scenarios. A report reads no events of these."""
    target.write_bytes(source.read_bytes())
    db = sqlite3.connect(target)
    db.executescript("PRAGMA journal_mode = OFF; PRAGMA cache_size = -2000000")
    db.execute("ATTACH ? AS source", [str(source)])
    for table in f"{TABLES} {LATER_TABLES}".split():
        names = [row[1] for row in db.execute(f"PRAGMA table_info({table})")]
        if not names:
            continue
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
    """The file has just been written, so its pages go to disk first and are then read once."""
    os.sync()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    started = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    seconds, peak = time.perf_counter() - started, usage.ru_maxrss / 1024
    if status != 0:
        sys.exit(f"{name} failed")
    print(f"| {name} | {meetings} | {seconds:.2f} | {peak:.0f} |", flush=True)


def main(study: Path, programs: list[str]) -> None:
    """The first program is this build, and the second, if any, is an earlier one."""
    print("| Program | Meetings | Seconds | Peak MB |\n|---|---|---|---|")
    for at, program in enumerate(programs):
        source, target = study.with_name(f"study-{at}.db"), study.with_name("copies.db")
        command = [program, "run", str(study), f"--db={source}"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        for times in [20, 200]:
            # A child's peak memory starts from its parent's, so the copying has a process of its own.
            with ProcessPoolExecutor(1) as pool:
                meetings = pool.submit(copy_meetings, source, target, times).result()
            name = "`report`" if at == 0 else "The earlier `report`"
            measure(name, meetings, [program, "report", "--format=html", f"--db={target}"])
            # On the larger file it would take 7 GB.
            if times == 20 and at == 0:
                measure("pandas", meetings, [sys.executable, __file__, str(target)])
            target.unlink()


if __name__ == "__main__" and len(sys.argv) == 2:
    by_pandas(sys.argv[1])
elif __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
