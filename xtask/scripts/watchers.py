"""Checks that 200 watchers lose no event, and times meetings with and without watchers."""

import asyncio
import json
import socket
import sqlite3
import statistics
import sys
import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any
from urllib.parse import urlparse

import aiohttp
from serving import serve

MEETINGS, WATCHERS_EACH, ROUNDS, PACE_MS = 50, 4, 3, 250
# More in all than a socket's buffers hold, so that a stalled stream really blocks.
ADVICE = {"from": "Benchmark", "message": "\N{WORLD MAP}" * 4000}
PIECES_OF_ADVICE = 400


async def post(http: aiohttp.ClientSession, url: str, body: Any) -> Any:
    async with http.post(url, json=body) as reply:
        reply.raise_for_status()
        return await reply.json(content_type=None)


async def watch(http: aiohttp.ClientSession, meeting: str) -> list[int]:
    """The `seq` of each event that came."""
    async with http.get(f"{meeting}/events") as reply:
        lines = (await reply.read()).splitlines()
    messages = [json.loads(line[5:]) for line in lines if line.startswith(b"data:")]
    return [message["seq"] for message in messages if "seq" in message]


def stall(meeting: str) -> socket.socket:
    """Asks for the stream, and never reads."""
    address, client = urlparse(meeting), socket.socket()
    client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    client.connect((address.hostname, address.port))
    client.send(f"GET {address.path}/events HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
    return client


async def start(http: aiohttp.ClientSession, url: str, first_seat: str, pace: int) -> str:
    async with http.get(f"{url}api/examples/lisbon") as reply:
        body = await reply.json()
    body["scenario"]["participants"][0]["agent"] = first_seat
    started = await post(http, f"{url}api/meetings?pace_ms={pace}", body)
    return f"{url}api/meetings/{started['meeting_id']}"


async def crowd(http: aiohttp.ClientSession, url: str, db: Path, each: int) -> float:
    """Checks every watcher against the log. Returns a meeting's mean seconds."""

    async def one() -> tuple[str, list[list[int]]]:
        meeting = await start(http, url, "rules", PACE_MS)
        seen = await asyncio.gather(*(watch(http, meeting) for _ in range(each)))
        return meeting.rsplit("/", 1)[1], seen

    held, seconds = await asyncio.gather(*(one() for _ in range(MEETINGS))), []
    log = sqlite3.connect(db)
    while log.execute("SELECT 1 FROM claims").fetchall():
        await asyncio.sleep(0.2)
    for meeting, seen in held:
        query = "SELECT max(seq), max(elapsed_ms) FROM events WHERE meeting_id = ?"
        length, elapsed = log.execute(query, [meeting]).fetchone()
        if any(seqs != list(range(1, length + 1)) for seqs in seen):
            sys.exit(f"a watcher of {meeting} lost an event")
        seconds.append(elapsed / 1000)
    return float(statistics.mean(seconds))


async def flood(http: aiohttp.ClientSession, url: str, stalled: int) -> float:
    """The seconds that one meeting takes to log 6 MB."""
    meeting = await start(http, url, "human", 0)
    clients, started = [stall(meeting) for _ in range(stalled)], time.perf_counter()
    for _ in range(PIECES_OF_ADVICE):
        await post(http, f"{meeting}/advice", ADVICE)
    seconds = time.perf_counter() - started
    await post(http, f"{meeting}/stop", {})
    for client in clients:
        client.close()
    return seconds


async def main(url: str, db: Path) -> None:
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as http:
        work: dict[str, Callable[[], Awaitable[float]]] = {
            "50 meetings, no watchers": lambda: crowd(http, url, db, 0),
            "50 meetings, 200 watchers": lambda: crowd(http, url, db, WATCHERS_EACH),
            "6 MB of events, no watcher": lambda: flood(http, url, 0),
            "6 MB of events, a stalled watcher": lambda: flood(http, url, 1),
        }
        rounds = [[await run() for run in work.values()] for _ in range(ROUNDS)]
    print("No event was lost.\n| Work | Seconds for a meeting, by round |\n|---|---|")
    for name, times in zip(work, zip(*rounds)):
        print(f"| {name} | {', '.join(f'{seconds:.2f}' for seconds in times)} |")


with serve(sys.argv[1], Path(sys.argv[2]), {}) as address:
    asyncio.run(main(address, Path(sys.argv[2]) / "tourmeet.db"))
