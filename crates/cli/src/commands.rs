//! One function for each command.

mod check;
mod init;
mod run;
mod stored;

pub(crate) use check::check;
pub(crate) use init::init;
pub(crate) use run::run;
pub(crate) use stored::{list, show};

fn tell_notices(study: &tourmeet_runner::Study) {
    study.notices().iter().for_each(|notice| crate::terminal::tell("note", &notice.to_string()));
}
