//! `demo`, `run`, `resume` and `fork`: the commands that make a plan and hold its meetings.

use std::path::Path;
use std::sync::Arc;

use tourmeet_runner::names::{count, list};
use tourmeet_runner::{
    AgentKind, Caps, Config, Example, Meter, Observer, Plan, RunOptions, RunSummary, StopReason,
    Store, Study,
};

use crate::args::{Common, Demo, ForkFlags, PlanFlags, RunFlags, SpendingFlags};
use crate::human::TerminalSeats;
use crate::live::{Live, Mode};
use crate::{Failure, render, signals, terminal};

const CARRIES_ON: &str = "the same command carries on";

pub(crate) async fn demo(
    kind: Demo,
    flags: &RunFlags,
    config: Config,
    common: &Common,
) -> Result<(), Failure> {
    let example = match kind {
        Demo::Tour => Example::Lisbon,
        Demo::Trip => Example::Trip,
        Demo::Decision => Example::FamilyTrip,
    };
    let study = Study::example(example, &flags.options(), &config)?;
    hold_study(study, flags, config, common).await
}

pub(crate) async fn run(
    file: &Path,
    flags: &RunFlags,
    config: Config,
    common: &Common,
) -> Result<(), Failure> {
    let study = Study::load(file, &flags.options(), &config)?;
    hold_study(study, flags, config, common).await
}

async fn hold_study(
    study: Study,
    flags: &RunFlags,
    config: Config,
    common: &Common,
) -> Result<(), Failure> {
    super::tell_notices(study.notices());
    let PlanFlags { seed, repeat, concurrency, .. } = flags.plan;
    let plan = study.plan(seed, repeat);
    let caps = flags.spending.caps.get();
    let (plan, caps) = match flags.shard {
        Some(shard) => plan.shard(shard, caps)?,
        None => (plan, caps),
    };
    let default_concurrency =
        if study.experiment().is_some() { plan.usual_concurrency() } else { 1 };
    if plan.count() == 0 {
        terminal::tell(
            "note",
            "this shard has no meetings, since the plan has too few to go round",
        );
    }
    hold(plan, concurrency.unwrap_or(default_concurrency), caps, &flags.spending, config, common)
        .await
}

pub(crate) async fn resume(
    id: &str,
    flags: &SpendingFlags,
    config: Config,
    common: &Common,
) -> Result<(), Failure> {
    hold(Plan::resume(&super::load(id, common).await?), 1, flags.caps.get(), flags, config, common)
        .await
}

pub(crate) async fn fork(
    flags: &ForkFlags,
    config: Config,
    common: &Common,
) -> Result<(), Failure> {
    let parent = super::load(&flags.id, common).await?;
    let changes = flags.changes.options(flags.spending.dry_run);
    let (plan, notices) = Plan::fork(&parent, flags.at_turn, &changes, flags.seed, &config)?;
    super::tell_notices(&notices);
    hold(plan, 1, flags.spending.caps.get(), &flags.spending, config, common).await
}

async fn hold(
    plan: Plan,
    concurrency: u16,
    caps: Caps,
    flags: &SpendingFlags,
    config: Config,
    common: &Common,
) -> Result<(), Failure> {
    if flags.dry_run {
        return dry_run(&plan, flags, &config, common).await;
    }
    let has_human = plan.has_seat(AgentKind::Human);
    let concurrency = if has_human { 1 } else { concurrency };
    let mode = display_mode(&plan, concurrency, flags, common)?;
    let (summary, meter) = run_plan(&plan, mode, concurrency, caps, config, common).await?;
    if let Some((name, conditions)) = plan.experiment().filter(|_| mode == Mode::Progress) {
        let done = summary.finished + summary.already_finished;
        let conditions = count(conditions.len(), "condition");
        let meetings = count(plan.count(), "meeting");
        let next = if plan.is_shard() { "merge" } else { "report" };
        terminal::print(&terminal::inert(&format!(
            "{name}: {done} of {meetings} finished, in {conditions}. Next: tourmeet {next}"
        )));
    }
    match report_ending(summary, plan.count(), &meter, common) {
        // With a person in a seat, the same command would begin another meeting.
        Err(Failure::Stopped { code, why }) if has_human => Err(Failure::Stopped {
            code,
            why: why.replace(CARRIES_ON, "`tourmeet resume ID` carries on"),
        }),
        conclusion => conclusion,
    }
}

/// Chooses how the meetings are shown, or refuses a plan that a terminal cannot hold.
fn display_mode(
    plan: &Plan,
    concurrency: u16,
    flags: &SpendingFlags,
    common: &Common,
) -> Result<Mode, Failure> {
    if plan.has_seat(AgentKind::Remote) {
        let why = "a `remote` seat is played over HTTP; hold this meeting in `tourmeet serve`";
        return Err(Failure::Input(vec![why.into()]));
    }
    let has_human = plan.has_seat(AgentKind::Human);
    if has_human && (common.json || flags.quiet) {
        let why = "a person at the table must see the chat; leave out --json and --quiet";
        return Err(Failure::Input(vec![why.into()]));
    }
    Ok(if has_human {
        Mode::Interactive
    } else if common.json {
        Mode::Json
    } else if plan.experiment().is_some() && !flags.quiet {
        Mode::Progress
    } else if flags.quiet || (plan.count() > 1 && concurrency > 1) {
        Mode::Lines
    } else {
        Mode::Chat
    })
}

