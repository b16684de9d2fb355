//! Chooses among the bindings of one name in several scopes, as the parts of a namespace or of a type may have.

use super::Evaluator;
use crate::resolve::paths::folder_of;
use crate::resolve::value::{FileId, Resolution, ScopeRef, Value};
use crate::syntax::model::references::{Binding, Condition};
use crate::util::text::{file_name, fits_any};

/// With more bindings than this, there is no telling them apart.
pub const MAX_CANDIDATES: usize = 200;

/// What one scope gives for the name.
struct Candidate {
    file: FileId,
    found: Resolution,
}

/// How many files define the name, and do not only declare it.
fn defining_files(bindings: &[(ScopeRef, &Binding)]) -> usize {
    let definitions = bindings.iter().filter(|(_, binding)| !binding.is_declaration);
    let mut files: Vec<FileId> = definitions.map(|(at, _)| at.file).collect();
    files.dedup();
    files.len()
}

impl Evaluator<'_> {
    /// What a name in `from_file` stands for, given all its bindings, each with its scope. The name is used under
    /// `condition`. `finish` completes what one scope gives, and may find that it gives nothing.
    pub fn choose_candidate(
        &mut self,
        from_file: FileId,
        mut bindings: Vec<(ScopeRef, &Binding)>,
        condition: Condition,
        mut finish: impl FnMut(&mut Self, ScopeRef, Resolution) -> Resolution,
    ) -> Resolution {
        self.keep_main_part(from_file, &mut bindings);
        if bindings.len() > MAX_CANDIDATES {
            return Resolution::default();
        }
        let files_in_any_build = defining_files(&bindings);
        if bindings.len() > 1 {
            self.keep_likeliest(from_file, &mut bindings, condition);
        }
        let mut candidates = Vec::new();
        for in_one_scope in bindings.chunk_by(|(a, _), (b, _)| a == b) {
            let (at, _) = in_one_scope[0];
            let together = in_one_scope.iter().map(|(_, binding)| *binding).collect();
            let mut found = self.resolve_bindings(at.file, together, condition);
            if found.exists() {
                found = finish(self, at, found);
            }
            if found.exists() {
                candidates.push(Candidate { file: at.file, found });
            }
        }
        let mut found = self.merged(from_file, candidates);
        // Another build would take a definition from one of the files that were left out.
        if defining_files(&bindings) < files_in_any_build {
            found.referent = found.referent.into_likely();
        }
        found
    }

    /// Of the parts of a type, that with the shortest path is taken for the main one: `Cart.cs`, and not
    /// `Cart.Lines.cs`.
    pub fn rank_as_main_part(&self, from_file: FileId, at: ScopeRef) -> impl Ord + use<> {
        let is_in_other_project = !self.db.are_in_one_project(at.file, from_file);
        (is_in_other_project, self.db.path(at.file).len())
    }

    pub fn is_partial_type(&self, at: ScopeRef, binding: &Binding) -> bool {
        self.scope_of(at.file, binding).is_some_and(|it| self.db.scope(it).partial)
    }

    /// Keeps one part of a partial type, as any leads to the others.
    pub fn keep_main_part(&self, from_file: FileId, bindings: &mut Vec<(ScopeRef, &Binding)>) {
        if bindings.len() > 1
            && let Some(&(at, main)) =
                bindings.iter().min_by_key(|(at, _)| self.rank_as_main_part(from_file, *at))
            && self.is_partial_type(at, main)
        {
            *bindings = vec![(at, main)];
        }
    }

    /// Leaves out the definitions that only another build would have, and puts the rest before any prototypes.
    fn keep_likeliest(
        &self,
        from_file: FileId,
        bindings: &mut Vec<(ScopeRef, &Binding)>,
        condition: Condition,
    ) {
        let likelihood = |at: ScopeRef, binding: &Binding| {
            let unusual_files = &self.db.language(at.file).conditions.unusual_files;
            let is_usual_file =
                at.file == from_file || !fits_any(unusual_files, file_name(self.db.path(at.file)));
            (binding.condition.likelihood(condition), is_usual_file)
        };
        let definitions = bindings.iter().filter(|(_, binding)| !binding.is_declaration);
        let Some(best) = definitions.map(|&(at, binding)| likelihood(at, binding)).max() else { return };
        bindings.retain(|&(at, binding)| {
            if binding.is_declaration {
                self.is_function(at.file, binding)
            } else {
                likelihood(at, binding) == best
            }
        });
        bindings.sort_by_key(|(_, binding)| binding.is_declaration);
    }

    /// Overloads are all kept. Of anything else the closest is taken, and a tie between files makes it uncertain.
    fn merged(&self, from_file: FileId, mut candidates: Vec<Candidate>) -> Resolution {
        if candidates.len() < 2 {
            return candidates.pop().map_or_else(Resolution::missing, |only| only.found);
        }
        if self.names(from_file).overloaded && candidates.iter().all(|it| it.found.value.is_function()) {
            let all = candidates.iter().flat_map(|it| it.found.value.parts()).cloned().collect();
            return Resolution { value: Value::All(all), ..candidates.swap_remove(0).found };
        }
        let closest = candidates.iter().map(|it| self.closeness(from_file, it.file)).max();
        candidates.retain(|it| Some(self.closeness(from_file, it.file)) == closest);
        let first = candidates.swap_remove(0);
        let is_tied =
            candidates.iter().any(|it| it.file != first.file && it.found.value != first.found.value);
        if is_tied { first.found.uncertain() } else { first.found }
    }

    /// How many folders two files' paths share, and one more if they are in the same one. A file is closest to itself.
    pub fn closeness(&self, a: FileId, b: FileId) -> usize {
        if a == b {
            return usize::MAX;
        }
        let folders = |file| folder_of(self.db.path(file)).split('/').chain(["."]);
        folders(a).zip(folders(b)).take_while(|(a, b)| a == b).count()
    }
}
