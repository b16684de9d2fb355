use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{fs, io};

fn main() -> io::Result<()> {
    hash_index_data()
}

/// So that the hook need not read all the data that an index depends on, to check an index's version.
fn hash_index_data() -> io::Result<()> {
    // These folders are embedded whole, so a new file in one must trigger a rebuild.
    println!("cargo::rerun-if-changed=grammars");
    println!("cargo::rerun-if-changed=queries");
    let mut hasher = DefaultHasher::new();
    for path in [
        "grammars/code",
        "grammars/dialects.toml",
        "grammars/files.toml",
        "grammars/stopwords.txt",
        "queries",
    ] {
        hash(Path::new(path), &mut hasher)?;
    }
    println!("cargo::rustc-env=INDEX_DATA_HASH={:x}", hasher.finish());
    Ok(())
}

fn hash(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_file() {
        fs::read(path)?.hash(hasher);
        return Ok(());
    }
    let mut entries: Vec<PathBuf> =
        fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
    entries.sort();
    entries.iter().try_for_each(|entry| hash(entry, hasher))
}
