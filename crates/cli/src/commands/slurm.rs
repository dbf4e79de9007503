//! `slurm`: writes a job-array script that runs a file in shards and merges them.

use std::path::{Path, PathBuf};

use tourmeet_runner::names::count;
use tourmeet_runner::{Config, JournalMode, Store, Study, Unreadable};

use crate::args::{Common, PlanFlags, SlurmFlags};
use crate::output::Output;
use crate::{Failure, terminal};

const JOB: &str = include_str!("slurm/job.sh");

pub(crate) async fn slurm(
    flags: &SlurmFlags,
    config: &Config,
    common: &Common,
) -> Result<(), Failure> {
    // A login node may have neither the keys nor the model server.
    let study = Study::load(&flags.file, &flags.plan.changes.options(true), config)?;
    super::tell_notices(study.notices());
    let plan = study.plan(flags.plan.seed, flags.plan.repeat);
    let meetings = plan.count();
    let last = format!("{}/{}", flags.shards - 1, flags.shards)
        .parse()
        .map_err(|Unreadable(why)| refusal(why))?;
    let (last, _) = plan.shard(last, flags.caps.get())?;
    if last.count() == 0 {
        let why =
            format!("--shards: is too many for {}; ask for fewer", count(meetings, "meeting"));
        return Err(refusal(why));
    }
    if let Some(hook) = flags.hook.as_ref().filter(|hook| !hook.is_file()) {
        return Err(refusal(format!("{}: there is no such file for --hook", hook.display())));
    }
    // Check now that the shards can be merged. Otherwise a clash would come out only once the tasks
    // had been paid for.
    for path in [common.db.clone(), shard_folder(&common.db).join("0.db")]
        .iter()
        .filter(|path| path.exists())
    {
        let store = Store::open_existing(path).await?;
        let fits = last.check_merge(&store).await;
        store.close().await.and(fits)?;
    }
    let script = script(flags, config, common)?;
    let sources = [Some(&*common.db), Some(&flags.file), flags.hook.as_deref(), config.path()];
    let sources: Vec<&Path> = sources.into_iter().flatten().collect();
    let mut output = Output::to(flags.output.as_deref(), &sources)?;
    output.verbatim_line(script.trim_end())?;
    output.finish()?;
    if let Some(path) = &flags.output {
        let path = path.display();
        let meetings = count(meetings, "meeting");
        let tasks = count(flags.shards, "task");
        terminal::tell("wrote", &format!("{path}, for {meetings} in {tasks}. Next: sbatch {path}"));
    }
    Ok(())
}

/// The folder of the shards that are merged into `db`.
fn shard_folder(db: &Path) -> PathBuf {
    let mut name = db.with_extension("").into_os_string();
    name.push("-shards");
    name.into()
}

fn script(flags: &SlurmFlags, config: &Config, common: &Common) -> Result<String, Failure> {
    let unknown = |error| refusal(format!("this program's place is unknown ({error})"));
    let program = std::env::current_exe().map_err(unknown)?;
    let folder = std::env::current_dir().map_err(unknown)?;
    // Paths are made absolute, so that none is taken for a flag or looked for on the PATH.
    let absolute = |path: &Path| {
        let text = folder.join(path).into_os_string().into_string();
        text.map_err(|_| refusal(format!("{}: is not a UTF-8 name; rename it", path.display())))
    };
    let PlanFlags { changes, seed, repeat, concurrency } = &flags.plan;
    let caps = flags.caps.get();
    let options = [
        ("model", changes.model.clone()),
        ("seed", seed.map(|n| n.to_string())),
        ("repeat", repeat.map(|n| n.to_string())),
        ("concurrency", concurrency.map(|n| n.to_string())),
        ("max-cost", caps.cost.map(|n| format!("{:.8}", n))),
        ("max-tokens", caps.tokens.map(|n| n.to_string())),
        ("config", config.path().map(absolute).transpose()?),
    ];
    let options =
        options.into_iter().filter_map(|(flag, value)| Some(format!("--{flag}={}", value?)));
    let sets = changes.set.iter().map(|set| format!("--set={set}"));
    let run: Vec<String> =
        [absolute(&flags.file)?].into_iter().chain(options).chain(sets).collect();
    let hook = flags.hook.as_deref().map(absolute).transpose()?.unwrap_or_default();
    let settings = format!(
        "folder={}\nprogram={}\nrun=({})\nshards={}\ndb={}\nparts={}\nhook={}\nmerge_options=({})\n\
         # A write-ahead log is unsafe on a network file system, and a task may move between nodes.\n\
         journal_mode={}\n",
        quoted(&[absolute(&folder)?])?,
        quoted(&[absolute(&program)?])?,
        quoted(&run)?,
        flags.shards,
        quoted(&[absolute(&common.db)?])?,
        quoted(&[absolute(&shard_folder(&common.db))?])?,
        quoted(&[hook])?,
        quoted(&flags.merge_sbatch)?,
        common.journal_mode.unwrap_or(JournalMode::Delete),
    );
    let directive = |option: &String| match option.split_once('=') {
        Some((name, value)) if value.contains([' ', '#', '\'']) => {
            format!("#SBATCH {name}=\"{value}\"\n")
        }
        _ => format!("#SBATCH {option}\n"),
    };
    let own: String = flags.sbatch.iter().map(directive).collect();
    let (head, body) = JOB.split_once("# SETTINGS\n").unwrap_or_default();
    Ok(format!(
        "{}\n#SBATCH --array=0-{}\n{own}\n{settings}{body}",
        head.trim_end(),
        flags.shards - 1
    ))
}

fn quoted(words: &[String]) -> Result<String, Failure> {
    shlex::try_join(words.iter().map(String::as_str)).map_err(|error| refusal(error.to_string()))
}

fn refusal(why: String) -> Failure {
    Failure::Input(vec![why])
}
