//! The answer of `press impact`: lists by file, nearest first, that end with the tests.

use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::audience::{Audience, Style};
use super::budget::Budget;
use super::lists::some_of;
use super::symbol::{label, name};
use super::{Answer, notes, symbol};
use crate::query::impact::{Changed, Dangling, Impact, Reached};
use crate::query::{Note, Symbol};
use crate::syntax::model::outline::Region;
use crate::util::groups::grouped;
use crate::util::text::counted;

/// How large one list may be. Together they are far under the agent's limit, since nobody reads a long list of names.
#[derive(Clone, Copy)]
struct Limits {
    bytes: usize,
    /// For the names in one file. The first is given even if it is longer.
    bytes_per_file: usize,
    /// Room is kept for every file's path, even if that leaves none for names.
    lists_every_file: bool,
}

const CHANGED: Limits = Limits { bytes: 8_000, bytes_per_file: 2_000, lists_every_file: true };
const DIRECT: Limits = Limits { bytes: 3_000, bytes_per_file: 600, lists_every_file: true };
const FURTHER: Limits = Limits { bytes: 1_200, bytes_per_file: 200, lists_every_file: false };
const TESTS: Limits = Limits { bytes: 5_000, bytes_per_file: 300, lists_every_file: true };
const POSSIBLE_TESTS: Limits = Limits { bytes: 800, bytes_per_file: 200, lists_every_file: false };

impl Answer for Impact {
    fn text(&self, style: Style) -> String {
        let audience = style.audience;
        let since = notes::commit(&self.base);
        let shown = notes::that_may_be_shown(self.has_withheld);
        let mut note_lines = notes::lines(&self.notes, audience);
        if self.changed.is_empty() && self.deleted.is_empty() {
            return format!("No definition{shown} has changed since {since}.\n{note_lines}");
        }

        let direct = self.users.iter().filter(|it| it.distance == 1).map(|it| Entry::of(&it.symbol, label));
        let further = self.users.iter().filter(|it| it.distance > 1).map(|it| Entry::of(&it.symbol, name));
        let mut code = Lists::new(audience);
        code.add(&format!("Changed since {since}:"), change_entries(self), CHANGED);
        code.add(
            "Deleted names that are still written, unresolved:",
            self.dangling.iter().map(Entry::of_place),
            DIRECT,
        );
        code.add("Used by:", direct, DIRECT);
        code.add(
            "Changed names in templates, settings and other files:",
            self.named.iter().map(Entry::of_place),
            FURTHER,
        );
        code.add("Reached further by:", further, FURTHER);

        let reached = self.tests.iter().map(|it| Entry::of(&it.symbol, test_name));
        let possible = self.possible_tests.iter().map(|it| Entry::of(it, test_name));
        let mut tests = Lists::new(audience);
        tests.add("Tests to run, nearest first:", reached, TESTS);
        if self.tests.is_empty() {
            tests.text += &format!("No test{shown} is known to reach the change.\n");
        }
        tests.add("Tests that hold a changed name, unresolved:", possible, POSSIBLE_TESTS);

        if code.is_shortened || tests.is_shortened {
            note_lines += &notes::line(&Note::NamesLeftOut, audience);
        }
        code.text + &note_lines + &tests.text
    }

    fn rows(&self, style: Style) -> Vec<Value> {
        let mut rows = Vec::new();
        for Changed { symbol, is_new } in &self.changed {
            let mut row = symbol::row(symbol, "changed");
            row["change"] = Value::from(if *is_new { "new" } else { "changed" });
            rows.push(row);
        }
        for deleted in &self.deleted {
            rows.push(json!({
                "row": "changed",
                "change": "deleted",
                "path": deleted.path,
                "name": deleted.own_name,
                "qualified_name": deleted.qualified_name,
            }));
        }
        for (sort, places) in [("dangling", &self.dangling), ("named", &self.named)] {
            for Dangling { name, place } in places {
                rows.push(json!({"row": sort, "path": place.path(), "line": place.line, "name": name}));
            }
        }
        for Reached { symbol, distance } in &self.users {
            rows.push(row_with_distance(symbol, "reached", Some(*distance)));
        }
        rows.extend(notes::rows(&self.notes, style.audience));
        for Reached { symbol, distance } in &self.tests {
            rows.push(row_with_distance(symbol, "test", Some(*distance)));
        }
        for symbol in &self.possible_tests {
            rows.push(row_with_distance(symbol, "test", None));
        }
        rows
    }
}

