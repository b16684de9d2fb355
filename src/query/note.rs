//! What an answer says besides its results: what was not found, what was left out, and why.
//!
//! `render/notes.rs` has the words for each note.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::symbol::Symbol;
use super::uses::OtherMeanings;
use crate::project::{Barrier, Base, Unreadable};
use crate::syntax::Unparsed;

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
    NoSuchFile {
        path: String,
    },
    NoSuchLines {
        path: String,
        line_count: u32,
        lines: RangeInclusive<u32>,
    },
    FileNotIndexed {
        path: String,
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
        /// How many files in its own languages it could not parse.
        unparsed: usize,
    },
    UnreadableFiles(Vec<Unreadable>),

    // From `source`.
    /// `some_printed` tells that other definitions of the name were printed.
    DefinitionsListed {
        wanted: String,
        listed: Vec<Symbol>,
        some_printed: bool,
    },
    /// Explains the word "unresolved" under a definition.
    UnresolvedUses,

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
    },
    InUnindexedFiles {
        name: String,
        paths: Vec<String>,
    },

    // From `impact`.
    /// Each name that could not be followed, with how many places have it.
    UnresolvedReach(Vec<(String, usize)>),
    TopLevelChange,
    DeletedAliases,
    UnindexedChanges {
        files: usize,
    },
    /// Each file whose old text could not be parsed, so that its definitions could not be compared.
    OldVersionUnparsed {
        base: Base,
        files: Vec<(String, Unparsed)>,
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
    NestedFunctions {
        count: usize,
    },

    // Added by `render/`, when an answer is larger than its budget.
    /// Explains the marker of a gap.
    Gaps,
    /// Each definition that was left out, with its lines.
    SourceLeftOut(Vec<(Symbol, RangeInclusive<u32>)>),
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
