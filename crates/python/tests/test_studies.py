import json

import pytest
import tourmeet

PLAN = ["Belém Tower", "Time Out Market"]


def test_a_function_is_compared_with_a_built_in_recommender_in_data_frames(tmp_path):
    seen = []

    def always_belem(given):
        seen.append([person["name"] for person in given["scenario"]["participants"]])
        return PLAN

    tourmeet.register_recommender("always_belem", always_belem)
    experiment = {
        "experiment": "mine",
        "scenarios": {"generate": 3, "people": 3, "city": "lisbon"},
        "factors": {"recommender": ["average", "always_belem"]},
    }
    (tmp_path / "mine.json").write_text(json.dumps(experiment))
    report = tourmeet.run_experiment(tmp_path / "mine.json").report(reference="always_belem")
    assert len(seen) == 3 and all(len(names) == 3 for names in seen)
    effects = report.pandas("effects").set_index("metric")
    assert effects.loc["utility", "against"] == "always_belem"
    assert effects.loc["utility", "paired"] and effects.loc["utility", "difference"] > 0
    assert report.polars("conditions")["finished"].to_list() == [3, 3]
    assert "Rule-based" in report.warnings[0] and report.markdown.startswith("# ")
    with pytest.raises(tourmeet.InputError, match="not a frame"):
        report.rows("efects")


def test_a_recommender_that_raises_fails_its_meeting():
    def broken(_):
        raise ValueError("no model file")

    tourmeet.register_recommender("broken", broken)
    with pytest.raises(tourmeet.MeetingFailed, match="no model file"):
        tourmeet.demo(set={"settings.recommender": "broken"}).run()
