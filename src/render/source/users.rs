//! The line under a definition that names its users.

use std::collections::BTreeSet;

use crate::query::source::{UsageSummary, User};
use crate::render::audience::Audience;
use crate::render::lists::some_of;
use crate::render::symbol::name;
use crate::util::groups::grouped;
use crate::util::text::counted;

const USERS_LISTED: usize = 5;
const ROUTES_LISTED: usize = 3;
const TEST_FILES_LISTED: usize = 2;
const OTHER_FILES_LISTED: usize = 3;
/// More places than this that only have the name are mostly something else.
const MAX_UNRESOLVED_LISTED: usize = 5;
const LINES_LISTED: usize = 4;
/// Of a definition's overrides, and of its prototypes.
const RELATIVES_LISTED: usize = 4;

/// `← render_pdf src/pdf.py:88, 4 tests in tests/test_pdf.py, maybe src/cli.py:12`
pub fn usage_line(usage: &UsageSummary, audience: Audience) -> String {
    let (tests, others): (Vec<&User>, Vec<&User>) =
        usage.users.iter().partition(|user| user.symbol.is_test() && !usage.is_of_test);
    let mut parts: Vec<String> = others.iter().take(USERS_LISTED).map(|user| user_entry(user)).collect();
    if !usage.routes.is_empty() {
        parts.insert(0, some_of(&usage.routes, ROUTES_LISTED));
    }
    if others.len() > USERS_LISTED {
        parts.push(format!("{} more ({})", others.len() - USERS_LISTED, audience.query("uses")));
    }
    if !tests.is_empty() {
        let files = grouped(&tests, |user| user.symbol.path()).into_iter().map(|(path, _)| path);
        parts.push(format!("{} in {}", counted(tests.len(), "test"), some_of(files, TEST_FILES_LISTED)));
    }
    if parts.is_empty() && usage.imports > 0 {
        parts.push(counted(usage.imports, "import"));
    }
    for (through, count) in &usage.indirect {
        parts.push(format!("{count} through {}", name(through)));
    }
    if usage.unresolved.len() > MAX_UNRESOLVED_LISTED {
        parts.push(format!(
            "maybe {} ({})",
            if parts.is_empty() { "some" } else { "others" },
            audience.query("uses")
        ));
    } else if !usage.unresolved.is_empty() {
        parts.push(format!("maybe {}", places_by_file(&usage.unresolved, MAX_UNRESOLVED_LISTED)));
    }
    if !usage.in_other_files.is_empty() {
        parts.push(format!("named in {}", places_by_file(&usage.in_other_files, OTHER_FILES_LISTED)));
    }
    if usage.withheld > 0 {
        parts.push(format!("{} withheld", usage.withheld));
    }
    if parts.is_empty() {
        parts.push(format!(
            "no uses found{}",
            if usage.is_in_doubt { " in the files that were searched" } else { "" }
        ));
    }
    if usage.in_text > 0 {
        parts.push(format!("{} in comments and text", usage.in_text));
    }

    let mut line = format!("← {}", parts.join(", "));
    if !usage.overridden_by.is_empty() {
        line +=
            &format!("; overridden by {}", some_of(usage.overridden_by.iter().map(name), RELATIVES_LISTED));
    }
    if !usage.declarations.is_empty() {
        let places = usage.declarations.iter().map(|(path, line)| format!("{path}:{line}"));
        line += &format!("; declared at {}", some_of(places, RELATIVES_LISTED));
    }
    line + "\n"
}

/// `Ledger.close src/ledger.py:140,152`
fn user_entry(user: &User) -> String {
    format!("{} {}:{}", name(&user.symbol), user.symbol.path(), line_list(user.lines.iter().copied()))
}

/// `140,152`
fn line_list(lines: impl Iterator<Item = u32>) -> String {
    some_of(lines.collect::<BTreeSet<u32>>(), LINES_LISTED).replace(", ", ",")
}

/// `a.py:3,9, b.py:4`
fn places_by_file(places: &[(String, u32)], most_files: usize) -> String {
    let by_file = grouped(places, |(path, _)| path);
    let entry = |(path, places): &(&String, Vec<&(String, u32)>)| {
        format!("{path}:{}", line_list(places.iter().map(|(_, line)| *line)))
    };
    some_of(by_file.iter().map(entry), most_files)
}
