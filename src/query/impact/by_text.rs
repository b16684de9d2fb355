//! The steps of `impact` that no link gives: through templates, imports, code without links, and the names of tests.

use std::collections::BTreeMap;

use anyhow::Result;

use super::frontier::{Frontier, Step, Way};
use crate::lang::dialect::Dialect;
use crate::lang::files::{self, Purpose};
use crate::project::Text;
use crate::query::code::Code;
use crate::query::conventions::{self, subject_of};
use crate::query::symbol::Symbol;
use crate::resolve::paths::folder_of;
use crate::syntax::model::outline::{Folded, Region};
use crate::util::text::{file_name, terms, whole_words};

const BY_NAME: Step = Step::guess(0.5);
const RENDERS: Step = Step::guess(0.7);
const IMPORTS: Step = Step::guess(0.3);
const NAMESAKE: Step = Step::guess(0.15);

/// A file's name that more tests have in their text says nothing of any.
const MAX_NAMING_TESTS: usize = 6;

/// What is to be searched for.
pub enum Lead {
    /// The templates, and the code without links, that have a definition's name.
    Name(Symbol),
    /// The code and the templates that name a template.
    Renderers(Symbol),
    /// The files that import a symbol's file, and so run what is at its top.
    Importers(Symbol),
    /// The tests that are named after a symbol's file, or have its name in a string.
    Namesakes(Symbol),
}

#[derive(Default)]
pub struct Leads(Vec<(Lead, Way)>);

/// One place that has a word.
struct Place<'a> {
    user: Symbol,
    text: &'a Text,
    line: u32,
    /// Of its line.
    before: &'a str,
    after: &'a str,
}

impl Leads {
    pub fn add(&mut self, lead: Lead, way: Way) {
        self.0.push((lead, way));
    }

    pub fn follow(&mut self, code: &Code, frontier: &mut Frontier) -> Result<()> {
        let leads = std::mem::take(&mut self.0);
        for (lead, way) in &leads {
            lead.follow_by_path(code, frontier, *way)?;
        }
        let (names, others): (Vec<_>, Vec<_>) =
            leads.iter().partition(|(lead, _)| matches!(lead, Lead::Name(_)));
        let has_code =
            |path: &str| files::is_template(path) || Dialect::knows(path) || code.index.is_indexed(path);
        search(code, frontier, &names, |path| !code.index.has_links(path) && has_code(path))?;
        search(code, frontier, &others, has_code)
    }
}

fn search(
    code: &Code,
    frontier: &mut Frontier,
    leads: &[&(Lead, Way)],
    is_wanted: impl Fn(&str) -> bool,
) -> Result<()> {
    let mut by_word: BTreeMap<String, Vec<&(Lead, Way)>> = BTreeMap::new();
    for &entry in leads {
        for word in entry.0.words().into_iter().filter(|word| !word.is_empty()) {
            by_word.entry(word).or_default().push(entry);
        }
    }
    let words: Vec<&str> = by_word.keys().map(String::as_str).collect();
    let holders = code
        .index
        .search(&words, |path| is_wanted(path) && files::purpose(path) == Purpose::Program)?
        .holders;
    let mut tests_with = vec![0; words.len()];
    for holder in holders.iter().filter(|it| it.file.is_test) {
        let held: std::collections::BTreeSet<usize> = holder.places.iter().map(|(word, _)| *word).collect();
        held.into_iter().for_each(|word| tests_with[word] += 1);
    }
    for holder in holders.iter().filter(|it| it.purpose == Purpose::Program) {
        let text = code.text(&holder.file)?;
        for &(word, byte) in &holder.places {
            let line = text.line_of(byte);
            let user = if holder.file.is_code() {
                Symbol::at(&holder.file, byte as u32)
            } else {
                Symbol { file: holder.file.clone(), region: Region::TopLevel }
            };
            let (before, rest) = text.line(line).split_at(byte - text.start_of(line));
            let place = Place {
                user,
                text: &text,
                line,
                before,
                after: rest.get(words[word].len()..).unwrap_or_default(),
            };
            for (lead, way) in &by_word[words[word]] {
                if let Some((user, step)) = lead.step_to(code, &place, words[word], tests_with[word]) {
                    frontier.reach(user, way.then(step));
                }
            }
        }
    }
    Ok(())
}

impl Lead {
    fn words(&self) -> Vec<String> {
        match self {
            Self::Name(symbol) => {
                Vec::from_iter(symbol.own_name().and_then(conventions::word_for).map(str::to_owned))
            }
            Self::Renderers(template) => conventions::template_names(template.path()),
            Self::Importers(symbol) | Self::Namesakes(symbol) => {
                vec![conventions::module_name(symbol.path()).to_owned()]
            }
        }
    }

