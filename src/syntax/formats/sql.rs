//! The tables, views and routines that SQL creates.
//!
//! No one grammar reads every dialect, and all that is needed is each statement's first words and its end.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::parts::{Found, Part};
use crate::syntax::model::outline::Kind;

/// What a `CREATE` may make, and the kind of definition that is.
const OBJECTS: [(&str, Kind); 8] = [
    ("table", Kind::Table),
    ("view", Kind::View),
    ("function", Kind::Function),
    ("procedure", Kind::Function),
    ("proc", Kind::Function),
    ("trigger", Kind::Function),
    ("type", Kind::Type),
    ("domain", Kind::Type),
];
/// A `CREATE` with one of these before any of those makes nothing that press names.
const OTHER_OBJECTS: [&str; 9] =
    ["index", "sequence", "schema", "policy", "rule", "extension", "on", "as", "("];
/// The most words between `CREATE` and what it makes, as in MySQL's `ALGORITHM = MERGE DEFINER = a@b SQL SECURITY …`.
const MAX_MODIFIERS: usize = 16;
/// After `END`, these close a block that no `BEGIN` opened.
const UNCOUNTED_BLOCKS: [&str; 5] = ["if", "loop", "while", "repeat", "for"];
/// After `BEGIN`, these start a transaction and no block.
const TRANSACTION_WORDS: [&str; 4] = ["tran", "transaction", "distributed", ";"];

#[derive(Clone)]
struct Token<'a> {
    text: &'a str,
    start: usize,
    starts_line: bool,
    is_indented: bool,
}

impl Token<'_> {
    fn is(&self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word)
    }

    fn is_any(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.is(word))
    }

    fn bytes(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

pub fn definitions(text: &str) -> Found {
    let tokens = tokens(text);
    let mut parts = Vec::new();
    let mut at = 0;
    while at < tokens.len() {
        let starts_statement = tokens[at].starts_line || tokens[at - 1].is(";");
        let found = if starts_statement && tokens[at].is("create") { created(&tokens[at..]) } else { None };
        match found {
            Some((part, length)) => {
                parts.push(part);
                at += length;
            }
            None => at += 1,
        }
    }
    Found { parts, unparsed: Vec::new() }
}

/// Without comments. A string, a quoted name and a body in dollar quotes are one token each.
fn tokens(text: &str) -> Vec<Token<'_>> {
    // mysqldump puts parts of a statement in comments such as `/*!50001 … */`, which MySQL runs.
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r#"(?xs)
            /\*![0-9]* | \*/ | --[^\n]* | \#\ [^\n]* | /\*.*?\*/
            # A backslash before a quote escapes it in MySQL alone, and there a word follows.
            | '(?: \\[^'] | \\'[A-Za-z] | [^'] )*'
            | "[^"\n]*" | `[^`\n]*` | \[[^\]\n]*\] | \$[A-Za-z_]*\$
            | [\#@]?[A-Za-z0-9_[^\x00-\x7f]]+ | [^\ \t\r\n]"#;
        Regex::new(pattern).expect("a valid pattern")
    });
    let mut tokens: Vec<Token<'_>> = Vec::new();
    // In MySQL, `DELIMITER $$` makes `$$` the end of a statement, and no quote.
    let mut delimiter = "";
    let mut at = 0;
    while let Some(found) = TOKEN.find_at(text, at) {
        let (start, word) = (found.start(), found.as_str());
        at = found.end();
        if tokens.last().is_some_and(|last| last.starts_line && last.is("delimiter")) {
            delimiter = word;
        }
        if word.len() > 1 && word.starts_with('$') && word != delimiter {
            at += text[at..].find(word).map_or(0, |end| end + word.len());
        }
        let is_comment = ["--", "/*", "*/", "# "].iter().any(|opening| word.starts_with(opening));
        if !is_comment {
            let after_last = tokens.last().map_or(0, |last| last.bytes().end);
            let starts_line = tokens.is_empty() || text[after_last..start].contains('\n');
            let is_indented = text[..start].ends_with([' ', '\t']);
            tokens.push(Token { text: &text[start..at], start, starts_line, is_indented });
        }
    }
    tokens
}

/// What the statement that starts with these tokens creates, and how many tokens it has.
fn created(tokens: &[Token<'_>]) -> Option<(Part, usize)> {
    let kind_of = |token: &Token<'_>| OBJECTS.iter().find(|(word, _)| token.is(word)).map(|(_, kind)| *kind);
    let names_object =
        |token: &Token<'_>| kind_of(token).is_some() || token.is_any(&OTHER_OBJECTS) || token.is(";");
    let object = tokens.iter().take(MAX_MODIFIERS).position(names_object)?;
    let kind = kind_of(&tokens[object])?;
    let mut at = object + 1;
    while tokens.get(at)?.is_any(&["if", "not", "exists"]) {
        at += 1;
    }
    let unquoted = |token: &Token<'_>| token.text.trim_matches(['"', '`', '[', ']', '\'']).to_owned();
    let mut qualifiers = Vec::new();
    while tokens.get(at + 1).is_some_and(|next| next.is(".")) && at + 2 < tokens.len() {
        qualifiers.push(unquoted(&tokens[at]));
        at += 2;
    }
    let name = &tokens[at];
    if !name.text.contains(char::is_alphanumeric) {
        return None;
    }
    let length = at + statement_length(&tokens[at..], kind == Kind::Function);
    let part = Part {
        kind,
        name: unquoted(name),
        qualifier: (!qualifiers.is_empty()).then(|| qualifiers.join(".")),
        bytes: tokens[0].start..tokens[length - 1].bytes().end,
        name_byte: name.start,
    };
    Some((part, length))
}

/// How many tokens a statement has from its name on. A routine's body has semicolons of its own.
fn statement_length(tokens: &[Token<'_>], is_routine: bool) -> usize {
    let mut depth = 0;
    // After `AS` or `IS`, a body with no quotes and no `BEGIN` yet may be declarations, or run to the batch's end.
    let mut is_in_bare_body = false;
    for (at, token) in tokens.iter().enumerate().skip(1) {
        let next = tokens.get(at + 1);
        let is_next = |words: &[&str]| next.is_some_and(|next| next.is_any(words));
        let is_alone = token.starts_line && next.is_none_or(|next| next.starts_line);
        // SQL Server needs no semicolon, and ends a batch with `GO`. Oracle ends one with a slash.
        let ends_batch =
            (is_alone && token.is_any(&["go", "/"])) || (token.starts_line && token.is("delimiter"));
        let starts_another = token.starts_line && !token.is_indented && token.is("create") && depth == 0;
        if ends_batch || starts_another {
            return at;
        }
        if token.is(";") && depth == 0 && !is_in_bare_body {
            return at + 1;
        }
        if !is_routine {
            continue;
        }
        if token.is_any(&["as", "is"]) && depth == 0 && next.is_some_and(|it| it.starts_line) {
            is_in_bare_body |= next.is_some_and(|it| !it.text.starts_with(['$', '\'']));
        } else if (token.is("begin") && !is_next(&TRANSACTION_WORDS))
            || (token.is("case") && !tokens[at - 1].is("end"))
        {
            depth += 1;
        } else if token.is("end")
            && depth > 0
            && !next.is_some_and(|it| !it.starts_line && it.is_any(&UNCOUNTED_BLOCKS))
        {
            depth -= 1;
            // MySQL's own delimiter follows the last `END`.
            if depth == 0 && is_next(&["$$", "/", "|"]) {
                return at + 1;
            }
        }
    }
    tokens.len()
}
