//! What every reader in one file is given besides its keys.

use std::path::{Path, PathBuf};

use tourmeet_config::Config;
use tourmeet_document::Field;

use super::cache::Cache;
use crate::{LoadOptions, Scenario};

/// Where a scenario's text came from.
#[derive(Clone, Copy)]
pub(crate) enum Source<'a> {
    /// A file in this folder, which its paths are relative to.
    Folder(&'a Path),
    /// A stored scenario that was written back. Its catalogue and its templates are kept.
    Stored(&'a Scenario),
}

/// What every scenario in one file is read with.
pub(crate) struct Context<'a> {
    pub source: Source<'a>,
    /// The file that holds this scenario, if it holds no other.
    pub own_file: Option<&'a Path>,
    /// The value of `--model`, as a field, so that a fault in it names the flag.
    pub model: Option<Field<'a>>,
    pub options: &'a LoadOptions,
    pub config: &'a Config,
    pub cache: &'a Cache,
}

impl<'a> Context<'a> {
    /// Resolves a path that a scenario names, or returns none if it may name no file. Every path
    /// must go through here, or a sealed scenario could read the server's files.
    pub(super) fn path(&self, field: &Field, typed: &str) -> Option<PathBuf> {
        if self.options.sealed {
            return None;
        }
        match self.source {
            Source::Folder(folder) if !field.is_from_flag() => Some(folder.join(typed)),
            Source::Folder(_) | Source::Stored(_) => Some(typed.into()),
        }
    }

    /// Like [`Self::path`], but it reports a fault if no file may be named.
    pub(super) fn file(&self, field: &Field) -> Option<PathBuf> {
        let path = self.path(field, field.text()?);
        if path.is_none() {
            field.fault("names a file, which only the command line may read; leave it out");
        }
        path
    }

    pub(super) fn stored(&self) -> Option<&Scenario> {
        if let Source::Stored(scenario) = self.source { Some(scenario) } else { None }
    }

    /// The context for a scenario that an experiment takes from a file in another folder.
    pub(super) fn within<'b>(&self, folder: &'b Path, own_file: Option<&'b Path>) -> Context<'b>
    where
        'a: 'b,
    {
        Context { source: Source::Folder(folder), own_file, model: self.model.clone(), ..*self }
    }
}
