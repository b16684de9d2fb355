//! The words of each [`Note`], and its `kind` in JSON. The heading of a list is no note, and is in its query's file.

use serde_json::{Value, json};

use super::audience::Audience;
use super::budget::Budget;
use super::lists::{some_of, tally};
use super::symbol::{name, place, signature};
use crate::index::Omission;
use crate::project::{Base, Location};
use crate::query::uses::{Meaning, OtherMeanings};
use crate::query::{Note, Symbol};
use crate::shorten::marker::place_of_lines;
use crate::util::groups::grouped;
use crate::util::text::{abbreviate, counted, echo};

// How many items a note names before it counts the rest.
const CANDIDATES_LISTED: usize = 10;
const MEMBERS_LISTED: usize = 30;
const PLACES_LISTED: usize = 8;
const LANGUAGES_LISTED: usize = 4;
const NAMES_LISTED: usize = 6;
const FILES_LISTED: usize = 3;
/// Of the definitions that `source` does not print: when it prints none of that name, and when it prints some.
const ALL_MATCHES_LISTED: usize = 40;
const OTHER_MATCHES_LISTED: usize = 4;
/// Keep the closing notes within the room that the audience leaves for them.
const LEFT_OUT_BYTES: usize = 1_200;
const FILE_LIST_BYTES: usize = 400;

/// A `[press: …]` line for each note.
pub fn lines(notes: &[Note], audience: Audience) -> String {
    notes.iter().map(|note| line(note, audience)).collect()
}

pub fn line(note: &Note, audience: Audience) -> String {
    format!("[press: {}]\n", sentence(note, audience))
}

/// The lines of as many notes as fit a budget of bytes, and then one that counts the rest.
pub fn lines_within(notes: &[Note], mut budget: Budget, audience: Audience) -> String {
    // Two requests may give the same note.
    let all = grouped(notes.iter().map(|note| line(note, audience)), String::clone);
    let kept = budget.take(&all, |(line, _)| line.len());
    let mut text: String = kept.iter().map(|(line, _)| line.as_str()).collect();
    if kept.len() < all.len() {
        text += &line(&Note::NotesLeftOut { count: all.len() - kept.len() }, audience);
    }
    text
}

pub fn rows(notes: &[Note], audience: Audience) -> impl Iterator<Item = Value> {
    notes.iter().map(move |note| json!({"row": "note", "kind": kind(note), "text": sentence(note, audience)}))
}

/// The words alone, for stderr.
pub fn sentences(notes: &[Note], audience: Audience) -> Vec<String> {
    notes.iter().map(|note| sentence(note, audience)).collect()
}

