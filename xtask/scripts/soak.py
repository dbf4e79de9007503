"""Holds 1,000 meetings against a stub model that fails one request in five."""

import os
import sys
from pathlib import Path

from measuring import TRIO, ask, measure
from serving import stub_model

# With few retries some meetings fail, and have to be resumed.
CONFIG = "endpoints.vllm = { timeout = 1, retry_wait = 0.01, max_retries = 2 }"
FLAGS = "run trio.toml --model vllm/m --repeat 1000 --concurrency 100 --config config.toml"
DB = "tourmeet.db"

os.chdir(sys.argv[2])
Path("trio.toml").write_text(TRIO)
Path("config.toml").write_text(CONFIG)
with stub_model("--faults=0.2") as stub:
    for run in range(1, 21):
        code = measure([sys.argv[1], *FLAGS.split()], {"VLLM_BASE_URL": stub.url}, may_exit=1).code
        finished = ask(DB, "SELECT count(*) FROM meetings WHERE status = 'finished'")
        stored, served = ask(DB, "SELECT count(*) FROM model_calls"), stub.stats()
        print(f"Run {run}: {finished} finished, {stored} calls stored, {served['calls']} served")
        assert stored == served["calls"]
        if code == 0:
            break
print("Faults:", served["faults"])
assert finished == 1000
assert ask(DB, "PRAGMA integrity_check") == "ok"
