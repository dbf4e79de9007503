"""`tourmeet serve` in an empty folder, with none of the developer's keys or addresses."""

import json
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def serve(program: str, folder: Path, variables: dict[str, str]) -> Iterator[str]:
    """Yields its address."""
    command = [program, "serve", "--port=0", "--json"]
    with subprocess.Popen(
        command, cwd=folder, env=variables, stdout=subprocess.PIPE
    ) as server:
        try:
            assert server.stdout
            yield json.loads(server.stdout.readline())["url"]
        finally:
            server.terminate()
