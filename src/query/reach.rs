//! The answer of `press impact`: lists by file, nearest first, that end with the tests.

use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::changes::Changes;
use super::symbol::Symbol;
use super::usage::Use;
use super::{Answer, Audience, grouped, note_lines, note_rows, some_of};
use crate::lang::files;
use crate::syntax::model::outline::{Kind, Region};
use crate::util::text::{counted, file_name};

/// A list's share of the text, in bytes. Far less than the agent allows, as a wide reach is not read.
#[derive(Clone, Copy)]
struct Share {
    total: usize,
    /// For the names in one file. One name is given even if it is longer.
    line: usize,
    /// Every file is wanted, even with no room for its names.
    files_first: bool,
}

const CHANGED: Share = Share { total: 8_000, line: 2_000, files_first: true };
const DIRECT: Share = Share { total: 3_000, line: 600, files_first: true };
const FURTHER: Share = Share { total: 1_200, line: 200, files_first: false };
const TESTS: Share = Share { total: 5_000, line: 300, files_first: true };
const POSSIBLE_TESTS: Share = Share { total: 800, line: 200, files_first: false };

pub struct Impact {
    pub(super) audience: Audience,
    /// Qualifies "no definition" and "no test", if something is withheld.
    pub(super) shown: &'static str,
    pub(super) since: String,
    pub(super) changes: Changes,
    /// Nearest first, each with its distance from a change. The changes themselves are at 0.
    pub(super) reached: Vec<(Symbol, usize)>,
    /// Unresolved places with the name of something deleted.
    pub(super) dangling: Vec<(String, Use)>,
    /// Tests that hold a changed name where it could not be resolved.
    pub(super) possible_tests: Vec<Symbol>,
    pub(super) notes: Vec<String>,
}

/// As a runner can be asked for it. Empty for a file's top.
fn test_name(test: &Symbol) -> String {
    match test.region {
        Region::Block(index) => format!("\"{}\"", test.file.outline.block(index).title),
        Region::Definition(_) => test.name(),
        Region::TopLevel => String::new(),
    }
}

/// Lists by file, which know whether they left anything out.
struct Lists {
    audience: Audience,
    text: String,
    is_shortened: bool,
}

impl Lists {
    fn new(audience: Audience) -> Self {
        Self { audience, text: String::new(), is_shortened: false }
    }

    /// A heading, and a line for each file while there is room. An empty name lists the file alone.
    fn add<'a>(&mut self, heading: &str, entries: impl Iterator<Item = (&'a str, String)>, share: Share) {
        let files = grouped(entries, |(path, _)| *path);
        if !files.is_empty() {
            self.text += &format!("{heading}\n");
        }
        let mut room = self.audience.share(share.total);
        let bare_size = |path: &str| path.len() + ": +999\n".len();
        let mut reserved: usize = files.iter().map(|(path, _)| bare_size(path)).sum();
        for (index, (path, entries)) in files.iter().enumerate() {
            let Some(left) = room.checked_sub(bare_size(path)) else {
                self.text += &format!("… {}\n", counted(files.len() - index, "more file"));
                self.is_shortened = true;
                return;
            };
            let spare = if share.files_first { room.saturating_sub(reserved) } else { left };
            let mut names: Vec<String> =
                entries.iter().map(|(_, name)| name.clone()).filter(|it| !it.is_empty()).collect();
            names.dedup();
            let mut used = 0;
            let fits = |name: &&String| {
                let is_first = used == 0;
                used += name.len() + 2;
                used <= spare && (is_first || used <= share.line)
            };
            let count = names.iter().take_while(fits).count();
            self.is_shortened |= count < names.len();
            let spent: usize = names[..count].iter().map(|name| name.len() + 2).sum();
            let names = some_of(names, count);
            let line = if names.is_empty() {
                format!("{path}\n")
            } else {
                format!("{path}: {}\n", names.trim_start())
            };
            (room, reserved) = (left - spent, reserved - bare_size(path));
            self.text += &line;
        }
    }
}

impl Impact {
    /// The tests, and the top of each test file that is reached there.
    fn tests(&self) -> impl Iterator<Item = &(Symbol, usize)> {
        let holds_tests = |it: &Symbol| {
            let outline = &it.file.outline;
            // A test in C is often a program, whose functions may have any name.
            let is_program = outline.symbols().any(|(_, it)| it.name == "main");
            let is_named_so = files::is_test(file_name(it.path())) && !files::shares_fixtures(it.path());
            is_program
                || is_named_so
                || !outline.blocks.is_empty()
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
            return format!(
                "No definition{} has changed since {}.\n{}",
                self.shown,
                self.since,
                note_lines(&self.notes)
            );
        }
        let (mut code, mut tests) = (Lists::new(self.audience), Lists::new(self.audience));
        code.add(&format!("Changed since {}:", self.since), self.changed_entries().into_iter(), CHANGED);
        let dangling =
            self.dangling.iter().map(|(name, it)| (it.file.path.as_str(), format!("{name} {}", it.line)));
        code.add("Deleted names that are still written, unresolved:", dangling, FURTHER);
        let direct = self.users().filter(|(_, distance)| *distance == 1);
        code.add("Used by:", direct.map(|(it, _)| (it.path(), it.label())), DIRECT);
        let further = self.users().filter(|(_, distance)| *distance > 1);
        code.add("Reached further by:", further.map(|(it, _)| (it.path(), it.name())), FURTHER);

        let reached = self.tests().map(|(it, _)| (it.path(), test_name(it)));
        tests.add("Tests to run, nearest first:", reached, TESTS);
        if tests.text.is_empty() {
            tests.text += &format!("No test{} is known to reach the change.\n", self.shown);
        }
        let possible = self.possible_tests.iter().map(|it| (it.path(), test_name(it)));
        tests.add("Tests that hold a changed name, unresolved:", possible, POSSIBLE_TESTS);
        let mut notes = self.notes.clone();
        if code.is_shortened || tests.is_shortened {
            let rest = if self.audience.has_tools() { "" } else { ". --json has them all" };
            notes.push(format!("+N stands for names left out{rest}"));
        }
        code.text + &note_lines(&notes) + &tests.text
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
