import asyncio
import datetime
import json
import multiprocessing
import re
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import Any

import pytest
import tourmeet

ROOT = Path(__file__).parents[3]


def test_run_cli_prints_the_chat_and_leaves_the_results(capsys):
    meeting = tourmeet.demo()
    assert (meeting.final_plan, meeting.history, meeting.metrics) == (None, [], {})
    asyncio.run(meeting.run_cli())
    printed = capsys.readouterr().out
    assert "rule-based" in printed and "Consensus after" in printed
    assert all(stop["name"] in printed for stop in meeting.final_plan["stops"])
    assert meeting.metrics["end_reason"] == "consensus"
    assert meeting.history[-1]["turn"] == meeting.metrics["turns"]
    assert tourmeet.open_meeting(meeting.id[:6]).final_plan == meeting.final_plan


def test_run_works_inside_an_event_loop_as_in_a_notebook():
    async def cell():
        return tourmeet.demo("decision").run()

    assert len(asyncio.run(cell()).final_plan["choices"]) == 4


@pytest.mark.parametrize("model", [["--latency=0.05"]], indirect=True)
def test_events_are_the_log_and_leaving_them_early_loses_no_call(model, pair):
    meeting = tourmeet.build_meeting(**pair)

    async def watch():
        async for event in meeting.events():
            if event["kind"] == "called":
                break
        return [[event["seq"], event["kind"]] async for event in meeting.events()]

    seen = asyncio.run(watch())
    assert seen == [[row["seq"], row["kind"]] for row in meeting.results.rows("events")]
    assert model.stats()["calls"] == len(meeting.results.rows("model_calls")) == 5


@pytest.mark.parametrize("model", [["--latency=0.5"]], indirect=True)
@pytest.mark.parametrize("way", ["meeting.run()", "asyncio.run(meeting.run_cli())"])
def test_ctrl_c_stores_the_call_in_flight_and_the_next_run_carries_on(model, pair, way):
    script = f"import asyncio, tourmeet; meeting = tourmeet.build_meeting(**{pair}); {way}"
    child = subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE, text=True)
    while model.stats()["calls"] < 2:
        assert child.poll() is None
        time.sleep(0.01)
    child.send_signal(signal.SIGINT)
    assert child.communicate()[1].endswith("KeyboardInterrupt\n")
    meeting = tourmeet.build_meeting(**pair)
    assert meeting.metrics["status"] == "running"
    assert meeting.run().metrics["end_reason"] == "consensus"
    assert model.stats()["calls"] == 5


@pytest.mark.parametrize("model", [["--latency=0.5"]], indirect=True)
def test_a_script_that_leaves_the_events_open_still_stores_its_call(model, pair):
    script = f"""import asyncio, tourmeet
async def main():
    async for event in tourmeet.build_meeting(**{pair}).events():
        await asyncio.sleep(0.3)
        break
asyncio.run(main())"""
    subprocess.run([sys.executable, "-c", script], check=True)
    assert len(tourmeet.Results().rows("model_calls")) == model.stats()["calls"]


def test_ctrl_c_ends_a_long_query():
    results = tourmeet.demo("decision").run().results
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        results.rows("WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n")


def test_a_cap_raises_and_a_higher_one_carries_on(model, pair):
    meeting = tourmeet.build_meeting(**pair, max_tokens=1)
    with pytest.raises(tourmeet.CapReached):
        meeting.run()
    meeting.max_tokens = 1e6
    assert meeting.run().final_plan and model.stats()["calls"] == 5


def test_a_providers_failure_is_an_exception(model, pair, monkeypatch):
    monkeypatch.setenv("VLLM_BASE_URL", model.url.replace("v1", "elsewhere/v1"))
    with pytest.raises(tourmeet.MeetingFailed, match="404"):
        tourmeet.build_meeting(**pair).run()


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"participant": []}, "build_meeting: .*participants"),
        ({"settings": {"turn_rule": "invite"}}, "settings.turn_rule: .*inviting"),
        ({"title": object()}, "cannot be used here"),
        ({"title": "\ud800"}, "give text"),
        ({"seed": -1}, "seed: must be a whole number"),
        ({"max_cost": "a lot"}, "max_cost: must be a number"),
        ({"model": "openai/m"}, "OPENAI_API_KEY"),
        ({"seats": {"Zed": None}}, "Zed"),
    ],
)
def test_bad_input_says_where_and_stores_nothing(pair, keys, said):
    with pytest.raises(tourmeet.InputError, match=said):
        tourmeet.build_meeting(**pair | keys).run()
    assert not Path("tourmeet.db").exists()


def test_python_values_give_the_files_meeting(pair):
    day = {"travel_date": "2027-05-01", "start": "09:00", "budget": 100}
    keys = {"participants": pair["participants"], "constraints": day}
    Path("day.json").write_text(json.dumps(keys | {"settings": {"max_turns": 9}}))
    day |= {"travel_date": datetime.date(2027, 5, 1), "start": datetime.time(9)}
    built = tourmeet.build_meeting(**keys, model="vllm/m", set={"settings.max_turns": 9})
    assert built.id == tourmeet.load_meeting("day.json", model="vllm/m").id


def test_the_papers_arguments_may_be_given_by_position(pair: dict[str, Any]) -> None:
    named = tourmeet.build_meeting(title="Kyoto", global_goals="Agree.", **pair)
    keys = (pair[key] for key in ("participants", "constraints", "settings"))
    assert tourmeet.build_meeting("Kyoto", "Agree.", *keys, model="vllm/m").id == named.id
    with pytest.warns(UserWarning, match="constraints: is free text"):
        tourmeet.build_meeting("Kyoto", "Agree.", pair["participants"], "No stairs", model="vllm/m")
    listed = [{"participants": pair["participants"]}]
    alone = tourmeet.build_meeting(**listed[0], model="vllm/m")
    assert tourmeet.build_meeting(meetings=listed, model="vllm/m").id == alone.id


def test_an_experiment_gives_frames_and_a_query_cannot_write():
    study = "scenarios.generate = 2\nfactors.voting_rule = ['majority', 'unanimous']"
    Path("study.toml").write_text(study)
    results = tourmeet.run_experiment("study.toml", repeat=2)
    people = results.polars("participants")
    assert people.height == 24 and str(people["model"].dtype) == "String"
    assert people["utility"].to_list() == results.pandas("participants")["utility"].tolist()
    mixed = "SELECT 1 AS n UNION ALL SELECT 2.5 UNION ALL SELECT length(?)"
    assert results.polars(mixed, "abc")["n"].to_list() == [1, 2.5, 3]
    assert len(results.rows("SELECT * FROM meeting_metrics WHERE steps > ?", 1)) == 8
    for query in [
        "PRAGMA query_only = OFF; DELETE FROM votes",
        "ballots",
        "SELECT ?",
        "SELECT 1\0",
    ]:
        with pytest.raises(tourmeet.DatabaseError):
            results.rows(query)


def turns(seed):
    return tourmeet.demo("decision", seed=seed).run().metrics["turns"]


def test_forked_workers_share_a_database():
    first = turns(0)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map(turns, range(4))[0] == first
    assert len(tourmeet.Results().rows("meetings")) == 4


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_of_a_page(page, model):
    Path("experiment.toml").write_text(
        (ROOT / "crates/scenario/experiments/starter.toml").read_text()
    )
    text = (ROOT / page).read_text(encoding="utf-8")
    blocks = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    subprocess.run([sys.executable, "-X", "utf8", "-c", "\n".join(blocks)], check=True)
    assert {row["status"] for row in tourmeet.Results().rows("meetings")} == {"finished"}
