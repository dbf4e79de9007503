//! Where a report or an export goes: a file, or standard output.

use std::fmt::Display;
use std::fs::File;
use std::io::Write;
use std::path::Path;

use clap::ValueEnum;

use crate::args::Common;
use crate::{Failure, terminal};

pub(crate) struct Output<'a>(Option<(&'a Path, File)>);

pub(crate) fn unwritable(path: &Path, error: impl Display) -> Failure {
    Failure::Input(vec![format!("{}: cannot be written ({error})", path.display())])
}

/// The format that a file's extension names.
pub(crate) fn format_of<F: ValueEnum>(path: Option<&Path>) -> Option<F> {
    F::from_str(path?.extension()?.to_str()?, true).ok()
}

impl<'a> Output<'a> {
    pub(crate) fn to(path: Option<&'a Path>, common: &Common) -> Result<Self, Failure> {
        let Some(path) = path else { return Ok(Self(None)) };
        if path.canonicalize().is_ok_and(|path| Some(path) == common.db.canonicalize().ok()) {
            return Err(unwritable(path, "it is the database; name another with --output"));
        }
        Ok(Self(Some((path, File::create(path).map_err(|error| unwritable(path, error))?))))
    }

    pub(crate) fn line(&mut self, text: &str) -> Result<(), Failure> {
        let Some((path, file)) = &mut self.0 else {
            terminal::print(text);
            return Ok(());
        };
        writeln!(file, "{text}").map_err(|error| unwritable(path, error))
    }
}
