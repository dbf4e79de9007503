import asyncio

import pytest
import tourmeet


class Easygoing:
    def __init__(self, *first_moves):
        self.moves, self.cues = list(first_moves), []

    def act(self, cue):
        self.cues.append(cue)
        if self.moves:
            return self.moves.pop(0)
        liked = ["accept", "satisfied", "answer", "rate"]
        moves = [{"action": one, "score": 8} for one in liked if one in cue.actions]
        return moves[0] if moves else propose("Time Out Market")


def propose(*names, **keys):
    return {"action": "propose", "plan": {"stops": [{"name": name, **keys} for name in names]}}


def test_a_seats_invalid_plan_is_logged_and_it_is_told_why():
    seat = Easygoing(propose("Time Out Market", cost=900), propose("Time Out Market"))
    meeting = tourmeet.demo(seats={"Amara": seat}).run()
    assert [cue.task for cue in seat.cues[:2]] == ["action", "proposal"]
    assert "budget" in seat.cues[1].refusal
    outcomes = meeting.results.rows("SELECT outcome FROM proposal_attempts LIMIT 2")
    assert outcomes == [{"outcome": "constraint"}, {"outcome": "valid"}]
    sources = meeting.results.rows("SELECT DISTINCT source FROM votes WHERE voter = 'Amara'")
    assert sources == [{"source": "remote"}]
    assert meeting.metrics["participants"][0]["satisfaction"] == 8


def test_seats_see_the_plan_on_vote_and_not_each_others_parallel_ballots():
    seats = {"Bruno": Easygoing(), "Chloé": Easygoing()}
    tourmeet.demo(seats=seats, set={"settings.vote_turn_rule": "parallel"}).run()
    cue = next(cue for cue in seats["Chloé"].cues if cue.phase == "voting")
    assert cue.proposal["proposer"] == "Amara" and cue.proposal["stops"]
    assert not [event for event in cue.events if event.get("action") == "accept"]


@pytest.mark.parametrize(
    ("move", "said"),
    [
        ({"action": "accept"}, "Amara, in turn 1"),
        ({"action": "pass", "words": ""}, "unknown field `words`"),
        ("pass", "must return a dict"),
    ],
)
def test_an_illegal_move_raises_and_the_meeting_can_be_carried_on(move, said):
    meeting = tourmeet.demo(seats={"Amara": Easygoing(move)})
    with pytest.raises(tourmeet.InputError, match=said):
        meeting.run()
    assert meeting.history == []
    with pytest.raises(tourmeet.InputError, match="nothing to play Amara"):
        tourmeet.open_meeting(meeting.id).run()
    seats = {"Amara": Easygoing(propose("Time Out Market"))}
    assert tourmeet.open_meeting(meeting.id, seats=seats).run().final_plan


class Guide:
    name = "Guide"

    def __init__(self, words):
        self.words = words

    def advise(self, turn):
        return self.words(turn)


def test_advice_reaches_the_very_next_prompt(model, pair):
    guide = Guide(lambda turn: f"Before turn {turn.turn}" if turn.current_plan else None)
    meeting = tourmeet.build_meeting(**pair, advisers=[guide, guide]).run()
    log = meeting.results.rows("SELECT kind, data FROM events WHERE turn = 3")
    assert [row["kind"] for row in log[:4]] == ["turn_started", "advised", "advised", "called"]
    assert "Before turn 3" in log[3]["data"]
    assert meeting.id != tourmeet.build_meeting(**pair).id


def test_a_guests_own_exception_comes_through():
    guide = Guide(lambda turn: 1 / 0)
    meeting = tourmeet.demo(advisers=iter([guide]))
    with pytest.raises(ZeroDivisionError):
        meeting.run()
    assert meeting.metrics["status"] == "running"
    guide.words = lambda turn: next(iter([]))
    with pytest.raises(RuntimeError, match="StopIteration"):
        asyncio.run(meeting.run_cli())
    guide.words = lambda turn: "Mind the rain."
    assert [row["turn"] for row in meeting.run().results.rows("advice")][:2] == [1, 4]


def test_a_seat_replaces_one_day_of_a_trip():
    stops = [{"name": "Monti"}, {"name": "Mercato Centrale"}, {"name": "Nonna Betta"}]
    amendment = {"action": "propose", "plan": {"replace_days": [3], "stops": stops}}

    class Amender(Easygoing):
        def act(self, cue):
            if "propose" in cue.actions:
                return amendment
            return {"action": "reject"} if "reject" in cue.actions else super().act(cue)

    meeting = tourmeet.demo("trip", seats={"Theo": Amender()}, set={"settings.max_turns": 5}).run()
    days = meeting.results.rows(
        "SELECT group_concat(name) AS names FROM stops JOIN proposals USING (proposal_id) "
        "GROUP BY trip_day, number ORDER BY trip_day, number"
    )
    assert days[0] == days[1] and days[2] == days[3]
    assert days[5] == {"names": "Monti,Mercato Centrale,Nonna Betta"}
