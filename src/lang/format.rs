//! The formats of documents, settings and schemas, as `grammars/formats.toml` names their files.

use std::sync::LazyLock;

use serde::Deserialize;

use super::files::has_extension;
use crate::util::data::data_file;
use crate::util::text::file_name;

static FORMATS: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let catalogue: Catalogue = data_file!("formats");
    catalogue.formats
});

#[derive(Deserialize)]
struct Catalogue {
    formats: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    format: Format,
    extensions: Vec<String>,
    /// The names of its files that have no extension.
    #[serde(default)]
    names: Vec<String>,
    /// What starts a comment that runs to the end of its line.
    comment: Option<String>,
}

/// Each has a file in `src/syntax/formats/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Markdown,
    Rst,
    Json,
    Yaml,
    Toml,
    Sql,
}

impl Format {
    pub fn of(path: &str) -> Option<Self> {
        let fits = |it: &&Entry| {
            has_extension(path, &it.extensions) || it.names.iter().any(|name| name == file_name(path))
        };
        FORMATS.iter().find(fits).map(|it| it.format)
    }

    pub fn is_document(self) -> bool {
        matches!(self, Self::Markdown | Self::Rst)
    }

    pub fn is_settings(self) -> bool {
        matches!(self, Self::Json | Self::Yaml | Self::Toml)
    }

    pub fn comment(self) -> Option<&'static str> {
        FORMATS.iter().find(|it| it.format == self)?.comment.as_deref()
    }
}
