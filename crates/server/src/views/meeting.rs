//! What does not change while a meeting runs.

use serde::Serialize;
use tourmeet_runner::{
    Constraints, Decision, Matter, MeetingRow, Participant, Record, Scenario, SeatId, Term, names,
};
use utoipa::ToSchema;

#[derive(Serialize, ToSchema)]
pub(crate) struct Brief {
    meeting_id: String,
    title: String,
    /// `running` (or paused), `finished` or `failed`, as in the database.
    status: &'static str,
    end_reason: Option<String>,
    turns: u32,
    /// The models at the table, and `rules`, `human` or `remote` for other seats.
    seats: Vec<String>,
    seed: i64,
    started_at: String,
    /// The meeting that this is a fork of, and the last turn that they share.
    parent_id: Option<String>,
    fork_turn: Option<u32>,
}

impl From<MeetingRow> for Brief {
    fn from(row: MeetingRow) -> Self {
        let status = row.status.name();
        let seats = row.models.split(',').map(Into::into).collect();
        let MeetingRow { meeting_id, title, end_reason, turns, seed, started_at, .. } = row;
        let MeetingRow { parent_id, fork_turn, .. } = row;
        Self {
            meeting_id,
            title,
            status,
            end_reason,
            turns,
            seats,
            seed,
            started_at,
            parent_id,
            fork_turn,
        }
    }
}

#[derive(Serialize, ToSchema)]
pub(crate) struct Meeting {
    #[serde(flatten)]
    brief: Brief,
    global_goals: String,
    participants: Vec<Person>,
    /// Each as a phrase.
    constraints: Vec<String>,
    turn_rule: String,
    voting_rule: String,
    /// If false, it goes on until everyone has said `satisfied`.
    ends_on_adoption: bool,
    /// A tour's catalogue, and where its data came from.
    places: Vec<Place>,
    places_note: String,
    /// Empty for a tour.
    issues: Vec<Issue>,
    /// The number of days of a tour.
    days: u32,
    /// Whether a stop may be for only some of the group.
    may_split: bool,
    /// The lodgings that a plan must choose its base from; empty if it has no choice.
    bases: Vec<String>,
    /// What the viewer's profile wants of a tour, as they could say it; empty for an observer.
    own_wishes: String,
}

#[derive(Serialize, ToSchema)]
struct Person {
    /// From 1.
    seat: u32,
    name: String,
    role: &'static str,
    /// `llm`, `rules`, `hybrid`, `human` or `remote`.
    agent: &'static str,
    model: Option<String>,
    /// Their background, preferences, goals and knowledge. A seat is told only its own.
    about: Vec<String>,
}

#[derive(Serialize, ToSchema)]
struct Place {
    name: String,
    /// Its tags, hours, price and usual stay.
    facts: String,
}

#[derive(Serialize, ToSchema)]
struct Issue {
    name: String,
    options: Vec<String>,
    /// For each option, its cost, days, attributes and description, as phrases.
    facts: Vec<Vec<String>>,
}

impl Meeting {
    pub(crate) fn of(Record { row, scenario, .. }: &Record, viewer: Option<SeatId>) -> Self {
        let (turn_rule, voting_rule) = scenario.rules();
        let matter = scenario.matter();
        let mut places = Vec::new();
        let mut places_note = String::new();
        let mut issues = Vec::new();
        match &matter {
            Matter::Tour(constraints) => {
                if let Some(catalogue) = &constraints.places {
                    places.extend(catalogue.places().iter().map(|place| Place {
                        name: place.name.clone(),
                        facts: constraints.facts_of(place),
                    }));
                    places_note.push_str(&catalogue.note);
                }
            }
            Matter::Decision(decision) => {
                issues.extend((0..).zip(&decision.issues).map(|(at, issue)| {
                    Issue {
                        facts: decision
                            .terms()
                            .filter(|term| term.issue == at)
                            .map(|term| facts(decision, term))
                            .collect(),
                        name: issue.name.clone(),
                        options: issue.options.iter().map(|option| option.name.clone()).collect(),
                    }
                }))
            }
        }
        Self {
            brief: row.clone().into(),
            global_goals: scenario.global_goals.clone(),
            participants: people(scenario, viewer),
            constraints: matter.describe(),
            turn_rule: turn_rule.into(),
            voting_rule: voting_rule.into(),
            ends_on_adoption: scenario.ends_on_adoption(),
            places,
            places_note,
            issues,
            days: scenario.constraints.day_count(),
            may_split: scenario.constraints.subgroups,
            own_wishes: viewer.map(|seat| scenario.spoken_wishes(seat).message).unwrap_or_default(),
            bases: bases(&scenario.constraints),
        }
    }
}

fn facts(decision: &Decision, term: Term) -> Vec<String> {
    let option = decision.option(term);
    let cost =
        decision.money(option.cost).filter(|cost| !cost.is_zero()).map(|cost| cost.to_string());
    let days = (!option.days.is_zero()).then(|| format!("days: {}", option.days));
    let description = Some(option.description.clone()).filter(|text| !text.is_empty());
    cost.into_iter().chain(days).chain(decision.facts(term)).chain(description).collect()
}

fn bases(constraints: &Constraints) -> Vec<String> {
    let positions =
        Some(constraints.possible_bases()).filter(|all| all.len() > 1).unwrap_or_default();
    let name = |at: usize| Some(constraints.places.as_ref()?.places()[at].name.clone());
    positions.into_iter().filter_map(name).collect()
}

/// What a profile names outright, for a person who plays a seat that has no persona.
fn wishes(person: &Participant) -> Vec<String> {
    let Some(profile) = &person.profile else { return Vec::new() };
    let liked = |sign: f64| {
        profile.likes.iter().filter(move |(_, bonus)| sign * **bonus > 0.0).map(|(name, _)| name)
    };
    let lists = [
        ("Wants to see", names::list(&profile.must_see)),
        ("Likes", names::list(liked(1.0))),
        ("Dislikes", names::list(liked(-1.0))),
        ("Cares about", names::list(profile.cares.keys())),
        ("Rules out", names::list(&profile.vetoes)),
    ];
    lists
        .iter()
        .filter(|(_, list)| !list.is_empty())
        .map(|(what, list)| format!("{what} {list}."))
        .collect()
}

fn people(scenario: &Scenario, viewer: Option<SeatId>) -> Vec<Person> {
    let seats = SeatId::all(scenario.participants.len()).zip(&scenario.participants);
    let people = seats.map(|(seat, person)| {
        let persona = person.persona();
        let prose = [
            &persona.background,
            &persona.preferences,
            &persona.personal_goals,
            &persona.knowledge,
        ];
        let about = prose.into_iter().cloned().chain(wishes(person));
        let is_told = |text: &String| !text.is_empty() && viewer.is_none_or(|own| own == seat);
        Person {
            seat: seat.0,
            name: person.name().into(),
            role: person.role().name(),
            agent: person.agent().name(),
            model: person.model(),
            about: about.filter(is_told).collect(),
        }
    });
    people.collect()
}
