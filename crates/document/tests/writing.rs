//! A file is replaced whole or not at all.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::Path;

use tourmeet_document::WholeFile;

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).expect("a folder").flatten();
    entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect()
}

#[test]
fn the_old_file_stands_until_the_new_one_is_finished() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("report.md");
    fs::write(&path, "good").unwrap();
    let mut abandoned = WholeFile::replacing(&path).unwrap();
    abandoned.write_all(b"half").and_then(|()| abandoned.sync()).unwrap();
    drop(abandoned);
    assert_eq!(fs::read_to_string(&path).unwrap(), "good");
    WholeFile::write(&path, b"better").unwrap();
    assert_eq!(WholeFile::write_new(&path, b"other").unwrap_err().kind(), ErrorKind::AlreadyExists);
    assert_eq!(fs::read_to_string(&path).unwrap(), "better");
    assert_eq!(names_in(folder.path()), ["report.md"]);
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let [link, target, usual] = ["link", "target", "usual"].map(|name| folder.path().join(name));
    let mode = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o777;
    symlink("target", &link).unwrap();
    fs::write(&usual, "").unwrap();
    WholeFile::write(&link, b"first").unwrap();
    assert_eq!(mode(&target), mode(&usual));
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    WholeFile::write(&link, b"second").unwrap();
    assert!(link.is_symlink());
    assert_eq!((&*fs::read_to_string(&target).unwrap(), mode(&target)), ("second", 0o640));
}