fn row_with_distance(symbol: &Symbol, sort: &str, distance: Option<usize>) -> Value {
    let mut row = symbol::row(symbol, sort);
    row["distance"] = distance.into();
    row
}

/// A test as its runner names it. It is empty for the top of a file, which the path alone stands for.
fn test_name(test: &Symbol) -> String {
    match test.region {
        Region::Block(index) => format!("\"{}\"", test.file.outline.block(index).title),
        Region::Definition(_) => name(test),
        Region::TopLevel => String::new(),
    }
}

/// The members of a new definition are left out, since it goes without saying that they are new too.
fn change_entries(impact: &Impact) -> Vec<Entry<'_>> {
    let new: FxHashSet<&Symbol> = impact.changed.iter().filter(|it| it.is_new).map(|it| &it.symbol).collect();
    let mut entries = Vec::new();
    for Changed { symbol, is_new } in &impact.changed {
        if symbol.parent().is_none_or(|parent| !new.contains(&parent)) {
            let mark = if *is_new { " (new)" } else { "" };
            entries.push(Entry { path: symbol.path(), name: label(symbol) + mark });
        }
    }
    for deleted in &impact.deleted {
        entries.push(Entry { path: &deleted.path, name: format!("{} (deleted)", deleted.qualified_name) });
    }
    entries
}

struct Entry<'a> {
    path: &'a str,
    /// If it is empty, the file is listed alone.
    name: String,
}

impl<'a> Entry<'a> {
    fn of(symbol: &'a Symbol, name: fn(&Symbol) -> String) -> Self {
        Self { path: symbol.path(), name: name(symbol) }
    }

    fn of_place(Dangling { name, place }: &'a Dangling) -> Self {
        Self { path: place.path(), name: format!("{name} {}", place.line) }
    }
}

/// The text of some lists, and whether any of them left something out.
struct Lists {
    audience: Audience,
    text: String,
    is_shortened: bool,
}

impl Lists {
    fn new(audience: Audience) -> Self {
        Self { audience, text: String::new(), is_shortened: false }
    }

    /// Adds a heading, and a line for each file while there is room. An empty list adds nothing.
    fn add<'a>(&mut self, heading: &str, entries: impl IntoIterator<Item = Entry<'a>>, limits: Limits) {
        let files = grouped(entries, |entry| entry.path);
        if files.is_empty() {
            return;
        }
        self.text += &format!("{heading}\n");
        let path_cost = |path: &str| path.len() + ": +999\n".len();
        let mut budget = Budget::new(self.audience.scaled(limits.bytes));
        let mut later_paths: usize = files.iter().map(|(path, _)| path_cost(path)).sum();
        for (index, (path, entries)) in files.iter().enumerate() {
            if !budget.spend(path_cost(path)) {
                self.text += &format!("… {}\n", counted(files.len() - index, "more file"));
                self.is_shortened = true;
                return;
            }
            later_paths -= path_cost(path);
            let kept_back = if limits.lists_every_file { later_paths } else { 0 };
            let spent = self.add_file(path, entries, budget.without(kept_back), limits);
            budget = budget.without(spent);
        }
    }

    /// Adds one line, with as many names as fit. Returns the bytes that they took.
    fn add_file(&mut self, path: &str, entries: &[Entry<'_>], budget: Budget, limits: Limits) -> usize {
        let mut names: Vec<&str> =
            entries.iter().map(|it| it.name.as_str()).filter(|it| !it.is_empty()).collect();
        names.dedup();
        let Some(first) = names.first() else {
            self.text += &format!("{path}\n");
            return 0;
        };
        let cost = |name: &&str| name.len() + ", ".len();
        let line_bytes = limits.bytes_per_file.max(cost(first));
        let kept = Budget::new(budget.left().min(line_bytes)).take(&names, cost);
        if kept.len() < names.len() {
            self.is_shortened = true;
        }
        self.text += &format!("{path}: {}\n", some_of(&names, kept.len()).trim_start());
        kept.iter().map(cost).sum()
    }
}
