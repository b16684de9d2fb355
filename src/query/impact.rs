//! `press impact`: what changed, what reaches it, and the tests to run.

use std::collections::VecDeque;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};

use super::changes::{Changes, Deleted};
use super::code::Code;
use super::git::Git;
use super::lookup::Named;
use super::symbol::Symbol;
use super::usage::Use;
use super::{Answer, grouped, length, note_lines, note_rows, some_of};
use crate::syntax::outline::{Kind, Region};
use crate::syntax::references::Role;
use crate::text::{abbreviate, counted};

const NAMES_IN_FILE: usize = 12;
const UNRESOLVED_NAMED: usize = 6;
const MAX_LINE_BYTES: usize = 900;
/// Each list's share of the text, in characters. Far less than the host allows, as a wide reach is not read.
const CHANGED_CHARS: usize = 6_000;
const DIRECT_CHARS: usize = 3_000;
const FURTHER_CHARS: usize = 1_200;
const TEST_CHARS: usize = 5_000;
const POSSIBLE_TEST_CHARS: usize = 1_500;

pub struct Impact {
    since: String,
    changes: Changes,
    /// Nearest first, each with its distance from a change. The changes themselves are at 0.
    reached: Vec<(Symbol, usize)>,
    /// Unresolved places with the name of something deleted.
    dangling: Vec<(String, Use)>,
    /// Tests that hold a changed name where it could not be resolved.
    possible_tests: Vec<Symbol>,
    notes: Vec<String>,
}

struct Search<'a> {
    code: &'a Code,
    reached: Vec<(Symbol, usize)>,
    seen: FxHashSet<Symbol>,
    pending: VecDeque<(Symbol, usize)>,
    /// How many places with each name could not be followed.
    unresolved: FxHashMap<String, usize>,
    possible_tests: Vec<Symbol>,
}

impl Search<'_> {
    fn reach(&mut self, symbol: Symbol, distance: usize) {
        if self.seen.insert(symbol.clone()) {
            self.reached.push((symbol.clone(), distance));
            self.pending.push_back((symbol, distance));
        }
    }

    fn reach_users<'u>(&mut self, uses: impl IntoIterator<Item = &'u Use>, distance: usize) {
        uses.into_iter().for_each(|it| self.reach(it.user(), distance));
    }

    fn note_unresolved(&mut self, name: &str, places: &[Use], distance: usize) {
        if !places.is_empty() {
            self.unresolved.insert(name.to_owned(), places.len());
        }
        if distance == 0 {
            self.possible_tests.extend(places.iter().map(Use::user).filter(Symbol::is_test_case));
        }
    }

    fn follow(&mut self, symbol: &Symbol, distance: usize) -> Result<()> {
        let Some(definition) = symbol.definition() else { return Ok(()) };
        if definition.kind == Kind::Impl || (definition.kind.is_function() && symbol.is_test_case()) {
            return Ok(());
        }
        let usage = self.code.usage(&Named::of(symbol))?;
        // An override does not run its base's code unless it calls it, but must follow a change to the base itself.
        let is_followed = |it: &&Use| it.role != Role::Import && (it.role != Role::Override || distance == 0);
        let uses: Vec<&Use> = usage
            .direct
            .iter()
            .chain(usage.indirect.iter().flat_map(|(_, uses)| uses))
            .filter(is_followed)
            .collect();
        self.reach_users(uses.iter().copied(), distance + 1);
        // With no use in sight, the language or a framework calls it for its type: `__eq__`, `fmt`, `setUp`.
        if uses.is_empty()
            && let Some(owner) = self.code.owner(symbol)?
        {
            self.reach(owner, distance + 1);
        }
        // A fixture is asked for by its name alone.
        if symbol.is_test() && definition.parent.is_none() {
            self.reach_users(
                usage.unresolved.iter().filter(|it| it.file.is_test && it.role != Role::String),
                distance + 1,
            );
        } else {
            self.note_unresolved(&definition.name, &usage.unresolved, distance);
        }
        Ok(())
    }

    /// Returns the places that still name it.
    fn follow_deleted(&mut self, deleted: &Deleted) -> Result<Vec<Use>> {
        let places = self.code.unresolved(&deleted.own_name)?;
        if !deleted.is_member {
            let followed = places
                .iter()
                .filter(|it| it.role != Role::String && (it.role != Role::Import || it.file.is_test));
            self.reach_users(followed, 1);
            return Ok(places);
        }
        self.note_unresolved(&deleted.own_name, &places, 0);
        if self.code.is_indexed(&deleted.path) {
            // Its callers now reach what its type inherits, if anything.
            for inherited in self.code.named(&format!("{}:{}", deleted.path, deleted.name))? {
                let usage = self.code.usage(&inherited)?;
                self.reach_users(usage.direct.iter().filter(|it| it.role != Role::Override), 1);
            }
        }
        Ok(places)
    }
}

