//! What an answer says besides its results: what was not found, what was left out, and why.
//!
//! `render/notes.rs` has the words for each note.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use super::excerpt::Excerpt;
use super::meaning::OtherMeanings;
use super::symbol::Symbol;
use crate::index::{Cause, Omission};
use crate::lang::dialect::Dialect;
use crate::lang::file_type::Level;
use crate::project::{Barrier, Base, File, Location};
use crate::util::decode::Form;
use crate::util::groups::grouped;

/// `wanted` is always a name or a path as it was asked for. `has_withheld` tells that "none" may only mean "none
/// that the agent may see".
#[derive(Clone)]
pub enum Note {
    // What a name or a path turned out to be.
    NoSuchSymbol {
        wanted: String,
        nearest: Vec<Symbol>,
    },
    /// The type exists, and has only these members. The likeliest comes first.
    NoSuchMember {
        wanted: String,
        owner: Symbol,
        members: Vec<String>,
    },
    /// The file has only these sections or keys, of which the likeliest comes first.
    NoSuchSection {
        wanted: String,
        path: String,
        others: Vec<String>,
    },
    /// The index has no definitions of the file, for this cause.
    DefinitionsUnknown {
        wanted: String,
        path: String,
        cause: Cause,
    },
    NoSuchText {
        wanted: String,
    },
    NoSuchFile {
        path: String,
    },
    NoSuchLines {
        path: String,
        line_count: u32,
        lines: RangeInclusive<u32>,
    },
    /// The file is there, but it is not one of the project's.
    FileNotListed {
        path: String,
    },
    FileUnreadable {
        path: String,
        reason: String,
    },
    SecretFile {
        path: String,
    },
    /// A name that has no definition is written in these files. Some come with why the index may lack their definitions.
    WrittenIn {
        name: String,
        files: Vec<(String, Option<Cause>)>,
    },
    NameWithheld {
        wanted: String,
    },
    AmbiguousPath {
        wanted: String,
        paths: Vec<String>,
    },
    /// The query needs exactly one definition.
    AmbiguousSymbol {
        wanted: String,
        candidates: Vec<Symbol>,
    },

