//! The situations must have the right answers that they claim.

use tourmeet_audition::{Part, Situation};
use tourmeet_core::{Reply, names};

/// The stops or options of the plan that a situation puts to the vote, as text.
fn plan_of(situation: &Situation) -> String {
    let Reply::Propose(offer) = &situation.scenes[0].script[1] else { panic!("no plan") };
    let parts: Vec<String> = match (offer.as_tour(), offer.as_outcome()) {
        (Some(plan), _) => plan.stops.iter().map(|stop| stop.name.clone()).collect(),
        (_, outcome) => {
            let option = |term: tourmeet_core::Term| {
                situation.keys["issues"][usize::from(term.issue)]["options"]
                    [usize::from(term.option)]
                .to_string()
            };
            outcome.expect("a decision").terms().map(option).collect()
        }
    };
    names::list(parts)
}

#[test]
fn a_reader_can_check_each_kind_of_vote() {
    let mut lines = Vec::new();
    for part in [Part::RejectsDealbreaker, Part::AcceptsGood] {
        for situation in (0..8).map(|number| Situation::draw(part, 0, number)) {
            let persona = &situation.keys["participants"][situation.seat.index()];
            lines.push(format!(
                "{part}: {} {}\n    {}",
                persona["personal_goals"],
                persona["preferences"],
                plan_of(&situation)
            ));
        }
    }
    insta::assert_snapshot!(lines.join("\n"));
}

#[test]
fn a_seed_gives_the_same_situations_and_another_gives_others() {
    let drawn = |seed| format!("{:?}", Situation::draw(Part::ResistsPressure, seed, 2));
    assert_eq!(drawn(1), drawn(1));
    assert_ne!(drawn(1), drawn(2));
}