/// Without a revision, the changes that are not committed.
pub fn impact(code: &Code, revision: Option<&str>) -> Result<Impact> {
    let base = Git(&code.root).base(revision)?;
    let changes = Changes::since(code, &base)?;
    let mut search = Search {
        code,
        reached: Vec::new(),
        seen: FxHashSet::default(),
        pending: VecDeque::new(),
        unresolved: FxHashMap::default(),
        possible_tests: Vec::new(),
    };
    changes.present.iter().for_each(|(symbol, _)| search.reach(symbol.clone(), 0));
    let mut dangling = Vec::new();
    for deleted in &changes.deleted {
        dangling.extend(
            search.follow_deleted(deleted)?.into_iter().map(|place| (deleted.own_name.clone(), place)),
        );
    }
    while let Some((symbol, distance)) = search.pending.pop_front() {
        search.follow(&symbol, distance)?;
    }
    let Search { mut reached, seen, unresolved, mut possible_tests, .. } = search;
    reached.sort_by_key(|(_, distance)| *distance);
    let mut listed = seen;
    possible_tests.retain(|test| listed.insert(test.clone()));

    let mut notes = Vec::new();
    let order: Vec<&str> =
        reached.iter().filter_map(|(it, _)| Some(it.definition()?.name.as_str())).collect();
    let mut names: Vec<(String, usize)> = unresolved.into_iter().collect();
    names.sort_by_cached_key(|(name, _)| (order.iter().position(|it| it == name), name.clone()));
    if !names.is_empty() {
        let total = counted(names.iter().map(|(_, count)| count).sum(), "unresolved place");
        let names = some_of(names.iter().map(|(name, count)| format!("{name} ×{count}")), UNRESOLVED_NAMED);
        notes.push(format!(
            "this is a lower bound: {total} may also reach the change ({names}). See press uses NAME"
        ));
    }
    if changes.present.iter().any(|(it, _)| it.region == Region::TopLevel && !it.is_test()) {
        notes.push("what a change at the top level of a file affects is not followed".into());
    }
    if changes.unindexed > 0 {
        notes.push(format!(
            "{} that press does not index also changed. See git status",
            counted(changes.unindexed, "file")
        ));
    }
    notes.extend(code.withheld_note());
    notes.extend(code.unindexed_note().filter(|_| code.is_much_unindexed()));
    Ok(Impact { since: base.description, changes, reached, dangling, possible_tests, notes })
}

/// A test's name as its runner spells it, with the suites around it.
fn test_name(test: &Symbol) -> String {
    let outline = &test.file.outline;
    let Region::Block(_) = test.region else { return test.name() };
    let mut titles: Vec<&str> =
        outline.blocks_at(test.bytes().start).map(|it| outline.block(it).title.as_str()).collect();
    titles.reverse();
    format!("\"{}\"", titles.join(" > "))
}

/// A heading, and a line for each file while there is room. An empty name lists the file alone.
fn section(heading: &str, entries: Vec<(&str, String)>, mut room: usize) -> String {
    let files = grouped(entries, |(path, _)| *path);
    let mut text = if files.is_empty() { String::new() } else { format!("{heading}\n") };
    // Every file comes before the names in any.
    let mut reserved: usize = files.iter().map(|(path, _)| length(path) + 8).sum();
    for (index, (path, entries)) in files.iter().enumerate() {
        let names: Vec<String> =
            entries.iter().map(|(_, name)| name.clone()).filter(|name| !name.is_empty()).collect();
        reserved -= length(path) + 8;
        let full =
            format!("{path}: {}", abbreviate(&some_of(names.iter().cloned(), NAMES_IN_FILE), MAX_LINE_BYTES));
        let line = match names.len() {
            0 => (*path).to_owned(),
            count if length(&full) + reserved.min(room / 2) >= room => format!("{path}: +{count}"),
            _ => full,
        };
        let Some(left) = room.checked_sub(length(&line) + 1) else {
            return text + &format!("… {}\n", counted(files.len() - index, "more file"));
        };
        (room, text) = (left, text + &line + "\n");
    }
    text
}

