//! The answer of `press source`: snippets, each under a heading and over a line that names its users.

mod fit;
mod snippet;
mod users;

use serde_json::{Value, json};

use super::audience::Style;
use super::budget::Budget;
use super::symbol::name;
use super::{Answer, excerpt, notes, symbol};
use crate::project::Location;
use crate::query::source::{Snippet, Source, User};
use fit::fit;
use snippet::{has_line_numbers, snippet_text};

/// The part of the limit for the notes about single names.
const NOTE_BYTES: usize = 5_000;

impl Answer for Source {
    fn text(&self, style: Style) -> String {
        let audience = style.audience;
        let name_notes = notes::lines_within(&self.notes, Budget::new(audience.scaled(NOTE_BYTES)), audience);
        let fitted = fit(&self.snippets, audience.budget().without(name_notes.len()), style);
        let snippets: Vec<String> = fitted.snippets.iter().map(|it| snippet_text(it, style)).collect();
        snippets.join("\n")
            + &name_notes
            + &notes::lines(&fitted.notes, audience)
            + &notes::lines(&self.closing_notes, audience)
    }

    fn rows(&self, style: Style) -> Vec<Value> {
        let mut rows: Vec<Value> = self.snippets.iter().map(|it| snippet_row(it, style)).collect();
        rows.extend(self.listed.iter().map(|it| symbol::row(it, "match")));
        rows.extend(self.locations.iter().map(location_row));
        rows.extend(notes::rows(&self.notes, style.audience));
        rows.extend(notes::rows(&self.closing_notes, style.audience));
        rows
    }

    fn is_found(&self) -> bool {
        !self.snippets.is_empty() || !self.listed.is_empty() || !self.locations.is_empty()
    }
}

fn location_row(Location { package, path, lines, name }: &Location) -> Value {
    json!({
        "row": "location",
        "path": path,
        "start_line": lines.start(),
        "end_line": lines.end(),
        "qualified_name": name,
        "package": package.as_ref().map(|it| &it.name),
        "version": package.as_ref().and_then(|it| it.version.as_ref()),
    })
}

fn snippet_row(snippet: &Snippet, style: Style) -> Value {
    let user_fields = |User { symbol, lines }: &User| json!({"path": symbol.path(), "name": name(symbol), "lines": lines, "test": symbol.is_test()});
    let mut row = excerpt::row(&snippet.symbol, &snippet.excerpt, has_line_numbers(snippet, style));
    row["users"] = snippet.usage().iter().flat_map(|usage| &usage.users).map(user_fields).collect();
    row["routes"] = snippet.usage().iter().flat_map(|usage| usage.routes.clone()).collect();
    row["unresolved"] =
        snippet.usage().map_or(0, |usage| usage.unresolved.len() + usage.in_other_files.len()).into();
    if let Some(package) = &snippet.symbol.file.package {
        row["package"] = package.name.as_str().into();
        row["version"] = package.version.as_deref().into();
    }
    row
}
