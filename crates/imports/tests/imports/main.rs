//! Each import, on small files that are written here in the format of its source.

mod casino;
mod genius;
mod ratings;

use tempfile::TempDir;
use tourmeet_document::Problem;

/// A temporary folder with these files in it.
fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().expect("a temporary folder");
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().expect("a folder")).expect("room for it");
        std::fs::write(path, text).expect("room for it");
    }
    folder
}

/// A problem as it would be printed in that folder.
fn describe(problem: &Problem, folder: &TempDir) -> String {
    problem.to_string().replace(&folder.path().display().to_string(), ".")
}
