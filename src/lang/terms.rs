//! How a language writes calls, literals and functions: its file in `grammars/terms/`.
//!
//! A child is named as in [`super::forms`]. Dots join the steps to a deeper one.

use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::tables::Tables;
use crate::util::lazy_regex::LazyRegex;

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/grammars/terms");

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TermSyntax {
    /// By node kind. Of a kind that is absent, only what is inside it is known.
    pub nodes: FxHashMap<String, TermForm>,
    pub parameters: ParameterSyntax,
    #[serde(default)]
    pub calls: CallRules,
}

#[derive(Deserialize)]
#[serde(tag = "form", rename_all = "snake_case", deny_unknown_fields)]
pub enum TermForm {
    /// Its source is its value, less a symbol's colon.
    Text,
    /// A string or a sum, whose value is that of its children in a row. A sum has this `operator`.
    Joined {
        operator: Option<String>,
    },
    /// A quote, a comment or the like, which has no place among its siblings.
    Skipped,
    /// It stands for one child: `of`, or else its only one. With several it is a list.
    Inner {
        of: Option<String>,
    },
    List,
    /// A key and a value. With one child it stands for that.
    Pair,
    Spread,
    Name,
    Member {
        of: String,
        name: String,
    },
    Call(CallSyntax),
    /// Its child is a call that decorates the next function or class.
    Decorator,
    Function {
        name: Option<String>,
        parameters: Option<String>,
    },
    /// Several parameters that share a type.
    Parameters,
    Class,
    Block,
    Assignment {
        target: String,
        value: String,
    },
    /// Gives `target` each element of `value`.
    Loop {
        target: String,
        value: String,
    },
    /// What a function returns or a module exports: the child `of`, or else its first.
    Result {
        of: Option<String>,
    },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CallSyntax {
    /// What is called. Without it, the node's first word is, and its children are the arguments.
    pub of: Option<String>,
    /// The receiver, where the call's own node holds it.
    pub on: Option<String>,
    /// The list of arguments, if it is not the field `arguments`.
    pub arguments: Option<String>,
    /// A block after the arguments.
    pub block: Option<String>,
    #[serde(default)]
    pub decorates: bool,
}

/// Patterns for the text of one parameter. The first that fits says what it is.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ParameterSyntax {
    /// It takes no argument.
    pub skipped: Option<LazyRegex>,
    /// It takes the object that the function is called on.
    pub receiver: Option<LazyRegex>,
    /// It takes all other keywords.
    pub other_keywords: Option<LazyRegex>,
    /// It takes all other arguments.
    pub rest: Option<LazyRegex>,
    /// The parameters after it can only be given by keyword.
    pub last_positional: Option<LazyRegex>,
    /// These two may both fit.
    pub keyword_only: Option<LazyRegex>,
    pub optional: Option<LazyRegex>,
    /// Its group `name` is the parameter's name.
    pub name: LazyRegex,
}

/// What decides whether a call or a name certainly fails.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CallRules {
    /// The extensions of the files in which any number of arguments will do.
    pub unchecked_extensions: Vec<String>,
    /// More arguments than parameters are no error.
    pub allows_extra: bool,
    /// A keyword can give a parameter that also has a position. Otherwise keywords that none takes are one argument.
    pub names_positionals: bool,
    /// A call that is the only argument may give several.
    pub passes_tuples: bool,
    /// The only decorators that leave a function's parameters as they are. If it is empty, all do.
    pub plain_decorators: Vec<String>,
    /// Code with one of these in it may expect the error.
    pub tolerant: Vec<String>,
    /// A file with a line that fits the first, and not the second, may have names that it does not write out.
    pub dynamic_module: Option<LazyRegex>,
    pub except_in_module: Option<LazyRegex>,
    /// So may a type with such a line.
    pub dynamic_type: Option<LazyRegex>,
    /// A line outside functions that has one of these may make names, so it matters if a change adds one.
    pub generating: Vec<String>,
    /// The names that exist without a definition, with spaces between them. Without a list, any name may.
    pub built_in: Option<String>,
}

/// `None` for a language that has no such file.
pub fn named(language: &str) -> Option<&'static TermSyntax> {
    static ALL: LazyLock<Tables<TermSyntax>> = LazyLock::new(|| Tables::of(&FILES));
    ALL.get(language)
}