fn sentence(note: &Note, audience: Audience) -> String {
    match note {
        Note::NoSuchSymbol { wanted, nearest } => no_such_symbol(wanted, nearest, audience),
        Note::NoSuchMember { wanted, owner, members } => {
            let members = some_of(members, MEMBERS_LISTED);
            format!("no symbol is named {}. {} has: {members}", echo(wanted), name(owner))
        }
        Note::NoSuchSection { wanted, path, others } if others.is_empty() => {
            format!(
                "{path} has no sections or keys, so ask for its lines. {} finds those with the text",
                audience.query_with("uses", &echo(wanted))
            )
        }
        Note::NoSuchSection { wanted, path, others } => {
            format!(
                "{path} has no {}. It has: {}",
                echo(wanted),
                abbreviate(&some_of(others, MEMBERS_LISTED), LEFT_OUT_BYTES)
            )
        }
        Note::DefinitionsUnknown { wanted, path, cause } => {
            format!(
                "no definitions are known in {path} ({cause}), so ask for its lines. {} finds those with the text",
                audience.query_with("uses", &echo(wanted))
            )
        }
        Note::NoSuchText { wanted } => {
            format!("no line that was searched has {} as whole words", echo(wanted))
        }
        Note::NoSuchFile { path } => format!("the project has no file {} that may be read", echo(path)),
        Note::NoSuchLines { path, line_count: 0, .. } => format!("{path} is empty"),
        Note::NoSuchLines { path, line_count, lines } => {
            format!("{path} has lines 1-{line_count}, not {}-{}", lines.start(), lines.end())
        }
        Note::FileNotListed { path } => {
            format!(
                "{} is not one of the project's files, as it is ignored. {} it instead",
                echo(path),
                audience.read
            )
        }
        Note::FileUnreadable { path, reason } => format!("cannot print {}: {reason}", echo(path)),
        Note::SecretFile { path } => format!("{} is a file of secrets, which press never prints", echo(path)),
        Note::WrittenIn { name, files } => {
            let entries = files.iter().map(|(path, doubt)| {
                doubt.as_ref().map_or(path.clone(), |doubt| format!("{path} ({doubt})"))
            });
            let listed = abbreviate(&some_of(entries, FILES_LISTED), FILE_LIST_BYTES);
            format!(
                "{} is written in {listed}. {} lists the lines",
                echo(name),
                audience.query_with("uses", &echo(name))
            )
        }
        Note::NameWithheld { wanted } => format!("{} is withheld", echo(wanted)),
        Note::AmbiguousPath { wanted, paths } => {
            format!("{} may be {}", echo(wanted), some_of(paths, PLACES_LISTED))
        }
        Note::AmbiguousSymbol { wanted, candidates } => format!(
            "{} is ambiguous ({}). Give one of these as path:name or path:line:{}",
            echo(wanted),
            counted(candidates.len(), "definition"),
            candidate_lines(candidates, audience)
        ),

        Note::Withheld(counts) => {
            let parts =
                counts.iter().map(|(why, count)| format!("{} withheld {why}", counted(*count, "result")));
            parts.collect::<Vec<_>>().join("; ")
        }
        Note::Unindexed { languages, unparsed } => unindexed(languages, unparsed, audience),
        Note::Stopgap(stopgap) => format!(
            "{}. This answer has only the definitions in {} of the {} with these words, and finds uses by name alone",
            stopgap.cause,
            stopgap.parsed,
            counted(stopgap.matching, "source file")
        ),
        Note::NoLinks(languages) => {
            format!("no links for {}, so uses there are found by name alone", languages.join(", "))
        }
        Note::FilesWithheld(counts) => {
            let parts =
                counts.iter().map(|(why, count)| format!("{} withheld {why}", counted(*count, "file")));
            format!("not searched: {}", parts.collect::<Vec<_>>().join("; "))
        }
        Note::UnreadableFiles(files) => {
            format!(
                "not searched, as press could not read {}: {}",
                counted(files.len(), "file"),
                omissions(files)
            )
        }
        Note::NotSearched(files) => format!("not searched: {}", omissions(files)),
        Note::IrregularText(files) => {
            format!(
                "text was converted for this answer: {}",
                files_and_reasons(files.iter().map(|(path, form)| (path, form)))
            )
        }
        Note::SyntaxError { path, lines, is_code } => format!(
            "{path} has a syntax error at line {}{}",
            some_of(lines, FILES_LISTED),
            if *is_code {
                ", or syntax that press does not know. Definitions there may have wrong bounds"
            } else {
                ", so its keys may be cut short or missing"
            }
        ),

        Note::DefinitionsListed { wanted, listed, some_printed } => {
            definitions_listed(wanted, listed, *some_printed)
        }
        Note::FramesOutside(places) => format!("not in the project's files: {}", paths(places)),
        Note::PathsFromElsewhere => {
            "a path that is not on this machine was matched by its end. Its line numbers may be of another version".into()
        }
        Note::DependencyNotPrinted(found) => format!(
            "in a dependency that you must ask to read, so only the place is given. {} those lines:{}",
            audience.read,
            locations(found)
        ),
        Note::AlsoInDependency { wanted, locations: found } => {
            format!("the project also imports {} from a dependency:{}", echo(wanted), locations(found))
        }
        Note::FoundByName { wanted } => {
            format!(
                "no export of its package was found to lead to {}, so this is that package's definition of the name",
                echo(wanted)
            )
        }

        Note::TooManyDefinitions { wanted, candidates } => format!(
            "{} has {}. For the uses of one, ask by Type.name or path:name:{}",
            echo(wanted),
            counted(candidates.len(), "definition"),
            candidate_lines(candidates, audience)
        ),
        Note::UnlistedPlaces { name, elsewhere, in_prose, in_bulk } => {
            let mut parts = Vec::new();
            if let Some(meanings) = elsewhere {
                parts.push(other_meanings(meanings));
            }
            if *in_prose > 0 {
                parts.push(format!("{in_prose} in comments and text"));
            }
            if *in_bulk > 0 {
                parts.push(format!("{in_bulk} in data and generated files"));
            }
            format!("for {}, {} also lists {}", echo(name), audience.switch("all"), parts.join(", and "))
        }
        Note::SearchedWhole { wanted, last_part } => format!(
            "{} has no definition here, so it was searched for whole. {} has its last part alone",
            echo(wanted),
            audience.query_with("uses", last_part)
        ),

        Note::NoRoutes { has_withheld } => {
            format!("no route{} was found, in the frameworks that press knows", that_may_be_shown(*has_withheld))
        }
        Note::NoSuchRoute { wanted } => {
            format!("no route that press knows takes {}. `press routes` lists them", echo(wanted))
        }
        Note::RoutesAtRunTime { count, places: at } => format!(
            "left out: {} built at run time, by {}. {} lists what is known of them",
            counted(*count, "route"),
            places(at),
            audience.switch("all")
        ),
        Note::RoutesNotSeen(at) => format!("not listed: the routes of what is mounted at {}", places(at)),
        Note::DefaultPrefixes(at) => format!("prefixes are the defaults, which may be changed by {}", places(at)),
        Note::RouteByItsEnd((path, line)) => {
            format!("the request was matched by its end, as the route's prefix is not known past {path}:{line}")
        }
        Note::RoutesLeftOut { count } => {
            format!("{} did not fit. Give a file, a folder or the start of a path", counted(*count, "more route"))
        }

        Note::UnresolvedReach { name, places: at } => {
            format!("not followed, as many definitions are named {}: {}", echo(name), places(at))
        }
        Note::RemoteTests(files) => format!(
            "only a long chain of guesses leads to {}, which the whole suite would cover: {}",
            counted(files.len(), "more test file"),
            abbreviate(&some_of(files, FILES_LISTED), FILE_LIST_BYTES)
        ),
        Note::RangeAsOfNow => "lines, users and tests are those of the files as they are now".into(),
        Note::DeletedAliases => {
            "this is a lower bound: what imported a deleted definition under another name is not found".into()
        }
        Note::UnindexedChanges(files) => format!("also changed, and not followed: {}", paths(files)),
        Note::Conflicts(files) => {
            format!("a merge has conflicts, so what it brings counts as changed: {}", paths(files))
        }
        Note::Filtered(files) => {
            format!("compared with what git's filter stores, so more may seem changed: {}", paths(files))
        }
        Note::SubmodulesWithoutBase(folders) => {
            format!(
                "only the uncommitted changes are known of a submodule that lacks its old commit: {}",
                paths(folders)
            )
        }
        Note::OldVersionUnparsed { base, files } => format!(
            "{} could not be parsed as of {}: {}. Every definition there counts as changed, and deleted ones are not found",
            counted(files.len(), "file"),
            commit(base),
            files_and_reasons(files.iter().map(|(path, why)| (path, why)))
        ),

        Note::NoMatchingCode { has_withheld } => format!(
            "no code{} has any of these words. Try the words that the code would use",
            that_may_be_shown(*has_withheld)
        ),
        Note::NoMatchingSymbol { wanted, has_withheld } => {
            format!("no symbol{} matches {:?}", that_may_be_shown(*has_withheld), echo(wanted))
        }
        Note::MoreMatches { limit } => {
            format!("there are more than {limit}. Raise {} for them", audience.option("limit"))
        }

        Note::CallsUnderClass { class } => {
            let command = audience.query_with("callers", &format!("{}:{}", class.path(), name(class)));
            format!("calls that construct the class are under `{command}`")
        }
        Note::UsesBesideCalls { wanted, has_calls, other_uses, unresolved } => format!(
            "{} {} and {}. `{}` lists them",
            if *has_calls { "also" } else { "no resolved calls," },
            counted(*other_uses, "other use"),
            counted(*unresolved, "unresolved place"),
            audience.query_with("uses", wanted)
        ),
        Note::NoCallees => {
            "no resolved calls. Macro calls, and calls on a value of unknown type, are not in the graph"
                .into()
        }
        Note::NoCallPath { from, to } => format!(
            "no resolved calls lead from {} to {}. A callback, or a call on a value of unknown type, still may",
            echo(from),
            echo(to)
        ),
        Note::NestedFunctions { count } => {
            format!("the calls of its {} are under their own names", counted(*count, "nested function"))
        }

        Note::Gaps => format!("for the lines of \"… A-B\": {}", audience.query_with("source", "PATH:A-B")),
        Note::SourceLeftOut(requests) => {
            let operands: Vec<String> = requests.iter().map(|it| audience.quoted(it)).collect();
            format!("not all of it fits. For the rest: {}", audience.query_with("source", &operands.join(" ")))
        }
        Note::RequestsLeftOut { count } => format!("{count} more did not fit. Ask for fewer names"),
        Note::LineTooLong { path, line } => format!("{path}:{line} is one line too long to print. Use grep"),
        Note::LinesLeftOut => format!(
            "not every line fits. For one file or folder's, add {}{}",
            audience.option_with("in", "PATH"),
            if audience.is_mcp() { "" } else { ". --json has them all" }
        ),
        Note::ListsLeftOut { count } => {
            format!("{} did not fit. Ask for fewer names", counted(*count, "more list"))
        }
        Note::NamesLeftOut if audience.is_mcp() => "+N stands for names left out".into(),
        Note::NamesLeftOut => "+N stands for names left out. --json has them all".into(),
        Note::NotesLeftOut { count } => {
            format!("{} did not fit. Ask for fewer names", counted(*count, "more note"))
        }
        Note::NothingFits { tokens } => {
            format!("nothing fits in {}. Raise {}", counted(*tokens, "token"), audience.option("tokens"))
        }
        Note::NoDefinitionFits { tokens } => format!("no definition fits in {tokens} tokens"),
        Note::DefinitionsLeftOut { shown, total } => format!(
            "{shown} of {}. For more, give a path or raise {}",
            counted(*total, "definition"),
            audience.option("tokens")
        ),
    }
}