    /// What a place with one of its words leads to. `tests` is the number of test files that have that word.
    fn step_to(&self, code: &Code, place: &Place<'_>, word: &str, tests: usize) -> Option<(Symbol, Step)> {
        let is_quoted = place.before.ends_with(['"', '\'']) && place.after.starts_with(['"', '\'']);
        let step = match self {
            Self::Name(symbol) => {
                let is_member = place.before.ends_with(['.', '>']);
                let is_use = if place.user.file.is_code() {
                    let is_definition =
                        place.user.definition().is_some_and(|it| it.line == place.line && it.name == word);
                    !is_definition && (symbol.file.has_no_links() || terms(word).len() > 1)
                } else {
                    let is_in_string = place.before.ends_with(['"', '\'', '-', '/']);
                    files::is_in_template_tag(place.before)
                        && !is_in_string
                        && (symbol.is_member() || !is_member)
                };
                is_use.then(|| BY_NAME.one_of(code.index.passages_named(word).len() as f32))?
            }
            Self::Renderers(_) if word.contains(['/', '.']) => RENDERS,
            Self::Renderers(_) => is_quoted.then(|| RENDERS.one_of(3.0))?,
            Self::Importers(symbol) => {
                let top = Symbol { region: Region::TopLevel, ..place.user.clone() };
                return imports(place, symbol.path(), word).then_some((top, IMPORTS));
            }
            Self::Namesakes(_) => (place.user.is_test() && is_quoted && tests <= MAX_NAMING_TESTS)
                .then(|| NAMESAKE.one_of(2.0))?,
        };
        Some((place.user.clone(), step))
    }

    fn follow_by_path(&self, code: &Code, frontier: &mut Frontier, way: Way) -> Result<()> {
        match self {
            Self::Renderers(template) => {
                let Some((file, action)) = conventions::action_of_template(template.path()) else {
                    return Ok(());
                };
                if !code.paths_matching(&file).is_empty() {
                    let mut renderers = code.by_name(Some(&file), action)?;
                    if renderers.is_empty() {
                        renderers = code
                            .files_matching(&file)?
                            .iter()
                            .flat_map(|file| {
                                Symbol { file: file.clone(), region: Region::TopLevel }.children()
                            })
                            .collect();
                    }
                    renderers.into_iter().for_each(|it| frontier.reach(it, way.then(RENDERS)));
                }
            }
            Self::Namesakes(symbol) => {
                for path in namesakes(code, symbol.path()) {
                    if let Some(top) = code.symbol(path, Region::TopLevel)? {
                        frontier.reach(top, Way { distance: way.distance + 1, ..way }.then(NAMESAKE));
                    }
                }
            }
            Self::Name(_) | Self::Importers(_) => {}
        }
        Ok(())
    }
}

/// The test files that are named after a file, or else have its name in theirs. Of several, the nearest.
fn namesakes<'c>(code: &'c Code, file: &str) -> Vec<&'c str> {
    let subject = subject_of(conventions::module_name(file));
    let language = |path: &str| Dialect::of(path, "").map(Dialect::language_name);
    let has_subject = |path: &str| {
        let name = file_name(path).to_lowercase();
        !subject.is_empty()
            && subject.iter().all(|word| name.contains(word))
            && files::is_test(file_name(path))
    };
    let mut paths = code.index.paths(|path| has_subject(path) && language(path) == language(file));
    paths.retain(|path| subject.iter().all(|word| subject_of(file_name(path)).contains(word)));
    let nearness = |path: &str| (subject_of(file_name(path)) == subject, shared_words(path, file));
    let nearest = paths.iter().map(|path| nearness(path)).max();
    paths.retain(|path| Some(nearness(path)) == nearest);
    paths.truncate(MAX_NAMING_TESTS);
    paths
}

/// How many of the folders of one path the other has too.
fn shared_words(a: &str, b: &str) -> usize {
    folder_of(a).split('/').filter(|part| folder_of(b).split('/').any(|other| other == *part)).count()
}

/// Whether a place with a module's name is an import of the file at `path`, and not of another with that name.
fn imports(place: &Place<'_>, path: &str, module: &str) -> bool {
    let outline = &place.user.file.outline;
    let line = place.text.line(place.line);
    let is_import = outline.imports.iter().any(|it| it.line == place.line)
        || outline.folds.iter().any(|it| it.content == Folded::Imports && it.lines.contains(&place.line))
        || ["require(", "import(", " from "].iter().any(|it| line.contains(it));
    let parent = file_name(folder_of(path.rsplit_once(module).map_or(path, |(before, _)| before)));
    let names_a_folder = place.before.trim_end_matches(['.', '/']).ends_with(char::is_alphanumeric)
        && place.before.ends_with(['.', '/']);
    is_import && place.user.path() != path && (!names_a_folder || whole_words(line, parent).next().is_some())
}
