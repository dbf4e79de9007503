"""Runs Schemathesis against the OpenAPI document, with real meetings for it to name."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any
from urllib.request import Request, urlopen

from serving import serve

PROVIDERS = "openai anthropic google ollama vllm llamacpp"
CHECKS = "not_a_server_error,status_code_conformance,response_schema_conformance"
# The stream of a meeting that waits for a person never ends, and a stopped meeting is no use.
NOT_WHILE_LIVE = ["--exclude-path-regex", "/(events|stop|pause)$"]


def call(url: str, body: dict[str, Any] | None = None) -> Any:
    data = json.dumps(body).encode() if body else None
    with urlopen(Request(url, data, {"content-type": "application/json"})) as reply:
        return json.load(reply)


def fuzz(url: str, folder: Path, example: str, is_live: bool) -> None:
    scenario = call(f"{url}api/examples/{example}")["scenario"]
    if is_live:
        scenario["participants"][0]["agent"] = "human"
    meeting = call(f"{url}api/meetings", {"scenario": scenario})["meeting_id"]
    fixed = f'"path.id" = "{meeting}"\n"path.seat" = 1\n'
    (folder / "schemathesis.toml").write_text(f"[parameters]\n{fixed}")
    program = Path(sys.executable).with_name("schemathesis")
    command = [str(program), "run", f"{url}api/openapi.json", f"--checks={CHECKS}"]
    command += ["--seed=1", "--max-examples=100", "--phases=examples,coverage,fuzzing"]
    subprocess.run(command + NOT_WHILE_LIVE * is_live, cwd=folder, check=True)


def main(program: str, folder: Path) -> None:
    # Any model that a request names is looked for on this server, which has none.
    with serve(program, folder, {}) as nowhere:
        endpoint = f'[endpoints.{{}}]\nurl = "{nowhere}v1"\n'
        config = "".join(endpoint.format(name) for name in PROVIDERS.split())
        (folder / "config.toml").write_text(config)
        with serve(program, folder, {"TOURMEET_CONFIG": "config.toml"}) as url:
            fuzz(url, folder, "lisbon", is_live=True)
            fuzz(url, folder, "holiday", is_live=False)


main(sys.argv[1], Path(sys.argv[2]).absolute())
