//! Which definition each name stands for, from syntax alone.
//!
//! An expression is evaluated as far as names, members and declared types carry it. Where that ends
//! in doubt the answer is "unknown", and a call gets no edge: nothing is guessed from a name.

mod bindings;
mod calls;
mod evaluate;
mod exports;
mod fit;
mod impls;
mod imports;
mod members;
mod names;
mod namespaces;
mod offers;
mod overloads;
mod questions;
mod reader;
mod rivals;
mod value;
mod world;

use crate::syntax::model::references::{Expr, Meaning, Mention, Role};
use crate::util::hash::NameHash;
use evaluate::Evaluator;
pub use imports::{Manifests, path_offers};
pub use offers::{Offer, Stage};
pub use questions::changed_answers;
use reader::Reader;
use value::Value;
pub use value::{FileId, Referent, Target};
pub use world::{SourceFile, World};

/// What one mention was found to mean.
pub struct Resolved {
    pub role: Role,
    pub referent: Referent,
    /// What calling it reaches.
    pub called: Option<Target>,
    /// It is a member of `super`, so no override can take its place.
    pub is_of_super: bool,
}

impl World<'_> {
    /// The meaning of each mention, and the sorted keys of the questions that this took. All stages must be done.
    ///
    /// Each file starts afresh, so no answer depends on which others are resolved, or in what order.
    pub fn resolve(&self, file: FileId, mentions: &[Mention]) -> (Vec<Resolved>, Vec<NameHash>) {
        let reader = Reader::new(self, file, Stage::ALL.len());
        let mut evaluator = Evaluator::new(reader, self.references(file).expressions.len());
        let resolved = mentions.iter().map(|mention| resolved(&mut evaluator, file, mention)).collect();
        let mut questions = Vec::from_iter(evaluator.world.into_questions());
        for stage in [Stage::Globs, Stage::Impls] {
            questions.extend(self.offers_and_questions(stage, file).1);
        }
        questions.sort_unstable();
        questions.dedup();
        (resolved, questions)
    }
}

fn resolved(evaluator: &mut Evaluator<'_>, file: FileId, mention: &Mention) -> Resolved {
    let plain = |referent| Resolved { role: mention.role, referent, called: None, is_of_super: false };
    let id = match mention.meaning {
        Meaning::Expression(expression) => expression,
        Meaning::Definition(definition) => return plain(Referent::Definition(Target { file, definition })),
        Meaning::Local => return plain(Referent::Other),
    };
    let (names, found) = (evaluator.names(file), evaluator.afresh(file, id));
    let owner =
        evaluator.member_parts(file, id).filter(|_| matches!(found.referent, Referent::Definition(_)));
    let is_of_super =
        owner.is_some_and(|(owner, _)| matches!(evaluator.afresh(file, owner).value, Value::Super(_)));
    // `self.store.save()` or `self.form().save()`: a subclass or a caller may have put another object there.
    let is_of_field = owner.filter(|_| names.duck_typed).is_some_and(|(owner, _)| {
        let held = if let Expr::Call { callee, .. } = evaluator.world.expression(file, owner) {
            *callee
        } else {
            owner
        };
        matches!(evaluator.afresh(file, held).referent, Referent::Field(_))
    });
    let world = &evaluator.world;
    let is_module = matches!(found.value, Value::Module(_) | Value::Folder(_) | Value::Namespace(_));
    let referent = match found.referent {
        Referent::Definition(target) | Referent::Field(target) if world.is_library(target.file) => {
            Referent::Other
        }
        Referent::Promised(target) if world.is_library(target.file) => Referent::Unknown,
        Referent::Definition(target) if is_of_field => Referent::Promised(target),
        Referent::Unknown if is_module => Referent::Other,
        referent => referent,
    };
    let has_overloads = world.language(file).overloads.is_some();
    let role = match mention.role {
        Role::Value if names.bare_calls && found.value.is_function() => Role::Call,
        Role::Call if names.calls_convert && matches!(found.value, Value::Type(_)) => Role::Type,
        Role::Call
            if has_overloads && found.target.is_none() && matches!(referent, Referent::Promised(_)) =>
        {
            Role::Undecided
        }
        role => role,
    };
    Resolved {
        role,
        referent,
        called: found.target.filter(|target| !world.is_library(target.file)),
        is_of_super,
    }
}
