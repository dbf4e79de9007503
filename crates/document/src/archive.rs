//! Opens zip archives, such as workbooks, and refuses those that would unpack to too much.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use zip::ZipArchive;

use crate::problem::Problem;
use crate::read::{LARGEST_DATA_MB, text_from, unreadable};

pub(crate) fn damaged(path: &Path, error: impl std::fmt::Display) -> Problem {
    let why = format!("is damaged, or is not what its name says ({error}); save it again");
    Problem::of(path.display(), why)
}

/// Opens an archive. It unpacks the parts that `is_read` picks, to measure them, because the sizes
/// that an archive states may be false.
pub(crate) fn open(path: &Path, is_read: fn(&str) -> bool) -> Result<ZipArchive<File>, Problem> {
    let file = File::open(path).map_err(|error| unreadable(path, &error))?;
    let mut archive = ZipArchive::new(file).map_err(|error| damaged(path, error))?;
    let mut room = LARGEST_DATA_MB << 20;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(|error| damaged(path, error))?;
        if is_read(&name_of(&part)) {
            let size = std::io::copy(&mut part.take(room + 1), &mut std::io::sink());
            room =
                room.checked_sub(size.map_err(|error| damaged(path, error))?).ok_or_else(|| {
                    Problem::of(
                        path.display(),
                        format!("unpacks to over {LARGEST_DATA_MB} MB; split it"),
                    )
                })?;
        }
    }
    Ok(archive)
}

fn name_of(part: &zip::read::ZipFile<File>) -> String {
    String::from_utf8_lossy(part.name_raw()).to_lowercase()
}

/// The text of the first file in an archive whose name ends in `ending`.
pub fn read_archived_text(path: &Path, ending: &str) -> Result<String, Problem> {
    let mut archive = open(path, |_| false)?;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(|error| damaged(path, error))?;
        if name_of(&part).ends_with(ending) {
            return text_from(part, path, LARGEST_DATA_MB);
        }
    }
    Err(damaged(path, format!("it holds no {ending} file")))
}
