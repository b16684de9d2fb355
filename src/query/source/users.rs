//! The summary of a definition's uses that follows its text.

use anyhow::Result;
use rustc_hash::FxHashSet;

use crate::query::code::Code;
use crate::query::conventions;
use crate::query::coverage::Unsearched;
use crate::query::likely_uses::LikelyUses;
use crate::query::meaning::Meaning;
use crate::query::note::Note;
use crate::query::route::Route;
use crate::query::symbol::{OverloadSet, Symbol};
use crate::query::usage::{Usage, Use};
use crate::syntax::model::mentions::Role;
use crate::util::groups::grouped;

#[derive(Clone, PartialEq)]
pub struct UsageSummary {
    /// The names of a type's members that are written outside it, as in an impl block.
    pub outside_members: Vec<String>,
    /// The title of each route that it serves.
    pub routes: Vec<String>,
    /// Callers come first. The definition itself is not among them.
    pub users: Vec<User>,
    /// The definition is part of the tests, so tests are its ordinary users.
    pub is_of_test: bool,
    pub imports: usize,
    /// Each definition whose uses may run this one, with how many uses that has.
    pub indirect: Vec<(Symbol, usize)>,
    /// The path and the line of each place with the name that may be a use.
    pub unresolved: Vec<(String, u32)>,
    /// The places in templates, settings and code that has no links. They may be uses too.
    pub in_other_files: Vec<(String, u32)>,
    /// Where nothing may be a use: how many places in comments, documents and data have the name.
    pub in_text: usize,
    /// Where nothing may be a use: some files could not be searched.
    pub is_in_doubt: bool,
    pub withheld: usize,
    pub overridden_by: Vec<Symbol>,
    /// The path and the line of each prototype.
    pub declarations: Vec<(String, u32)>,
}

#[derive(Clone, PartialEq)]
pub struct User {
    pub symbol: Symbol,
    /// One for each use.
    pub lines: Vec<u32>,
}

impl UsageSummary {
    /// Whether nothing is known that may be a use.
    pub fn is_empty(&self) -> bool {
        self.users.is_empty()
            && self.routes.is_empty()
            && self.indirect.is_empty()
            && self.in_other_files.is_empty()
            && self.unresolved.is_empty()
            && self.imports + self.withheld == 0
    }

    pub(super) fn of(usage: &Usage, overloads: &OverloadSet, routes: &[Route]) -> Self {
        let in_role = |role: Role| usage.direct.iter().filter(move |it| it.role == role);
        let indirect = usage.indirect.iter().filter(|it| !it.uses.is_empty());
        let declarations = in_role(Role::Declaration).filter(|it| !overloads.contains(&it.user()));
        let is_in_a_route = |place: &&Use| {
            routes.iter().any(|it| it.file.path == place.path() && it.lines.contains(&place.line))
        };
        let sure_lines: FxHashSet<(&str, u32)> = usage.direct.iter().map(|it| (it.path(), it.line)).collect();
        let is_new =
            |place: &&Use| !is_in_a_route(place) && !sure_lines.contains(&(place.path(), place.line));
        Self {
            outside_members: outside_members(usage, overloads.first()),
            routes: routes.iter().map(Route::title).collect(),
            users: users(usage, overloads),
            is_of_test: overloads.first().is_test(),
            imports: in_role(Role::Import).count(),
            indirect: indirect.map(|it| (it.through.clone(), it.uses.len())).collect(),
            unresolved: usage.unresolved.iter().filter(is_new).map(path_and_line).collect(),
            in_other_files: Vec::new(),
            in_text: 0,
            is_in_doubt: false,
            withheld: usage.withheld,
            overridden_by: in_role(Role::Override).map(Use::user).collect(),
            declarations: declarations.map(path_and_line).collect(),
        }
    }
}

fn path_and_line(place: &Use) -> (String, u32) {
    (place.path().to_owned(), place.line)
}

/// Completes the summaries of some definitions from the text of the files, which is read once for them all.
pub(super) fn add_other_places<'s>(
    code: &Code,
    summaries: Vec<(&'s Symbol, &mut UsageSummary)>,
) -> Result<Vec<Note>> {
    let with_word = |it: (&'s Symbol, _)| Some((conventions::word_for(it.0.own_name()?)?, it));
    let (words, mut summaries): (Vec<&str>, Vec<_>) = summaries.into_iter().filter_map(with_word).unzip();
    // What is withheld or unreadable is worth a note only where the answer would be that there is no use.
    let all_places = code.in_other_files(&words, &mut Unsearched::default())?;
    let mut likely = LikelyUses::default();
    for ((symbol, summary), places) in summaries.iter_mut().zip(all_places) {
        // With no other use, even an unlikely one must be named.
        let takes_all = summary.is_empty();
        for place in places {
            if takes_all || likely.includes(code, &place, symbol)? {
                summary.in_other_files.push(path_and_line(&place));
            }
        }
    }

    let summaries = summaries.into_iter().map(|(_, summary)| summary);
    let (words, unused): (Vec<&str>, Vec<&mut UsageSummary>) =
        words.into_iter().zip(summaries).filter(|(_, summary)| summary.is_empty()).unzip();
    if unused.is_empty() {
        return Ok(Vec::new());
    }
    let mut unsearched = code.unsearched(|_| true);
    let all_mentions = code.mentions(&words, |_| true, &mut unsearched)?;
    for (summary, mentions) in unused.into_iter().zip(all_mentions) {
        let count =
            |meanings: &[Meaning]| mentions.iter().filter(|it| meanings.contains(&it.meaning)).count();
        let unresolved = mentions.iter().filter(|it| it.meaning == Meaning::Unresolved);
        summary.unresolved = unresolved.map(|it| path_and_line(&it.place)).collect();
        summary.in_text = count(&[Meaning::Prose, Meaning::InDocument, Meaning::InBulk]);
        summary.is_in_doubt = !unsearched.is_empty();
    }
    Ok(unsearched.notes())
}

/// Leaves out those that the type's own text declares, as they are printed with it.
fn outside_members(usage: &Usage, of_type: &Symbol) -> Vec<String> {
    let declared = of_type.children();
    let mut names = Vec::new();
    for member in usage.outside_members(of_type) {
        if let Some(name) = member.own_name()
            && !declared.iter().any(|it| it.own_name() == Some(name))
        {
            names.push(name.to_owned());
        }
    }
    names.dedup();
    names
}

fn users(usage: &Usage, overloads: &OverloadSet) -> Vec<User> {
    let extensions: FxHashSet<Symbol> = usage.extensions(overloads.first()).into_iter().collect();
    let is_its_own = |user: &Symbol| overloads.contains(user) || extensions.contains(user);
    let mut uses: Vec<&Use> = usage.direct.iter().collect();
    uses.retain(|it| {
        !matches!(it.role, Role::Import | Role::Override | Role::Declaration) && !is_its_own(&it.user())
    });
    uses.sort_by_key(|it| it.role != Role::Call);
    let by_user = grouped(uses, |it| it.user()).into_iter();
    by_user.map(|(symbol, uses)| User { symbol, lines: uses.iter().map(|it| it.line).collect() }).collect()
}
