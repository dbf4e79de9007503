//! What does not change while a meeting runs.

use serde::Serialize;
use tourmeet_runner::{Matter, MeetingRow, Record, Scenario, SeatId};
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
    /// Their background, preferences and goals. A seat is told only its own.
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
                issues.extend(decision.issues.iter().map(|issue| Issue {
                    name: issue.name.clone(),
                    options: issue.options.iter().map(|option| option.name.clone()).collect(),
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
        }
    }
}

fn people(scenario: &Scenario, viewer: Option<SeatId>) -> Vec<Person> {
    let seats = SeatId::all(scenario.participants.len()).zip(&scenario.participants);
    let people = seats.map(|(seat, person)| {
        let persona = person.persona();
        let about = [&persona.background, &persona.preferences, &persona.personal_goals];
        let is_told = |text: &&String| !text.is_empty() && viewer.is_none_or(|own| own == seat);
        Person {
            seat: seat.0,
            name: person.name().into(),
            role: person.role().name(),
            agent: person.agent().name(),
            model: person.model(),
            about: about.into_iter().filter(is_told).cloned().collect(),
        }
    });
    people.collect()
}