/// Runs a plan and shows it, until it is done, a cap is reached or a signal comes.
pub(super) async fn run_plan(
    plan: &Plan,
    mode: Mode,
    concurrency: u16,
    caps: Caps,
    config: Config,
    common: &Common,
) -> Result<(RunSummary, Arc<Meter>), Failure> {
    plan.check(&config, caps)?;
    let mut options = RunOptions::default();
    options.concurrency = concurrency.into();
    options.meter = Arc::new(Meter::new(caps));
    let store = Store::open_in(&common.db, common.journal_mode).await?;
    let live = Live::start(mode, plan.count(), options.meter.clone());
    let meter = options.meter.clone();
    let display = live.clone();
    let stop = move || {
        meter.stop(StopReason::Interrupted);
        meter.in_flight()
    };
    signals::watch(stop, move |label, message| {
        display.finish();
        display.note(label, message);
    });
    let observer: Arc<dyn Observer> = match mode {
        Mode::Interactive => TerminalSeats::start(live.clone(), options.meter.clone()),
        Mode::Chat | Mode::Lines | Mode::Json | Mode::Progress => live.clone(),
    };
    let summary = plan.run(&store, Arc::new(config), &options, observer).await;
    live.finish();
    let summary = summary?;
    store.close().await?;
    terminal::caught_up().await;
    if (plan.count() > 1 || mode == Mode::Progress) && live.totals().usage.total() > 0 {
        terminal::tell("in all", &render::spending(live.totals()));
    }
    Ok((summary, options.meter))
}

async fn dry_run(
    plan: &Plan,
    flags: &SpendingFlags,
    config: &Config,
    common: &Common,
) -> Result<(), Failure> {
    let store =
        if common.db.exists() { Some(Store::open_existing(&common.db).await?) } else { None };
    let preview = plan.preview(store.as_ref(), config).await;
    if let Some(store) = store {
        store.close().await?;
    }
    let preview = preview?;
    terminal::print(&if common.json {
        render::preview_json(&preview).to_string()
    } else {
        render::preview(&preview)
    });
    super::tell_notices(
        &plan.check(config, flags.caps.get()).err().map(|problems| problems.0).unwrap_or_default(),
    );
    Ok(())
}

/// Prints the notes about a run that has ended, and turns its summary into the command's result.
pub(super) fn report_ending(
    summary: RunSummary,
    total: u64,
    meter: &Meter,
    common: &Common,
) -> Result<(), Failure> {
    if summary.already_finished > 0 {
        let stored = count(summary.already_finished, "meeting");
        let db = common.db.display();
        let rest = if summary.already_finished == total {
            ", so nothing was left to run; `run` or `demo` with another --seed gives new ones"
        } else {
            ""
        };
        terminal::tell("note", &format!("{db} already had {stored}{rest}"));
    }
    if summary.replaced > 0 {
        let gone = count(summary.replaced, "earlier meeting");
        let note = "left the experiment, whose plan has changed; `report --all` still has them";
        terminal::tell("note", &format!("{gone} {note}"));
    }
    let mut errors = summary.errors;
    if let Some(last) = errors.last_mut().filter(|_| total > 1) {
        *last += &format!(
            " ({} of {total} meetings failed, {} not started)",
            summary.failed, summary.skipped
        );
    }
    if !summary.taken.is_empty() {
        let meetings = count(summary.taken.len(), "meeting");
        let ids = list(summary.taken.iter().take(3));
        errors.push(format!("another process is running {meetings} ({ids}); wait for it, or stop it and run this again"));
    }
    let Some(reason) = summary.stopped else {
        return if errors.is_empty() { Ok(()) } else { Err(Failure::Outcome(errors)) };
    };
    errors.iter().for_each(|error| terminal::tell("error", error));
    let done = format!(
        "{} of {} finished",
        summary.finished + summary.already_finished,
        count(total, "meeting")
    );
    let (code, why) = match reason {
        StopReason::CostCap => {
            let spent = render::dollars(meter.spent().cost);
            (3, format!("--max-cost is reached: {spent} spent, {done}; raise it to carry on"))
        }
        StopReason::TokenCap => (
            3,
            format!(
                "--max-tokens is reached: {} used, {done}; raise it to carry on",
                meter.spent().tokens
            ),
        ),
        StopReason::Interrupted => {
            (signals::exit_code(), format!("{done}, and every reply is stored; {CARRIES_ON}"))
        }
        _ => unreachable!(),
    };
    Err(Failure::Stopped { code, why })
}
