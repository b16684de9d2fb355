//! Edits JSON text in place. Every byte outside an edit stays, and removing something undoes adding it.
//!
//! `jsonc-parser` finds the positions. Its own editor, `cst`, is not used because it cannot undo an edit: adding a
//! member to `{"a":1}` spreads the object over several lines, and removing that member leaves it so.

use std::ops::Range;

use anyhow::{Context as _, Result, bail, ensure};
use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use serde::Serialize;
use serde_json::Value;
use serde_json::ser::{PrettyFormatter, Serializer};

use crate::agents::settings::strict::{self, BYTE_ORDER_MARK, Syntax, without_comments};

/// A place in it is a JSON pointer, such as `/hooks/Stop/0`.
pub struct Document {
    text: String,
    value: Value,
    syntax: Syntax,
}

/// An object or a list.
struct Container {
    /// The position of the opening bracket.
    open: usize,
    /// The position of the closing bracket.
    close: usize,
    children: Vec<Child>,
}

/// A member of an object, or an item of a list.
struct Child {
    /// Its key, or its index.
    name: String,
    /// All of it, with the key.
    bytes: Range<usize>,
    value_bytes: Range<usize>,
}

impl Document {
    pub fn parse(text: String, syntax: Syntax) -> Result<Self> {
        Ok(Self { value: strict::parse(&text, syntax)?, text, syntax })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn value(&self) -> &Value {
        &self.value
    }

    pub fn add_member(&mut self, object: &str, key: &str, value: &Value) -> Result<()> {
        ensure!(self.value.pointer(object).is_some_and(Value::is_object), "{object} is not an object");
        self.append(object, &format!("\"{key}\": "), value)
    }

    pub fn add_item(&mut self, list: &str, value: &Value) -> Result<()> {
        ensure!(self.value.pointer(list).is_some_and(Value::is_array), "{list} is not a list");
        self.append(list, "", value)
    }

    pub fn replace(&mut self, pointer: &str, value: &Value) -> Result<()> {
        let (container, index) = self.find_child(pointer)?;
        self.text.replace_range(container.children[index].value_bytes.clone(), &value.to_string());
        self.parse_again()
    }

    /// Adds to the end of a container, laid out like the other children. `label` is what goes before the value.
    fn append(&mut self, pointer: &str, label: &str, value: &Value) -> Result<()> {
        let Container { open, close, children } = self.find_container(pointer)?;
        // The new child goes after any comment, which so stays with the child that it is about.
        let end = self.start_of_space_before(close);
        let follows_comment = end > children.last().map_or(open + 1, |last| last.bytes.end);

        let open_line = self.text[..open].rsplit('\n').next().unwrap_or_default();
        let space_before_close = format!("{}{}", self.line_end(), indentation(open_line));
        let space_before_first = children
            .first()
            .map(|first| &self.text[self.start_of_space_before(first.bytes.start)..first.bytes.start]);
        let space = match space_before_first {
            // After a comment, a child must start a new line.
            Some(space) if space.contains('\n') || !follows_comment => space.to_owned(),
            _ => format!("{space_before_close}{}", self.indentation_step()),
        };
        let written = match space.rsplit_once('\n') {
            Some((_, margin)) => self.on_several_lines(value, margin)?,
            None => value.to_string(),
        };
        let child = format!("{space}{label}{written}");

        if let Some(last) = children.last() {
            self.text.insert_str(end, &child);
            self.text.insert(last.bytes.end, ',');
        } else if follows_comment {
            self.text.insert_str(end, &child);
        } else {
            self.text.replace_range(end..close, &format!("{child}{space_before_close}"));
        }
        self.parse_again()
    }

    /// Removes a child and one comma. Of two deletions, the later one is made first, so that the other's position holds.
    pub fn remove(&mut self, pointer: &str) -> Result<()> {
        let (Container { open, close, children }, index) = self.find_child(pointer)?;
        let child = &children[index];
        let with_space = self.start_of_space_before(child.bytes.start)..child.bytes.end;
        if let Some(next) = children.get(index + 1) {
            let comma = self.comma_between(child, next)?;
            let end_of_space = self.text.len() - self.text[comma + 1..].trim_start().len();
            self.delete(comma..end_of_space);
            self.delete(child.bytes.clone());
        } else if index > 0 {
            let comma = self.comma_between(&children[index - 1], child)?;
            self.delete(with_space);
            self.delete(comma..comma + 1);
        } else if with_space == (open + 1..self.start_of_space_before(close)) {
            // There is no comment either, so the brackets close up.
            self.delete(open + 1..close);
        } else {
            self.delete(with_space);
        }
        self.parse_again()
    }

    fn delete(&mut self, bytes: Range<usize>) {
        self.text.replace_range(bytes, "");
    }

    fn parse_again(&mut self) -> Result<()> {
        self.value = strict::parse(&self.text, self.syntax)?;
        Ok(())
    }

    /// The container that holds what a pointer names, and its index there.
    fn find_child(&self, pointer: &str) -> Result<(Container, usize)> {
        let (outer, name) = pointer.rsplit_once('/').context("the top is no member")?;
        let container = self.find_container(outer)?;
        let index = container.children.iter().rposition(|child| child.name == name);
        Ok((container, index.with_context(|| format!("{pointer} is missing"))?))
    }

    fn find_container(&self, pointer: &str) -> Result<Container> {
        let json = self.text.trim_start_matches(BYTE_ORDER_MARK);
        let offset = self.text.len() - json.len();
        let bytes = |node: &dyn Ranged| node.range().start + offset..node.range().end + offset;
        let parsed = jsonc_parser::parse_to_ast(json, &Default::default(), &Default::default())?;
        let root = parsed.value.context("it is empty")?;
        let node = follow(&root, pointer).with_context(|| format!("{pointer} is missing"))?;

        let mut children = Vec::new();
        match node {
            ast::Value::Object(object) => {
                for member in &object.properties {
                    let name = member.name.as_str().to_owned();
                    children.push(Child { name, bytes: bytes(member), value_bytes: bytes(&member.value) });
                }
            }
            ast::Value::Array(list) => {
                for (index, item) in list.elements.iter().enumerate() {
                    children.push(Child {
                        name: index.to_string(),
                        bytes: bytes(item),
                        value_bytes: bytes(item),
                    });
                }
            }
            _ => bail!("{pointer} is neither an object nor a list"),
        }
        Ok(Container { open: bytes(node).start, close: bytes(node).end - 1, children })
    }

    fn start_of_space_before(&self, position: usize) -> usize {
        self.text[..position].trim_end().len()
    }

    fn comma_between(&self, first: &Child, second: &Child) -> Result<usize> {
        let between = without_comments(&self.text[first.bytes.end..second.bytes.start]);
        Ok(first.bytes.end + between.find(',').context("no comma")?)
    }

    fn line_end(&self) -> &'static str {
        if self.text.contains("\r\n") { "\r\n" } else { "\n" }
    }

