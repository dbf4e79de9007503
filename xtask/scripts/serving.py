"""Servers on loopback, for the length of a `with`."""

import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.request import urlopen

STUB_MODEL = Path(__file__).absolute().with_name("stub_model.py")


@contextmanager
def first_line(command: list[str], **options: Any) -> Iterator[str]:
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


@contextmanager
def serve(program: str, folder: Path, variables: dict[str, str]) -> Iterator[str]:
    """`tourmeet serve`, with none of the developer's keys or addresses. Yields its address."""
    command = [program, "serve", "--port=0", "--json"]
    with first_line(command, cwd=folder, env=variables) as line:
        yield json.loads(line)["url"]


@dataclass
class Stub:
    url: str

    def stats(self) -> Any:
        with urlopen(f"{self.url}/stats") as reply:
            return json.load(reply)


@contextmanager
def stub_model(*flags: str) -> Iterator[Stub]:
    with first_line([sys.executable, str(STUB_MODEL), *flags]) as url:
        yield Stub(url)