    // What a search could not look at.
    /// How many results were withheld for each reason.
    Withheld(BTreeMap<Barrier, usize>),
    Unindexed {
        /// The language of each file that press cannot index.
        languages: Vec<&'static str>,
        /// The files in its own languages that it could not parse.
        unparsed: Vec<Omission>,
    },
    /// The answer is about these languages, in which press resolves no names.
    NoLinks(Vec<&'static str>),
    /// The answer is not from the index of the whole project.
    Stopgap(crate::index::Stopgap),
    /// How many files a search of the text did not open, for each reason.
    FilesWithheld(BTreeMap<Barrier, usize>),
    UnreadableFiles(Vec<Omission>),
    /// What lies in the project's folder, and is not among its files.
    NotSearched(Vec<Omission>),
    /// The files of the answer whose bytes are not as they are printed.
    IrregularText(Vec<(String, Form)>),
    /// Each error's first line. The definitions or sections around them may be wrong.
    SyntaxError {
        path: String,
        lines: Vec<u32>,
        is_code: bool,
    },

    // From `source`.
    /// `some_printed` tells that other definitions of the name were printed.
    DefinitionsListed {
        wanted: String,
        listed: Vec<Symbol>,
        some_printed: bool,
    },
    /// These frames of a stack trace are in no file of the project.
    FramesOutside(Vec<String>),
    /// A path that is not on this machine was taken for that of one of the project's files.
    PathsFromElsewhere,
    /// These are in files that the agent must ask for.
    DependencyNotPrinted(Vec<Location>),
    /// The project defines the name, and also imports it from here.
    AlsoInDependency {
        wanted: String,
        locations: Vec<Location>,
    },
    /// No export was found that leads from this name to what is printed for it.
    FoundByName {
        wanted: String,
    },

    // From `uses`.
    TooManyDefinitions {
        wanted: String,
        candidates: Vec<Symbol>,
    },
    /// Places with the name that were only counted.
    UnlistedPlaces {
        name: String,
        elsewhere: Option<OtherMeanings>,
        in_prose: usize,
        in_bulk: usize,
    },
    /// A name with several parts has no definition, so it was searched for as it is written.
    SearchedWhole {
        wanted: String,
        last_part: String,
    },

    // From `routes`, and from `source` for a request. Each place is a path and a line.
    NoRoutes {
        has_withheld: bool,
    },
    NoSuchRoute {
        wanted: String,
    },
    /// So many routes are left out, as their paths stop being known at these places.
    RoutesAtRunTime {
        count: usize,
        places: Vec<(String, u32)>,
    },
    /// These mount routers that are not the project's, or that were not found.
    RoutesNotSeen(Vec<(String, u32)>),
    /// These may replace a prefix that was taken.
    DefaultPrefixes(Vec<(String, u32)>),
    /// A request fits only the end of a route, whose prefix stops being known at this place.
    RouteByItsEnd((String, u32)),
    RoutesLeftOut {
        count: usize,
    },

    // From `impact`.
    /// These unresolved places have a changed name, which too many definitions share for them to be followed.
    UnresolvedReach {
        name: String,
        places: Vec<(String, u32)>,
    },
    /// The test files that only a long chain of guesses leads to.
    RemoteTests(Vec<String>),
    RangeAsOfNow,
    DeletedAliases,
    /// The changed files that have no definitions.
    UnindexedChanges(Vec<String>),
    Conflicts(Vec<String>),
    /// These changed files were compared with what a filter made of them.
    Filtered(Vec<String>),
    SubmodulesWithoutBase(Vec<String>),
    /// Each file whose old text could not be parsed, with the reason. Its definitions could not be compared.
    OldVersionUnparsed {
        base: Base,
        files: Vec<(String, String)>,
    },

    // From `explore` and `find`.
    NoMatchingCode {
        has_withheld: bool,
    },
    NoMatchingSymbol {
        wanted: String,
        has_withheld: bool,
    },
    MoreMatches {
        limit: usize,
    },

    // From `callers` and `callees`.
    CallsUnderClass {
        class: Symbol,
    },
    /// Uses that a tree of calls does not show.
    UsesBesideCalls {
        wanted: String,
        has_calls: bool,
        other_uses: usize,
        unresolved: usize,
    },
    NoCallees,
    NoCallPath {
        from: String,
        to: String,
    },
    NestedFunctions {
        count: usize,
    },

    // Added by `render/`, when an answer is larger than its budget.
    /// Explains the marker of a gap.
    Gaps,
    /// The requests that give what was left out or cut.
    SourceLeftOut(Vec<String>),
    /// So many more were left out than that has room for.
    RequestsLeftOut {
        count: usize,
    },
    LineTooLong {
        path: String,
        line: u32,
    },
    LinesLeftOut,
    ListsLeftOut {
        count: usize,
    },
    NamesLeftOut,
    NotesLeftOut {
        count: usize,
    },
    NothingFits {
        tokens: usize,
    },
    NoDefinitionFits {
        tokens: usize,
    },
    DefinitionsLeftOut {
        shown: usize,
        total: usize,
    },
}

/// More notes of syntax errors than this would not fit beside an answer.
const MAX_BROKEN_FILES: usize = 4;

impl Note {
    /// For a file that does not parse. The errors that are nearest to `near` come first.
    pub fn of_syntax_error(file: &File, near: &[RangeInclusive<u32>]) -> Option<Self> {
        let distance = |error: &RangeInclusive<u32>, lines: &RangeInclusive<u32>| {
            error.start().saturating_sub(*lines.end()).max(lines.start().saturating_sub(*error.end()))
        };
        let mut errors = file.outline.unparsed.clone();
        errors.dedup_by_key(|error| *error.start());
        errors.sort_by_cached_key(|error| near.iter().map(|lines| distance(error, lines)).min());
        let lines: Vec<u32> = errors.iter().map(|error| *error.start()).collect();
        let is_code = file.level != Level::Sections;
        (!lines.is_empty()).then(|| Self::SyntaxError { path: file.path.clone(), lines, is_code })
    }

    /// For the files of which an answer prints something. An error may be noticed far from the definition that it harms.
    pub fn of_syntax_errors<'a>(printed: impl Iterator<Item = (&'a Symbol, &'a Excerpt)>) -> Vec<Self> {
        let mut notes = Vec::new();
        for (_, parts) in grouped(printed, |(symbol, _)| symbol.path()) {
            let lines: Vec<_> = parts.iter().map(|(_, excerpt)| excerpt.lines.clone()).collect();
            notes.extend(Self::of_syntax_error(&parts[0].0.file, &lines));
        }
        notes.truncate(MAX_BROKEN_FILES);
        notes
    }

    /// For those of some symbols that are in code without links.
    pub fn of_unlinked<'a>(symbols: impl IntoIterator<Item = &'a Symbol>) -> Option<Self> {
        // A file in any other language lacks them only while the index is not built, which has a note of its own.
        let never_has_links = |file: &File| !Dialect::of(&file.path, "").is_some_and(Dialect::has_links);
        let files =
            symbols.into_iter().map(|it| &it.file).filter(|it| it.has_no_links() && never_has_links(it));
        let languages: BTreeSet<_> =
            files.map(|it| Dialect::title_of(&it.path).unwrap_or("scripts")).collect();
        (!languages.is_empty()).then(|| Self::NoLinks(languages.into_iter().collect()))
    }

    /// For those of an answer's files that are not UTF-8, or whose lines end in CR alone.
    pub fn of_irregular<'a>(files: impl IntoIterator<Item = &'a File>) -> Option<Self> {
        let irregular = files.into_iter().filter(|file| !file.form.is_plain());
        let by_path: BTreeMap<&str, Form> = irregular.map(|file| (file.path.as_str(), file.form)).collect();
        let files: Vec<_> = by_path.into_iter().map(|(path, form)| (path.to_owned(), form)).collect();
        (!files.is_empty()).then_some(Self::IrregularText(files))
    }
}
