//! Edits JSON text in place, so that every byte outside the edit stays, and removing undoes adding.

use std::ops::Range;

use anyhow::{Context as _, Result, ensure};
use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use serde::Serialize;
use serde_json::Value;
use serde_json::ser::{PrettyFormatter, Serializer};

/// Places in it are JSON pointers, such as `/hooks/Stop/0`.
pub struct Document {
    pub text: String,
    pub value: Value,
}

/// An object or array: its bytes, and each member's key and bytes.
struct Container {
    bytes: Range<usize>,
    children: Vec<(String, Range<usize>)>,
}

impl Document {
    pub fn parse(text: String) -> Result<Self> {
        let value: Value = serde_json::from_str(text.trim_start_matches('\u{feff}'))?;
        ensure!(value.is_object(), "it does not hold a JSON object");
        Ok(Self { text, value })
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

    fn splice(&mut self, bytes: Range<usize>, with: &str) -> Result<()> {
        self.text.replace_range(bytes, with);
        *self = Self::parse(std::mem::take(&mut self.text))?;
        Ok(())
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
        let step = self.text.lines().map(indentation).find(|step| !step.is_empty()).unwrap_or("  ".into());
        let outer = format!(
            "{line_end}{}",
            indentation(self.text[..bytes.start].rsplit('\n').next().unwrap_or_default())
        );
        let lead = children.first().map_or(format!("{outer}{step}"), |(_, first)| {
            self.text[bytes.start + 1..first.start].to_owned()
        });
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
            Some((_, last)) => self.splice(last.end..last.end, &format!(",{member}")),
            None => self.splice(bytes.start + 1..bytes.end - 1, &format!("{member}{outer}")),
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
        let removed = match (index.checked_sub(1), children.get(index + 1)) {
            (Some(before), _) => children[before].1.end..children[index].1.end,
            (None, Some((_, next))) => children[index].1.start..next.start,
            (None, None) => bytes.start + 1..bytes.end - 1,
        };
        self.splice(removed, "")
    }

    /// Changes a member whose key holds no colon.
    pub fn replace(&mut self, pointer: &str, value: &Value) -> Result<()> {
        let (container, index) = self.child(pointer)?;
        let member = container.children[index].1.clone();
        let old = self.text[member.clone()].split_once(':').context("a member has a key")?.1.trim_start();
        self.splice(member.end - old.len()..member.end, &value.to_string())
    }
}
