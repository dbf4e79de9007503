//! `audition`: finds out whether a model can play a seat.

use std::sync::Arc;

use serde_json::json;
use tourmeet_runner::{
    Audition, AuditionError, Config, LoadOptions, Mark, Marks, Meter, Part, StopReason, Store,
    Totals,
};

use crate::args::{AuditionFlags, Common};
use crate::progress::Bar;
use crate::{Failure, render, signals, terminal};

pub(crate) async fn audition(
    flags: &AuditionFlags,
    config: &Config,
    common: &Common,
) -> Result<(), Failure> {
    let mut options = LoadOptions::default();
    options.model = Some(flags.model.clone());
    options.set.clone_from(&flags.set);
    let meter = Arc::new(Meter::new(flags.caps.get()));
    let audition = Audition::new(options, flags.seed, config, meter.clone());
    let chosen = Part::ALL.iter().filter(|part| flags.part.is_empty() || flags.part.contains(part));
    let mut parts: Vec<(Part, Marks)> = chosen.map(|part| (*part, Marks::default())).collect();
    parts
        .iter()
        .try_for_each(|(part, _)| audition.check(*part))
        .map_err(|error| failure(error, &meter))?;
    let store = Store::open_in(&common.db, common.journal_mode).await?;
    let stopping = meter.clone();
    let stop = move || {
        stopping.stop(StopReason::Interrupted);
        stopping.in_flight()
    };
    signals::watch(stop, terminal::tell);
    let mut totals = Totals::default();
    let outcome = try_all(&audition, &mut parts, flags, &store, &mut totals).await;
    store.close().await?;
    print(&parts, flags, totals, common);
    outcome.map_err(|error| failure(error, &meter))
}

/// The parts take turns, so that an audition that is stopped early still says something of each.
async fn try_all(
    audition: &Audition<'_>,
    parts: &mut [(Part, Marks)],
    flags: &AuditionFlags,
    store: &Store,
    totals: &mut Totals,
) -> Result<(), AuditionError> {
    let bar = Bar::new(&flags.model);
    let count = parts.len() as u64;
    for number in 0..flags.situations {
        for (position, (part, marks)) in (0..).zip(parts.iter_mut()) {
            bar.show(
                "auditioning",
                u64::from(number) * count + position,
                u64::from(flags.situations) * count,
            );
            marks.0.push(audition.try_situation(*part, number, store, totals).await?);
        }
    }
    Ok(())
}

fn print(parts: &[(Part, Marks)], flags: &AuditionFlags, totals: Totals, common: &Common) {
    let marked: Vec<_> =
        parts.iter().filter_map(|(part, marks)| Some((part, marks, marks.mark()?))).collect();
    if common.json {
        let entry = |(part, marks, mark): &(&Part, &Marks, Mark)| {
            let mut entry = json!(mark);
            entry["wrong"] = (0..marks.0.len()).filter(|number| !marks.0[*number]).collect();
            (part.name().to_owned(), entry)
        };
        let parts: serde_json::Map<_, _> = marked.iter().map(entry).collect();
        let figures = json!({"model": flags.model, "seed": flags.seed, "parts": parts, "calls": totals.calls, "tokens": totals.usage.total()});
        return terminal::print(&figures.to_string());
    }
    if marked.is_empty() {
        return;
    }
    terminal::print(&format!("{:<20} {:>6}  {:<14} Situations", "Part", "Right", "95% interval"));
    for (part, _, Mark { rate, low, high, n }) in marked {
        let interval = format!("{:.0}% to {:.0}%", 100.0 * low, 100.0 * high);
        terminal::print(&format!("{:<20} {:>5.0}%  {interval:<14} {n}", part.name(), 100.0 * rate));
    }
    terminal::print(&format!("\nTokens: {}", render::spending(totals)));
}

fn failure(error: AuditionError, meter: &Meter) -> Failure {
    let stopped =
        |code, why: &str| Failure::Stopped { code, why: format!("{why}; every reply is stored") };
    match (error, meter.stop_reason()) {
        (AuditionError::Input(problems), _) => problems.into(),
        (AuditionError::Store(error), _) => Failure::Outcome(vec![error.to_string()]),
        (AuditionError::Model(error), None) => Failure::Outcome(vec![error.message]),
        (AuditionError::Model(_), Some(StopReason::Interrupted)) => {
            stopped(signals::exit_code(), "the same command carries on")
        }
        (AuditionError::Model(_), Some(_)) => {
            stopped(3, "the cap is reached, so raise it to carry on")
        }
    }
}
