//! Reads `settings`: the protocol, the arrivals and the prompt templates.

use std::collections::BTreeMap;

use tourmeet_agents::Prompts;
use tourmeet_core::{Unreadable, names, parse_seconds};
use tourmeet_document::{Field, KeyReader};
use tourmeet_engine::{
    Arbitration, Protocol, RuleChoice, Rules, voting_rule_options, voting_rule_takes,
};
use tourmeet_itinerary::Arrivals;

use super::{Context, design};
use crate::templates::{OwnTemplates, read_own};
use crate::{Kind, Scenario};

const MOST_TURNS: u32 = 100_000;

/// The field that set each key, for the engine's complaints to point at.
type Sources<'a> = BTreeMap<&'static str, Field<'a>>;

pub(super) fn read(top: &KeyReader, table: &KeyReader, scenario: &mut Scenario, context: &Context) {
    let mut sources = Sources::new();
    sources.extend(top.get("participants").map(|field| ("participants", field)));
    let defaults = Kind::of(&scenario.matter()).default_protocol();
    let mut protocol = protocol(table, defaults, &mut sources);
    design::read(table, &mut protocol, scenario, context);
    let unprofiled = scenario.unprofiled();
    let by_welfare = protocol.arbitration == Some(Arbitration::Welfare) && !unprofiled.is_empty();
    if let Some(field) = table.get("arbitration").filter(|_| by_welfare) {
        field.fault(format!(
            "`welfare` needs everyone's `profile`; add one for {unprofiled}, or use `facilitator`"
        ));
    }
    match Rules::new(protocol, scenario.members()) {
        Ok(rules) => {
            scenario.protocol = rules.protocol().clone();
            let rule = &scenario.protocol.voting_rule.name;
            let idle =
                voting_rule_options().into_iter().filter(|key| !voting_rule_takes(rule, key));
            for field in idle.filter_map(|key| sources.get(key)) {
                field.notice(format!("has no effect under the voting rule `{rule}`"));
            }
        }
        Err(problems) => {
            for problem in problems {
                match sources.get(problem.key.as_str()) {
                    Some(field) => field.fault(problem.message),
                    None => top.field.fault(format!("`{}` {}", problem.key, problem.message)),
                }
            }
        }
    }
    table.set("arrivals", &mut scenario.arrivals, Field::parse);
    let lacks_catalogue = scenario.decision.is_none()
        && top.get("places").is_none()
        && scenario.constraints.places.is_none();
    if let Some(field) =
        table.get("arrivals").filter(|_| scenario.arrivals == Arrivals::Planned && lacks_catalogue)
    {
        field.fault("`planned` needs a catalogue; name one in `places`, or use `computed`");
    }
    table.set("search_provider", &mut scenario.search_provider, |field| {
        field.read(tourmeet_search::backend_name).map(|name| Some(name.to_owned()))
    });
    let provider = scenario.web_provider().filter(|_| !context.options.offline);
    if let Some(Err(why)) = provider.map(|name| context.config.searches.connect(name)) {
        table.get("search_provider").as_ref().unwrap_or(&top.field).fault(why);
    }
    table.set("prompts", &mut scenario.prompts, |field| templates(field, context));
    table.set("enable_post_eval", &mut scenario.unrated, |field| field.flag().map(|rated| !rated));
}

fn protocol<'a>(
    table: &KeyReader<'a>,
    mut protocol: Protocol,
    sources: &mut Sources<'a>,
) -> Protocol {
    let options = voting_rule_options();
    for (key, choice, options) in [
        ("turn_rule", &mut protocol.turn_rule, &[][..]),
        ("vote_turn_rule", &mut protocol.vote_turn_rule, &[]),
        ("voting_rule", &mut protocol.voting_rule, &options),
    ] {
        read_rule(table, key, options, choice, sources);
    }
    table.set("balanced_turns", &mut protocol.balanced_turns, Field::flag);
    table.set("volunteer_mode", &mut protocol.volunteer_mode, Field::flag);
    table.set("private_reflection", &mut protocol.private_reflection, Field::flag);
    table.set("end_on_adoption", &mut protocol.end_on_adoption, Field::flag);
    table.set("improve_agreement", &mut protocol.improve_agreement, Field::flag);
    table.set("max_retries", &mut protocol.max_retries, |field| field.whole(0..=20));
    table.set("max_turns", &mut protocol.max_turns, |f| limit(f, |f| f.whole(1..=MOST_TURNS)));
    table.set("max_rounds", &mut protocol.max_rounds, |f| limit(f, |f| f.whole(1..=MOST_TURNS)));
    table.set("time_limit", &mut protocol.time_limit, |f| limit(f, |f| f.read(running_time)));
    table.set("arbitration", &mut protocol.arbitration, |f| limit(f, Field::parse));
    read_deadlock(table, &mut protocol);
    for key in ["end_on_adoption", "max_turns", "arbitration", "procedure", "anonymous"] {
        sources.extend(table.get(key).map(|field| (key, field)));
    }
    protocol
}

