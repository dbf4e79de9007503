//! The file that generated scenarios are kept in. Several runs may add to one at the same time.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tourmeet_document::{self as document, Problem, Problems, WholeFile, replaceable};

/// Reads the scenarios in a generated file. Any other file is refused, so that it is not
/// overwritten.
fn read_generated(path: &Path) -> Result<Vec<Value>, Problems> {
    let root = document::parse(&path.display().to_string(), &document::read_text(path)?)?.to_json();
    let listed = root["meetings"]
        .as_array()
        .filter(|all| all.iter().all(|scenario| scenario["written_by"].is_string()));
    Ok(listed.cloned().ok_or_else(|| {
        Problem::of(path.display(), "exists, and was not generated; name another with --output")
    })?)
}

/// Lets `change` edit the scenarios that are in the file now, saves them, and returns them. No other
/// run changes the file meanwhile. It is created if it does not exist.
pub fn update_generated(
    path: &Path,
    change: impl FnOnce(&mut Vec<Value>),
) -> Result<Vec<Value>, Problems> {
    let _lock = Lock::beside(path).map_err(|error| unwritable(path, &error))?;
    let mut scenarios = if path.exists() { read_generated(path)? } else { Vec::new() };
    change(&mut scenarios);
    write_generated(path, &json!({"meetings": scenarios}))?;
    Ok(scenarios)
}

/// Writes `contents` in the format of the file's extension. The file is replaced whole or not at
/// all.
pub fn write_generated(path: &Path, contents: &Value) -> Result<(), Problems> {
    let text = text_for(path, contents)?;
    WholeFile::write(path, text.as_bytes()).map_err(|error| unwritable(path, &error))
}

/// Like [`write_generated`], but it refuses to replace a file.
pub fn write_new_generated(path: &Path, contents: &Value) -> Result<(), Problems> {
    let text = text_for(path, contents)?;
    WholeFile::write_new(path, text.as_bytes()).map_err(|error| unwritable(path, &error))
}

fn text_for(path: &Path, contents: &Value) -> Result<String, Problem> {
    let refuse = |why: String| Problem::of(path.display(), why);
    match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        "toml" => toml::to_string_pretty(contents)
            .map_err(|error| refuse(format!("cannot be TOML ({error}); name it .json"))),
        "json" | "yaml" | "yml" => Ok(format!("{contents:#}\n")),
        _ => Err(refuse("has no known format; name it .toml or .json".into())),
    }
}

fn unwritable(path: &Path, error: &io::Error) -> Problems {
    let why = if error.kind() == ErrorKind::AlreadyExists {
        "exists already; name another with --output".into()
    } else {
        format!("cannot be written ({error})")
    };
    Problem::of(path.display(), why).into()
}

/// A lock on a hidden file beside the scenarios. Their own file cannot be locked, since each save
/// replaces it. The system releases the lock if the process dies.
struct Lock {
    file: File,
    path: PathBuf,
}

impl Lock {
    /// Takes the lock, after waiting for any other run that holds it.
    fn beside(scenarios: &Path) -> io::Result<Self> {
        let target =
            replaceable(scenarios)?.ok_or_else(|| io::Error::other("it is no regular file"))?;
        let name = target.file_name().unwrap_or_default().to_string_lossy();
        let path = target.with_file_name(format!(".{name}.lock"));
        loop {
            let file = File::options().write(true).create(true).truncate(false).open(&path)?;
            file.lock()?;
            if file.metadata()?.len() == 0 {
                return Ok(Self { file, path });
            }
            // A length of 1 marks a lock file that its holder has removed, so we open a new one. If
            // a file with contents is still in place, it is not a lock file at all.
            if path.metadata().is_ok_and(|found| found.len() > 0) {
                return Err(io::Error::other(format!("{} is in the way", path.display())));
            }
        }
    }
}

impl Drop for Lock {
    /// A run that is waiting on the removed file must open a new one, which a length of 1 tells it.
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path).and_then(|()| self.file.set_len(1));
    }
}
