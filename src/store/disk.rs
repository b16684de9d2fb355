//! Files that only their owner can read, and that a crash or a second process cannot leave half written.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

pub(super) const TEMPORARY_PREFIX: &str = ".press-";

/// The one name of a file that may have several, or may not exist.
pub fn canonical(path: &Path) -> PathBuf {
    dunce::canonicalize(path).or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.to_owned())
}

pub fn create_folder(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// Runs `write`, creating the file's folder if that turns out to be missing.
fn in_folder<T>(path: &Path, write: impl Fn(&Path) -> io::Result<T>) -> io::Result<T> {
    let folder = path.parent().unwrap_or(path);
    match write(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            create_folder(folder).and_then(|()| write(folder))
        }
        result => result,
    }
}

/// A reader sees the old file or the new one, never a part.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file =
        in_folder(path, |folder| tempfile::NamedTempFile::with_prefix_in(TEMPORARY_PREFIX, folder))?;
    file.write_all(bytes)?;
    Ok(file.persist(path).map(drop)?)
}

/// As [`replace`], with a checksum by which [`read_checked`] knows damage.
pub fn replace_checked(path: &Path, data: &impl serde::Serialize) -> io::Result<()> {
    let mut bytes = postcard::to_stdvec(data).map_err(io::Error::other)?;
    let checksum = blake3::hash(&bytes);
    bytes.extend(checksum.as_bytes());
    replace(path, &bytes)
}

/// `None` if the file is missing or damaged.
pub fn read_checked<T: serde::de::DeserializeOwned>(path: &Path) -> Option<T> {
    let bytes = fs::read(path).ok()?;
    let (data, checksum) = bytes.split_last_chunk::<32>()?;
    if blake3::hash(data) == *checksum { postcard::from_bytes(data).ok() } else { None }
}

fn open(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(options, 0o600);
    let options = options.create(true);
    in_folder(path, |_| options.open(path))
}

/// Each write to this file lands whole at its end, whoever else is writing.
pub fn appender(path: &Path) -> io::Result<File> {
    open(path, OpenOptions::new().append(true))
}

/// Quicker than [`replace`], for a file that tells by its own checksum whether it is whole.
pub fn overwrite(path: &Path, bytes: &[u8]) -> io::Result<()> {
    open(path, OpenOptions::new().write(true).truncate(true))?.write_all(bytes)
}

/// Waits for sole use of a file. The lock ends with the process, however that ends.
pub fn locked(path: &Path) -> io::Result<File> {
    let file = open(path, OpenOptions::new().read(true).write(true))?;
    file.lock()?;
    Ok(file)
}

/// As [`locked`], but fails where that would wait.
pub fn locked_now(path: &Path) -> io::Result<File> {
    let file = open(path, OpenOptions::new().read(true).write(true))?;
    file.try_lock()?;
    Ok(file)
}

/// Sorted. A folder that cannot be read has none.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

pub(super) fn remove_if_there(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        result => result,
    }
}

pub fn is_older(path: &Path, age: Duration) -> bool {
    fs::metadata(path)
        .and_then(|found| found.modified())
        .is_ok_and(|time| time.elapsed().is_ok_and(|it| it > age))
}

pub(super) fn remove_older(files: &[PathBuf], age: Duration) {
    for path in files.iter().filter(|path| is_older(path, age)) {
        let _ = fs::remove_file(path);
    }
}

/// Adds a record to a file of records. Each is framed, so a torn one spoils no other.
pub fn append_record(path: &Path, record: &impl serde::Serialize) -> io::Result<()> {
    let frame = postcard::to_stdvec_cobs(record).map_err(io::Error::other)?;
    appender(path)?.write_all(&[&[0], frame.as_slice()].concat())
}

pub fn records<T: serde::de::DeserializeOwned>(path: &Path) -> Vec<T> {
    let mut bytes = fs::read(path).unwrap_or_default();
    let frames = bytes.split_mut(|byte| *byte == 0).filter(|frame| !frame.is_empty());
    frames.filter_map(|frame| postcard::from_bytes_cobs(frame).ok()).collect()
}

/// For the last field of a record, which those of an earlier release end without.
pub fn added_field<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: serde::Deserializer<'de>,
    T: serde::Deserialize<'de> + Default,
{
    Ok(T::deserialize(deserializer).unwrap_or_default())
}
