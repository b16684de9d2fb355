//! Checks the query files against what the code reads, as a mistyped capture or `#set!` would only be ignored. And it
//! checks press's own tree, and its matching of them, against tree-sitter's.

use std::ops::Range;
use std::path::Path;

use tree_sitter::{Parser, Query, QueryCursor, StreamingIterator, Tree};

use super::model::outline::Kind;
use super::model::references::{ScopeKind, Space};
use super::parse::flat_tree::FlatTree;
use super::parse::{matching, variant_named};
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

fn found<'a>(pattern: usize, captures: impl Iterator<Item = (&'a str, Range<usize>)>) -> Found {
    let mut captures: Vec<_> =
        captures.map(|(name, bytes)| (name.to_owned(), bytes.start, bytes.end)).collect();
    captures.sort();
    (pattern, captures)
}

fn found_by_tree_sitter(query: &Query, tree: &Tree, text: &str) -> Vec<Found> {
    let mut all = Vec::new();
    let mut cursor = QueryCursor::new();
    let mut matches = cursor.matches(query, tree.root_node(), text.as_bytes());
    while let Some(it) = matches.next() {
        let name = |index: u32| query.capture_names()[index as usize];
        all.push(found(
            it.pattern_index,
            it.captures().iter().map(|it| (name(it.index), it.node.byte_range())),
        ));
    }
    all
}

fn found_by_press(dialect: Dialect, tree: &Tree, text: &str) -> Vec<Found> {
    let flat = FlatTree::of(tree, dialect.node_names());
    let matches = matching::matches(dialect.query(Depth::References), &flat, text.as_bytes());
    matches
        .iter()
        .map(|it| found(it.pattern, it.captures().map(|(name, node)| (name, node.byte_range()))))
        .collect()
}

fn parsed(dialect: Dialect, text: &str) -> Tree {
    let mut parser = Parser::new();
    parser.set_language(&dialect.tree_sitter()).unwrap();
    parser.parse(text, None).unwrap()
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
            let tree = parsed(dialect, text);
            let mut own = found_by_press(dialect, &tree, text);
            let mut theirs = found_by_tree_sitter(&query, &tree, text);
            own.sort();
            theirs.sort();
            assert_eq!(own, theirs, "in {path}:\n{text}");
            compared += own.len();
        }
    }
    assert!(compared > 5_000, "{compared}");
}

#[test]
fn a_flat_tree_has_the_parents_siblings_and_fields_of_tree_sitters() {
    let mut compared = 0;
    for (path, text) in sample_sources() {
        let Some(dialect) = Dialect::of(&path, &text) else { continue };
        let grammar = dialect.tree_sitter();
        let tree = parsed(dialect, &text);
        let flat = FlatTree::of(&tree, dialect.node_names());
        let mut pending = vec![(flat.root(), tree.root_node())];
        while let Some((own, theirs)) = pending.pop() {
            let mut pairs = vec![
                ("itself", Some(own), Some(theirs)),
                ("parent", own.parent(), theirs.parent()),
                ("previous", own.prev_sibling(), theirs.prev_sibling()),
                ("next", own.next_named_sibling(), theirs.next_named_sibling()),
            ];
            for field in (1..=grammar.field_count() as u16).filter_map(|id| grammar.field_name_for_id(id)) {
                pairs.push((field, own.child_by_field_name(field), theirs.child_by_field_name(field)));
            }
            for (relation, a, b) in pairs {
                let a = a.map(|it| (it.kind(), it.byte_range()));
                let b = b.map(|it| (it.kind(), it.byte_range()));
                // tree-sitter gives the children of an error their fields only through a cursor.
                assert!(
                    a == b || own.is_error(),
                    "{relation} of {}: {a:?} for {b:?}, in\n{text}",
                    own.kind()
                );
            }
            pending.extend(own.children().zip(theirs.children(&mut theirs.walk())));
            compared += 1;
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
