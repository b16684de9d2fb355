//! Which definition each name stands for, from syntax alone.
//!
//! An expression is evaluated as far as names, members and declared types carry it. Where that ends
//! in doubt the answer is "unknown", and a call gets no edge: nothing is guessed from a name.

mod calls;
mod evaluate;
mod members;
mod modules;
mod names;
mod packages;
mod value;

use std::time::{Duration, Instant};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::syntax::language::{self, Dialect, Language};
use crate::syntax::outline::Outline;
use crate::syntax::references::{Expr, ExprId, Meaning, Mention, References, Scope, ScopeKind};
use evaluate::Evaluator;
use modules::Modules;
pub use value::Referent;
use value::{At, FileId, Value};

/// One file's facts.
pub struct Unit {
    pub path: String,
    pub language: &'static Language,
    pub outline: Outline,
    pub references: References,
}

/// Indexes into the units, and into that one's outline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub file: u32,
    pub definition: u32,
}

/// What one mention was found to mean.
pub struct Resolved {
    pub referent: Referent,
    /// What calling it reaches.
    pub called: Option<Target>,
    /// It is a member of `super`, so no override can take its place.
    pub is_of_super: bool,
}

struct World<'a> {
    /// The project's files, then the libraries of their languages.
    units: Vec<&'a Unit>,
    project_files: usize,
    modules: Modules<'a>,
    /// The impl blocks of each type.
    impls: FxHashMap<At, Vec<At>>,
}

/// Gives `each` every unit's index and the meaning of each of its mentions. `manifests` are paths with their text.
pub fn each_unit<T: Send>(
    units: &[Unit],
    manifests: &[(String, String)],
    root_name: &str,
    each: impl Fn(usize, Vec<Resolved>) -> T + Sync,
) -> Vec<T> {
    let used = language::all()
        .iter()
        .filter(|language| units.iter().any(|unit| unit.language.name == language.name));
    let libraries: Vec<Unit> = used.map(library).collect();
    let mut world = World {
        units: units.iter().chain(&libraries).collect(),
        project_files: units.len(),
        modules: Modules::of(units, manifests, root_name),
        impls: FxHashMap::default(),
    };
    let impls: Vec<_> =
        (0..world.units.len() as FileId).into_par_iter().flat_map_iter(|file| world.impls_in(file)).collect();
    for (owner, block) in impls {
        world.impls.entry(owner).or_default().push(block);
    }
    // Each file starts afresh, so no answer depends on the order in which files are done.
    let resolve = |(file, unit): (usize, &Unit)| {
        let mut evaluator = Evaluator::new(&world, unit.references.expressions.len());
        let mentions = unit.references.mentions.iter();
        each(file, mentions.map(|mention| resolved(&mut evaluator, file as FileId, mention)).collect())
    };
    units.par_iter().enumerate().map(resolve).collect()
}

fn resolved(evaluator: &mut Evaluator<'_>, file: FileId, mention: &Mention) -> Resolved {
    let plain = |referent| Resolved { referent, called: None, is_of_super: false };
    let id = match mention.meaning {
        Meaning::Expression(expression) => expression,
        Meaning::Definition(definition) => return plain(Referent::Definition(Target { file, definition })),
        Meaning::Local => return plain(Referent::Other),
    };
    let (world, found) = (evaluator.world, evaluator.afresh(file, id));
    let expression = |id: ExprId| &world.unit(file).references.expressions[id as usize];
    let owner = match expression(id) {
        Expr::Member { of, .. } if matches!(found.referent, Referent::Definition(_)) => Some(*of),
        _ => None,
    };
    let is_of_super =
        owner.is_some_and(|owner| matches!(evaluator.afresh(file, owner).value, Value::Super(_)));
    // `self.store.save()` or `self.form().save()`: a subclass or a caller may have put another object there.
    let is_of_field = owner.filter(|_| evaluator.names(file).duck_typed).is_some_and(|owner| {
        let held = if let Expr::Call { callee, .. } = expression(owner) { *callee } else { owner };
        matches!(evaluator.afresh(file, held).referent, Referent::Field(_))
    });
    let referent = match found.referent {
        Referent::Definition(target) | Referent::Field(target) if world.is_library(target.file) => {
            Referent::Other
        }
        Referent::Promised(target) if world.is_library(target.file) => Referent::Unknown,
        Referent::Definition(target) if is_of_field => Referent::Promised(target),
        Referent::Unknown if matches!(found.value, Value::Module(_) | Value::Folder(_)) => Referent::Other,
        referent => referent,
    };
    Resolved { referent, called: found.target.filter(|target| !world.is_library(target.file)), is_of_super }
}

fn library(language: &'static Language) -> Unit {
    let path = language.modules.library.clone();
    let dialect = Dialect::of(&path).expect("a library is written in its language");
    let deadline = Instant::now() + Duration::from_secs(3600);
    let (outline, references) =
        crate::syntax::facts(dialect, language.library_source(), deadline).expect("built-in library");
    Unit { path, language, outline, references }
}

impl<'a> World<'a> {
    fn unit(&self, file: FileId) -> &'a Unit {
        self.units[file as usize]
    }

    fn scope(&self, at: At) -> &'a Scope {
        &self.unit(at.file).references.scopes[at.scope as usize]
    }

    fn parent(&self, at: At) -> Option<At> {
        self.scope(at).parent.map(|scope| At { scope, ..at })
    }

    fn is_library(&self, file: FileId) -> bool {
        file as usize >= self.project_files
    }

    fn library(&self, language: &Language) -> Option<At> {
        let file = (self.project_files..self.units.len())
            .find(|&file| std::ptr::eq(self.units[file].language, language))?;
        Some(At::top(file as FileId))
    }

    /// The library is partial, so an impl on one of its types could not be told from the type's own methods.
    fn impls_in(&self, file: FileId) -> Vec<(At, At)> {
        let mut evaluator = Evaluator::new(self, 0);
        let blocks =
            (0..).zip(&self.unit(file).references.scopes).filter(|(_, scope)| scope.kind == ScopeKind::Impl);
        let with_owner = |(scope, block): (u32, &Scope)| match evaluator.afresh(file, block.result?).value {
            Value::Instance(owner, _) if self.is_library(owner.file) == self.is_library(file) => {
                Some((owner, At { file, scope }))
            }
            _ => None,
        };
        blocks.filter_map(with_owner).collect()
    }
}
