//! Reads a participant's `profile`.

use tourmeet_core::names;
use tourmeet_document::{Field, Identity, Node};
use tourmeet_itinerary::{Catalogue, Constraints};
use tourmeet_utility::{CatalogueIndex, Profile, Space, Strategy};

use super::cache::{Vocabulary, catalogue_address};
use super::{Context, decision_profile, requirements};

/// What the names in a scenario's profiles refer to.
#[derive(Clone, Copy)]
pub(super) enum Names<'a> {
    /// In a tour, they are the tags and places of its catalogue.
    Places(&'a Constraints),
    /// In a decision, they are its options and their tags. The node is the `issues` that it was
    /// read from.
    Options(&'a Space, &'a Node),
}

/// A profile that no factor changes is read once for all of an experiment's conditions.
pub(super) fn read_once(field: &Field, known: Names, context: &Context) -> Profile {
    let vocabulary = match known {
        Names::Places(constraints) => Vocabulary::Catalogue(catalogue_address(constraints)),
        Names::Options(_, issues) => Vocabulary::Issues(Identity::of(issues)),
    };
    context.cache.profiles.get_or((Identity::of(field.node), vocabulary), || read(field, known))
}

fn read(field: &Field, known: Names) -> Profile {
    let table = field.table("in a participant's `profile`");
    let spelling = |field: &Field, typed: &str| match known {
        _ if field.diagnostics.is_full() => None,
        Names::Places(constraints) => tag_or_place(field, typed, constraints.places.as_deref()),
        Names::Options(space, _) => space
            .option_or_tag(typed)
            .map(|(name, _)| name)
            .map_err(|error| field.fault(error))
            .ok(),
    };
    let strategy = table.get("strategy").and_then(|field| field.parse());
    let has_cares = matches!(known, Names::Options(..)) && table.get("cares").is_some();
    let mut profile = Profile::usual(strategy.unwrap_or(Strategy::Integrative), has_cares);
    for (key, value) in [
        ("economy", &mut profile.economy),
        ("comfort", &mut profile.comfort),
        ("risk_aversion", &mut profile.risk_aversion),
        ("reservation", &mut profile.reservation),
        ("threshold", &mut profile.threshold),
        ("concession", &mut profile.concession),
        ("exploration", &mut profile.exploration),
        ("trading", &mut profile.trading),
    ] {
        table.set(key, value, |field| field.number(0.0..=1.0));
    }
    table.set("influence", &mut profile.influence, |field| field.number(0.0..=100.0));
    table.prose(&["written_by"]);
    for (typed, liking) in table.get("likes").map(|likes| likes.pairs()).unwrap_or_default() {
        let like = spelling(&liking, typed).zip(liking.number(-1.0..=1.0));
        if like.is_some_and(|(name, value)| profile.likes.insert(name, value).is_some()) {
            liking.fault("is given twice; keep one");
        }
    }
    let listed = |key| table.get(key).map(|list| list.list()).unwrap_or_default();
    let veto = |item: &Field| spelling(item, item.text()?);
    profile.vetoes = listed("vetoes").iter().filter_map(veto).collect();
    match known {
        Names::Places(constraints) => {
            table.set("togetherness", &mut profile.togetherness, |field| field.number(0.0..=1.0));
            profile.must_see = listed("must_see")
                .iter()
                .filter_map(|item| place(item, constraints.places.as_deref()))
                .collect();
        }
        Names::Options(space, _) => {
            // An issue with no options has its fault already, and would only cause more here.
            let is_whole = space.decision.issues.iter().all(|issue| !issue.options.is_empty());
            let usable = |key| table.get(key).filter(|_| is_whole);
            profile.cares = usable("cares")
                .map(|field| requirements::cares(&field, &space.decision))
                .unwrap_or_default();
            profile.require = usable("require")
                .map(|field| requirements::require(&field, &space.decision))
                .unwrap_or_default();
            decision_profile::read_table(&table, space, &mut profile);
        }
    }
    profile
}

/// A misspelt veto would silently protect nobody, so every name must be in the catalogue.
fn tag_or_place(field: &Field, typed: &str, catalogue: Option<&Catalogue>) -> Option<String> {
    let Some(catalogue) = catalogue else { return Some(typed.to_owned()) };
    let spelling = CatalogueIndex::spelling(catalogue, typed);
    if spelling.is_none() {
        let mut tags: Vec<&str> =
            catalogue.places().iter().flat_map(|p| &p.tags).map(|t| &**t).collect();
        tags.sort_unstable();
        tags.dedup();
        let fix = match names::nearest(typed, tags.iter().copied().chain(place_names(catalogue))) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("its tags are: {}", names::shorten(&tags.join(", "), 800)),
        };
        field.fault(format!("\"{typed}\" is no tag or place in the catalogue; {fix}"));
    }
    spelling.map(String::from)
}

pub(super) fn place(field: &Field, catalogue: Option<&Catalogue>) -> Option<String> {
    let typed = field.text().filter(|_| !field.diagnostics.is_full())?;
    let Some(catalogue) = catalogue else { return Some(typed.to_owned()) };
    let found = catalogue.find(typed);
    if found.is_none() {
        let nearest = names::nearest(typed, place_names(catalogue));
        let names: Vec<&str> = nearest.into_iter().chain(place_names(catalogue).take(40)).collect();
        field.fault(format!(
            "\"{typed}\" is not in the catalogue; {}",
            names::suggest(typed, &names)
        ));
    }
    found.map(|place| place.name.clone())
}

fn place_names(catalogue: &Catalogue) -> impl Iterator<Item = &str> {
    catalogue.places().iter().map(|place| place.name.as_str())
}
