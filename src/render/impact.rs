//! The answer of `press impact`: what no longer fits, and then lists by file that end with the tests.

use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::audience::{Audience, Style};
use super::budget::Budget;
use super::lists::some_of;
use super::symbol::{label, name};
use super::{Answer, notes, symbol};
use crate::project::Base;
use crate::query::impact::{Changed, Command, Dangling, Impact, MAX_FILES_RUN, Misfit, Reached, Reason};
use crate::query::{Note, Symbol};
use crate::syntax::model::outline::Region;
use crate::util::groups::grouped;
use crate::util::text::{counted, echo};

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
const LIKELY: Limits = Limits { bytes: 800, bytes_per_file: 200, lists_every_file: false };
const MISFIT_BYTES: usize = 3_000;
const COMMAND_BYTES: usize = 3_000;

impl Answer for Impact {
    fn text(&self, style: Style) -> String {
        let audience = style.audience;
        let since = match &self.base {
            Base::Range(range) => format!("in {}", echo(range)),
            base => format!("since {}", notes::commit(base)),
        };
        let shown = notes::that_may_be_shown(self.has_withheld);
        let mut note_lines = notes::lines(&self.notes, audience);
        if self.changed.is_empty() && self.deleted.is_empty() {
            return format!("No definition{shown} has changed {since}.\n{note_lines}");
        }

        let users = |is_direct: bool, is_guess: bool| {
            self.users
                .iter()
                .filter(move |it| (it.way.distance == 1) == is_direct && it.way.is_guess == is_guess)
        };
        let direct = users(true, false).map(|it| Entry::of(&it.symbol, label));
        let further = users(false, false).map(|it| Entry::of(&it.symbol, name));
        // A template is among the other files.
        let likely =
            users(true, true).filter(|it| it.symbol.file.is_code()).map(|it| Entry::of(&it.symbol, label));
        let mut code = Lists::new(audience);
        if !self.misfits.is_empty() {
            code.text +=
                &format!("No longer fit:\n{}", misfit_lines(&self.misfits, audience.scaled(MISFIT_BYTES)));
        }
        code.add(&format!("Changed {since}:"), change_entries(self), CHANGED);
        code.add(
            "Deleted names that are still written, unresolved:",
            self.dangling.iter().map(Entry::of_place),
            DIRECT,
        );
        code.add("Used by:", direct, DIRECT);
        code.add("Likely used by:", likely, LIKELY);
        code.add(
            "Changed names in templates, settings and other files:",
            self.named.iter().map(Entry::of_place),
            FURTHER,
        );
        code.add("Reached further by:", further, FURTHER);

        let mut tests = Lists::new(audience);
        tests.add("Tests to run, likeliest first:", test_entries(&self.tests), TESTS);
        if self.tests.is_empty() {
            tests.text += &format!("No test{shown} is known to reach the change.\n");
        }
        let has_all = grouped(&self.tests, |it| it.symbol.path()).len() <= MAX_FILES_RUN;
        let label = if has_all { "Run".into() } else { format!("Run the first {MAX_FILES_RUN} files") };
        let commands: Vec<String> =
            self.commands.iter().map(|it| format!("{label}: {}\n", command_line(it, audience))).collect();
        tests.text += &Budget::new(audience.scaled(COMMAND_BYTES)).take(&commands, String::len).concat();

        if code.is_shortened || tests.is_shortened {
            note_lines += &notes::line(&Note::NamesLeftOut, audience);
        }
        code.text + &note_lines + &tests.text
    }

