//! A result explained by the profiles: who gave up what, and what was missed.

use tourmeet_runner::names::{inert, list};
use tourmeet_runner::{Analysis, GroupMeasures, Matter, Offer, PersonMeasures, Record};

use crate::kinds;
use crate::layout::{table, wrap};
use crate::solution::infeasible;

const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const MOST_BARS: usize = 40;

pub(crate) fn analysis(record: &Record) -> Option<String> {
    let Analysis { measures, missed, clash, broken, .. } = record.analysis()?;
    let matter = record.scenario.matter();
    let result = record.final_plan().map(|tabled| &tabled.proposal);
    let mut table = table(&["Utility", "Opening", "End", "Floor", "Each proposal (× vetoed)"]);
    let number = |value: Option<f64>| value.map_or("-".into(), |value| format!("{value:.2}"));
    for person in &measures.people {
        let floor = Some(person.reservation).filter(|floor| *floor > 0.0);
        table.add_row([
            inert(&person.name),
            number(person.opening_utility),
            number(person.utility),
            number(floor),
            bars(person),
        ]);
    }
    let mut lines: Vec<String> = measures
        .people
        .iter()
        .filter_map(|person| given_up(person, record, result?, &matter))
        .collect();
    lines.extend((!broken.is_empty()).then(|| format!("The plan breaks {}.", list(&broken))));
    if let Some(group) = &measures.group {
        lines.extend(verdict(group));
        // With no catalogue, there is nothing in which to search for a best tour.
        let was_searched =
            record.scenario.decision.is_some() || record.scenario.constraints.places.is_some();
        if was_searched && group.best_welfare.is_none() {
            lines.push(infeasible(&clash, group.exact));
            lines.extend(reservations_sought(&measures.people).filter(|_| !group.exact));
        }
    }
    if let Some(((better, utilities), result)) = missed.as_ref().zip(result) {
        let gains = measures
            .people
            .iter()
            .zip(utilities)
            .map(|(person, utility)| format!("{} {utility:.2}", person.name));
        let gains = list(gains);
        let difference = better.difference(result, &matter);
        lines.push(format!(
            "A plan that is worse for nobody ({gains}) was missed: it {difference}."
        ));
    }
    let checked = measures.people.iter().filter(|person| person.checked_acts > 0);
    let against_profile =
        list(checked.map(|p| format!("{} {} of {}", p.name, p.against_profile, p.checked_acts)));
    lines
        .extend((!against_profile.is_empty()).then(|| {
            format!("Acts in which a model went against its profile: {against_profile}.")
        }));
    let lines: Vec<String> = lines.iter().map(|line| wrap(line, "")).collect();
    Some(format!("{}\n\n{}", table.trim_fmt(), lines.join("\n")).trim_end().into())
}

/// What a search that found nothing was looking for, so that the user knows what to loosen.
fn reservations_sought(people: &[PersonMeasures]) -> Option<String> {
    let demanding = people.iter().filter(|person| person.reservation > 0.0);
    let reservations = list(
        demanding.map(|person| format!("{}'s reservation of {}", person.name, person.reservation)),
    );
    (!reservations.is_empty())
        .then(|| format!("It looked for a plan that breaks no veto and meets {reservations}."))
}

fn bars(person: &PersonMeasures) -> String {
    let skipped = person.over_time.len().saturating_sub(MOST_BARS);
    let bar = |(utility, vetoed): &(f64, bool)| {
        if *vetoed { '×' } else { BARS[((utility * 8.0) as usize).min(7)] }
    };
    (skipped > 0)
        .then_some('…')
        .into_iter()
        .chain(person.over_time[skipped..].iter().map(bar))
        .collect()
}

fn given_up(
    person: &PersonMeasures,
    record: &Record,
    result: &Offer,
    matter: &Matter,
) -> Option<String> {
    let opening = &record
        .proposals()
        .find(|tabled| record.scenario.name(tabled.proposer) == person.name)?
        .proposal;
    let lost = kinds::dropped(opening, result, matter)?;
    Some(format!("{} gave up {}.", person.name, if lost.is_empty() { "nothing" } else { &lost }))
}

fn verdict(group: &GroupMeasures) -> Option<String> {
    let best = if group.exact { "the best feasible" } else { "the best found" };
    let share = group
        .welfare_ratio
        .map(|ratio| format!(", {:.1}% of {best}", ratio * 100.0))
        .unwrap_or_default();
    let most = group
        .most_conceded
        .as_ref()
        .map(|name| format!(" {name} conceded most."))
        .unwrap_or_default();
    let standing = match (group.pareto_optimal?, group.exact) {
        (true, true) => " It is Pareto-optimal.",
        (true, false) => " Nothing was found that is better for all.",
        (false, _) => "",
    };
    Some(format!(
        "Welfare {:.2}{share}; least utility {:.2}; Gini {:.3}.{most}{standing}",
        group.welfare?, group.least_utility?, group.gini?
    ))
}
