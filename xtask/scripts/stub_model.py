"""An OpenAI-style server on loopback that plays any persona. It prints its address."""

import argparse
import asyncio
import json
import random
import resource
from collections import Counter
from typing import Any, cast

import httptools
import stub_replies
import uvloop

FAULTS = ["rate limit", "5xx", "stall", "cut connection", "bad reply"]


def reply(instruction: str) -> dict[str, Any]:
    if flags.varied:
        return stub_replies.varied(instruction, dice)
    return stub_replies.fixed(instruction, not flags.never_agrees)


def seconds_until_reply(now: float) -> float:
    """A server that works on one request at a time makes each one wait for those before it."""
    global busy_until
    busy_until = (max(now, busy_until) if flags.one_at_a_time else now) + flags.latency
    return float(busy_until - now)


def completion(content: str, request_bytes: int) -> dict[str, Any]:
    sent, got = request_bytes // 4, len(content) // 4
    usage = {"prompt_tokens": sent, "completion_tokens": got, "total_tokens": sent + got}
    message = {"role": "assistant", "content": content}
    choice = {"index": 0, "finish_reason": "stop", "message": message}
    head = {"id": "stub", "object": "chat.completion", "created": 0, "model": "stub"}
    return head | {"choices": [choice], "usage": usage}


class Connection(asyncio.Protocol):
    """With no web framework, whose CPU would be taken from what is being measured."""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self.parser = httptools.HttpRequestParser(self)
        self.path = self.body = b""

    def data_received(self, data: bytes) -> None:
        self.parser.feed_data(data)

    def on_url(self, part: bytes) -> None:
        self.path += part

    def on_body(self, part: bytes) -> None:
        self.body += part

    def on_message_complete(self) -> None:
        path, raw = self.path, self.body
        self.path = self.body = b""
        if path == b"/v1/stats":
            return self.answer(200, {**stats, "faults": faults})
        if path != b"/v1/chat/completions":
            return self.answer(404, {"error": {"message": "no such route"}})
        content = json.dumps(reply(json.loads(raw)["messages"][-1]["content"]))
        stats.update(calls=1, request_bytes=len(raw), reply_bytes=len(content))
        loop = asyncio.get_running_loop()
        loop.call_later(seconds_until_reply(loop.time()), self.complete, content, len(raw))

    def complete(self, content: str, request_bytes: int) -> None:
        if dice.random() >= flags.faults:
            return self.answer(200, completion(content, request_bytes))
        fault = dice.choice(FAULTS)
        faults[fault] += 1
        if fault == "bad reply":
            content = dice.choice(["", "Gladly!", content[:20], '{"action": "dance"}'])
            self.answer(200, completion(content, request_bytes))
        elif fault == "cut connection":
            self.send(b"HTTP/1.1 200 OK\r\ncontent-length: 900\r\n\r\n{")
            self.transport.close()
        elif fault != "stall":
            self.answer(429 if fault == "rate limit" else 503, {"error": {"message": fault}})

    def answer(self, status: int, body: object) -> None:
        text = json.dumps(body).encode()
        head = b"HTTP/1.1 %d \r\ncontent-type: application/json\r\ncontent-length: %d\r\n\r\n"
        self.send(head % (status, len(text)) + text)

    def send(self, data: bytes) -> None:
        if not self.transport.is_closing():
            self.transport.write(data)


async def main() -> None:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 10_000), most))
    loop = asyncio.get_running_loop()
    server = await loop.create_server(Connection, "127.0.0.1", flags.port, backlog=4096)
    print(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1", flush=True)
    await server.serve_forever()


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--port", type=int, default=0)
parser.add_argument("--latency", type=float, default=0, help="in seconds")
parser.add_argument("--faults", type=float, default=0, help="the share of requests that fail")
parser.add_argument("--never-agrees", action="store_true")
parser.add_argument("--varied", action="store_true", help="draw each reply from a seed")
parser.add_argument("--one-at-a-time", action="store_true", help="queue the requests")
flags = parser.parse_args()
dice = random.Random(0)
busy_until = 0.0
stats = Counter(calls=0, request_bytes=0, reply_bytes=0)
faults: Counter[str] = Counter()
uvloop.run(main())
