//! The tree-sitter grammars. Some are Cargo features, and a build may lack them.

use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Grammar {
    Bash,
    C,
    Cpp,
    CSharp,
    Dart,
    Elixir,
    Go,
    Java,
    Kotlin,
    Lua,
    Php,
    Python,
    Ruby,
    Rust,
    Scala,
    Swift,
    Tsx,
    TypeScript,
}

macro_rules! with_feature {
    ($feature:literal, $grammar:expr) => {
        cfg_select! {
            feature = $feature => { $grammar }
            _ => { return None }
        }
    };
}

impl Grammar {
    /// `None` if this build lacks it.
    pub fn built(self) -> Option<tree_sitter::Language> {
        let grammar = match self {
            Self::Bash => tree_sitter_bash::LANGUAGE,
            Self::C => tree_sitter_c::LANGUAGE,
            Self::Cpp => tree_sitter_cpp::LANGUAGE,
            Self::CSharp => tree_sitter_c_sharp::LANGUAGE,
            Self::Dart => with_feature!("dart", tree_sitter_dart::LANGUAGE),
            Self::Elixir => with_feature!("elixir", tree_sitter_elixir::LANGUAGE),
            Self::Go => tree_sitter_go::LANGUAGE,
            Self::Java => tree_sitter_java::LANGUAGE,
            Self::Kotlin => tree_sitter_kotlin_ng::LANGUAGE,
            Self::Lua => with_feature!("lua", tree_sitter_lua::LANGUAGE),
            Self::Php => tree_sitter_php::LANGUAGE_PHP,
            Self::Python => tree_sitter_python::LANGUAGE,
            Self::Ruby => tree_sitter_ruby::LANGUAGE,
            Self::Rust => tree_sitter_rust::LANGUAGE,
            Self::Scala => with_feature!("scala", tree_sitter_scala::LANGUAGE),
            Self::Swift => with_feature!("swift", tree_sitter_swift::LANGUAGE),
            Self::Tsx => tree_sitter_typescript::LANGUAGE_TSX,
            Self::TypeScript => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
        };
        Some(grammar.into())
    }

    /// Whether this build has the grammar of the language that people call so.
    pub fn is_built_for(title: &str) -> bool {
        let named = Self::deserialize(StrDeserializer::<Error>::new(&title.to_lowercase()));
        named.is_ok_and(|grammar| grammar.built().is_some())
    }
}

/// A grammar's names for its kinds of node and its fields, by their ids. tree-sitter measures and checks one each time
/// that it is asked.
pub struct NodeNames {
    kinds: Vec<String>,
    fields: Vec<String>,
}

impl NodeNames {
    pub fn of(grammar: &tree_sitter::Language) -> Self {
        let kinds = (0..grammar.node_kind_count() as u16).map(|id| grammar.node_kind_for_id(id));
        let fields = (0..=grammar.field_count() as u16).map(|id| grammar.field_name_for_id(id));
        let owned = |name: Option<&str>| name.unwrap_or_default().to_owned();
        Self { kinds: kinds.map(owned).collect(), fields: fields.map(owned).collect() }
    }

    pub fn kind(&self, id: u16) -> &str {
        self.kinds.get(usize::from(id)).map_or("ERROR", String::as_str)
    }

    pub fn field(&self, id: u16) -> &str {
        &self.fields[usize::from(id)]
    }
}