/// Programs rely on these names. `docs/queries.md` lists those that reach JSON.
fn kind(note: &Note) -> &'static str {
    match note {
        Note::NoSuchSymbol { .. } => "no_such_symbol",
        Note::NoSuchMember { .. } => "no_such_member",
        Note::NoSuchFile { .. } => "no_such_file",
        Note::NoSuchLines { .. } => "no_such_lines",
        Note::NoSuchSection { .. } | Note::DefinitionsUnknown { .. } => "no_such_section",
        Note::NoSuchText { .. } => "no_such_text",
        Note::FileNotListed { .. } => "file_not_indexed",
        Note::FileUnreadable { .. } => "file_unreadable",
        Note::SecretFile { .. } => "secret_file",
        Note::WrittenIn { .. } => "written_in",
        Note::NameWithheld { .. } => "name_withheld",
        Note::AmbiguousPath { .. } => "ambiguous_path",
        Note::AmbiguousSymbol { .. } => "ambiguous_symbol",
        Note::Withheld(_) | Note::FilesWithheld(_) => "withheld",
        Note::NoLinks(_) => "no_links",
        Note::Stopgap(_) => "index_not_built",
        Note::NotSearched(_) => "not_searched",
        Note::IrregularText(_) => "irregular_text",
        Note::SyntaxError { .. } => "syntax_error",
        Note::DependencyNotPrinted(_) => "dependency_not_printed",
        Note::AlsoInDependency { .. } => "also_in_dependency",
        Note::FoundByName { .. } => "found_by_name",
        Note::Unindexed { .. } => "unindexed",
        Note::UnreadableFiles(_) => "unreadable_files",
        Note::DefinitionsListed { .. } => "definitions_listed",
        Note::FramesOutside(_) => "frames_outside",
        Note::PathsFromElsewhere => "paths_from_elsewhere",
        Note::TooManyDefinitions { .. } => "too_many_definitions",
        Note::UnlistedPlaces { .. } => "unlisted_places",
        Note::SearchedWhole { .. } => "searched_whole",
        Note::NoRoutes { .. } => "no_routes",
        Note::NoSuchRoute { .. } => "no_such_route",
        Note::RoutesAtRunTime { .. } => "routes_at_run_time",
        Note::RoutesNotSeen(_) => "routes_not_seen",
        Note::DefaultPrefixes(_) => "default_prefixes",
        Note::RouteByItsEnd(_) => "route_by_its_end",
        Note::RoutesLeftOut { .. } => "routes_left_out",
        Note::UnresolvedReach { .. } => "unresolved_reach",
        Note::RemoteTests(_) => "remote_tests",
        Note::RangeAsOfNow => "range_as_of_now",
        Note::DeletedAliases => "deleted_aliases",
        Note::UnindexedChanges(_) => "unindexed_changes",
        Note::Conflicts(_) => "conflicts",
        Note::Filtered(_) => "filtered",
        Note::SubmodulesWithoutBase(_) => "submodules_without_base",
        Note::OldVersionUnparsed { .. } => "old_version_unparsed",
        Note::NoMatchingCode { .. } => "no_matching_code",
        Note::NoMatchingSymbol { .. } => "no_matching_symbol",
        Note::MoreMatches { .. } => "more_matches",
        Note::CallsUnderClass { .. } => "calls_under_class",
        Note::UsesBesideCalls { .. } => "uses_beside_calls",
        Note::NoCallees => "no_callees",
        Note::NoCallPath { .. } => "no_call_path",
        Note::NestedFunctions { .. } => "nested_functions",
        Note::Gaps => "gaps",
        Note::SourceLeftOut(_) | Note::RequestsLeftOut { .. } => "source_left_out",
        Note::LineTooLong { .. } => "line_too_long",
        Note::LinesLeftOut => "lines_left_out",
        Note::ListsLeftOut { .. } => "lists_left_out",
        Note::NamesLeftOut => "names_left_out",
        Note::NotesLeftOut { .. } => "notes_left_out",
        Note::NothingFits { .. } => "nothing_fits",
        Note::NoDefinitionFits { .. } => "no_definition_fits",
        Note::DefinitionsLeftOut { .. } => "definitions_left_out",
    }
}

