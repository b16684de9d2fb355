//! The four tools. Their definitions are paid for on every turn, so together they keep to 700 tokens.
//!
//! A parameter has the name of the command's flag, which is what the notes in an answer call it.

use anyhow::{Context as _, Result, ensure};
use rmcp::model::{JsonObject, MetaObject, Tool, ToolAnnotations};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::agents;
use crate::query::{self, Answer, Code};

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
        /// `3000.0` is an integer too, in JSON Schema.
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

impl Question {
    pub fn put_to(&self, code: &Code) -> Result<Box<dyn Answer>> {
        Ok(match self {
            Self::Source { names, line_numbers } => {
                ensure!(!names.is_empty(), "`names` is empty");
                Box::new(query::source::source(code, names, *line_numbers)?)
            }
            Self::Explore { query, tokens, line_numbers } => {
                let tokens = tokens.map_or(query::explore::DEFAULT_TOKENS, |it| it as usize);
                Box::new(query::explore::explore(code, query, tokens, *line_numbers)?)
            }
            Self::Uses { symbol, inside, all } => {
                Box::new(query::uses::uses(code, std::slice::from_ref(symbol), inside.as_deref(), *all)?)
            }
            Self::Impact { rev } => Box::new(query::impact::impact(code, rev.as_deref())?),
        })
    }
}

/// A call's question, and the root that it names.
pub fn parse(tool: &str, mut arguments: JsonObject) -> Result<(Question, Option<String>)> {
    // Some models fill in every optional parameter.
    arguments.retain(|_, value| !value.is_null() && *value != "");
    arguments.retain(|name, _| agents::ALL.iter().all(|agent| agent.profile().added_argument != Some(name)));
    let root = arguments.remove("root").map(serde_json::from_value).transpose().context("bad `root`")?;
    let question = serde_json::from_value(json!({tool: arguments}));
    Ok((question.with_context(|| format!("bad call of `{tool}`"))?, root))
}

pub fn definitions() -> Vec<Tool> {
    let (flag, text) = (json!({"type": "boolean"}), json!({"type": "string"}));
    let described = |kind: &str, description: &str| json!({"type": kind, "description": description});
    let names = json!({
        "type": "array",
        "items": text,
        "description": "Each is name, Type.name, path:name, path:A-B for lines, or a path for its outline",
    });
    vec![
        tool(
            "source",
            "Exact present source of definitions, and their callers. Ask for many at once. You can edit from it. Prefer it to reading files.",
            json!({"names": names, "line_numbers": flag}),
            &["names"],
        ),
        tool(
            "explore",
            "Source that best fits a description, when you know no name. Use words that the code would have.",
            json!({"query": text, "tokens": described("integer", "Budget, default 3000"), "line_numbers": flag}),
            &["query"],
        ),
        tool(
            "uses",
            "Every use of a symbol, then same-named places that could not be resolved. Needs no grep to check.",
            json!({
                "symbol": described("string", "name, Type.name or path:name"),
                "in": described("string", "Only this file or folder"),
                "all": described("boolean", "Also comments and other meanings"),
            }),
            &["symbol"],
        ),
        tool(
            "impact",
            "The definitions that changed, what reaches them, and the tests to run.",
            json!({"rev": described("string", "Commit or branch to compare with, default HEAD")}),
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