    /// The indentation of the first member that has any.
    fn indentation_step(&self) -> &str {
        let members = self.text.lines().filter(|line| line.trim_start().starts_with('"'));
        members.map(indentation).find(|step| !step.is_empty()).unwrap_or("  ")
    }

    /// A value in the file's own style, with `margin` before each line but the first.
    fn on_several_lines(&self, value: &Value, margin: &str) -> Result<String> {
        let mut pretty = Vec::new();
        let formatter = PrettyFormatter::with_indent(self.indentation_step().as_bytes());
        value.serialize(&mut Serializer::with_formatter(&mut pretty, formatter))?;
        Ok(String::from_utf8(pretty)?.replace('\n', &format!("{}{margin}", self.line_end())))
    }
}

fn follow<'n, 'a>(root: &'n ast::Value<'a>, pointer: &str) -> Option<&'n ast::Value<'a>> {
    let mut node = root;
    for step in pointer.split('/').skip(1) {
        node = match node {
            // Of two equal keys, the later one counts.
            ast::Value::Object(object) => {
                &object.properties.iter().rfind(|it| it.name.as_str() == step)?.value
            }
            ast::Value::Array(list) => list.elements.get(step.parse::<usize>().ok()?)?,
            _ => return None,
        };
    }
    Some(node)
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
