//! A language as data: its file in `grammars/code/`.

use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::Kind;
use super::forms::{DeclaratorForm, ExpressionForm, ImportForm, MentionForm, PatternForm};
use super::rules::{Conditions, Modules, Names, Overloads};
use super::tables::Tables;
use crate::util::lazy_regex::LazyRegex;

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/grammars/code");

/// Every field may be left out.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    /// Openings that make a comment the documentation of the definition below it.
    pub doc_comments: Vec<String>,
    /// The opening of a comment that runs to the end of its line, if a long run of those is slow to parse.
    pub line_comment: Option<String>,
    /// The letters that may stand before a docstring's opening quote.
    pub string_prefixes: Vec<char>,
    /// A variable whose value is a node of one of these kinds is a definition of the kind given.
    pub values: FxHashMap<String, Kind>,
    /// Nodes that may stand between a variable and a function, as in `memo(function View() {…})`.
    pub wrappers: Vec<String>,
    /// Functions that run the function given to them, and do not return one like it.
    pub callback_runners: Vec<String>,
    /// Patterns for the functions that give back a component which renders their first argument.
    pub component_wrappers: Vec<String>,
    /// Parts of the attributes that make a definition a test, or a module of tests.
    pub test_marks: Vec<String>,
    /// Under one of these names, a function or class that has a name of its own goes by that.
    pub placeholder_names: Vec<String>,
    /// Tried in turn on a file that does not parse, or before the first parse if they say so.
    pub repairs: Vec<Repair>,
    pub mending: Mending,
    /// The file that declares the standard library's containers, in the language itself.
    pub library: Option<String>,
    /// Its files in `grammars/frameworks/`.
    pub frameworks: Vec<String>,
    pub modules: Modules,
    pub names: Names,
    /// How an argument fits a parameter, for a language with `names.overloaded`.
    pub overloads: Option<Overloads>,
    pub conditions: Conditions,
    /// The members that a word in a type's attributes gives it.
    pub derives: FxHashMap<String, Vec<String>>,
    /// By node kind. A kind that is absent has an unknown value.
    pub expressions: FxHashMap<String, ExpressionForm>,
    /// By node kind. A kind that is absent binds nothing.
    pub patterns: FxHashMap<String, PatternForm>,
    /// By node kind. A kind that is absent is the declared name.
    pub declarators: FxHashMap<String, DeclaratorForm>,
    /// By node kind. A kind that is absent is a plain path.
    pub imports: FxHashMap<String, ImportForm>,
    /// By node kind. A kind that is absent is no name, and leaves the names inside it as they are.
    pub mentions: FxHashMap<String, MentionForm>,
    /// The methods that an operation such as iteration calls, in order.
    pub steps: FxHashMap<String, Vec<String>>,
}

/// Valid code that the grammar rejects. Each group of `pattern` is overwritten at equal length.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Repair {
    pub pattern: LazyRegex,
    /// A match that has this in it is left as it is.
    pub unless: Option<LazyRegex>,
    /// What each group in turn is overwritten with, padded with spaces. The last serves for all further groups.
    #[serde(default)]
    pub with: Vec<String>,
    #[serde(default)]
    pub when: Occasion,
    /// Line breaks are overwritten too.
    #[serde(default)]
    pub joins_lines: bool,
}

/// What it takes to parse a file in parts, beside the rules of `grammars/layout.toml`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Mending {
    /// What code must start with.
    pub opening: String,
    /// A statement to stand for one that is left out, where nothing closes a block.
    pub filler: String,
    /// The kinds of node that are left as they are if their bounds are right. They are the functions of a language
    /// whose grammar often rejects valid code.
    pub trusted: Vec<String>,
    /// The word that closes a block, if the grammar takes one too many for a name.
    pub closing_word: Option<String>,
    /// Matches a string or a comment, where a line in brackets may have any indentation.
    pub prose: Option<LazyRegex>,
}

impl Mending {
    /// Whether an error is as likely to be the grammar's as the code's.
    pub fn often_rejects(&self) -> bool {
        !self.trusted.is_empty()
    }
}

/// When a repair is made.
#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Occasion {
    /// Before the first parse, as the grammar would take the code for something else.
    Always,
    /// Throughout a file that has an error.
    #[default]
    Error,
    /// Only next to an error, as it may take out code that was understood.
    NearError,
}

/// The language with this name. Only its own file is read, the first time that it is asked for.
pub fn named(name: &str) -> &'static Language {
    static ALL: LazyLock<Tables<Language>> = LazyLock::new(|| Tables::of(&FILES));
    ALL.get(name).expect("built-in language file")
}

impl Language {
    /// The source of the file that `library` names.
    pub fn library_text(&self) -> Option<&'static str> {
        let file = FILES.get_file(self.library.as_ref()?).expect("built-in library");
        file.contents_utf8()
    }
}
