//! Reads `participants`, and settles what plays each of them.

use std::collections::BTreeMap;
use std::sync::Arc;

use tourmeet_core::{AgentKind, Persona, SeatId, find_member, names};
use tourmeet_document::{Field, KeyReader, Problem};

use super::plannable::{can_plan, lacks_a_rate, obstacle};
use super::profile::Names;
use super::seat_options::SeatOptions;
use super::{Context, profile};
use crate::Participant;

const MOST_PARTICIPANTS: usize = 100;
const LONGEST_NAME: usize = 80;

/// The participants' tables, of which only the personas have been read.
pub(super) struct Group<'a> {
    fields: Vec<Field<'a>>,
    pub tables: Vec<KeyReader<'a>>,
    pub personas: Vec<Persona>,
}

impl<'a> Group<'a> {
    pub(super) fn read(top: &KeyReader<'a>) -> Self {
        let mut fields = top.get("participants").map(|list| list.list()).unwrap_or_default();
        if let Some(extra) = fields.get(MOST_PARTICIPANTS) {
            extra.fault(format!(
                "is one too many; a meeting has at most {MOST_PARTICIPANTS} people"
            ));
            fields.truncate(MOST_PARTICIPANTS);
        }
        let mut seen = BTreeMap::new();
        let tables: Vec<KeyReader> =
            fields.iter().map(|field| field.table("in a participant")).collect();
        let personas = tables
            .iter()
            .enumerate()
            .map(|(index, table)| persona(table, index, &mut seen))
            .collect();
        Self { fields, tables, personas }
    }

    /// Each participant's `label`, by their name.
    pub(super) fn labels(&self) -> BTreeMap<String, String> {
        let label = |(table, persona): (&KeyReader, &Persona)| {
            let field = table.get("label")?;
            let label = names::one_line(field.text()?);
            if label.chars().count() > LONGEST_NAME {
                field.fault(format!("is over {LONGEST_NAME} characters; shorten it"));
            }
            Some((persona.name.clone(), label))
        };
        self.tables.iter().zip(&self.personas).filter_map(label).collect()
    }
}

pub(super) fn read<'a>(
    Group { fields, tables, personas }: Group<'a>,
    top: &KeyReader<'a>,
    settings: &KeyReader<'a>,
    known: Names,
    context: &'a Context<'a>,
) -> Vec<Participant> {
    let web_search = settings.get("search_provider").map(|_| true);
    let defaults = SeatOptions { web_search, ..Default::default() }.overlaid_with(settings);
    let seat_of = |flag, typed: &String| {
        let found = find_member(typed, personas.iter().map(|persona| &*persona.name));
        found.map_err(|error| top.field.diagnostics.add(Problem::of(flag, error))).ok()
    };
    let humans =
        context.options.humans.iter().map(|name| (seat_of("--human", name), AgentKind::Human));
    let remotes =
        context.options.remotes.iter().map(|name| (seat_of("seats", name), AgentKind::Remote));
    let guests: BTreeMap<Option<SeatId>, AgentKind> = humans.chain(remotes).collect();
    let people: Vec<Participant> = (SeatId::all(tables.len()).zip(tables).zip(personas))
        .map(|((seat, table), persona)| {
            let mut options = defaults.clone().overlaid_with(&table);
            options.agent = guests.get(&Some(seat)).copied().or(options.agent);
            participant(&table, persona, options, known, context)
        })
        .collect();
    check_seats(top, &fields, &people, known, context);
    people
}

fn persona(table: &KeyReader, index: usize, seen: &mut BTreeMap<String, usize>) -> Persona {
    let field = table.get("name");
    let name = field.as_ref().and_then(Field::text).unwrap_or_default();
    let name = names::one_line(name);
    match (field, *seen.entry(names::squash(&name)).or_insert(index)) {
        (None, _) if table.field.is_table() => table.field.fault("has no `name`; give it one"),
        (Some(field), _) if names::squash(&name).is_empty() => field.fault("needs a letter in it"),
        (Some(field), _) if name.chars().count() > LONGEST_NAME => {
            field.fault(format!("is over {LONGEST_NAME} characters; shorten it"));
        }
        (Some(field), first) if first != index => field.fault(format!(
            "\"{name}\" is a duplicate of participants[{first}]'s name; give each person their own"
        )),
        _ => {}
    }
    let mut persona = Persona::default();
    persona.name = name;
    persona.background = table.prose(&["background"]);
    persona.personality = table.prose(&["personality"]);
    persona.preferences = table.prose(&["preferences"]);
    persona.personal_goals = table.prose(&["personal_goals", "goals"]);
    persona.knowledge = table.prose(&["knowledge"]);
    persona.speaking_style = table.prose(&["speaking_style", "tone"]);
    table.prose(&["written_by"]);
    table.set("role", &mut persona.role, Field::parse);
    table.set("explanation_style", &mut persona.explanation_style, Field::parse);
    persona
}

