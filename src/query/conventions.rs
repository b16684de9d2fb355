//! What the queries know of particular languages and their tools. No other file in `query/` names a language.

use std::sync::LazyLock;

use regex::Regex;

use crate::index::is_source_path;
use crate::syntax::model::outline::Outline;
use crate::util::text::is_word_part;

/// Starts the name of a private member in JavaScript.
const PRIVATE_MARK: char = '#';

/// Splits a test's name as pytest prints it, `path.py::Class::name`, into the path and the rest.
pub fn split_pytest_id(written: &str) -> Option<(&str, &str)> {
    written.split_once("::").filter(|(path, _)| is_source_path(path))
}

/// Turns `A::b`, `A\b`, `A#b`, `A->b`, `(*A).b` and `A.b()` into `A.b`.
pub fn dotted(name: &str) -> String {
    static SEPARATOR: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"::|\\|(?-u:\b)(?:#|->)(?-u:\b)|\)\.").expect("a valid pattern"));
    // In C++, the brackets of `operator()` are part of its name.
    let name = if name.ends_with("operator()") { name } else { name.trim_end_matches("()") };
    let name = name.replace("(*", "");
    SEPARATOR.replace_all(name.trim_start_matches('('), ".").trim_start_matches('.').to_owned()
}

/// Turns `Query.fetch` into JavaScript's `Query.#fetch`. People leave the `#` out, as a shell takes it for a comment.
pub fn private_spelling(name: &str) -> Option<String> {
    if name.contains(PRIVATE_MARK) {
        return None;
    }
    Some(match name.rsplit_once('.') {
        Some((owner, member)) => format!("{owner}.{PRIVATE_MARK}{member}"),
        None => format!("{PRIVATE_MARK}{name}"),
    })
}

pub fn without_private_mark(name: &str) -> &str {
    name.trim_start_matches(PRIVATE_MARK)
}

pub fn ends_with_private_mark(text: &str) -> bool {
    text.ends_with(PRIVATE_MARK)
}

/// The word to search the text for, to find where a definition is used. `None` for an operator.
pub fn word_for(name: &str) -> Option<&str> {
    is_identifier(name).then(|| as_called(name))
}

/// Whether it is one name, and no text with other words or punctuation. Ruby's may end in `?` or `!`.
pub fn is_single_name(name: &str) -> bool {
    let bare = name.trim_start_matches([PRIVATE_MARK, '@']).trim_end_matches(['?', '!']);
    is_identifier(bare) && bare.chars().all(|letter| is_word_part(letter) || letter == '$')
}

/// Python marks a private name with `_`, and JavaScript with `#`.
pub fn looks_private(name: &str) -> bool {
    name.starts_with(['_', PRIVATE_MARK])
}

/// A definition's name as its callers write it: Ruby's `size=` is called by `a.size = 1`.
pub fn as_called(name: &str) -> &str {
    match name.strip_suffix('=') {
        // In C++, `operator=` is no setter.
        Some(attribute) if attribute.ends_with(is_word_part) && attribute != "operator" => attribute,
        _ => name,
    }
}

/// Whether a name can be searched for in text, which an operator's cannot. `$` is a letter in JavaScript and PHP.
pub fn is_identifier(name: &str) -> bool {
    name.contains(|letter: char| !letter.is_numeric() && (is_word_part(letter) || letter == '$'))
}

/// `_` and `$` have no letters, and yet they are common names, as in gettext and jQuery.
pub fn is_name_without_letters(name: &str) -> bool {
    name == "_" || name == "$"
}

/// Whether code may call a file, or a folder on its path, by this module name.
pub fn is_module_of(module: &str, path: &str) -> bool {
    // In Rust, `crate` is the root of every file, and the folder `my-crate` is written `my_crate`.
    module == "crate" || path.split(['/', '.']).any(|part| part.replace('-', "_") == module)
}

/// A test in C is often a program of its own, whose functions may have any name.
pub fn is_program(outline: &Outline) -> bool {
    outline.symbols().any(|(_, definition)| definition.name == "main")
}

/// Python prints a traceback from the outermost call inwards, and the other languages from the innermost.
pub fn has_innermost_frame_last(trace: &str) -> bool {
    trace.contains("File \"") || trace.contains(".py:")
}