/// Reads `deadlock_detection`, which is a flag or a table with a `window`. The window may also be
/// given beside it.
fn read_deadlock(settings: &KeyReader, protocol: &mut Protocol) {
    let field = settings.get("deadlock_detection");
    let own = field.as_ref().filter(|f| f.is_table()).map(|f| f.table("in `deadlock_detection`"));
    let flag = own.as_ref().map_or(field, |own| own.get_any(&["enabled", "name"]));
    protocol.deadlock_detection =
        flag.map_or(own.is_some(), |flag| flag.flag().unwrap_or_default());
    let window = settings
        .get_any(&["deadlock_window", "window"])
        .or(own.as_ref().and_then(|own| own.get("window")));
    protocol.deadlock_window =
        window.and_then(|field| field.whole(1..=100)).unwrap_or(protocol.deadlock_window);
}

/// A rule is a name, or a table of `name` and options. Options may also stand beside it.
fn read_rule<'a>(
    settings: &KeyReader<'a>,
    key: &'static str,
    options: &[&'static str],
    choice: &mut RuleChoice,
    sources: &mut Sources<'a>,
) {
    let field = settings.get(key);
    let own = field.as_ref().filter(|f| f.is_table()).map(|f| f.table("in a rule's table"));
    let name = own.as_ref().map_or(field, |own| own.get("name"));
    if let Some(name) = name {
        choice.name = name.text().unwrap_or(&choice.name).to_owned();
        sources.insert(key, name);
    }
    for option in options {
        let beside = settings.get(option);
        let inside = own.as_ref().and_then(|own| own.get(option));
        let from_flag = beside.clone().filter(Field::is_from_flag);
        let Some(field) = from_flag.or(inside).or(beside) else { continue };
        // A list, such as one of names, is given to the rule with an item on each line.
        let items: Vec<&str> = field.list().iter().filter_map(Field::text).collect();
        choice.options.extend((!items.is_empty()).then(|| (option.to_string(), items.join("\n"))));
        sources.insert(option, field);
    }
}

/// Reads a limit, or the word `none`, which lifts it. The outer option is none after a fault.
fn limit<'a, T>(field: &Field<'a>, read: impl Fn(&Field<'a>) -> Option<T>) -> Option<Option<T>> {
    if names::squash(field.text()?) == "none" { Some(None) } else { read(field).map(Some) }
}

fn running_time(typed: &str) -> Result<u32, Unreadable> {
    let seconds = Some(parse_seconds(typed)?).filter(|seconds| *seconds > 0);
    seconds.ok_or_else(|| Unreadable::new(typed, "leaves no time; write `none` for no limit"))
}

/// The templates in a folder that differ from the bundled ones.
fn templates(field: &Field, context: &Context) -> Option<OwnTemplates> {
    let folder = context.file(field)?;
    let unreadable = |error| field.fault(format!("{} cannot be read ({error})", folder.display()));
    let known: Vec<&str> = Prompts::bundled().iter().map(|(name, _)| *name).collect();
    let mut own = BTreeMap::new();
    for entry in std::fs::read_dir(&folder).map_err(unreadable).ok()?.flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if known.contains(&name.as_str()) {
            match read_own(&folder, &name) {
                Ok(text) => own.extend(text.map(|text| (name, text))),
                Err(problem) => field.diagnostics.add(problem),
            }
        } else if name.ends_with(".j2") && !name.starts_with('.') {
            field.fault(format!("{name} is not a template; {}", names::suggest(&name, &known)));
        }
    }
    Prompts::new(&own).map_err(|why| field.fault(why)).ok()?;
    Some(OwnTemplates { texts: own, folder: folder.canonicalize().ok() })
}
