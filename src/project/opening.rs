//! Opens a file of any level by its path. One that the index has no outline of is read, and outlined on the spot.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::rc::Rc;
use std::time::Instant;

use anyhow::Result;

use super::file::{File, Keys};
use super::index::Index;
use crate::index::{Cause, PARSE_TIME};
use crate::lang::file_type::{FileType, Level};
use crate::lang::files;
use crate::store::redact::mask;
use crate::syntax;
use crate::syntax::MAX_SOURCE_BYTES;
use crate::syntax::model::outline::Outline;
use crate::util::decode::{self, Decoded};
use crate::util::hash::ContentHash;

/// Positions in a text are 32 bits, and decoding may triple its size.
pub const MAX_FILE_BYTES: usize = 1 << 30;

/// Why a path gives no file.
#[derive(Clone, PartialEq)]
pub enum Unopened {
    Missing,
    Withheld,
    Secrets,
    /// It is there, but it is not the project's, as when git ignores it.
    NotListed,
    /// The error that reading it gave.
    Unreadable(String),
}

impl Index {
    /// `path` is from the root, and has its links resolved. It may also lie in a folder of installed packages.
    pub fn open(&self, path: &str) -> Result<Result<Rc<File>, Unopened>> {
        let is_there = self.root().join(path).is_file();
        if !is_there || has_link_in(self.root(), path) {
            return Ok(Err(Unopened::Missing));
        }
        if !self.admits(path) {
            return Ok(Err(Unopened::Withheld));
        }
        if self.current.level(path) > Level::Text || self.known_file(path).is_some() {
            return Ok(self.file(path)?.ok_or(Unopened::Withheld));
        }
        let is_linked_secret =
            self.current.unlisted.iter().any(|it| it.path == path && it.cause == Cause::Secrets);
        if files::holds_secrets(path) || is_linked_secret {
            return Ok(Err(Unopened::Secrets));
        }
        if !self.is_listed(path) && !is_in_installed_package(self.root(), path) {
            return Ok(Err(Unopened::NotListed));
        }
        Ok(match read_text(&self.root().join(path)) {
            Ok(Some(decoded)) => {
                let has_failed =
                    matches!(self.current.doubt(path), Some(Cause::Unparsed(_) | Cause::NotText));
                Ok(self.remember(outlined(path, &decoded, !has_failed), decoded.text))
            }
            Ok(None) => Err(Unopened::Unreadable("not text".into())),
            Err(error) if error.kind() == ErrorKind::NotFound => Err(Unopened::Missing),
            Err(error) => Err(Unopened::Unreadable(error.to_string())),
        })
    }
}

/// `None` for a binary file.
fn read_text(file: &Path) -> io::Result<Option<Decoded>> {
    let bytes = decode::read_bytes(file, MAX_FILE_BYTES)?;
    Ok((!decode::is_binary(&bytes)).then(|| decode::decode(&bytes)))
}

/// git goes on listing a tracked file when a link has taken its place or its folder's, and that may lead anywhere.
pub(super) fn has_link_in(root: &Path, path: &str) -> bool {
    Path::new(path).ancestors().any(|part| !part.as_os_str().is_empty() && root.join(part).is_symlink())
}

/// Where `press source` may have named a dependency's file, so that more of it can be asked for.
fn is_in_installed_package(root: &Path, path: &str) -> bool {
    let is_vendor = |folder: &Path| {
        folder.ends_with("vendor") && {
            let beside = |name: &str| root.join(folder).with_file_name(name).exists();
            beside("composer.json")
                || beside("Cargo.toml")
                || beside("go.mod")
                || root.join(folder).join("composer").exists()
        }
    };
    let is_packages = files::is_in_dependency_folder(path) || Path::new(path).ancestors().any(is_vendor);
    is_packages && !path.split('/').any(|part| part == ".git")
}

/// A file that is not in the index. One that cannot be parsed, or is not to be, still has its lines.
pub(super) fn outlined(path: &str, decoded: &Decoded, is_parsed: bool) -> File {
    let Decoded { text, form } = decoded;
    let parse = |file_type: FileType| {
        let outline = syntax::outline(file_type, path, &mask(text), Instant::now() + PARSE_TIME).ok()?;
        Some((outline, file_type.level().min(Level::Definitions)))
    };
    let file_type = if is_parsed && text.len() <= MAX_SOURCE_BYTES { FileType::of(path, text) } else { None };
    let (outline, level) = file_type.and_then(parse).unwrap_or((Outline::default(), Level::Text));
    let hash = ContentHash::of(text);
    File {
        path: path.into(),
        keys: Keys::of(&outline),
        outline,
        level,
        form: *form,
        is_test: files::is_test(path),
        package: None,
        hash,
    }
}
