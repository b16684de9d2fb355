//! The answer of `press uses`: lists of places.

use std::ops::RangeInclusive;
use std::rc::Rc;

use crate::project::Text;
use crate::query::meaning::OtherMeanings;
use crate::query::note::Note;
use crate::query::symbol::Symbol;
use crate::query::usage::Use;

#[derive(Default)]
pub struct Uses {
    /// For each name in turn, the surest places first.
    pub lists: Vec<List>,
    /// The lines that have a name and are in no list.
    pub counted: Vec<Counted>,
    /// The definitions of a name that has too many for a list each.
    pub candidates: Vec<Symbol>,
    /// About single names. There may be any number of them.
    pub notes: Vec<Note>,
    /// About the whole answer.
    pub closing_notes: Vec<Note>,
}

impl Uses {
    /// Says so once, if any of the definitions is in a language that has no links.
    pub(super) fn add_unlinked(&mut self, definitions: &[Symbol]) {
        if !self.closing_notes.iter().any(|it| matches!(it, Note::NoLinks(_))) {
            self.closing_notes.extend(Note::of_unlinked(definitions));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.lists.is_empty() && self.counted.is_empty() && self.candidates.is_empty()
    }
}

pub struct Counted {
    /// Says what they are, and how to have them listed.
    pub note: Note,
    /// Each file's path, with its number of lines.
    pub files: Vec<(String, usize)>,
}

pub struct List {
    pub group: Group,
    /// By path with the tests last, and then in file order.
    pub places: Vec<Place>,
}

pub struct Place {
    pub at: Use,
    /// Of the whole file.
    pub text: Rc<Text>,
    /// The lines of the statement or the condition that it is in.
    pub statement: RangeInclusive<u32>,
}

/// What the places of one list have in common.
pub enum Group {
    /// They are resolved to this definition.
    Definition {
        symbol: Symbol,
        /// How many overloads the list covers, if each could be asked for alone.
        overloads: Option<usize>,
        /// The title of each route that it serves.
        routes: Vec<String>,
        /// How many more uses are in files that may not be read.
        withheld: usize,
    },
    /// They are resolved to a field or a variant of this type. `line` is where the type first names it.
    Field {
        owner: Symbol,
        name: String,
        line: Option<u32>,
    },
    /// They use a member that the definition overrides.
    Overridden(Symbol),
    /// They use the class that the definition constructs.
    Constructed(Symbol),
    /// They are methods of the same name, in a language where a type need not say which interfaces it implements.
    PossibleImplementations,
    /// They have the definition's name, and may or may not mean it.
    Unresolved,
    /// No one definition has this name, so they are all the places in code that have it.
    NoDefinition {
        name: String,
    },
    /// They are in code, and have this text, which is no single name.
    Literal {
        text: String,
    },
    /// They are in templates, in settings, or in a language that press does not parse.
    OtherFiles,
    /// They are in comments, or in strings with other words.
    Prose,
    Documents,
    /// They are in data, or in files that a tool wrote.
    Bulk,
    /// They have the name, and mean something else.
    Elsewhere(OtherMeanings),
}
