//! One name that is bound in several scopes, as the parts of a namespace or of a type may bind it.

use super::evaluate::Evaluator;
use super::imports::folder_of;
use super::value::{At, FileId, Found, Value};
use crate::syntax::model::references::{Binding, Condition};
use crate::util::text::{file_name, fits_any};

/// With more, there is no telling them apart.
const MAX_RIVALS: usize = 200;

impl Evaluator<'_> {
    /// `settle` finishes what one scope gives, and may find that it gives nothing.
    pub fn among_rivals(
        &mut self,
        asker: FileId,
        mut bindings: Vec<(At, &Binding)>,
        condition: Condition,
        mut settle: impl FnMut(&mut Self, At, Found) -> Found,
    ) -> Found {
        self.keep_main_part(asker, &mut bindings);
        if bindings.len() > MAX_RIVALS {
            return Found::default();
        }
        let defining_files = |all: &[(At, &Binding)]| {
            let mut files: Vec<FileId> =
                all.iter().filter(|(_, it)| !it.is_declaration).map(|(at, _)| at.file).collect();
            files.dedup();
            files.len()
        };
        let before = defining_files(&bindings);
        if bindings.len() > 1 {
            self.keep_likeliest(asker, &mut bindings, condition);
        }
        let mut options: Vec<(At, Found)> = Vec::new();
        for same in bindings.chunk_by(|(a, _), (b, _)| a == b) {
            let at = same[0].0;
            let found = self.declared(at.file, same.iter().map(|(_, binding)| *binding).collect(), condition);
            let found = if found.exists() { settle(self, at, found) } else { found };
            options.extend(found.exists().then_some((at, found)));
        }
        let found = self.merged(asker, options);
        // Another build would take the other.
        if defining_files(&bindings) < before {
            Found { referent: found.referent.opened(), ..found }
        } else {
            found
        }
    }

    /// Any one part of a type leads to the others. `Cart.cs` is likelier the main one than `Cart.Lines.cs`.
    pub fn keep_main_part(&self, asker: FileId, bindings: &mut Vec<(At, &Binding)>) {
        let distance = |(at, _): &&(At, &Binding)| {
            (!self.world.are_in_one_project(at.file, asker), self.world.path(at.file).len())
        };
        if bindings.len() > 1
            && let Some(&(at, main)) = bindings.iter().min_by_key(distance)
            && self.scope_of(at.file, main).is_some_and(|it| self.world.scope(it).partial)
        {
            *bindings = vec![(at, main)];
        }
    }

    /// Puts the definitions first, and leaves out those that another build would have in their place.
    fn keep_likeliest(&self, asker: FileId, bindings: &mut Vec<(At, &Binding)>, condition: Condition) {
        let likelihood = |(at, binding): &(At, &Binding)| {
            let unusual_files = &self.world.language(at.file).conditions.unusual_files;
            let is_usual_file =
                at.file == asker || !fits_any(unusual_files, file_name(self.world.path(at.file)));
            let likelihood = binding.condition.likelihood(condition);
            (!binding.is_declaration).then_some((likelihood, is_usual_file))
        };
        let Some(best) = bindings.iter().filter_map(likelihood).max() else { return };
        bindings
            .retain(|it| likelihood(it).map_or_else(|| self.is_function(it.0.file, it.1), |own| own == best));
        bindings.sort_by_key(|(_, binding)| binding.is_declaration);
    }

    /// Overloads join. Of anything else the nearest is taken, if one is nearest.
    fn merged(&self, asker: FileId, mut options: Vec<(At, Found)>) -> Found {
        if options.len() < 2 {
            return options.pop().map_or_else(Found::missing, |(_, found)| found);
        }
        if self.world.language(asker).overloads.is_some()
            && options.iter().all(|(_, it)| it.value.is_function())
        {
            let all = options.iter().flat_map(|(_, found)| found.value.parts()).cloned().collect();
            return Found { value: Value::All(all), ..options.swap_remove(0).1 };
        }
        let nearest = options.iter().map(|(at, _)| self.nearness(asker, at.file)).max();
        options.retain(|(at, _)| Some(self.nearness(asker, at.file)) == nearest);
        let is_tied = options
            .iter()
            .any(|(at, found)| at.file != options[0].0.file && found.value != options[0].1.value);
        let first = options.swap_remove(0).1;
        if is_tied { first.doubted() } else { first }
    }

    /// How many folders two files share. A file is nearest to itself.
    pub fn nearness(&self, a: FileId, b: FileId) -> usize {
        let folders = |file| folder_of(self.world.path(file)).split('/').chain(["."]);
        if a == b { usize::MAX } else { folders(a).zip(folders(b)).take_while(|(a, b)| a == b).count() }
    }
}
