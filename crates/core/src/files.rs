//! Files that only their owner can read, and the room for them.

use std::{fs, io, path::Path};

/// Creates `dir` and its parents. A folder that exists keeps its mode.
pub fn private_dir(dir: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(dir)
}

/// Opens `path` for reading and writing, creating it if need be.
pub fn private_file(path: &Path) -> io::Result<fs::File> {
    let mut options = fs::OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.read(true).write(true).create(true).truncate(false).open(path)
}

/// Moves a finished file into place in one step. `false` if another was there first.
pub fn persist_if_new(finished: tempfile::TempPath, path: &Path) -> io::Result<bool> {
    match finished.persist_noclobber(path) {
        Ok(()) => Ok(true),
        Err(failed) if failed.error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        Err(failed) => Err(failed.error),
    }
}

/// Tries a write of the size that recording an outage needs, in `dir` or where it would be made.
/// A full disk still takes an empty file.
pub fn check_room(dir: &Path) -> io::Result<()> {
    const ROOM: usize = 512 * 1024;
    let existing = dir.ancestors().find(|dir| dir.exists()).unwrap_or(Path::new("."));
    // Zeros take no room on a disk that compresses.
    let mut bytes = vec![0; ROOM];
    let _ = getrandom::fill(&mut bytes);
    let mut file = tempfile::tempfile_in(existing)?;
    io::Write::write_all(&mut file, &bytes)?;
    file.sync_data()
}

pub fn is_disk_full(error: &io::Error) -> bool {
    use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
    matches!(error.kind(), StorageFull | QuotaExceeded | FileTooLarge)
}

/// The next step after a failure to write in the data folder.
pub fn mend_writing(error: &io::Error) -> &'static str {
    match is_disk_full(error) {
        true => "the disk is full: free some space, or set FAILDNA_DATA_DIR",
        false => "check the folder's permissions, or set FAILDNA_DATA_DIR",
    }
}
