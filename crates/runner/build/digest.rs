//! A digest of source files that is the same on every platform.

use std::path::{Path, PathBuf};
use std::{fs, io};

use sha2::{Digest, Sha256};

/// Sixteen hexadecimal digits for the Rust files and the templates at or under `paths`. Comment
/// lines, indentation and the kind of line ending make no difference to Rust, and are left out.
pub(crate) fn of_source(paths: &[PathBuf]) -> io::Result<String> {
    let mut hash = Sha256::new();
    for path in paths {
        add(path, &mut hash)?;
    }
    Ok(hash.finalize().iter().take(8).map(|byte| format!("{byte:02x}")).collect())
}

fn add(path: &Path, hash: &mut Sha256) -> io::Result<()> {
    if fs::metadata(path)?.is_dir() {
        let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
        let mut entries = entries.collect::<io::Result<Vec<_>>>()?;
        entries.sort();
        return entries.iter().try_for_each(|entry| add(entry, hash));
    }
    let is_rust = path.extension().is_some_and(|extension| extension == "rs");
    let is_template = path.extension().is_some_and(|extension| extension == "j2");
    if is_rust || is_template {
        for line in fs::read_to_string(path)?.lines() {
            let line = if is_rust { line.trim() } else { line };
            if !(is_rust && line.starts_with("//")) {
                hash.update(line);
                hash.update("\n");
            }
        }
    }
    Ok(())
}