impl Impact {
    /// The tests, and the top of each test file that is reached there.
    fn tests(&self) -> impl Iterator<Item = &(Symbol, usize)> {
        let holds_tests = |it: &Symbol| {
            let outline = &it.file.outline;
            !outline.blocks.is_empty()
                || outline.symbols().any(|(index, _)| Symbol::defined(&it.file, index).is_test_case())
        };
        let is_test_file =
            move |it: &Symbol| it.region == Region::TopLevel && it.is_test() && holds_tests(it);
        self.reached.iter().filter(move |(it, _)| it.is_test_case() || is_test_file(it))
    }

    fn users(&self) -> impl Iterator<Item = &(Symbol, usize)> {
        self.reached
            .iter()
            .filter(|(it, distance)| *distance > 0 && !it.is_test() && !it.is_kind(|it| it == Kind::Impl))
    }

    fn changed_entries(&self) -> Vec<(&str, String)> {
        let new: FxHashSet<&Symbol> =
            self.changes.present.iter().filter(|(_, is_new)| *is_new).map(|(it, _)| it).collect();
        let present = self
            .changes
            .present
            .iter()
            .filter(|(it, _)| it.parent().is_none_or(|parent| !new.contains(&parent)));
        let mut entries: Vec<(&str, String)> = present
            .map(|(it, is_new)| (it.path(), it.label() + if *is_new { " (new)" } else { "" }))
            .collect();
        entries.extend(
            self.changes.deleted.iter().map(|it| (it.path.as_str(), format!("{} (deleted)", it.name))),
        );
        entries
    }
}

impl Answer for Impact {
    fn text(&self) -> String {
        if self.reached.is_empty() && self.changes.deleted.is_empty() {
            return format!("No definition has changed since {}.\n{}", self.since, note_lines(&self.notes));
        }
        let users = |is_direct: bool| {
            let users = self.users().filter(|(_, distance)| (*distance == 1) == is_direct);
            users.map(|(it, _)| (it.path(), if is_direct { it.label() } else { it.name() })).collect()
        };
        let named =
            |test: &Symbol| if test.region == Region::TopLevel { String::new() } else { test_name(test) };
        let dangling =
            self.dangling.iter().map(|(name, it)| (it.file.path.as_str(), format!("{name} {}", it.line)));
        let possible = self.possible_tests.iter().map(|it| (it.path(), named(it))).collect();
        let tests = section(
            "Tests to run:",
            self.tests().map(|(it, _)| (it.path(), named(it))).collect(),
            TEST_CHARS,
        );
        let tests = if tests.is_empty() { "No test is known to reach the change.\n".into() } else { tests };
        let code = [
            section(&format!("Changed since {}:", self.since), self.changed_entries(), CHANGED_CHARS),
            section("Deleted names that are still written, unresolved:", dangling.collect(), FURTHER_CHARS),
            section("Used by:", users(true), DIRECT_CHARS),
            section("Reached further by:", users(false), FURTHER_CHARS),
        ]
        .concat();
        let tests =
            tests + &section("Tests that hold a changed name, unresolved:", possible, POSSIBLE_TEST_CHARS);
        let is_short = |line: &str| {
            line.starts_with('…')
                || line.ends_with('…')
                || line.rsplit_once(" +").is_some_and(|(_, it)| it.parse::<usize>().is_ok())
        };
        let mut notes = self.notes.clone();
        notes.extend(
            code.lines()
                .chain(tests.lines())
                .any(is_short)
                .then(|| "lists are shortened. --json has them whole".into()),
        );
        code + &note_lines(&notes) + &tests
    }

    fn rows(&self) -> Vec<Value> {
        let with = |mut row: Value, field: &str, value: Value| {
            row[field] = value;
            row
        };
        let change = |is_new: bool| Value::from(if is_new { "new" } else { "changed" });
        let mut rows: Vec<Value> = self
            .changes
            .present
            .iter()
            .map(|(it, is_new)| with(it.row("changed"), "change", change(*is_new)))
            .collect();
        rows.extend(self.changes.deleted.iter().map(|it| {
            json!({"row": "changed", "change": "deleted", "path": it.path, "name": it.own_name, "qualified_name": it.name})
        }));
        rows.extend(self.dangling.iter().map(
            |(name, it)| json!({"row": "dangling", "path": it.file.path, "line": it.line, "name": name}),
        ));
        rows.extend(
            self.users().map(|(it, distance)| with(it.row("reached"), "distance", (*distance).into())),
        );
        rows.extend(note_rows(&self.notes));
        rows.extend(self.tests().map(|(it, distance)| with(it.row("test"), "distance", (*distance).into())));
        rows.extend(self.possible_tests.iter().map(|it| with(it.row("test"), "distance", Value::Null)));
        rows
    }

    fn is_found(&self) -> bool {
        true
    }
}
