//! `generate`: draws scenarios from a seed, or has a model write scenarios, a persona or profiles.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};
use tourmeet_runner::names::{count, squash};
use tourmeet_runner::{
    Author, Config, Kind, Meter, Order, Problems, update_generated, write_generated,
    write_new_generated,
};

use crate::args::{Common, GenerateFlags};
use crate::{Failure, render, terminal};

pub(crate) async fn generate(
    flags: &GenerateFlags,
    config: &Config,
    common: &Common,
) -> Result<(), Failure> {
    let default_path = match (&flags.persona, &flags.profiles) {
        (Some(_), _) => "persona.toml",
        (_, Some(_)) => "profiled.toml",
        _ => "scenarios.json",
    };
    let path = flags.output.clone().unwrap_or_else(|| PathBuf::from(default_path));
    let meter = Arc::new(Meter::new(flags.caps.get()));
    let model = flags.model.as_deref().filter(|model| squash(model) != "rules");
    let needs_model =
        flags.persona.is_some() || flags.profiles.is_some() || flags.instruction.is_some();
    if needs_model && model.is_none() {
        let why =
            "--persona, --profiles and --instruction need a model; name one in place of `rules`";
        return Err(Failure::Input(vec![why.into()]));
    }
    let mut author = model
        .map(|model| {
            Author::new(model, flags.seed, flags.max_context_length, config, meter.clone())
        })
        .transpose()?;
    let written = match (&mut author, &flags.persona, &flags.profiles) {
        (Some(author), Some(line), _) => persona(author, line, &path).await,
        (Some(author), _, Some(file)) => profiles(author, file, &path).await,
        (author, ..) => scenarios(author.as_mut(), flags, &path).await,
    };
    if let Some(totals) =
        author.map(|author| author.totals).filter(|totals| totals.usage.total() > 0)
    {
        terminal::tell("tokens", &render::spending(totals));
    }
    if written.is_err() && meter.stop_reason().is_some() {
        return Err(Failure::Stopped {
            code: 3,
            why: format!("the cap is reached; what was written is in {}", path.display()),
        });
    }
    let what = written?;
    let shown = path.display();
    terminal::print(&if common.json {
        json!({"path": path, "written": what}).to_string()
    } else {
        terminal::inert(&format!("{shown} has {what}."))
    });
    Ok(())
}

fn failed(why: String) -> Failure {
    Failure::Outcome(vec![why])
}

/// A model's words have been paid for, so if they cannot be saved they are printed.
fn printing_if_unsaved<T>(saved: Result<T, Problems>, words: &Value) -> Result<T, Failure> {
    if saved.is_err() {
        terminal::tell("note", "what the model wrote could not be saved, so it is printed");
        terminal::print(&words.to_string());
    }
    Ok(saved?)
}

async fn persona(author: &mut Author<'_>, line: &str, path: &Path) -> Result<String, Failure> {
    // This shows that the file can be written, before anything is paid for.
    write_new_generated(path, &json!({}))?;
    let persona = author
        .persona(line)
        .await
        .inspect_err(|_| drop(std::fs::remove_file(path)))
        .map_err(failed)?;
    let keys = json!({"participants": [persona]});
    printing_if_unsaved(write_generated(path, &keys), &keys)?;
    Ok("a model-written persona, for you to review and copy into a scenario".into())
}

async fn profiles(author: &mut Author<'_>, file: &Path, path: &Path) -> Result<String, Failure> {
    let mut keys = author.open(file)?;
    let mut drafted = 0;
    write_new_generated(path, &keys)?;
    while author.profile(&mut keys, file.parent().unwrap_or(Path::new(""))).await.map_err(failed)? {
        printing_if_unsaved(write_generated(path, &keys), &keys)?;
        drafted += 1;
    }
    Ok(format!("{}, for you to review", count(drafted, "model-written profile")))
}

