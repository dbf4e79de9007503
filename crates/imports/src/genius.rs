//! Reads a domain of Genius, the platform of the automated negotiation competitions (Lin and others 2014).
//!
//! A domain is a folder of XML files. One lists the issues, and each of the others is a party's profile.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tourmeet_core::names;
use tourmeet_document::Problem;

use crate::Imported;
use crate::xml::Element;

/// An issue that is a range of numbers gets every whole number if there are no more than the first of
/// these. Otherwise it gets the second number of evenly spaced values.
const MOST_WHOLE_NUMBERS: f64 = 100.0;
const SAMPLED_VALUES: u32 = 11;
const LONGEST_NAME: usize = 75;

/// One issue, with the key by which a profile refers to each option.
struct Issue {
    index: String,
    name: String,
    /// The name of each option, and its index or, in a range, its number.
    options: Vec<(String, f64)>,
    is_range: bool,
}

/// Makes a scenario of the domain in `folder` or, if that has no XML file, of each folder in it.
pub fn genius(folder: &Path) -> Result<Imported, Problem> {
    let mut imported = Imported::default();
    if !xml_files(folder)?.is_empty() {
        let scenario = domain(folder, &mut imported.notes)?;
        imported.scenarios.push(scenario);
        return Ok(imported);
    }
    for inner in entries(folder)?.into_iter().filter(|entry| entry.is_dir()) {
        match domain(&inner, &mut imported.notes) {
            Ok(scenario) => imported.scenarios.push(scenario),
            Err(problem) => imported.notes.push(format!("A domain is left out. {problem}.")),
        }
    }
    Ok(imported)
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>, Problem> {
    let unreadable = |error| {
        Problem::of(
            folder.display(),
            format!("cannot be read ({error}); name the folder of a domain"),
        )
    };
    let mut all: Vec<PathBuf> = std::fs::read_dir(folder)
        .map_err(unreadable)?
        .flatten()
        .map(|entry| entry.path())
        .collect();
    all.retain(|path| !path.file_name().unwrap_or_default().to_string_lossy().starts_with('.'));
    all.sort();
    Ok(all)
}

fn xml_files(folder: &Path) -> Result<Vec<PathBuf>, Problem> {
    let is_xml = |path: &PathBuf| {
        path.is_file() && path.extension().is_some_and(|end| end.eq_ignore_ascii_case("xml"))
    };
    Ok(entries(folder)?.into_iter().filter(is_xml).collect())
}

fn domain(folder: &Path, notes: &mut Vec<String>) -> Result<Value, Problem> {
    let whole_path = folder.canonicalize().unwrap_or(folder.into());
    let title = names::inert(&whole_path.file_name().unwrap_or_default().to_string_lossy());
    let files = xml_files(folder)?.into_iter().map(|path| Ok((Element::read(&path)?, path)));
    let files: Vec<(Element, PathBuf)> = files.collect::<Result<_, Problem>>()?;
    let is_profile = |file: &&(Element, PathBuf)| {
        ["weight", "utility", "ufun"].iter().any(|tag| !file.0.all(tag).is_empty())
            && file.0.all("negotiation_template").is_empty()
    };
    let (profiles, others): (Vec<_>, Vec<_>) = files.iter().partition(is_profile);
    // A profile lists the issues too, so a domain can do without a file of its own.
    let listing = others.iter().chain(&profiles).find(|(file, _)| !file.all("issue").is_empty());
    let (listing, path) = listing.ok_or_else(|| {
        Problem::of(
            folder.display(),
            "has no XML file that lists issues; name the folder of a domain",
        )
    })?;
    let mut left_out = Vec::new();
    let issues = issues(listing, &mut left_out).map_err(|why| Problem::of(path.display(), why))?;
    let mut participants = Vec::new();
    let mut discounts = Vec::new();
    for (file, path) in profiles {
        let name = names::inert(&path.file_stem().unwrap_or_default().to_string_lossy());
        match profile(file, &issues) {
            Ok(profile) => participants
                .push(json!({"name": names::shorten(&name, LONGEST_NAME), "profile": profile})),
            Err(why) => left_out.push(format!("the profile {name}, which {why}")),
        }
        let discount = file.all("discount_factor").first().and_then(|one| one.number("value"));
        discounts.extend(
            discount
                .filter(|factor| 0.0 < *factor && *factor < 1.0)
                .map(|factor| format!("{name}'s discount of {factor}")),
        );
    }
    if participants.len() < 2 {
        let why = if left_out.is_empty() {
            String::new()
        } else {
            format!(", without {}", names::list(&left_out))
        };
        return Err(Problem::of(
            folder.display(),
            format!("has fewer than two additive profiles{why}"),
        ));
    }
    left_out.extend(discounts);
    notes.extend(
        (!left_out.is_empty()).then(|| format!("Left out of {title}: {}.", left_out.join("; "))),
    );
    let issue = |issue: &Issue| json!({"name": issue.name, "options": issue.options.iter().map(|(name, _)| json!({"name": name})).collect::<Value>()});
    Ok(json!({
        "title": title,
        "written_by": "imported from a Genius domain",
        "issues": issues.iter().map(issue).collect::<Value>(),
        "participants": participants,
    }))
}

/// Genius tells things apart by their indexes, so two may have one name. The later one then gets a number.
fn distinct(name: &str, seen: &mut BTreeMap<String, usize>, spell: fn(&str) -> String) -> String {
    let name = names::shorten(&names::inert(name), LONGEST_NAME).into_owned();
    let times = seen.entry(spell(&name)).or_default();
    *times += 1;
    if *times > 1 || name.is_empty() { format!("{name} ({times})").trim().into() } else { name }
}

fn issues(file: &Element, left_out: &mut Vec<String>) -> Result<Vec<Issue>, String> {
    let mut seen = BTreeMap::new();
    let mut read = |issue: &Element| {
        let name = distinct(issue.get("name").unwrap_or_default(), &mut seen, names::squash);
        let mut seen = BTreeMap::new();
        let item = |(at, item): (usize, &Element)| {
            let name = distinct(item.get("value").unwrap_or_default(), &mut seen, names::plain);
            (name, item.number("index").unwrap_or(at as f64 + 1.0))
        };
        let mut options: Vec<_> = issue.all("item").into_iter().enumerate().map(item).collect();
        let is_range = options.is_empty();
        if is_range {
            let (lowest, highest) =
                bounds(issue).ok_or(format!("gives the issue {name} no items and no bounds"))?;
            let is_whole = [issue.get("type"), issue.get("vtype"), issue.get("etype")]
                .contains(&Some("integer"));
            let steps = if is_whole && highest - lowest < MOST_WHOLE_NUMBERS {
                (highest - lowest) as u32
            } else {
                left_out.push(format!("all but {SAMPLED_VALUES} evenly spaced values of {name}"));
                SAMPLED_VALUES - 1
            };
            let precision = if is_whole { 1.0 } else { 1e6 };
            let at = |step: u32| {
                ((lowest + (highest - lowest) * f64::from(step) / f64::from(steps.max(1)))
                    * precision)
                    .round()
                    / precision
            };
            options = (0..=steps).map(at).map(|number| (number.to_string(), number)).collect();
            options.dedup();
        }
        Ok(Issue { index: issue.get("index").unwrap_or_default().into(), name, options, is_range })
    };
    file.all("issue").into_iter().map(&mut read).collect()
}

fn bounds(issue: &Element) -> Option<(f64, f64)> {
    let of = |element: &Element| element.number("lowerbound").zip(element.number("upperbound"));
    of(issue)
        .or_else(|| of(issue.all("range").first()?))
        .filter(|(lowest, highest)| lowest <= highest)
}

/// The error says what is wrong with the profile, in words that follow "which".
fn profile(file: &Element, issues: &[Issue]) -> Result<Value, String> {
    let own_issues = file.all("issue");
    let weights = weights(file);
    if weights.is_empty() || !file.all("ufun").is_empty() {
        return Err("is not additive".into());
    }
    let mut profile = json!({});
    for issue in issues {
        let is_named =
            |own: &&&Element| own.get("name").is_some_and(|name| names::inert(name) == issue.name);
        let own = own_issues
            .iter()
            .find(is_named)
            .or_else(|| own_issues.iter().find(|own| own.get("index") == Some(&issue.index)));
        let own = own.ok_or(format!("lacks the issue {}", issue.name))?;
        let weight =
            own.get("index").and_then(|index| weights.get(index)).filter(|weight| **weight >= 0.0);
        profile["weights"][&issue.name] =
            json!(weight.ok_or(format!("has no weight of 0 or more for {}", issue.name))?);
        let value = |(name, key): &(String, f64)| {
            let value = if issue.is_range {
                value_in_range(own, *key)
            } else {
                evaluation(own, name, *key)
            };
            value
                .filter(|value| *value >= 0.0)
                .ok_or(format!("has no value of 0 or more for {name} in {}", issue.name))
        };
        let values: Vec<f64> = issue.options.iter().map(value).collect::<Result<_, _>>()?;
        // Genius divides an issue's evaluations by the greatest, unless they are shares already.
        let greatest = values.iter().copied().fold(1.0, f64::max);
        profile["values"][&issue.name] = issue
            .options
            .iter()
            .zip(values)
            .map(|((name, _), value)| (name.clone(), value / greatest))
            .collect();
    }
    let reservation = file.all("reservation").first().and_then(|one| one.number("value"));
    profile["reservation"] = json!(reservation.unwrap_or(0.0).clamp(0.0, 1.0));
    Ok(profile)
}

/// Each issue's weight by its index. In a nested objective, it is multiplied by that objective's weight.
fn weights(file: &Element) -> BTreeMap<&str, f64> {
    let listed = file
        .all("weight")
        .into_iter()
        .filter_map(|weight| weight.get("index").zip(weight.number("value")));
    let mut weights: BTreeMap<&str, f64> = listed.collect();
    for objective in file.all("objective").into_iter().skip(1) {
        let factor =
            objective.get("index").and_then(|index| weights.get(index)).copied().unwrap_or(1.0);
        for index in objective.all("issue").into_iter().filter_map(|issue| issue.get("index")) {
            weights.entry(index).and_modify(|weight| *weight *= factor);
        }
    }
    weights
}

fn evaluation(issue: &Element, name: &str, index: f64) -> Option<f64> {
    let items = issue.all("item");
    let by_name = items
        .iter()
        .find(|item| item.get("value").is_some_and(|value| names::inert(value) == name));
    by_name
        .or_else(|| items.iter().find(|item| item.number("index") == Some(index)))?
        .number("evaluation")
}

fn value_in_range(issue: &Element, number: f64) -> Option<f64> {
    let evaluator = *issue.all("evaluator").first()?;
    let parameter = |names: [&str; 2]| names.iter().find_map(|name| evaluator.number(name));
    let (first, second) = (parameter(["offset", "parameter0"]), parameter(["slope", "parameter1"]));
    let value = match evaluator.get("ftype")? {
        "linear" => first.unwrap_or(0.0) + second? * number,
        "constant" => first?,
        "triangular" => match (first?, evaluator.number("parameter2")?, second?) {
            (_, peak, _) if number == peak => 1.0,
            (start, peak, _) if number < peak => (number - start) / (peak - start),
            (_, peak, end) => (end - number) / (end - peak),
        },
        _ => return None,
    };
    Some(value.clamp(0.0, 1.0))
}
