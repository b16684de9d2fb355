//! Edits JSON text in place, so that every byte outside the edit stays, and removing undoes adding.

use std::ops::Range;

use anyhow::{Context as _, Result, ensure};
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ast};
use serde::Serialize;
use serde_json::Value;
use serde_json::ser::{PrettyFormatter, Serializer};

/// Places in it are JSON pointers, such as `/hooks/Stop/0`.
pub struct Document {
    pub text: String,
    pub value: Value,
    syntax: Syntax,
}

/// What the agent can read.
#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Json,
    JsonWithComments,
}

/// With a space for each byte of a comment. What is wrong in the text is left for the parser to report.
fn without_comments(json: &str) -> String {
    let (mut scanner, mut blanked) = (Scanner::new(json, &Default::default()), json.to_owned());
    while let Ok(Some(token)) = scanner.scan() {
        if matches!(token, Token::CommentLine(_) | Token::CommentBlock(_)) {
            let comment = scanner.token_start()..scanner.token_end();
            let blank = |byte| if byte == b'\n' { '\n' } else { ' ' };
            blanked.replace_range(comment.clone(), &json[comment].bytes().map(blank).collect::<String>());
        }
    }
    blanked
}

/// An object or array: its bytes, and each member's key and bytes.
struct Container {
    bytes: Range<usize>,
    children: Vec<(String, Range<usize>)>,
}

impl Document {
    pub fn parse(text: String, syntax: Syntax) -> Result<Self> {
        let json = text.trim_start_matches('\u{feff}');
        let value: Value = match syntax {
            Syntax::Json => serde_json::from_str(json)?,
            Syntax::JsonWithComments => serde_json::from_str(&without_comments(json))?,
        };
        ensure!(value.is_object(), "it does not hold a JSON object");
        Ok(Self { text, value, syntax })
    }

    pub fn get(&self, pointer: &str) -> Option<&Value> {
        self.value.pointer(pointer)
    }

    fn container(&self, pointer: &str) -> Result<Container> {
        let json = self.text.trim_start_matches('\u{feff}');
        let shifted = |range: jsonc_parser::common::Range| {
            range.start + self.text.len() - json.len()..range.end + self.text.len() - json.len()
        };
        let root = jsonc_parser::parse_to_ast(json, &Default::default(), &Default::default())?
            .value
            .context("it is empty")?;
        let found = pointer.split('/').skip(1).try_fold(&root, |outer, step| match outer {
            // Of two equal keys, the later one counts.
            ast::Value::Object(object) => {
                object.properties.iter().rfind(|it| it.name.as_str() == step).map(|it| &it.value)
            }
            ast::Value::Array(array) => array.elements.get(step.parse::<usize>().ok()?),
            _ => None,
        });
        let children = match found {
            Some(ast::Value::Object(object)) => {
                object.properties.iter().map(|it| (it.name.as_str().to_owned(), shifted(it.range))).collect()
            }
            Some(ast::Value::Array(array)) => array
                .elements
                .iter()
                .enumerate()
                .map(|(index, it)| (index.to_string(), shifted(it.range())))
                .collect(),
            _ => anyhow::bail!("{pointer} is neither an object nor a list"),
        };
        Ok(Container { bytes: shifted(found.map_or(root.range(), Ranged::range)), children })
    }

    /// The edits are in the order of the text.
    fn splice(&mut self, edits: &[(Range<usize>, &str)]) -> Result<()> {
        edits.iter().rev().for_each(|(bytes, with)| self.text.replace_range(bytes.clone(), with));
        *self = Self::parse(std::mem::take(&mut self.text), self.syntax)?;
        Ok(())
    }

    /// Where the white space that ends at `end` starts.
    fn space_before(&self, end: usize) -> usize {
        self.text[..end].trim_end().len()
    }

    /// The comma between two members.
    fn comma(&self, first: &Range<usize>, second: &Range<usize>) -> Result<usize> {
        Ok(first.end + without_comments(&self.text[first.end..second.start]).find(',').context("no comma")?)
    }