/// Adds to a file that was generated before, and saves after each scenario that a model writes.
async fn scenarios(
    author: Option<&mut Author<'_>>,
    flags: &GenerateFlags,
    path: &Path,
) -> Result<String, Failure> {
    let mut order = Order::default();
    order.kind = flags.kind;
    order.conflict = flags.conflict;
    order.people = flags.people;
    order.outsiders = flags.outsiders;
    order.city = flags.city.clone();
    order.days = flags.days;
    order.places =
        flags.places.as_ref().map(|file| (file.clone(), super::init::as_named_in(path, file)));
    if flags.kind != Kind::Tour && (flags.days > 1 || flags.places.is_some()) {
        return Err(Failure::Input(vec![
            "--days and --places go only with tours; leave out --kind".into(),
        ]));
    }
    let wanted = flags.count as usize;
    let (total, added) = match author {
        None => draw(&order, flags, path)?,
        Some(_) if flags.kind != Kind::Tour => {
            return Err(Failure::Input(vec![
                "a model writes only tours; leave out --model or --kind".into(),
            ]));
        }
        Some(_) if flags.outsiders > 0 => {
            let why = "--outsiders: goes only with drawn scenarios; leave out --model";
            return Err(Failure::Input(vec![why.into()]));
        }
        Some(author) => {
            // This shows that the file can be written, before anything is paid for.
            let mut all = update_generated(path, |_| {})?;
            let had = all.iter().filter(|scenario| counts_towards(&order, false, scenario)).count();
            let instruction = flags.instruction.as_deref().unwrap_or_default();
            for number in had..wanted {
                terminal::tell("writing", &format!("{} of {wanted}", number + 1));
                let scenario = author.scenario(&order, instruction, &all).await.map_err(failed)?;
                // The file is read again, since another run may have added to it.
                let saved = update_generated(path, |all| all.push(scenario.clone()));
                all = printing_if_unsaved(saved, &scenario)?;
            }
            (all.len(), wanted.saturating_sub(had))
        }
    };
    Ok(format!("{}, {added} of them new", count(total, "scenario")))
}

/// Returns how many scenarios the file has, and how many of them are new.
fn draw(order: &Order, flags: &GenerateFlags, path: &Path) -> Result<(usize, usize), Failure> {
    let mut drawn = order.draw(flags.seed, flags.count).map_err(|why| Failure::Input(vec![why]))?;
    let mut added = 0;
    let all = update_generated(path, |all| {
        let had = all.iter().filter(|scenario| counts_towards(order, true, scenario)).count();
        let label = |scenario: &Value| ["title", "written_by"].map(|key| scenario[key].to_string());
        let taken: BTreeSet<_> = all.iter().map(label).collect();
        drawn.retain(|scenario| !taken.contains(&label(scenario)));
        drawn.truncate((flags.count as usize).saturating_sub(had));
        added = drawn.len();
        all.append(&mut drawn);
    })?;
    Ok((all.len(), added))
}

/// Whether a scenario in the file counts towards an order for drawn, or for model-written, ones.
fn counts_towards(order: &Order, wants_drawn: bool, scenario: &Value) -> bool {
    let is_drawn = scenario["written_by"].as_str().is_some_and(|by| by.starts_with("rules"));
    let is_in = |city: &String| scenario["places"].as_str().map(squash) == Some(squash(city));
    (order.outsiders > 0 || scenario["conflict"] == order.conflict.name())
        && Order::outsiders_in(scenario) == order.outsiders
        && is_drawn == wants_drawn
        && scenario["issues"].is_null() == (order.kind == Kind::Tour)
        && (!is_drawn || order.kind != Kind::Tour || order.city.as_ref().is_none_or(is_in))
        && order.places.as_ref().is_none_or(|(_, named_as)| is_in(named_as))
        && scenario["constraints"]["days"].as_u64().unwrap_or(1) == u64::from(order.days)
        && scenario["participants"].as_array().map(Vec::len) == Some(order.people as usize)
}
