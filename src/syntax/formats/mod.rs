//! The outlines of documents, settings and SQL. Each format's file only finds the parts, and `parts` does the rest.

mod folds;
mod json_toml;
mod markdown;
mod parts;
mod rst;
mod sql;
mod yaml;

use std::time::Instant;

use super::model::outline::Outline;
use super::parse::limits::{self, Unparsed};
use crate::lang::format::Format;
use parts::Found;

pub fn outline(format: Format, text: &str, deadline: Instant) -> Result<Outline, Unparsed> {
    // A paragraph or a row of data may be one very long line, which does not make its file minified.
    if format.is_settings() {
        limits::check(text)?
    } else {
        limits::check_size(text)?
    }
    let Found { parts, unparsed } = match format {
        Format::Markdown => markdown::sections(text),
        Format::Rst => rst::sections(text),
        Format::Json => json_toml::keys(tree_sitter_json::LANGUAGE.into(), text, deadline)?,
        Format::Toml => json_toml::keys(tree_sitter_toml_ng::LANGUAGE.into(), text, deadline)?,
        Format::Yaml => yaml::keys(text),
        Format::Sql => sql::definitions(text),
    };
    let definitions = parts::definitions(parts, text, format.comment())?;
    let folds = folds::find(format, text, &definitions, &unparsed);
    Ok(Outline { definitions, folds, pinned: unparsed.clone(), unparsed, ..Outline::default() })
}
