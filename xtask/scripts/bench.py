"""Measures the program and its peers against one stub model, and prints the ratios."""

import os
import statistics
import sys
from pathlib import Path

import length_of_meetings
from measuring import TRIO, Cost, ask, measure
from serving import Stub, stub_model

PEERS = Path(__file__).absolute().parents[1] / "peers/meetings.py"
PROGRAM = str(Path(sys.argv[1]).absolute())
DB = "tourmeet.db"
NO_TRACING = {"AUTOGEN_DISABLE_RUNTIME_TRACING": "true", "OTEL_SDK_DISABLED": "true"}


def clear() -> None:
    for file in Path().glob("*.db*"):
        file.unlink()


def ours(flags: str, stub: Stub | None = None) -> Cost:
    clear()
    variables = {"VLLM_BASE_URL": stub.url} if stub else {}
    return measure([PROGRAM, "run", *flags.split()], variables)


def trios(count: int, stub: Stub, flags: str = "") -> Cost:
    return ours(f"trio.toml --model vllm/m --repeat {count} --concurrency {count} {flags}", stub)


def disk_mb() -> float:
    return Path(DB).stat().st_size / 2**20


def once(name: str, stub_flags: list[str], peer_turns: int) -> tuple[float, ...]:
    with stub_model(*stub_flags) as stub:
        if name == "tourmeet":
            cost = trios(50, stub)
            assert ask(DB, "SELECT count(*) FROM model_calls") == stub.stats()["calls"]
            assert ask(DB, "SELECT sum(turns) FROM meetings") == 50 * 30
        else:
            clear()
            command = [sys.executable, str(PEERS), name, stub.url, "50", str(peer_turns)]
            cost = measure(command, NO_TRACING)
            cost.cpu_seconds = float(cost.output.split()[-1])
        served = stub.stats()
    calls = served["calls"]
    sent, got = served["request_bytes"] / calls, served["reply_bytes"] / calls
    return calls, sent, got, cost.peak_mb, 1000 * cost.cpu_seconds / calls


def compare_cpu(names: list[str], stub_flags: list[str], peer_turns: int, repetitions: int) -> None:
    rounds = [[once(name, stub_flags, peer_turns) for name in names] for _ in range(repetitions)]
    print(
        "| Program | Calls | Bytes sent | Bytes of reply | Peak MB | CPU ms a call | Times ours |"
    )
    medians = [list(map(statistics.median, zip(*runs))) for runs in zip(*rounds)]
    for name, (*rest, ms) in zip(names, medians):
        figures = " | ".join(f"{figure:.0f}" for figure in rest)
        print(f"| {name} | {figures} | {ms:.3f} | {ms / medians[0][-1]:.1f} |")


def cpu() -> None:
    compare_cpu(
        ["tourmeet", "autogen", "langgraph"], ["--never-agrees"], peer_turns=30, repetitions=5
    )


def varied() -> None:
    """Replies that arrive apart leave the caches cold, and share fewer commits."""
    flags = ["--varied", "--one-at-a-time", "--latency=0.01"]
    # Our 30 turns take about 50 calls, with their questions and plans. A turn of AutoGen's is one
    # call, so it needs 65 of them for its prompts to grow as long as ours.
    compare_cpu(["tourmeet", "autogen"], flags, peer_turns=65, repetitions=3)


def crowd() -> None:
    print("| 2,000 meetings at once | Waiting, s | Took, s | Over by | Peak MB |")
    for name, flags in [("That agree", []), ("Of 30 turns", ["--never-agrees"])]:
        with stub_model("--latency=2", *flags) as stub:
            cost = trios(2000, stub)
        waiting = ask(
            DB, "SELECT 2 * count(*) FROM model_calls GROUP BY meeting_id ORDER BY 1 DESC"
        )
        over = cost.seconds / waiting - 1
        print(f"| {name} | {waiting} | {cost.seconds:.1f} | {over:.1%} | {cost.peak_mb:.0f} |")


def rules() -> None:
    Path("tours.toml").write_text("scenarios.generate = 50")
    print("| Rule-based tours | Turns each | Seconds | A second | Disk MB | Peak MB |")
    sizes = []
    for repeat in [20, 200]:
        cost, count = ours(f"tours.toml --repeat {repeat}"), 50 * repeat
        assert ask(DB, "SELECT count(*) FROM measures") == count
        turns, rate = ask(DB, "SELECT avg(turns) FROM meetings"), count / cost.seconds
        figures = f"{cost.seconds:.1f} | {rate:.0f} | {disk_mb():.0f} | {cost.peak_mb:.0f}"
        print(f"| {count} | {turns:.1f} | {figures} |")
        sizes.append((cost.seconds, disk_mb(), cost.peak_mb))
    time, disk, memory = (large / small for small, large in zip(*sizes))
    print(f"Ten times the meetings: time ×{time:.1f}, disk ×{disk:.1f}, memory ×{memory:.1f}")


def turns() -> None:
    sizes = []
    with stub_model("--never-agrees") as stub:
        for limit in [30, 300]:
            trios(50, stub, f"--set settings.max_turns={limit}")
            calls = ask(DB, "SELECT count(*) FROM model_calls")
            print(f"50 meetings of {limit} turns: {calls} calls, {disk_mb():.1f} MB")
            sizes.append(disk_mb())
    print(f"Ten times the turns: disk ×{sizes[1] / sizes[0]:.1f}")


def length() -> None:
    length_of_meetings.compare(PROGRAM)


PARTS = {part.__name__: part for part in [cpu, varied, crowd, rules, turns, length]}
os.chdir(sys.argv[2])
Path("trio.toml").write_text(TRIO)
for part in sys.argv[3:] or PARTS:
    PARTS[part]()
    print(flush=True)
clear()