    /// Adds to the end of an object, or without a key of a list, laid out like its neighbours.
    pub fn append(&mut self, pointer: &str, key: Option<&str>, value: &Value) -> Result<()> {
        let (expected, is_right): (_, fn(&Value) -> bool) =
            if key.is_some() { ("an object", Value::is_object) } else { ("a list", Value::is_array) };
        ensure!(self.get(pointer).is_some_and(is_right), "{pointer} is not {expected}");
        let Container { bytes, children } = self.container(pointer)?;
        let line_end = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        let indentation =
            |line: &str| line[..line.len() - line.trim_start_matches([' ', '\t']).len()].to_owned();
        let members = self.text.lines().filter(|line| line.trim_start().starts_with('"'));
        let step = members.map(indentation).find(|step| !step.is_empty()).unwrap_or("  ".into());
        let outer = format!(
            "{line_end}{}",
            indentation(self.text[..bytes.start].rsplit('\n').next().unwrap_or_default())
        );
        // After any comment, which thus stays with its own member.
        let end = self.space_before(bytes.end - 1);
        let is_after_comment = end > children.last().map_or(bytes.start + 1, |(_, last)| last.end);
        let lead = children.first().map(|(_, first)| &self.text[self.space_before(first.start)..first.start]);
        let lead = lead
            .filter(|it| it.contains('\n') || !is_after_comment)
            .map_or(format!("{outer}{step}"), str::to_owned);
        let written = match lead.rsplit_once('\n') {
            Some((_, margin)) => {
                let mut pretty = Vec::new();
                value.serialize(&mut Serializer::with_formatter(
                    &mut pretty,
                    PrettyFormatter::with_indent(step.as_bytes()),
                ))?;
                String::from_utf8(pretty)?.replace('\n', &format!("{line_end}{margin}"))
            }
            None => value.to_string(),
        };
        let member = format!("{lead}{}{written}", key.map(|key| format!("\"{key}\": ")).unwrap_or_default());
        match children.last() {
            Some((_, last)) => self.splice(&[(last.end..last.end, ","), (end..end, &member)]),
            None if is_after_comment => self.splice(&[(end..end, &member)]),
            None => self.splice(&[(end..bytes.end - 1, &format!("{member}{outer}"))]),
        }
    }

    fn child(&self, pointer: &str) -> Result<(Container, usize)> {
        let (outer, key) = pointer.rsplit_once('/').context("the top is no member")?;
        let container = self.container(outer)?;
        let index = container
            .children
            .iter()
            .rposition(|(name, _)| name == key)
            .with_context(|| format!("{pointer} is missing"))?;
        Ok((container, index))
    }

    pub fn remove(&mut self, pointer: &str) -> Result<()> {
        let (Container { bytes, children }, index) = self.child(pointer)?;
        let member = &children[index].1;
        if let Some((_, next)) = children.get(index + 1) {
            let comma = self.comma(member, next)?;
            let space_end = self.text.len() - self.text[comma + 1..].trim_start().len();
            return self.splice(&[(member.clone(), ""), (comma..space_end, "")]);
        }
        let with_space = self.space_before(member.start)..member.end;
        if let Some(before) = index.checked_sub(1) {
            let comma = self.comma(&children[before].1, member)?;
            return self.splice(&[(comma..comma + 1, ""), (with_space, "")]);
        }
        let is_all = with_space == (bytes.start + 1..self.space_before(bytes.end - 1));
        self.splice(&[(if is_all { bytes.start + 1..bytes.end - 1 } else { with_space }, "")])
    }

    /// Changes a member whose key holds no colon.
    pub fn replace(&mut self, pointer: &str, value: &Value) -> Result<()> {
        let (container, index) = self.child(pointer)?;
        let member = container.children[index].1.clone();
        let old = self.text[member.clone()].split_once(':').context("a member has a key")?.1.trim_start();
        self.splice(&[(member.end - old.len()..member.end, &value.to_string())])
    }
}
