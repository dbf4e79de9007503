//! Where a report or an export goes: a file, or standard output.

use std::fmt::Display;
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use clap::ValueEnum;
use tourmeet_runner::WholeFile;

use crate::{Failure, terminal};

/// A file or standard output. A file is replaced only by [`Self::finish`], so a command that fails
/// leaves the old one whole.
#[must_use]
pub(crate) struct Output<'a>(Option<(&'a Path, WholeFile)>);

pub(crate) fn unwritable(path: &Path, error: impl Display) -> Failure {
    Failure::Input(vec![format!("{}: cannot be written ({error})", path.display())])
}

/// The format that a file's extension names.
pub(crate) fn format_of<F: ValueEnum>(path: Option<&Path>) -> Option<F> {
    F::from_str(path?.extension()?.to_str()?, true).ok()
}

fn is_database(path: &Path) -> bool {
    let mut start = [0; 16];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *b"SQLite format 3\0"
}

impl<'a> Output<'a> {
    /// Opens `path`, or standard output if there is none. It refuses to replace a database, or any
    /// of `sources`, which are the files that the command reads.
    pub(crate) fn to(path: Option<&'a Path>, sources: &[&Path]) -> Result<Self, Failure> {
        let Some(path) = path else { return Ok(Self(None)) };
        let is_at = |source: &&Path| source.canonicalize().ok() == path.canonicalize().ok();
        if path.is_file() && sources.iter().any(is_at) {
            return Err(unwritable(path, "this command reads it; name another with --output"));
        }
        if path.is_file() && is_database(path) {
            return Err(unwritable(path, "it is a database; name another with --output"));
        }
        let file = WholeFile::replacing(path).map_err(|error| unwritable(path, error))?;
        Ok(Self(Some((path, file))))
    }

    pub(crate) fn line(&mut self, text: &str) -> Result<(), Failure> {
        self.verbatim_line(&terminal::with_controls_escaped(text))
    }

    /// Writes a line without escaping anything. This is for a script, in which an escape would
    /// change the meaning.
    pub(crate) fn verbatim_line(&mut self, text: &str) -> Result<(), Failure> {
        let Some((path, file)) = &mut self.0 else {
            terminal::print_verbatim(text);
            return Ok(());
        };
        writeln!(file, "{text}").map_err(|error| unwritable(path, error))
    }

    pub(crate) fn finish(self) -> Result<(), Failure> {
        let Some((path, file)) = self.0 else { return Ok(()) };
        file.finish().map_err(|error| unwritable(path, error))
    }

    /// Writes bytes that are not text, and finishes. Those never go to standard output.
    pub(crate) fn copy_from(mut self, mut bytes: impl Read) -> Result<(), Failure> {
        if let Some((path, file)) = &mut self.0 {
            std::io::copy(&mut bytes, file).map_err(|error| unwritable(path, error))?;
        }
        self.finish()
    }

    /// Writes `text` and a line break, and finishes.
    pub(crate) fn write(mut self, text: &str) -> Result<(), Failure> {
        self.line(text)?;
        self.finish()
    }
}
