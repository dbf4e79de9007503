"""An OpenAI-style server on loopback that plays any persona. It prints its address."""

import argparse
import asyncio
import json
import random
import resource
import socket
from collections import Counter
from typing import Any

from aiohttp import web

WORDS = (
    "I would begin with the old temple while it is still quiet, and then follow the river down to "
    "the market, where lunch is cheap enough to leave us well inside the budget. That gives us the "
    "whole afternoon for the museum, which I know is not to everyone's taste, so I am glad to keep "
    "the visit short if we can end the day with coffee in one of the side streets before six. "
    "Would that suit the two of you, or not?"
)
STOPS = [
    {
        "name": name,
        "description": "A look round",
        "stay_duration": 90,
        "cost": "10",
        "transport_mode": "walk",
        "transport_cost": "0",
        "travel_time_from_previous": 15,
    }
    for name in ["Old Temple", "Market", "Museum"]
]
FAULTS = ["rate limit", "5xx", "stall", "cut connection", "bad reply"]


def reply(instruction: str, agrees: bool) -> dict[str, Any]:
    liked = ["accept", "score", "satisfied", "propose"] if agrees else ["reject", "propose"]
    for action in liked:
        if f"\n- {action}:" in instruction:
            return {"action": action, "score": 8, "message": WORDS}
    if '"stops"' in instruction:
        return {"stops": STOPS}
    if '"satisfaction"' in instruction:
        return {"reason": "It will do.", "satisfaction": 8}
    return {"summary" if '"summary"' in instruction else "message": WORDS}


async def fail(fault: str, request: web.Request) -> web.Response:
    if fault == "stall":
        await asyncio.sleep(60)
    if fault == "cut connection" and request.transport:
        request.transport.write(b"HTTP/1.1 200 OK\r\ncontent-length: 900\r\n\r\n{")
        request.transport.close()
    status = 429 if fault == "rate limit" else 503
    return web.json_response({"error": {"message": fault}}, status=status)


async def main(flags: argparse.Namespace) -> None:
    stats = {"calls": 0, "request_bytes": 0, "reply_bytes": 0}
    faults: Counter[str] = Counter()
    dice = random.Random(0)

    async def chat(request: web.Request) -> web.Response:
        raw = await request.read()
        instruction = json.loads(raw)["messages"][-1]["content"]
        content = json.dumps(reply(instruction, not flags.never_agrees))
        stats["calls"] += 1
        stats["request_bytes"] += len(raw)
        stats["reply_bytes"] += len(content)
        await asyncio.sleep(flags.latency)
        if dice.random() < flags.faults:
            fault = dice.choice(FAULTS)
            faults[fault] += 1
            if fault != "bad reply":
                return await fail(fault, request)
            content = dice.choice(["", "Gladly!", content[:20], '{"action": "dance"}'])
        message = {"role": "assistant", "content": content}
        sent, got = len(raw) // 4, len(content) // 4
        usage = {"prompt_tokens": sent, "completion_tokens": got, "total_tokens": sent + got}
        choice = {"index": 0, "finish_reason": "stop", "message": message}
        head = {"id": "stub", "object": "chat.completion", "created": 0, "model": "stub"}
        return web.json_response(head | {"choices": [choice], "usage": usage})

    async def tell(_: web.Request) -> web.Response:
        return web.json_response({**stats, "faults": faults})

    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 10_000), most))
    app = web.Application(client_max_size=16 << 20)
    app.add_routes([web.post("/v1/chat/completions", chat), web.get("/v1/stats", tell)])
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    listener = socket.create_server(("127.0.0.1", flags.port))
    await web.SockSite(runner, listener, backlog=4096).start()
    print(f"http://127.0.0.1:{listener.getsockname()[1]}/v1", flush=True)
    await asyncio.Event().wait()


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--port", type=int, default=0)
parser.add_argument("--latency", type=float, default=0, help="in seconds")
parser.add_argument("--faults", type=float, default=0, help="the share of requests that fail")
parser.add_argument("--never-agrees", action="store_true")
asyncio.run(main(parser.parse_args()))
