import subprocess
import sys
from pathlib import Path

import pytest
import tourmeet

EXAMPLE = Path(__file__).parents[1] / "examples/own_rule.py"


def test_the_example_holds_a_meeting_that_a_program_without_its_rule_can_read():
    assert len(EXAMPLE.read_text().splitlines()) < 20
    ran = subprocess.run([sys.executable, "-X", "utf8", EXAMPLE], check=True, capture_output=True)
    assert b"Voting: two_thirds" in ran.stdout and b"Consensus after" in ran.stdout
    results = tourmeet.Results()
    assert all("two thirds are needed" in row["tally"] for row in results.rows("proposals"))
    meeting = tourmeet.open_meeting(results.rows("meetings")[0]["meeting_id"])
    assert meeting.run().final_plan["stops"]
    with pytest.raises(tourmeet.InputError, match="not a voting rule; use one of: majority, "):
        tourmeet.demo(set={"settings.voting_rule": "two_thirds"})


def test_a_turn_rule_orders_speakers_and_voters():
    phases = set()

    def backwards(context):
        phases.add(context.phase)
        assert context.last_turn.keys() == context.concession.keys() >= set(context.eligible)
        return context.eligible[-1]

    tourmeet.register_turn_rule("backwards", backwards)
    keys = {"settings.turn_rule": "backwards", "settings.vote_turn_rule": "backwards"}
    results = tourmeet.demo(set=keys).run().results
    turns = results.rows("SELECT data ->> 'seat' AS seat FROM events WHERE kind = 'turn_started'")
    people = len(results.rows("participants"))
    assert [row["seat"] for row in turns[:people]] == list(range(people, 0, -1))
    assert phases == {"conversation", "voting"}


def test_an_experiment_compares_a_score_rule_with_a_built_in_one():
    def best(count):
        assert len(count.ballots) == count.people
        return max(count.ballots.values()) >= 9

    tourmeet.register_voting_rule("best", best, description="One 9 will do.", uses_scores=True)
    study = "scenarios.generate = 3\nfactors.voting_rule = ['majority', 'best']"
    Path("study.toml").write_text(study)
    results = tourmeet.run_experiment("study.toml")
    assert [row["status"] for row in results.rows("meetings")] == ["finished"] * 6
    ours = "SELECT DISTINCT meeting_id FROM proposals WHERE tally = 'by the voting rule `best`'"
    assert len(results.rows(ours)) == 3


@pytest.mark.parametrize(
    ("decide", "said"),
    [
        (lambda count: 1 / 0, "`fragile` failed: ZeroDivisionError: division by zero"),
        (lambda count: sys.exit("no more"), "SystemExit: no more"),
        (lambda count: "no", "must return True or False"),
        (lambda count: None, "must return True or False"),
    ],
)
def test_a_rule_that_raises_fails_the_meeting_and_a_mended_one_carries_it_on(decide, said):
    tourmeet.register_voting_rule("fragile", decide, description="Anything goes.")
    meeting = tourmeet.demo(set={"settings.voting_rule": "fragile"})
    with pytest.raises(tourmeet.MeetingFailed, match=said):
        meeting.run()
    assert meeting.metrics["status"] == "failed" and meeting.final_plan is None
    tourmeet.register_voting_rule("fragile", lambda count: True, description="Anything goes.")
    assert meeting.run().final_plan


@pytest.mark.parametrize(
    ("chosen", "said"),
    [("Zed", '"Zed", who is not a participant'), ("Amara", "chose Amara, but only"), (1, "a name")],
)
def test_a_turn_rule_must_name_someone_eligible(chosen, said):
    tourmeet.register_turn_rule("fixed", lambda context: chosen)
    with pytest.raises(tourmeet.MeetingFailed, match=said):
        tourmeet.demo(set={"settings.turn_rule": "fixed"}).run()


@pytest.mark.parametrize(
    ("name", "rule", "description", "said"),
    [
        ("majority", bool, "Any.", "taken by the built-in voting rule"),
        ("Two thirds", bool, "Any.", "lower-case letters"),
        (None, bool, "Any.", "name: must be text"),
        ("mine", True, "Any.", "must be a function"),
        ("mine", bool, " ", "needs a description"),
    ],
)
def test_a_bad_registration_says_why(name, rule, description, said):
    with pytest.raises(tourmeet.InputError, match=said):
        tourmeet.register_voting_rule(name, rule, description=description)
