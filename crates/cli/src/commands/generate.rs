use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};
use tourmeet_runner::names::{count, squash};
use tourmeet_runner::{Author, Config, Kind, Meter, Order, read_generated, write_generated};

use crate::args::{Common, GenerateFlags};
use crate::{Failure, render, terminal};

pub(crate) async fn generate(
    flags: &GenerateFlags,
    config: &Config,
    common: &Common,
) -> Result<(), Failure> {
    let usual = match (&flags.persona, &flags.profiles) {
        (Some(_), _) => "persona.toml",
        (_, Some(_)) => "profiled.toml",
        _ => "scenarios.json",
    };
    let (path, meter) = (
        flags.output.clone().unwrap_or_else(|| PathBuf::from(usual)),
        Arc::new(Meter::new(flags.caps.get())),
    );
    let model = flags.model.as_deref().filter(|model| squash(model) != "rules");
    let asks = flags.persona.is_some() || flags.profiles.is_some() || flags.instruction.is_some();
    if asks && model.is_none() {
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
    let (what, shown) = (written?, path.display());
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

/// Shows that the file can be written, before anything is paid for.
fn create(path: &Path, contents: &Value) -> Result<(), Failure> {
    if path.exists() {
        return Err(Failure::Input(vec![format!(
            "{}: exists already; name another with --output",
            path.display()
        )]));
    }
    Ok(write_generated(path, contents)?)
}

async fn persona(author: &mut Author<'_>, line: &str, path: &Path) -> Result<String, Failure> {
    create(path, &json!({}))?;
    let persona = author
        .persona(line)
        .await
        .inspect_err(|_| drop(std::fs::remove_file(path)))
        .map_err(failed)?;
    write_generated(path, &json!({"participants": [persona]}))?;
    Ok("a model-written persona, for you to review and copy into a scenario".into())
}

async fn profiles(author: &mut Author<'_>, file: &Path, path: &Path) -> Result<String, Failure> {
    let (mut keys, mut drafted) = (author.open(file)?, 0);
    create(path, &keys)?;
    while author.profile(&mut keys, file.parent().unwrap_or(Path::new(""))).await.map_err(failed)? {
        write_generated(path, &keys)?;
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
    (order.kind, order.conflict, order.people, order.city) =
        (flags.kind, flags.conflict, flags.people, flags.city.clone());
    let mut all = if path.exists() { read_generated(path)? } else { Vec::new() };
    let is_alike = |s: &&Value| {
        let is_drawn = s["written_by"].as_str().is_some_and(|by| by.starts_with("rules"));
        let is_in = |city: &String| s["places"].as_str().map(squash) == Some(squash(city));
        s["conflict"] == order.conflict.name()
            && is_drawn == author.is_none()
            && s["issues"].is_null() == (order.kind == Kind::Tour)
            && (!is_drawn || order.kind != Kind::Tour || order.city.as_ref().is_none_or(is_in))
            && s["participants"].as_array().map(Vec::len) == Some(flags.people as usize)
    };
    let (had, wanted) = (all.iter().filter(is_alike).count(), flags.count as usize);
    let save = |all: &[Value]| write_generated(path, &json!({"meetings": all}));
    match author {
        None => {
            let mut drawn =
                order.draw(flags.seed, flags.count).map_err(|why| Failure::Input(vec![why]))?;
            let is_new = |new: &Value| {
                !all.iter()
                    .any(|old| ["title", "written_by"].iter().all(|key| old[key] == new[key]))
            };
            drawn.retain(is_new);
            all.extend(drawn.into_iter().take(wanted.saturating_sub(had)));
        }
        Some(_) if flags.kind != Kind::Tour => {
            return Err(Failure::Input(vec![
                "a model writes only tours; leave out --model or --kind".into(),
            ]));
        }
        Some(author) => {
            for number in had..wanted {
                save(&all)?;
                terminal::tell("writing", &format!("{} of {wanted}", number + 1));
                all.push(
                    author
                        .scenario(&order, flags.instruction.as_deref().unwrap_or_default(), &all)
                        .await
                        .map_err(failed)?,
                );
            }
        }
    }
    save(&all)?;
    Ok(format!("{}, {} of them new", count(all.len(), "scenario"), wanted.saturating_sub(had)))
}