/// Follows "no symbol" and the like, where that may be false of the files that are withheld.
pub fn that_may_be_shown(has_withheld: bool) -> &'static str {
    if has_withheld { " that may be shown" } else { "" }
}

/// `HEAD`, or `the fork from main`.
pub fn commit(base: &Base) -> String {
    match base {
        Base::Revision(revision) => echo(revision),
        Base::ForkFrom(branch) => format!("the fork from {}", echo(branch)),
        Base::Range(range) => format!("the start of {}", echo(range)),
    }
}

/// `5 resolved to something else (Order.total ×3, variables or the library ×2)`
pub fn other_meanings(meanings: &OtherMeanings) -> String {
    let describe = |meaning: &Meaning| match meaning {
        Meaning::Definition(other) if other.is_member() => name(other),
        Meaning::Definition(other) => format!("{}:{}", other.path(), name(other)),
        Meaning::Field(owner) => format!("{}.{}", name(owner), meanings.name),
        Meaning::InOtherLanguage => "code in other languages".into(),
        _ => "variables or the library".into(),
    };
    let counts = meanings.counts.iter().map(|(meaning, count)| format!("{} ×{count}", describe(meaning)));
    format!("{} resolved to something else ({})", meanings.places(), some_of(counts, NAMES_LISTED))
}

