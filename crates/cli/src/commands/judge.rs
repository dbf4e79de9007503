//! `judge`: rates the finished meetings that lack a rating.

use tourmeet_runner::names::count;
use tourmeet_runner::{Config, Judging, Plan, Store};

use super::run::{report_ending, run_plan};
use crate::args::{Common, JudgeFlags};
use crate::live::Mode;
use crate::{Failure, terminal};

pub(crate) async fn judge(
    flags: &JudgeFlags,
    config: Config,
    common: &Common,
) -> Result<(), Failure> {
    let mut judging = Judging::default();
    judging.model = flags.model.clone();
    judging.transcripts = flags.transcripts;
    judging.context_length = flags.max_context_length;
    judging.rubric.clone_from(&flags.rubric);
    let store = Store::open_existing(&common.db).await?;
    let experiment = match &flags.experiment {
        Some(typed) => Some(super::experiment_name(&store, typed).await?),
        None => None,
    };
    let ids = if flags.ids.is_empty() {
        store.meeting_ids(experiment.as_deref(), true).await?
    } else {
        flags.ids.clone()
    };
    let plan = Plan::judge(&store, &ids, &judging, &config).await?;
    if ids.is_empty() {
        let whose = flags
            .experiment
            .as_ref()
            .map(|name| format!(" of an experiment named \"{name}\""))
            .unwrap_or_default();
        return Err(Failure::Input(vec![format!(
            "{}: has no finished meeting{whose}",
            common.db.display()
        )]));
    }
    super::tell_notices(plan.notices());
    let mode = if common.json { Mode::Json } else { Mode::Progress };
    let (summary, meter) =
        run_plan(&plan, mode, flags.concurrency, flags.caps.get(), config, common).await?;
    let wanted = plan.count();
    let left = Plan::judge(&store, &ids, &judging, &Config::load(common.config.as_deref())?)
        .await?
        .count();
    store.close().await?;
    if !common.json {
        let rated = count(wanted - left.min(wanted), "meeting");
        let others = ids.len() as u64 - wanted;
        terminal::print(&match flags.rubric {
            Some(_) => format!(
                "Put the rubric to {rated}; {left} with an answer still missing; {others} with nothing left to ask."
            ),
            None => format!(
                "Rated {rated}; {left} with a rating still missing; {others} already rated or with no plan to rate."
            ),
        });
    }
    report_ending(summary, wanted, &meter, common)
}
