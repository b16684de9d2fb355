//! Full texts, addressed by content. An entry is a line with its hash, then the text.

use std::fs::{self, File};
use std::io::{self, BufRead, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context as _, Result, bail, ensure};

use super::cap::on_disk;
use super::redact::Redacted;
use super::{Store, appender, replace};

const SHORTEST_ID: usize = 8;

impl Store {
    pub(super) fn stash_file(&self, name: &str) -> PathBuf {
        self.folder.join("stash").join(name)
    }

    /// Returns the id. The text can be recalled from the moment that this returns.
    pub fn stash(&self, text: &Redacted<'_>) -> Result<String> {
        let hash = blake3::hash(text.as_bytes()).to_hex();
        let entry = [hash.as_bytes(), b"\n", text.as_bytes()].concat();
        let size = on_disk(entry.len() as u64);
        ensure!(size <= self.cap_bytes, "larger than PRESS_STORE_MAX_MB");

        let mut usage = self.usage()?;
        let id = (SHORTEST_ID..hash.len())
            .map(|length| &hash[..length])
            .find(|id| !self.holds_other(id, &hash))
            .unwrap_or(&hash);
        let path = self.stash_file(id);
        if fs::read(&path).is_ok_and(|stored| stored == entry) {
            appender(&path)?.set_modified(SystemTime::now())?;
            return Ok(id.to_owned());
        }
        usage.add(size)?;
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
