//! What a file makes known to those that do not name it: the members of a namespace, or of a type elsewhere.
//!
//! An offer is a name on a shelf, which is a hash of whatever the name belongs to. Offers are kept in the index's
//! manifest, so a name can be found without opening the files that lack it.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::evaluate::Evaluator;
use super::imports;
use super::questions::Question;
use super::reader::Reader;
use super::value::{At, FileId};
use super::world::World;
use crate::syntax::model::references::{ScopeId, ScopeKind};
use crate::util::hash::NameHash;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Offer {
    pub(super) shelf: NameHash,
    pub(super) name: NameHash,
    pub(super) scope: ScopeId,
}

/// Each may use the offers of those before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// What the file alone tells.
    Written,
    /// Which glob of a long list has a name.
    Globs,
    /// The members that are written outside their type.
    Impls,
}

/// Sorted.
pub(super) struct Table(Vec<(NameHash, At)>);

impl Offer {
    /// That a folder or namespace holds another. Many files say so, and one more changes no answer about its name.
    pub(super) fn of_inner(shelf: NameHash, name: NameHash, scope: ScopeId) -> Self {
        Self { shelf, name: name.with(NameHash::of("/")), scope }
    }
}

impl Stage {
    pub const ALL: [Self; 3] = [Self::Written, Self::Globs, Self::Impls];
}

impl Table {
    pub fn get(&self, shelf: NameHash, name: NameHash) -> impl Iterator<Item = At> + use<'_> {
        self.entries(shelf.with(name)).iter().map(|(_, at)| *at)
    }

    /// At most `count`, from the files that are next to this one in order of path.
    pub fn near(
        &self,
        file: FileId,
        shelf: NameHash,
        name: NameHash,
        count: usize,
    ) -> impl Iterator<Item = At> + use<'_> {
        let all = self.entries(shelf.with(name));
        let own = all.partition_point(|(_, at)| at.file < file);
        let first = own.saturating_sub(count / 2).min(all.len().saturating_sub(count));
        all[first..].iter().take(count).map(|(_, at)| *at)
    }

    fn entries(&self, key: NameHash) -> &[(NameHash, At)] {
        let from_first = &self.0[self.0.partition_point(|(it, _)| *it < key)..];
        &from_first[..from_first.partition_point(|(it, _)| *it == key)]
    }
}

impl World<'_> {
    /// Sorted, with the questions that were asked to find them. The stages before must have their tables.
    pub(super) fn offers_and_questions(
        &self,
        stage: Stage,
        file: FileId,
    ) -> (Vec<Offer>, FxHashSet<NameHash>) {
        let mut evaluator = Evaluator::new(Reader::new(self, file, stage as usize), 0);
        let references = self.references(file);
        let scopes = (0..).zip(&references.scopes).map(|(scope, it)| (At { file, scope }, it.kind));
        let mut offers: Vec<Offer> = match stage {
            Stage::Written => {
                let shared = scopes.flat_map(|(at, _)| evaluator.world.namespace_offers(at));
                shared.chain(evaluator.world.submodule_offers(file, &references.expressions)).collect()
            }
            Stage::Globs => scopes.flat_map(|(at, _)| evaluator.glob_offers(at)).collect(),
            Stage::Impls => scopes
                .filter(|(_, kind)| *kind == ScopeKind::Impl)
                .flat_map(|(at, _)| evaluator.impl_offers(at))
                .collect(),
        };
        offers.sort_unstable();
        offers.dedup();
        offers.shrink_to_fit();
        (offers, evaluator.world.into_questions())
    }

    pub fn offers(&self, stage: Stage, file: FileId) -> Vec<Offer> {
        self.offers_and_questions(stage, file).0
    }

    /// Ends a stage. `offers` has those of each file in turn.
    pub fn add_table<'o>(&mut self, offers: impl Iterator<Item = &'o [Offer]>) {
        let mut table = Vec::new();
        for (file, offers) in (0..).zip(offers) {
            let source = self.source(file);
            let by_path = if self.tables.is_empty() {
                imports::path_offers(source.path, source.language)
            } else {
                Vec::new()
            };
            table.extend(
                offers
                    .iter()
                    .chain(&by_path)
                    .map(|it| (it.shelf.with(it.name), At { file, scope: it.scope })),
            );
        }
        table.sort_unstable();
        self.tables.push(Table(table));
    }

    /// The keys of the questions whose answers have changed, as these offers have come or gone in the last stage.
    pub fn changed_by(&self, offers: &[Offer], is_unchanged: impl Fn(FileId) -> bool) -> Vec<NameHash> {
        let mut keys = Vec::new();
        for &Offer { shelf, name, .. } in offers {
            keys.extend([Question::Offers(shelf, name), Question::OffersOf(name)].map(Question::key));
            if !self.tables.last().is_some_and(|table| table.get(shelf, name).any(|at| is_unchanged(at.file)))
            {
                keys.push(Question::Presence(name).key());
            }
        }
        keys
    }
}
