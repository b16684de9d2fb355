//! Reads a JSON settings file exactly as its agent does, so that a file which the agent would reject is an error.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context as _, Result, ensure};
use jsonc_parser::Scanner;
use jsonc_parser::tokens::Token;
use serde_json::Value;

pub const BYTE_ORDER_MARK: char = '\u{feff}';

/// What an agent can read. None of them takes a trailing comma.
#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Json,
    JsonWithComments,
}

/// `None` if there is no such file.
pub fn read(path: &Path) -> Result<Option<String>> {
    match fs::read_to_string(path) {
        Ok(text) => Ok(Some(text)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error).with_context(|| format!("cannot read {}", path.display())),
    }
}

/// The object that a settings file's text holds.
pub fn parse(text: &str, syntax: Syntax) -> Result<Value> {
    let json = text.trim_start_matches(BYTE_ORDER_MARK);
    let value: Value = match syntax {
        Syntax::Json => serde_json::from_str(json)?,
        Syntax::JsonWithComments => serde_json::from_str(&without_comments(json))?,
    };
    ensure!(value.is_object(), "it does not hold a JSON object");
    Ok(value)
}

/// Turns each byte of a comment into a space, so that every position holds. Errors are left for the parser to report.
pub fn without_comments(json: &str) -> String {
    let mut scanner = Scanner::new(json, &Default::default());
    let mut blanked = json.to_owned();
    while let Ok(Some(token)) = scanner.scan() {
        if matches!(token, Token::CommentLine(_) | Token::CommentBlock(_)) {
            let comment = scanner.token_start()..scanner.token_end();
            let blank = |byte| if byte == b'\n' { '\n' } else { ' ' };
            let blanks: String = json[comment.clone()].bytes().map(blank).collect();
            blanked.replace_range(comment, &blanks);
        }
    }
    blanked
}
