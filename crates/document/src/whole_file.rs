//! Writing a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// As many symbolic links as Linux follows.
const MOST_LINKS: usize = 40;

/// A file that is written beside its path and takes that path's place in [`Self::finish`]. If it is
/// dropped before then, whatever was at the path is still there.
///
/// A symbolic link is followed, and a file that is replaced keeps its permissions. A pipe, a device
/// or `/dev/stdout` cannot be replaced, and is written to directly.
pub struct WholeFile {
    file: BufWriter<File>,
    destination: Destination,
}

enum Destination {
    /// A pipe or a device, which is written to directly.
    Stream,
    /// The draft is renamed to the target.
    Replace { draft: TempPath, target: PathBuf },
    /// Likewise, unless there is a file at the target by then.
    Create { draft: TempPath, target: PathBuf },
    /// The target can be written but its folder cannot, so the finished draft is copied into it.
    CopyInto { draft: TempPath, target: PathBuf },
}

impl WholeFile {
    /// Writes `contents` in place of any file at `path`.
    pub fn write(path: &Path, contents: &[u8]) -> io::Result<()> {
        let mut file = Self::replacing(path)?;
        file.write_all(contents)?;
        file.finish()
    }

    /// Writes `contents` to a new file. It fails with [`ErrorKind::AlreadyExists`] if there is
    /// anything at `path`.
    pub fn write_new(path: &Path, contents: &[u8]) -> io::Result<()> {
        if path.symlink_metadata().is_ok() {
            return Err(ErrorKind::AlreadyExists.into());
        }
        let (file, draft) = draft_in(folder_of(path))?;
        let mut file = Self::new(file, Destination::Create { draft, target: path.into() });
        file.write_all(contents)?;
        file.finish()
    }

    /// Starts a file that will replace whatever is at `path`.
    pub fn replacing(path: &Path) -> io::Result<Self> {
        let Some(target) = replaceable(path)? else {
            return Ok(Self::new(File::options().append(true).open(path)?, Destination::Stream));
        };
        // A rename would replace even a read-only file, so first see that this one may be written.
        let old = match File::options().write(true).open(&target) {
            Ok(old) => Some(old.metadata()?),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        match draft_in(folder_of(&target)) {
            Ok((file, draft)) => {
                old.inspect(|old| copy_access(old, &file));
                Ok(Self::new(file, Destination::Replace { draft, target }))
            }
            Err(error) if old.is_some() && error.kind() == ErrorKind::PermissionDenied => {
                let (file, draft) = tempfile::NamedTempFile::new()?.into_parts();
                Ok(Self::new(file, Destination::CopyInto { draft, target }))
            }
            Err(error) => Err(error),
        }
    }

    fn new(file: File, destination: Destination) -> Self {
        Self { file: BufWriter::new(file), destination }
    }

    /// Puts what was written on the disk. A set of files can all be synced before any is finished,
    /// so that a full disk replaces none of them.
    pub fn sync(&mut self) -> io::Result<()> {
        self.file.flush()?;
        if matches!(self.destination, Destination::Stream) {
            return Ok(());
        }
        self.file.get_ref().sync_all()
    }

    /// Syncs the file, and puts it in place.
    pub fn finish(mut self) -> io::Result<()> {
        self.sync()?;
        drop(self.file);
        match self.destination {
            Destination::Stream => Ok(()),
            Destination::Create { draft, target } => Ok(draft.persist_noclobber(target)?),
            Destination::CopyInto { draft, target } => copy_into(&draft, &target),
            Destination::Replace { draft, target } => match draft.persist(&target) {
                // A file that is mounted on its own, as into a container, cannot be renamed over.
                Err(failure) if failure.error.kind() == ErrorKind::ResourceBusy => {
                    copy_into(&failure.path, &target)
                }
                renamed => Ok(renamed?),
            },
        }
    }
}

impl Write for WholeFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The regular file that `path` leads to, which need not exist yet, or `None` if it leads to a
/// stream.
pub fn replaceable(path: &Path) -> io::Result<Option<PathBuf>> {
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        return Ok(None);
    }
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let folder = folder_of(&path).canonicalize()?;
        // These name a file that is already open, such as one that the shell has redirected to.
        if folder.starts_with("/proc") || folder == Path::new("/dev/fd") {
            return Ok(None);
        }
        match path.read_link() {
            Ok(next) => path = folder.join(next),
            Err(_) => break,
        }
    }
    Ok(Some(path))
}

/// Creates a hidden file with the default permissions. It is removed when its path is dropped.
fn draft_in(folder: &Path) -> io::Result<(File, TempPath)> {
    let mut builder = tempfile::Builder::new();
    let draft = builder
        .prefix(".tourmeet-")
        .suffix(".partial")
        .make_in(folder, |path| File::create_new(path));
    Ok(draft?.into_parts())
}

/// Gives `new` the owner and the permissions of `old`, as far as this user and file system allow.
fn copy_access(old: &fs::Metadata, new: &File) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let _ = fchown(new, None, Some(old.gid()));
        let _ = fchown(new, Some(old.uid()), None);
    }
    let _ = new.set_permissions(old.permissions());
}

fn copy_into(draft: &Path, target: &Path) -> io::Result<()> {
    io::copy(&mut File::open(draft)?, &mut File::create(target)?).map(drop)
}
