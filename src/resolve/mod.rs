//! Which definition each name stands for, from syntax alone.
//!
//! An expression is evaluated as far as names, members and declared types carry it. Where that ends
//! in doubt the answer is "unknown", and a call gets no edge: nothing is guessed from a name.
//!
//! - `eval/` evaluates an expression to a `Value`. It is the same for all languages.
//! - `imports/` finds the module that an import names, with a file for each language.
//! - `manifests/` reads `Cargo.toml`, `package.json` and their like.
//! - `db` holds the project's files, and `def_map` says which of them have a name. `collect` fills that map.
//! - `tracked_db` records what one file looked up in others, and `lookups` tells which of those an edit changed.

mod collect;
mod db;
mod def_map;
mod eval;
mod imports;
mod lookups;
pub mod manifests;
pub mod paths;
mod symlinks;
mod tracked_db;
mod value;

use crate::syntax::model::mentions::{Meaning, Mention, Role};
use crate::syntax::model::references::{Expr, ExprId};
pub use db::{Database, SourceFile};
pub use def_map::{Entry, Stage};
use eval::Evaluator;
pub use imports::python::path_entries;
pub use lookups::{LookupKey, changed_lookups};
pub use manifests::Manifests;
pub use symlinks::Symlinks;
use tracked_db::TrackedDb;
pub use value::{DefId, FileId, Referent};
use value::{ScopeRef, TypeParameter, Value};

pub struct ResolvedFile {
    /// One for each of the file's mentions, in the same order.
    pub mentions: Vec<ResolvedMention>,
    /// All that was looked up in other files, sorted. The result holds until one of these changes.
    pub lookups: Vec<LookupKey>,
}

/// What one mention of a name was found to mean.
pub struct ResolvedMention {
    pub role: Role,
    pub referent: Referent,
    /// The definition that calling it reaches.
    pub called: Option<DefId>,
    /// It is a member of `super`, so no override can take its place.
    pub is_of_super: bool,
    /// It was sought in this module or type of the project, which lacks it.
    pub missed_in: Option<Owner>,
}

/// A file, and one of its definitions unless the file itself is meant.
#[derive(Clone, Copy)]
pub struct Owner {
    pub file: FileId,
    pub definition: Option<u32>,
}

impl Database<'_> {
    /// Resolves the mentions of one file. Every [`Stage`] must have its def map by now.
    ///
    /// Each file gets a new evaluator, so no result depends on which others are resolved, or in what order.
    pub fn resolve(&self, file: FileId, mentions: &[Mention]) -> ResolvedFile {
        let db = TrackedDb::new(self, file, Stage::ALL.len());
        let mut evaluator = Evaluator::new(db, self.references(file).expressions.len());
        let mentions =
            mentions.iter().map(|mention| resolve_mention(&mut evaluator, file, mention)).collect();
        let mut lookups = Vec::from_iter(evaluator.db.into_lookups());
        // The file's entries in these stages depend on other files too.
        for stage in [Stage::Globs, Stage::Impls] {
            lookups.extend(self.collect(stage, file).lookups);
        }
        lookups.sort_unstable();
        lookups.dedup();
        ResolvedFile { mentions, lookups }
    }
}

fn resolve_mention(evaluator: &mut Evaluator<'_>, file: FileId, mention: &Mention) -> ResolvedMention {
    let plain = |referent| ResolvedMention {
        role: mention.role,
        referent,
        called: None,
        is_of_super: false,
        missed_in: None,
    };
    let expression = match mention.meaning {
        Meaning::Expression(expression) => expression,
        Meaning::Definition(definition) => return plain(Referent::Definition(DefId { file, definition })),
        Meaning::Local => return plain(Referent::Other),
    };
    let names = evaluator.names(file);
    let found = evaluator.evaluate(file, expression);
    let mut is_of_super = false;
    let mut may_be_replaced = false;
    if matches!(found.referent, Referent::Definition(_))
        && let Some((owner, _)) = evaluator.member_parts(file, expression)
    {
        is_of_super = matches!(evaluator.evaluate(file, owner).value, Value::Super(_));
        may_be_replaced = names.duck_typed && comes_from_field(evaluator, file, owner);
    }
    let missed_in = if found.exists() { None } else { owner_of(evaluator, file, expression) };
    let db = &evaluator.db;
    let is_module = matches!(found.value, Value::Module(_) | Value::Folder(_) | Value::Namespace(_));
    let referent = match found.referent {
        Referent::Definition(target) | Referent::Field(target) if db.is_library(target.file) => {
            Referent::Other
        }
        Referent::Likely(target) if db.is_library(target.file) => Referent::Unknown,
        Referent::Definition(target) if may_be_replaced || found.may_differ => Referent::Likely(target),
        Referent::Unknown if is_module => Referent::Other,
        referent => referent,
    };
    let is_undecided = names.overloaded && found.target.is_none() && matches!(referent, Referent::Likely(_));
    let role = match mention.role {
        Role::Value if names.bare_calls && found.value.is_function() => Role::Call,
        Role::Call if names.calls_convert && matches!(found.value, Value::Type(_)) => Role::Type,
        Role::Call if is_undecided => Role::Undecided,
        role => role,
    };
    let called = found.target.filter(|target| !db.is_library(target.file));
    ResolvedMention { role, referent, called, is_of_super, missed_in }
}

/// The module or type that an expression is a member of.
fn owner_of(evaluator: &mut Evaluator<'_>, file: FileId, mut member: ExprId) -> Option<Owner> {
    while let Expr::InAnySpace([first, _]) = evaluator.db.expression(file, member) {
        member = *first;
    }
    let (owner, _) = evaluator.member_parts(file, member)?;
    let value = evaluator.evaluate(file, owner).value;
    let value = value.parts().first()?;
    let (Value::Module(at)
    | Value::Instance(at, _)
    | Value::Generic(TypeParameter { owner: at, index: None })) =
        (if let Value::Module(_) = value { value.clone() } else { value.instance() })
    else {
        return None;
    };
    let definition = evaluator.db.scope(at).definition;
    let is_known =
        !evaluator.db.is_library(at.file) && (definition.is_some() || at == ScopeRef::top(at.file));
    is_known.then_some(Owner { file: at.file, definition })
}

/// Whether an object is read from a field, as in `self.store.save()` or `self.form().save()`. A subclass or a
/// caller may have put another object there.
fn comes_from_field(evaluator: &mut Evaluator<'_>, file: FileId, object: ExprId) -> bool {
    let named = match evaluator.db.expression(file, object) {
        Expr::Call { callee, .. } => *callee,
        _ => object,
    };
    matches!(evaluator.evaluate(file, named).referent, Referent::Field(_))
}
