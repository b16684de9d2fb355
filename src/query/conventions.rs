//! What the queries know of particular languages and their tools. No other file in `query/` names a language.

use std::sync::LazyLock;

use regex::Regex;

use super::symbol::Symbol;
use crate::index::is_source_path;
use crate::resolve::paths::stem;
use crate::syntax::model::outline::Kind;
use crate::util::text::{accessor_name, file_name, is_word_part, terms};

/// Starts the name of a private member in JavaScript.
const PRIVATE_MARK: char = '#';
/// The words by which the name of a file of tests may differ from that of the file that it tests.
const TEST_WORDS: [&str; 5] = ["test", "tests", "spec", "unittest", "controller"];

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

/// `price-tag`, for the component `PriceTag`.
pub fn kebab_tag(symbol: &Symbol) -> Option<String> {
    let words = terms(symbol.own_name().filter(|_| symbol.is_kind(|kind| kind == Kind::Component))?);
    (words.len() > 1).then(|| words.join("-"))
}

/// The other words by which code may use a member of `owner`, or the component that is `owner` itself.
pub fn other_spellings(owner: &Symbol, name: &str) -> Vec<String> {
    if !owner.language().names.accessors {
        return Vec::from_iter(kebab_tag(owner));
    }
    if owner.is_kind(Kind::is_function) || name.starts_with(char::is_uppercase) {
        return Vec::new();
    }
    ["get", "is", "set"].iter().map(|prefix| accessor_name(prefix, name)).filter(|it| it != name).collect()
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

/// Python prints a traceback from the outermost call inwards, and the other languages from the innermost.
pub fn has_innermost_frame_last(trace: &str) -> bool {
    trace.contains("File \"") || trace.contains(".py:")
}

/// `story` for `stories`, by the usual rules of English.
pub fn singular(plural: &str) -> String {
    if let Some(stem) = plural.strip_suffix("ies") {
        return format!("{stem}y");
    }
    let ends_in_es = ["sses", "xes", "ches", "shes", "uses"].iter().any(|end| plural.ends_with(end));
    plural.strip_suffix(if ends_in_es { "es" } else { "s" }).unwrap_or(plural).to_owned()
}

/// The last word of the name by which a file is imported: `cart` for `cart.ts` and for `cart/__init__.py`.
pub fn module_name(path: &str) -> &str {
    let mut parts = path.rsplit('/').map(|part| part.split('.').next().unwrap_or(part));
    let own = parts.next().unwrap_or_default();
    if ["index", "__init__", "mod"].contains(&own) { parts.next().unwrap_or(own) } else { own }
}

/// The words of a file's name that say what it is about: `cart` for `test_cart.py` and `cart.spec.ts`.
pub fn subject_of(name: &str) -> Vec<String> {
    let mut words = terms(stem(name));
    words.retain(|word| !TEST_WORDS.contains(&word.as_str()));
    words
}

/// A template's path below its folder of templates.
fn template_path(path: &str) -> &str {
    let below = |folder| path.rsplit_once(folder).map(|(_, rest)| rest);
    below("templates/").or(below("views/")).unwrap_or(file_name(path))
}

/// What code may call a template: `shop/cart.html`, `shop/cart`, `shop.cart` or `cart`. Code that builds its name may
/// have only a first word of it.
pub fn template_names(path: &str) -> Vec<String> {
    let whole = template_path(path);
    let name = file_name(whole).split('.').next().unwrap_or_default();
    // Rails leaves out the underscore of a partial.
    let bare = name.trim_start_matches('_');
    let with_folder = format!("{}{bare}", &whole[..whole.len() - file_name(whole).len()]);
    let mut names = vec![whole.to_owned(), with_folder.replace('/', "."), with_folder, bare.to_owned()];
    names.extend(bare.match_indices('-').map(|(at, _)| bare[..at].to_owned()));
    names.sort();
    names.dedup();
    names
}

/// Rails renders `views/carts/show.html.erb` for the method `show` in `carts_controller.rb`.
pub fn action_of_template(path: &str) -> Option<(String, &str)> {
    let (folder, name) = template_path(path).rsplit_once('/').filter(|(_, name)| !name.starts_with('_'))?;
    let controller = if folder == "layouts" { "application" } else { folder };
    let file = if folder.ends_with("_mailer") {
        format!("{folder}.rb")
    } else {
        format!("{controller}_controller.rb")
    };
    Some((file, name.split('.').next()?))
}
