"""Runs an experiment as a three-task array on real Slurm, and requeues one task in mid-meeting."""

import getpass
import json
import os
import secrets
import shlex
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from measuring import ask
from serving import STUB_MODEL, stub_model

STUDY = """scenarios.generate = 6
models = "vllm/stub"
factors.voting_rule = ["majority", "least_misery"]
"""
HOOK = """{stub} --port "$PORT" --latency 0.3 &
wait_for "http://127.0.0.1:$PORT/v1/stats"
export VLLM_BASE_URL="http://127.0.0.1:$PORT/v1"
"""
CONFIG = """ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
SlurmUser={user}
SlurmdUser={user}
AuthType=auth/munge
AuthInfo=socket={home}/munge.sock
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
ReturnToService=2
StateSaveLocation={home}
SlurmdSpoolDir={home}
SlurmctldPidFile={home}/ctld.pid
SlurmdPidFile={home}/d.pid
NodeName={host} NodeAddr=127.0.0.1 CPUs=4 State=UNKNOWN
PartitionName=p Nodes=ALL Default=YES State=UP
"""


def output(*command: str) -> str:
    return subprocess.check_output(command, text=True).strip()


def until(what: str, is_so: Callable[[], object]) -> None:
    deadline = time.monotonic() + 300
    while not is_so():
        if time.monotonic() > deadline:
            sys.exit(f"gave up waiting for {what}; see the logs in {Path.cwd()}")
        time.sleep(0.1)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def slurm() -> Iterator[None]:
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        log = stack.enter_context(Path("slurm.log").open("w"))

        def start(*command: str) -> None:
            daemon = stack.enter_context(subprocess.Popen(command, stdout=log, stderr=log))
            stack.callback(daemon.terminate)

        (home / "munge.key").write_bytes(secrets.token_bytes(128))
        files = {"key-file": "key", "socket": "sock", "pid-file": "pid", "seed-file": "seed"}
        start("munged", "-Ff", *(f"--{flag}={home}/munge.{end}" for flag, end in files.items()))
        until("munge", (home / "munge.sock").exists)
        host, ports = socket.gethostname().split(".")[0], [free_port(), free_port()]
        config = CONFIG.format(host=host, ports=ports, user=getpass.getuser(), home=home)
        (home / "slurm.conf").write_text(config)
        os.environ["SLURM_CONF"] = str(home / "slurm.conf")
        start("slurmctld", "-D")
        start("slurmd", "-D")
        until("the node", lambda: output("sinfo", "-ho%t") == "idle")
        stack.callback(output, "scancel", "--partition=p")
        yield


def count(db: str, rows: str) -> int:
    return int(ask(db, f"SELECT count(*) FROM {rows}"))


def is_under_way(db: str) -> bool:
    try:
        return count(db, "model_calls") >= 3
    except sqlite3.OperationalError:
        return False


def without_seconds(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: without_seconds(one) for key, one in value.items() if key != "seconds"}
    if isinstance(value, list):
        timed = [one for one in value if isinstance(one, dict) and one.get("metric") == "seconds"]
        return [without_seconds(one) for one in value if one not in timed]
    return value


def main(program: str) -> None:
    Path("study.toml").write_text(STUDY)
    Path("hook.sh").write_text(HOOK.format(stub=shlex.join([sys.executable, str(STUB_MODEL)])))
    flags = ["--shards=3", "--hook=hook.sh", "--concurrency=1", "--output=job.sh"]
    output(program, "slurm", "study.toml", *flags)
    with slurm():
        task, db = output("sbatch", "--parsable", "job.sh") + "_1", "tourmeet-shards/1.db"
        until("task 1 to begin", lambda: is_under_way(db))
        output("scontrol", "requeue", task)
        until("it to stop", lambda: output("squeue", "-ho%t", f"--job={task}") == "PD")
        assert count(db, "meetings WHERE status = 'running'") == 1
        print(f"Task 1 is requeued in mid-meeting, after {count(db, 'model_calls')} calls.")
        # Slurm refuses to launch a task in the same second in which it revoked its credential.
        output("scontrol", "update", f"JobId={task}", "StartTime=now+3")
        until("the merge", lambda: not output("squeue", "-h"))
    print(next(Path().glob("tourmeet-merge-*.log")).read_text(), end="")
    with stub_model() as stub:
        os.environ["VLLM_BASE_URL"] = stub.url
        output(program, "run", "study.toml", "--db=single.db")
    merged, single = (
        without_seconds(json.loads(output(program, "report", "--json", f"--db={db}")))
        for db in ["tourmeet.db", "single.db"]
    )
    assert merged == single, "the reports differ"
    assert sum(condition["finished"] for condition in merged["conditions"]) == 12
    print("The merged report equals a single process's, but for running times.")


os.chdir(sys.argv[2])
main(sys.argv[1])
