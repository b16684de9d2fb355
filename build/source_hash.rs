//! Gives the index its version: a hash of all that this binary is built from.
//!
//! So any change to the code or the data has old indexes rebuilt, and the hook checks that by comparing one string.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{fs, io};

/// The lock file has the versions of the grammars.
const INPUTS: [&str; 4] = ["src", "grammars", "queries", "Cargo.lock"];

/// A copy of the package may come without its lock file.
pub fn inputs(package: &Path) -> impl Iterator<Item = PathBuf> {
    INPUTS.iter().map(|input| package.join(input)).filter(|path| path.exists())
}

pub fn source_hash(package: &Path) -> io::Result<u64> {
    let mut hasher = DefaultHasher::new();
    for input in inputs(package) {
        hash(&input, &mut hasher)?;
    }
    Ok(hasher.finish())
}

fn hash(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    path.file_name().hash(hasher);
    if path.is_file() {
        fs::read(path)?.hash(hasher);
    } else if path.is_dir() {
        let mut entries: Vec<PathBuf> =
            fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
        entries.sort();
        for entry in entries {
            hash(&entry, hasher)?;
        }
    }
    Ok(())
}