    fn rows(&self, style: Style) -> Vec<Value> {
        let mut rows = Vec::new();
        for misfit in &self.misfits {
            let Misfit { path, line, name, .. } = misfit;
            rows.push(
                json!({"row": "misfit", "path": path, "line": line, "name": name, "reason": reason(misfit)}),
            );
        }
        for Changed { symbol, is_new, .. } in &self.changed {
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
        rows.extend(self.users.iter().map(|it| reached_row(it, "reached")));
        rows.extend(notes::rows(&self.notes, style.audience));
        rows.extend(self.tests.iter().map(|it| reached_row(it, "test")));
        rows.extend(
            self.commands
                .iter()
                .map(|it| json!({"row": "command", "text": command_line(it, style.audience)})),
        );
        rows
    }
}

fn reached_row(Reached { symbol, way }: &Reached, sort: &str) -> Value {
    let mut row = symbol::row(symbol, sort);
    row["distance"] = way.distance.into();
    row["likely"] = way.is_guess.into();
    row
}

fn reason(Misfit { name, reason, .. }: &Misfit) -> String {
    match reason {
        Reason::MissingArgument(parameter) => format!("{name} needs an argument for {parameter}"),
        Reason::TooManyArguments { given, most } => {
            format!("{name} takes at most {}, and is given {given}", counted(*most, "argument"))
        }
        Reason::UnknownKeyword(keyword) => format!("{name} has no parameter {}", echo(keyword)),
        Reason::Gone => format!("{name} is gone"),
    }
}

/// A line for each reason, with its places, while there is room.
pub fn misfit_lines(misfits: &[Misfit], bytes: usize) -> String {
    const PLACES_LISTED: usize = 12;
    let line = |(reason, all): (String, Vec<&Misfit>)| {
        format!(
            "{reason}: {}\n",
            some_of(all.iter().map(|it| format!("{}:{}", it.path, it.line)), PLACES_LISTED)
        )
    };
    let lines: Vec<String> = grouped(misfits, |it| reason(it)).into_iter().map(line).collect();
    let kept = Budget::new(bytes.max(lines.first().map_or(0, String::len))).take(&lines, String::len);
    match lines.len() - kept.len() {
        0 => kept.concat(),
        more => format!("{}… {more} more\n", kept.concat()),
    }
}

/// Each word that comes from the project is quoted, so a shell takes it for text.
fn command_line(Command { folder, program, arguments }: &Command, audience: Audience) -> String {
    let words: Vec<String> = std::iter::once((*program).to_owned())
        .chain(arguments.iter().map(|it| audience.quoted(it)))
        .collect();
    if folder.is_empty() {
        words.join(" ")
    } else {
        format!("(cd {} && {})", audience.quoted(&format!("./{folder}")), words.join(" "))
    }
}

/// A file that only guesses lead to is marked.
fn test_entries(tests: &[Reached]) -> Vec<Entry<'_>> {
    let mut entries = Vec::new();
    for (path, mut all) in grouped(tests, |it| it.symbol.path()) {
        let is_likely = all.iter().all(|it| it.way.is_guess);
        all.sort_by(|a, b| b.way.chance.total_cmp(&a.way.chance));
        entries.extend(all.iter().map(|it| Entry { path, name: test_name(&it.symbol), is_likely }));
    }
    entries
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
    for Changed { symbol, is_new, .. } in &impact.changed {
        if symbol.parent().is_none_or(|parent| !new.contains(&parent)) {
            let mark = if *is_new { " (new)" } else { "" };
            entries.push(Entry { path: symbol.path(), name: label(symbol) + mark, is_likely: false });
        }
    }
    for deleted in &impact.deleted {
        let mark = if deleted.is_gone_since { "deleted since" } else { "deleted" };
        entries.push(Entry {
            path: &deleted.path,
            name: format!("{} ({mark})", deleted.qualified_name),
            is_likely: false,
        });
    }
    entries
}

struct Entry<'a> {
    path: &'a str,
    /// If it is empty, the file is listed alone.
    name: String,
    is_likely: bool,
}

impl<'a> Entry<'a> {
    fn of(symbol: &'a Symbol, name: fn(&Symbol) -> String) -> Self {
        Self { path: symbol.path(), name: name(symbol), is_likely: false }
    }

    fn of_place(Dangling { name, place }: &'a Dangling) -> Self {
        Self { path: place.path(), name: format!("{name} {}", place.line), is_likely: false }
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
        let path_cost = |path: &str| path.len() + " (likely): +999\n".len();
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
        let path =
            if entries.iter().all(|it| it.is_likely) { format!("{path} (likely)") } else { path.to_owned() };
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
