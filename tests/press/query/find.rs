use insta::assert_snapshot;

use super::{parser_project, printed};
use crate::sandbox::Sandbox;

fn best_match(sandbox: &Sandbox, query: &[&str]) -> String {
    let rows = sandbox.rows(&[&["find", "--json"], query].concat());
    rows[0]["qualified_name"].as_str().unwrap().to_owned()
}

#[test]
fn an_exact_name_is_followed_by_looser_matches_only_on_request() {
    let sandbox = parser_project();
    assert_snapshot!(printed(&sandbox, &["find", "parse_header"]), @"core.py:1-3 function parse_header  def parse_header(raw)");
    assert_snapshot!(printed(&sandbox, &["find", "parse_header", "--fuzzy"]), @r"
    core.py:1-3 function parse_header  def parse_header(raw)
    core.py:5-6 function parse  def parse(raw)
    core.py:9-9 method HeaderParser.parse  def parse(self)
    app.py:2-4 function main  def main()
    core.py:8-9 class HeaderParser  class HeaderParser
    ");
    assert_snapshot!(printed(&sandbox, &["find", "parse_header", "--fuzzy", "--limit", "1"]), @r"
    core.py:1-3 function parse_header  def parse_header(raw)
    --- stderr
    press: there are more than 1. Raise --limit for them
    ");
}

#[test]
fn a_symbol_is_found_by_its_name_its_kind_its_words_or_its_doc() {
    let sandbox = parser_project();
    assert_eq!(best_match(&sandbox, &["HeaderParser.parse"]), "HeaderParser.parse");
    assert_eq!(best_match(&sandbox, &["parse", "--kind", "method"]), "HeaderParser.parse");
    assert_eq!(best_match(&sandbox, &["header", "parser"]), "HeaderParser");
    assert_eq!(best_match(&sandbox, &["cookie"]), "parse_header");
}

#[test]
fn one_typo_is_forgiven() {
    let sandbox = parser_project();
    assert_eq!(best_match(&sandbox, &["parse_haeder"]), "parse_header");
    assert_eq!(best_match(&sandbox, &["unusd"]), "unused");
}

#[test]
fn the_syntax_of_a_search_engine_is_taken_literally() {
    let sandbox = parser_project();
    for query in ["(unused", "name:unused^", "\"unused* AND", "[unused TO}"] {
        assert_eq!(best_match(&sandbox, &[query]), "unused", "{query}");
    }
    assert_snapshot!(printed(&sandbox, &["find", "*"]), @r#"
    --- stderr
    press: no symbol matches "*"
    "#);
}