/// `41 files in languages that press does not index (40 Go, 1 C)`, given the language of each file.
pub fn unindexed_languages(languages: &[&str]) -> Option<String> {
    if languages.is_empty() {
        return None;
    }
    let counts = tally(languages.iter().copied()).map(|(language, count)| format!("{count} {language}"));
    let total = counted(languages.len(), "file");
    Some(format!("{total} in languages that press does not index ({})", some_of(counts, LANGUAGES_LISTED)))
}

fn unindexed(languages: &[&str], unparsed: &[Omission], audience: Audience) -> String {
    let mut parts = Vec::from_iter(unindexed_languages(languages));
    if !unparsed.is_empty() {
        parts.push(omissions(unparsed));
    }
    let note = format!("not in the index: {}", parts.join("; "));
    let uses = audience.query("uses");
    let unreadable = unparsed.iter().filter(|it| it.cause.hides_own_text()).count();
    if unreadable == 0 {
        format!("{note}. {uses} searches their text")
    } else if unreadable < languages.len() + unparsed.len() {
        format!("{note}. {uses} searches those that it can read")
    } else {
        note
    }
}

fn paths(paths: &[String]) -> String {
    abbreviate(&some_of(paths, PLACES_LISTED), FILE_LIST_BYTES)
}

fn places(places: &[(String, u32)]) -> String {
    paths(&places.iter().map(|(path, line)| format!("{path}:{line}")).collect::<Vec<_>>())
}

