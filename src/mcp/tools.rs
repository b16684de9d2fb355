//! The four tools. Their definitions are paid for on every turn, so together they keep to 700 tokens.
//!
//! A parameter has the name of the command's flag, which is what the notes in an answer call it.

use anyhow::{Context as _, Result, ensure};
use rmcp::model::{JsonObject, MetaObject, Tool, ToolAnnotations};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::agents;
use crate::query::{self, Code};
use crate::render::{self, Answer, Audience, Style};

/// Without it, Claude Code offers a tool only after a search for it.
const ALWAYS_LOAD: &str = "anthropic/alwaysLoad";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum Question {
    Source {
        names: Vec<String>,
        #[serde(default)]
        line_numbers: bool,
    },
    Explore {
        query: String,
        /// It is no integer type, because JSON Schema lets a client send `3000.0` for an integer.
        tokens: Option<f64>,
        #[serde(default)]
        line_numbers: bool,
    },
    Uses {
        symbol: String,
        #[serde(rename = "in")]
        inside: Option<String>,
        #[serde(default)]
        all: bool,
    },
    Impact {
        rev: Option<String>,
    },
}

/// The result of a tool call.
#[derive(Serialize, Deserialize)]
pub struct Answered {
    pub text: String,
    /// If it is false, the call is reported as an error.
    pub is_found: bool,
}

impl Answered {
    fn of(answer: &impl Answer, style: Style) -> Self {
        Self { text: answer.text(style), is_found: answer.is_found() }
    }

    pub fn error(error: anyhow::Error) -> Self {
        Self { text: format!("press: {error:#}"), is_found: false }
    }
}

impl Question {
    /// The words that it asks about.
    pub fn subject(&self) -> Option<String> {
        match self {
            Self::Source { names, .. } => Some(names.join(" ")),
            Self::Explore { query: words, .. } | Self::Uses { symbol: words, .. } => Some(words.clone()),
            Self::Impact { .. } => None,
        }
    }

    pub fn answer(&self, code: &Code, audience: Audience) -> Result<Answered> {
        match self {
            Self::Source { names, line_numbers } => {
                ensure!(!names.is_empty(), "`names` is empty");
                let style = Style { audience, line_numbers: *line_numbers };
                Ok(Answered::of(&query::source::source(code, names)?, style))
            }
            Self::Explore { query, tokens, line_numbers } => {
                let style = Style { audience, line_numbers: *line_numbers };
                let tokens = tokens.map_or(query::explore::DEFAULT_TOKENS, |it| it as usize);
                let exploration = query::explore::explore(code, query)?;
                Ok(Answered::of(&render::explore::fit(code, &exploration, tokens, style)?, style))
            }
            Self::Uses { symbol, inside, all } => {
                let uses = query::uses::uses(code, std::slice::from_ref(symbol), inside.as_deref(), *all)?;
                Ok(Answered::of(&uses, audience.plain()))
            }
            Self::Impact { rev } => {
                Ok(Answered::of(&query::impact::impact(code, rev.as_deref())?, audience.plain()))
            }
        }
    }
}

pub struct ToolCall {
    pub question: Question,
    /// Which of the client's folders it is about, if it says.
    pub root: Option<String>,
}

pub fn parse(tool: &str, mut arguments: JsonObject) -> Result<ToolCall> {
    // Some models fill in every optional parameter.
    arguments.retain(|_, value| !value.is_null() && *value != "");
    // Some agents add an argument of their own to every tool.
    arguments.retain(|name, _| agents::ALL.iter().all(|agent| agent.profile().added_argument != Some(name)));
    let root = arguments.remove("root").map(serde_json::from_value).transpose().context("bad `root`")?;
    let question =
        serde_json::from_value(json!({tool: arguments})).with_context(|| format!("bad call of `{tool}`"))?;
    Ok(ToolCall { question, root })
}

pub fn definitions() -> Vec<Tool> {
    let flag = json!({"type": "boolean"});
    let text = json!({"type": "string"});
    let described = |kind: &str, description: &str| json!({"type": kind, "description": description});
    let names = json!({
        "type": "array",
        "items": text,
        "description": "Each is name, Type.name, package.name, path:name (or heading, or key), path:A-B,C-D for lines of any file, a stack frame, a request (GET /cart/3), or a path (a large file gives its skeleton)",
    });
    vec![
        tool(
            "source",
            "Exact present source of definitions, and their callers. Ask for many at once. Copy from it to edit. Prefer it to reading files.",
            json!({"names": names, "line_numbers": flag}),
            &["names"],
        ),
        tool(
            "explore",
            "Source that best fits a description or a whole issue, when you know no name. Use words that the code would have.",
            json!({"query": text, "tokens": described("integer", "Budget, default 3000"), "line_numbers": flag}),
            &["query"],
        ),
        tool(
            "uses",
            "Every use of a symbol, or every line with a literal such as a key or a message, in all text files that git does not ignore.",
            json!({
                "symbol": described("string", "name, Type.name, path:name or any text"),
                "in": described("string", "Only this file or folder"),
                "all": described("boolean", "Also comments and other meanings"),
            }),
            &["symbol"],
        ),
        tool(
            "impact",
            "Calls that no longer fit, what changed, what reaches it, and the tests to run.",
            json!({"rev": described("string", "Commit, branch or A..B, default HEAD")}),
            &[],
        ),
    ]
}

fn tool(name: &'static str, description: &'static str, mut properties: Value, required: &[&str]) -> Tool {
    properties["root"] = json!({"type": "string", "description": "Omit unless told"});
    let schema = json!({"type": "object", "properties": properties, "required": required});
    Tool::new(name, description, rmcp::model::object(schema))
        .with_annotations(ToolAnnotations::new().read_only(true).open_world(false))
        .with_meta(MetaObject(rmcp::model::object(json!({ALWAYS_LOAD: true}))))
}
