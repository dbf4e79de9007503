"""Installs the three ways, and tries each in an empty folder outside the checkout."""

import os
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path
from urllib.request import urlopen

from serving import serve

DEMO = "import asyncio, tourmeet; asyncio.run(tourmeet.demo().run_cli())"


def holds_the_demo(way: str, command: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        printed = subprocess.check_output(command, cwd=folder, env={"PYTHONUTF8": "1"})
    assert b"Consensus after" in printed, printed
    print(f"{way}: runs the demo")


def works(way: str, program: Path) -> None:
    holds_the_demo(way, [str(program), "demo"])
    with tempfile.TemporaryDirectory() as folder, serve(str(program), Path(folder), {}) as url:
        for path in ["", "assets/room.js", "api/openapi.json", "api/examples/lisbon"]:
            assert urlopen(url + path).read(), path
    print(f"{way}: serves the web app")


def main(dist: Path, target: Path, home: Path) -> None:
    (archive,), (wheel,) = dist.glob("*.tar.gz"), dist.glob("*.whl")
    with tarfile.open(archive) as files:
        files.extractall(home, filter="data")
    unpacked = home / archive.name.removesuffix(".tar.gz")
    works("The archive", unpacked / "tourmeet")
    assert ".TH tourmeet" in (unpacked / "man/man1/tourmeet.1").read_text()
    completions = unpacked / "completions/tourmeet.bash"
    subprocess.run(["bash", "-ec", 'source "$0"; complete -p tourmeet', completions], check=True)

    subprocess.run([sys.executable, "-m", "venv", home / "venv"], check=True)
    subprocess.run([home / "venv/bin/pip", "install", "-q", "--no-index", wheel], check=True)
    holds_the_demo("The wheel", [str(home / "venv/bin/python"), "-c", DEMO])

    # Not the checkout's own target folder, whose build cargo would take as it is.
    install = ["install", "--locked", "--git", Path.cwd().as_uri(), "tourmeet-cli"]
    places = [f"--root={home}", f"--target-dir={target / 'install'}"]
    subprocess.run([os.environ.get("CARGO", "cargo"), *install, *places], cwd=home, check=True)
    works("cargo install", home / "bin/tourmeet")


with tempfile.TemporaryDirectory() as home:
    main(Path(sys.argv[1]), Path(sys.argv[2]), Path(home))
