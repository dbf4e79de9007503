"""What a command costs, and what it leaves in a database."""

import os
import sqlite3
import subprocess
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# Three people for the stub model to play.
TRIO = """global_goals = "Agree on a day in Tokyo."
constraints = { start = "09:00", end = "18:00", budget = "$100" }
settings = { max_turns = 30, vote_turn_rule = "round_robin", enable_post_eval = false }
participants = [
    { name = "Ana", personality = "Curious and direct", preferences = "Temples and museums" },
    { name = "Ben", personality = "Curious and direct", preferences = "Markets and street food" },
    { name = "Cy", personality = "Curious and direct", preferences = "Free parks" },
]
"""
# Linux's own: 1,024 open files, which a process may raise to 4,096.
DEFAULT_LIMITS = ["/usr/bin/prlimit", "--nofile=1024:4096"]


@dataclass
class Cost:
    code: int
    seconds: float
    cpu_seconds: float
    peak_mb: float
    output: bytes


def measure(command: list[str], variables: dict[str, str], may_exit: int = 0) -> Cost:
    with Path("output").open("w+b") as output:
        started = time.perf_counter()
        child = subprocess.Popen(
            DEFAULT_LIMITS + command, stdout=output, stderr=output, env=variables
        )
        _, status, used = os.wait4(child.pid, 0)
        seconds, code = time.perf_counter() - started, os.waitstatus_to_exitcode(status)
    said = Path("output").read_bytes()[-2000:]
    assert code in (0, may_exit), said.decode(errors="replace")
    return Cost(code, seconds, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024, said)


def ask(db: str, query: str) -> Any:
    with closing(sqlite3.connect(f"file:{db}?mode=ro", uri=True, timeout=30)) as connection:
        return connection.execute(query).fetchone()[0]
