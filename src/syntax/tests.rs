//! Checks the query files against what the code reads. tree-sitter accepts any capture and any `#set!`, so a mistyped
//! one would only be ignored.

use std::path::Path;

use tree_sitter::Query;

use super::model::outline::Kind;
use super::model::references::{ScopeKind, Space};
use super::parse::variant_named;
use crate::lang::dialect::{Depth, Dialect};

/// The words that one kind of query file may use, with white space between them. A capture may also be
/// `@definition.KIND` or `@scope.KIND`, or start with `_` if it only serves a predicate.
struct Vocabulary {
    captures: &'static str,
    settings: &'static str,
}

const DEFINITIONS: Vocabulary = Vocabulary {
    captures:
        "alias annotation body code comment decoration docstring embedded embedded.inner import imported
        landmark name namespace open qualifier title titled trailing value",
    settings: "bare_body body by_fields declaration declarator dotted only_by_value value",
};

const REFERENCES: Vocabulary = Vocabulary {
    captures: "accessor base block bound bound.name call call.whole condition const converts declarator declarator.parameters
        declarator.statement embedded embedded.inner exported field field.owner friend getter import.alias import.from
        import.glob import.tree injected item item.generic item.value listed module module.name module.path
        module.specifier named named.owner optional outer owner parameter parameter.declared parameter.type partial private property
        reassigned replaced
        reassigned.value rebinds result returned setter setter.owner static structural type type_parameter
        type_parameter.users used variable variable.after variable.block variable.statement variable.type variable.value variadic
        within",
    settings: "accessors after alias confined defines export_only first from_top gathered heading hoisted member name
        of_own_type or_field project refutable space step to_end unless_in value whole_file whole_scope",
};

/// The words of a query that the code does not read. A kind or a space that does not exist panics.
fn unknown_words(dialect: Dialect, source: &str, vocabulary: &Vocabulary) -> Vec<String> {
    let query = Query::new(&dialect.tree_sitter(), source).unwrap();
    let is_among = |words: &str, word: &str| words.split_whitespace().any(|it| it == word);
    let mut unknown = Vec::new();
    for capture in query.capture_names() {
        if let Some(kind) = capture.strip_prefix("definition.") {
            variant_named::<Kind>(kind);
        } else if let Some(kind) = capture.strip_prefix("scope.") {
            variant_named::<ScopeKind>(kind);
        } else if !capture.starts_with('_') && !is_among(vocabulary.captures, capture) {
            unknown.push(format!("@{capture}"));
        }
    }
    for pattern in 0..query.pattern_count() {
        for setting in query.property_settings(pattern) {
            let value = setting.value.as_deref().unwrap_or_default();
            match &*setting.key {
                key if !is_among(vocabulary.settings, key) => unknown.push(format!("#set! {key}")),
                "step" if !dialect.language().steps.contains_key(value) => {
                    unknown.push(format!("step {value}"))
                }
                "space" => _ = variant_named::<Space>(value),
                _ => {}
            }
        }
        // These are the predicates that tree-sitter does not know itself.
        for predicate in query.general_predicates(pattern) {
            unknown.push(format!("#{}", predicate.operator));
        }
    }
    unknown
}

#[test]
fn query_files_use_only_the_words_that_the_code_reads() {
    let mut checked = Vec::new();
    for dialect in Dialect::all() {
        for file in dialect.query_files(Depth::References) {
            if checked.contains(&file.path()) {
                continue;
            }
            checked.push(file.path());
            let vocabulary =
                if file.path().ends_with("definitions.scm") { &DEFINITIONS } else { &REFERENCES };
            let unknown = unknown_words(dialect, file.contents_utf8().unwrap(), vocabulary);
            assert_eq!(unknown, [""; 0], "in {}", file.path().display());
        }
    }
    assert_eq!(
        checked.len(),
        texts_in("queries").len(),
        "a query file belongs to no dialect, or has another name"
    );
}

#[test]
fn a_mistyped_word_in_a_query_is_found() {
    let python = Dialect::of("a.py", "").unwrap();
    let source = r#"((identifier) @varaible (#set! hoistd) (#set! step "itrate") (#sett! member))"#;
    assert_eq!(
        unknown_words(python, source, &REFERENCES),
        ["@varaible", "#set! hoistd", "step itrate", "#sett!"]
    );
}

#[test]
fn the_code_reads_each_word_that_a_query_may_use() {
    for (vocabulary, folder) in [(DEFINITIONS, "src/syntax/outline"), (REFERENCES, "src/syntax/lower")] {
        let code = texts_in(folder).concat() + &texts_in("src/syntax/parse").concat();
        for word in vocabulary.captures.split_whitespace().chain(vocabulary.settings.split_whitespace()) {
            assert!(code.contains(&format!("\"{word}\"")), "nothing in {folder} reads {word}");
        }
    }
}

/// The text of each file under a folder of this package.
fn texts_in(folder: &str) -> Vec<String> {
    let walk = walkdir::WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder));
    let files = walk.into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file());
    files.map(|file| std::fs::read_to_string(file.path()).unwrap()).collect()
}
