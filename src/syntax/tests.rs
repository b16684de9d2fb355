//! Checks the query files against what the code reads, as a mistyped capture or `#set!` would only be ignored. And it
//! checks press's own matching of them against tree-sitter's.

use std::path::Path;
use std::time::{Duration, Instant};

use tree_sitter::{Node, Query, QueryCursor, StreamingIterator};

use super::model::outline::Kind;
use super::model::references::{ScopeKind, Space};
use super::parse::{Parsed, variant_named, with_matches};
use crate::lang::dialect::{Depth, Dialect};
use crate::lang::tree_query::TreeQuery;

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

/// A match's pattern, and its captures with their first and last bytes.
type Found = (usize, Vec<(String, usize, usize)>);

fn found<'a, 'b>(pattern: usize, captures: impl Iterator<Item = (&'a str, Node<'b>)>) -> Found {
    let mut captures: Vec<_> =
        captures.map(|(name, node)| (name.to_owned(), node.start_byte(), node.end_byte())).collect();
    captures.sort();
    (pattern, captures)
}

fn found_by_tree_sitter(query: &Query, parsed: &Parsed<'_>) -> Vec<Found> {
    let mut all = Vec::new();
    let mut cursor = QueryCursor::new();
    for tree in parsed.embedded.values().chain([&parsed.tree]) {
        let mut matches = cursor.matches(query, tree.root(), parsed.text.as_bytes());
        while let Some(it) = matches.next() {
            let captures = it.captures().iter().map(|it| (query.capture_names()[it.index as usize], it.node));
            all.push(found(it.pattern_index, captures));
        }
    }
    all
}

/// The files of the resolver's cases, each with its path.
fn sample_sources() -> Vec<(String, String)> {
    let mut sources = Vec::new();
    for page in texts_in("fixtures/resolve") {
        for block in page.split("```").skip(1).step_by(2) {
            let (heading, text) = block.split_once('\n').unwrap();
            sources.push((heading.rsplit(' ').next().unwrap().to_owned(), text.to_owned()));
        }
    }
    sources
}

#[test]
fn press_finds_the_matches_that_tree_sitter_finds() {
    let sources = sample_sources();
    let mut compared = 0;
    for dialect in Dialect::all() {
        let files = dialect.query_files(Depth::References);
        let source: String = files.iter().filter_map(|it| it.contents_utf8()).collect();
        let query = Query::new(&dialect.tree_sitter(), &source).unwrap();
        for (path, text) in sources.iter().filter(|(path, text)| Dialect::of(path, text) == Some(dialect)) {
            let both = |parsed: &Parsed<'_>| {
                let own: Vec<Found> =
                    parsed.matches.iter().map(|it| found(it.pattern, it.captures())).collect();
                (own, found_by_tree_sitter(&query, parsed))
            };
            let deadline = Instant::now() + Duration::from_secs(600);
            let (mut own, mut theirs) =
                with_matches(dialect, Depth::References, text, deadline, both).unwrap();
            own.sort();
            theirs.sort();
            assert_eq!(own, theirs, "in {path}:\n{text}");
            compared += own.len();
        }
    }
    assert!(compared > 5_000, "{compared}");
}

#[test]
fn a_pattern_that_press_cannot_match_is_refused_with_its_line() {
    let python = Dialect::of("a.py", "").unwrap().tree_sitter();
    let error = |source| format!("{:#}", TreeQuery::read(&python, &[source]).err().unwrap());
    assert_eq!(
        error("(block (expression))"),
        "in the pattern that starts with (block (expression)): no node of a tree has the kind expression"
    );
    assert!(error("(block (call)+)").ends_with("a pattern cannot go on with +)"));
    assert!(error("((comment) (call))").ends_with("Put them in a parent, as in (_ A . B)"));
    assert!(error("(call").ends_with("a pattern cannot go on with "));
}

/// The text of each file under a folder of this package.
fn texts_in(folder: &str) -> Vec<String> {
    let walk = walkdir::WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder));
    let files = walk.into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file());
    files.map(|file| std::fs::read_to_string(file.path()).unwrap()).collect()
}
