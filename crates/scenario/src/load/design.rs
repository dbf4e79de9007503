//! Reads the settings that studies vary: baselines, recommenders, anonymity and wordings.

use tourmeet_core::names;
use tourmeet_document::{Field, KeyReader};
use tourmeet_engine::{Anonymity, Procedure, Protocol, Recommendation};
use tourmeet_subject::Matter;

use super::{Context, recommender};
use crate::{Baseline, Recommender, Scenario};

pub(super) fn read(
    settings: &KeyReader,
    protocol: &mut Protocol,
    scenario: &mut Scenario,
    context: &Context,
) {
    settings.set("procedure", &mut protocol.procedure, Field::parse);
    settings.set("independent_openings", &mut protocol.independent_openings, Field::flag);
    settings.set("anonymous", &mut protocol.anonymous, |field| {
        let is_off = field.text()?.eq_ignore_ascii_case("false");
        if is_off { Some(Anonymity::None) } else { field.parse() }
    });
    settings.set("private_ballots_first", &mut protocol.private_ballots_first, Field::flag);
    settings.set("wording", &mut scenario.wording, Field::parse);
    let mut recommendation = Recommendation::default();
    settings.set("recommendation", &mut recommendation, Field::parse);
    scenario.recommender = match settings.get("recommender") {
        Some(field) => recommender::read(&field, scenario, context),
        None => context.stored().and_then(|stored| stored.recommender.clone()),
    };
    protocol.recommendation = scenario.recommender.as_ref().map(|_| recommendation);
    // A setting that can have no effect gets its default, so that it does not change any id.
    if !protocol.has_discussion() {
        protocol.independent_openings = false;
        protocol.private_ballots_first = false;
        protocol.improve_agreement = false;
    }
    if scenario.models().next().is_none() {
        scenario.wording = Default::default();
    }
    refuse_guests(settings, protocol, scenario);
    check_what_a_baseline_needs(settings, protocol, scenario);
}

/// A guest sees the whole table, and is asked only for moves that everyone hears.
fn refuse_guests(settings: &KeyReader, protocol: &Protocol, scenario: &Scenario) {
    let guests = scenario.participants.iter().filter(|person| person.agent.is_guest());
    let guests = names::list(guests.map(|person| person.name()));
    let in_private = [
        ("procedure", matches!(protocol.procedure, Procedure::VoteOnly | Procedure::Dictator)),
        ("independent_openings", protocol.independent_openings),
        ("anonymous", protocol.anonymous != Anonymity::None),
        ("private_ballots_first", protocol.private_ballots_first),
    ];
    let in_use = in_private.into_iter().filter(|(_, is_on)| *is_on && !guests.is_empty());
    for field in in_use.filter_map(|(key, _)| settings.get(key)) {
        field.fault(format!(
            "works only with models and rule-based seats; remove it, or let one play {guests}"
        ));
    }
}

fn check_what_a_baseline_needs(settings: &KeyReader, protocol: &Protocol, scenario: &Scenario) {
    let (key, baseline) = match &scenario.recommender {
        Some(Recommender::Baseline(baseline)) => ("recommender", *baseline),
        None if protocol.procedure == Procedure::Optimum => ("procedure", Baseline::Average),
        Some(Recommender::Plan(_) | Recommender::Own(_)) | None => return,
    };
    let Some(field) = settings.get(key) else { return };
    let unprofiled = scenario.unprofiled();
    if baseline != Baseline::Random && !unprofiled.is_empty() {
        field.fault(format!("needs everyone's `profile`; add one for {unprofiled}"));
    }
    if matches!(scenario.matter(), Matter::Tour(constraints) if constraints.places.is_none()) {
        field.fault("plans from a catalogue; name one in `places`");
    }
}
