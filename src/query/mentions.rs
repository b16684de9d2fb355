//! Every place where a name is written as a whole word, found in the files' own text.
//!
//! The links only say what each place is. So a form of syntax that the index does not know cannot hide a use.

use anyhow::Result;

use super::code::Code;
use super::lookup::as_used;
use super::symbol::Symbol;
use super::usage::Use;
use super::{some_of, tally};
use crate::index::links::Dispatch;
use crate::lang::files;
use crate::syntax::model::references::Role;
use crate::util::text::{counted, echo, whole_words};

const EXTENSIONS_NAMED: usize = 6;

/// What a written name was found to be.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Sense {
    Definition(Symbol),
    /// A field or a variant of this type.
    Field(Symbol),
    /// A variable, a module, the standard library, or a definition that is withheld.
    Other,
    Unresolved,
    /// In a comment, or in a string with other words.
    Prose,
}

impl Code {
    /// By path, then in file order.
    pub(super) fn mentions(&self, name: &str) -> Result<Vec<(Use, Sense)>> {
        let name = as_used(name);
        let mut found = Vec::new();
        for path in self.index.holding(name) {
            let Some(file) = self.index.file(path)? else { continue };
            let (text, links) = (self.text(&file)?, self.links(&file)?);
            for at in whole_words(&text.whole, name) {
                let byte = at as u32;
                let field = links.field(byte);
                let link =
                    field.or(links.within(byte..byte + 1).iter().find(|link| link.role != Role::Override));
                let sense = match link.map(|link| (link.dispatch, links.target(link))) {
                    Some((Dispatch::Open, _) | (_, None)) => Sense::Unresolved,
                    Some((_, Some((path, index)))) => match self.index.file(path)? {
                        Some(file) if field.is_some() => Sense::Field(Symbol::defined(&file, index)),
                        Some(file) => Sense::Definition(Symbol::defined(&file, index)),
                        None => Sense::Other,
                    },
                    None if links.is_other(byte) => Sense::Other,
                    None if links.is_prose(byte) => Sense::Prose,
                    None => Sense::Unresolved,
                };
                let role = link.map_or(Role::Value, |link| link.role);
                found.push((Use { file: file.clone(), byte, line: text.line_of(at), role }, sense));
            }
        }
        Ok(found)
    }

    /// Says how many files that are not indexed hold a name, and nothing of what is in them.
    pub(super) fn unindexed_mentions(&self, name: &str) -> Option<String> {
        let holders = self.index.unindexed_holding(name);
        let kinds = tally(holders.iter().map(|path| files::extension(path)));
        let kinds = kinds.map(|(extension, count)| format!("{count} *.{extension}"));
        let (count, kinds) = (counted(holders.len(), "file"), some_of(kinds, EXTENSIONS_NAMED));
        (!holders.is_empty()).then(|| {
            format!("{} is also in {count} that press does not index ({kinds}). Use grep there", echo(name))
        })
    }
}