fn omissions(omissions: &[Omission]) -> String {
    files_and_reasons(omissions.iter().map(|it| (&it.path, &it.cause)))
}

/// `path:12-40 name (package 1.2)` for each, on a new line.
fn locations(locations: &[Location]) -> String {
    let line = |Location { package, path, lines, name }: &Location| {
        let name = name.as_ref().map(|name| format!(" {name}")).unwrap_or_default();
        let package = package.as_ref().map(|package| format!(" ({package})")).unwrap_or_default();
        format!("\n  {}{name}{package}", place_of_lines(path, lines))
    };
    locations.iter().map(line).collect()
}

/// `a.py (minified), b.py (not text) +2`
fn files_and_reasons<'a>(files: impl Iterator<Item = (&'a String, impl std::fmt::Display)>) -> String {
    let listed = some_of(files.map(|(path, reason)| format!("{path} ({reason})")), FILES_LISTED);
    abbreviate(&listed, FILE_LIST_BYTES)
}

fn no_such_symbol(wanted: &str, nearest: &[Symbol], audience: Audience) -> String {
    let wanted = echo(wanted);
    let advice = if !nearest.is_empty() {
        let entries = nearest.iter().map(|it| format!("{} {}", name(it), place(it)));
        format!("Nearest: {}", some_of(entries, PLACES_LISTED))
    } else if audience.is_mcp() {
        format!("Try {}", audience.query("explore"))
    } else {
        format!("Try `press find {wanted}`, or `press explore`")
    };
    format!("no symbol is named {wanted}. {advice}")
}

fn definitions_listed(wanted: &str, listed: &[Symbol], some_printed: bool) -> String {
    let entries = listed.iter().enumerate().map(|(index, symbol)| {
        // `Type.name` is enough to ask by, so only the first few members get their places.
        if symbol.is_member() && index >= PLACES_LISTED {
            name(symbol)
        } else {
            format!("{} {}", name(symbol), place(symbol))
        }
    });
    let noun = if some_printed { "other" } else { "definition" };
    let most = if some_printed { OTHER_MATCHES_LISTED } else { ALL_MATCHES_LISTED };
    format!(
        "{} named {}, ask by Type.name or path:name: {}",
        counted(listed.len(), noun),
        echo(wanted),
        some_of(entries, most)
    )
}

/// The first few definitions to choose from, each on a new line.
fn candidate_lines(candidates: &[Symbol], audience: Audience) -> String {
    let mut text = String::new();
    for symbol in candidates.iter().take(CANDIDATES_LISTED) {
        text += &format!("\n  {} {}  {}", place(symbol), name(symbol), signature(symbol));
    }
    if candidates.len() > CANDIDATES_LISTED {
        text += &format!("\n  … {} more", candidates.len() - CANDIDATES_LISTED);
        if !audience.is_mcp() {
            text += &format!(": `press find NAME --limit {}` lists them", candidates.len());
        }
    }
    text
}