fn participant(
    table: &KeyReader,
    persona: Persona,
    options: SeatOptions,
    known: Names,
    context: &Context,
) -> Participant {
    let profile = table.get("profile").map(|field| profile::read_once(&field, known, context));
    let is_rules = |field: &Field| field.text().is_some_and(|text| names::squash(text) == "rules");
    let model = context.model.as_ref().or(options.model.as_ref());
    let agent = match (options.agent, model) {
        (Some(stated), _) if stated.is_guest() => stated,
        (_, Some(model)) if is_rules(model) => AgentKind::Rules,
        (Some(stated), _) => stated,
        (None, None) if profile.is_some() => AgentKind::Rules,
        (None, _) => AgentKind::Llm,
    };
    let is_model = agent.uses_model();
    let helpers = options.helpers.iter().filter(|_| is_model);
    Participant {
        persona,
        agent,
        profile,
        model: model.filter(|_| is_model).map(|field| model_name(field, context)),
        helpers: helpers
            .map(|(key, field)| (key.to_string(), model_name(field, context)))
            .collect(),
        model_settings: if is_model { options.model_settings } else { Default::default() },
        seed: options.seed,
        max_steps: options.max_steps,
        web_search: options.web_search.filter(|_| agent != AgentKind::Rules),
    }
}

/// Reads a model's name and, unless the file is read offline, checks that it has its key. It
/// returns a name even after a fault, so that the model is not also reported as missing.
fn model_name(field: &Field, context: &Context) -> String {
    let models = &context.config.models;
    let Some(name) = field.read(|typed| models.name(typed)) else { return String::new() };
    if !context.options.offline
        && let Err(why) = models.connect(&name, Arc::default())
    {
        field.fault(why);
    }
    name.to_string()
}

/// Checks that every seat has what its kind needs: a model, or a profile and places to plan with.
fn check_seats(
    top: &KeyReader,
    fields: &[Field],
    people: &[Participant],
    known: Names,
    context: &Context,
) {
    let seats_where = |is: fn(AgentKind) -> bool| {
        fields.iter().zip(people).filter(move |(_, person)| is(person.agent))
    };
    let unplayed: Vec<_> =
        seats_where(AgentKind::uses_model).filter(|(_, p)| p.model.is_none()).collect();
    if let Some((field, _)) = unplayed.first().filter(|_| !context.options.offline) {
        let who = names::list(unplayed.iter().map(|(_, person)| person.name()));
        field.fault(format!(
            "no model is set for {who}; pass one like --model ollama/qwen3:8b, or set `model_name`"
        ));
    }
    let lacks_places = matches!(known, Names::Places(constraints) if constraints.places.is_none());
    if lacks_places
        && top.get("places").is_none()
        && seats_where(AgentKind::uses_rules).next().is_some()
    {
        let cities = tourmeet_itinerary::Catalogue::bundled_names().join(", ");
        top.field.fault(format!(
            "rule-based and hybrid seats plan from a catalogue; set `places` to a CSV file or one of: {cities}"
        ));
    }
    if let Names::Places(trip) = known
        && trip.is_trip()
        && trip.places.is_some()
        && !lacks_a_rate(trip)
        && !top.field.diagnostics.has_faults()
        && let Some(obstacle) = obstacle(trip, context)
    {
        let field = top.get("constraints").unwrap_or(top.field.clone());
        if seats_where(AgentKind::uses_rules).next().is_some() {
            field.fault(obstacle);
        } else {
            field.notice(format!("a model may be unable to keep to these, since {obstacle}"));
        }
    }
    for (field, person) in seats_where(AgentKind::uses_rules) {
        let name = person.name();
        let kind = if person.agent == AgentKind::Rules { "rule-based" } else { "hybrid" };
        let Some(profile) = &person.profile else {
            field.fault(format!(
                "{name} is {kind} but has no `profile`; add one, or use a model alone"
            ));
            continue;
        };
        if let Names::Places(constraints) = known
            && !lacks_places
            && !lacks_a_rate(constraints)
            && !(constraints.is_trip() && field.diagnostics.has_faults())
            && !can_plan(profile, constraints, context)
        {
            field.fault(if constraints.is_trip() {
                format!("the planner finds no plan that avoids {name}'s vetoes; loosen them")
            } else {
                format!(
                    "no place is open, within budget and not vetoed by {name}; loosen one of those"
                )
            });
        }
    }
}
