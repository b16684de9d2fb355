//! Full texts, addressed by content. An entry is a line with its hash, then the text.

use std::fs::{self, File};
use std::io::{self, BufRead, ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context as _, Result, bail, ensure};

use super::redact::Redacted;
use super::{Store, appender, locked, replace};

const USAGE: &str = ".usage";
const EVICTED: &str = ".evicted";
/// The files in the stash that are not entries.
pub(super) const RECORDS: [&str; 2] = [USAGE, EVICTED];
const SHORTEST_ID: usize = 8;
/// Even a tiny entry takes a block of the disk.
const BLOCK_BYTES: u64 = 4096;
const MAX_EVICTED_IDS: usize = 20_000;

impl Store {
    fn stash_file(&self, name: &str) -> PathBuf {
        self.folder.join("stash").join(name)
    }

    /// Returns the id. The text can be recalled from the moment that this returns.
    pub fn stash(&self, text: &Redacted<'_>) -> Result<String> {
        let hash = blake3::hash(text.as_bytes()).to_hex();
        let entry = [hash.as_bytes(), b"\n", text.as_bytes()].concat();
        let size = (entry.len() as u64).next_multiple_of(BLOCK_BYTES);
        ensure!(size <= self.cap_bytes, "larger than the stash's cap");

        let mut usage_file = locked(&self.stash_file(USAGE))?;
        let id = (SHORTEST_ID..hash.len())
            .map(|length| &hash[..length])
            .find(|id| !self.holds_other(id, &hash))
            .unwrap_or(&hash);
        let path = self.stash_file(id);
        if fs::read(&path).is_ok_and(|stored| stored == entry) {
            appender(&path)?.set_modified(SystemTime::now())?;
            return Ok(id.to_owned());
        }
        let usage = match read_usage(&mut usage_file) {
            Some(usage) if usage + size <= self.cap_bytes => usage,
            _ => self.evict(size)?,
        };
        // Counted first, so that a crash can only overstate the usage.
        usage_file.rewind()?;
        usage_file.write_all(format!("{:020}", usage + size).as_bytes())?;
        replace(&path, &entry)?;
        Ok(id.to_owned())
    }

    fn holds_other(&self, id: &str, hash: &str) -> bool {
        let first_line = File::open(self.stash_file(id))
            .ok()
            .and_then(|file| io::BufReader::new(file).lines().next()?.ok());
        first_line
            .is_some_and(|stored| stored.len() == hash.len() && stored.starts_with(id) && stored != hash)
    }

    /// Makes room, oldest first, and returns the usage that is left.
    fn evict(&self, needed: u64) -> io::Result<u64> {
        let is_entry = |path: &PathBuf| !RECORDS.iter().any(|record| path.ends_with(record));
        let describe = |path: PathBuf| {
            let metadata = fs::metadata(&path).ok()?;
            Some((metadata.modified().ok()?, metadata.len().next_multiple_of(BLOCK_BYTES), path))
        };
        let mut stored: Vec<_> =
            self.own_entries("stash").into_iter().filter(is_entry).filter_map(describe).collect();
        let mut usage: u64 = stored.iter().map(|(_, size, _)| size).sum();
        if usage + needed <= self.cap_bytes {
            return Ok(usage);
        }
        stored.sort();
        let mut evicted = self.evicted_ids();
        for (_, size, path) in stored {
            // The slack keeps the next calls from scanning the folder again.
            if usage + needed <= self.cap_bytes - self.cap_bytes / 8 {
                break;
            }
            fs::remove_file(&path)?;
            usage -= size;
            evicted.extend(path.file_name().map(|id| id.to_string_lossy().into_owned()));
        }
        let remembered = &evicted[evicted.len().saturating_sub(MAX_EVICTED_IDS)..];
        replace(&self.stash_file(EVICTED), remembered.join("\n").as_bytes())?;
        Ok(usage)
    }

    fn evicted_ids(&self) -> Vec<String> {
        fs::read_to_string(self.stash_file(EVICTED)).unwrap_or_default().lines().map(str::to_owned).collect()
    }

    pub fn recall(&self, id: &str) -> Result<String> {
        ensure!(is_id(id), "unknown id {id}: an id is {SHORTEST_ID} or more hexadecimal digits");
        let path = self.stash_file(id);
        match fs::read(&path) {
            Ok(entry) => checked(entry)
                .with_context(|| format!("the stashed text {id} is damaged. Run the command or Read again")),
            Err(error) if error.kind() != ErrorKind::NotFound => {
                Err(error).with_context(|| cannot_read(&path))
            }
            Err(_) if self.evicted_ids().iter().any(|evicted| evicted == id) => {
                bail!(
                    "{id} was evicted to keep the stash under PRESS_STORE_MAX_MB. Run the command or Read again"
                )
            }
            Err(_) => bail!("unknown id {id}: the stash in {} has no record of it", self.folder.display()),
        }
    }
}

pub fn is_id(word: &str) -> bool {
    word.len() >= SHORTEST_ID && word.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}

fn checked(entry: Vec<u8>) -> Option<String> {
    let entry = String::from_utf8(entry).ok()?;
    let (hash, text) = entry.split_once('\n')?;
    (blake3::hash(text.as_bytes()).to_hex().as_str() == hash).then(|| text.to_owned())
}

fn read_usage(file: &mut File) -> Option<u64> {
    let mut digits = [0; 20];
    file.read_exact(&mut digits).ok()?;
    str::from_utf8(&digits).ok()?.parse().ok().filter(|usage| *usage < u64::MAX / 2)
}

#[cfg(test)]
mod tests {
    use super::super::redact::redact;
    use super::*;

    #[test]
    fn an_id_grows_when_it_would_collide() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::scratch(folder.path().into());
        let short = &blake3::hash(b"text").to_hex()[..8];
        replace(&store.stash_file(short), format!("{short:0<64}\nother").as_bytes()).unwrap();

        let id = store.stash(&redact("text")).unwrap();

        assert_eq!((id.len(), store.recall(&id).unwrap().as_str()), (9, "text"));
        assert!(fs::read_to_string(store.stash_file(short)).unwrap().ends_with("other"));
    }
}
