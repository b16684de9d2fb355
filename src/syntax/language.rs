//! A language as data: its file in `grammars/code/`, and its queries, compiled on first use.

use std::sync::{LazyLock, OnceLock};

use include_dir::{Dir, include_dir};
use regex::bytes::{Regex, RegexBuilder};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use tree_sitter::Query;

use super::outline::Kind;

static GRAMMARS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/grammars/code");
static QUERIES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/queries");

static LANGUAGES: LazyLock<Vec<Language>> = LazyLock::new(|| {
    let files = GRAMMARS.files().filter(|file| file.path().extension().is_some_and(|end| end == "toml"));
    files.map(|file| toml::from_slice(file.contents()).expect("built-in language file")).collect()
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Language {
    /// Also the folder of its queries.
    pub name: String,
    pub grammars: Vec<Grammar>,
    /// Openings that make a comment the documentation of the definition below it.
    #[serde(default)]
    pub doc_comments: Vec<String>,
    /// A variable whose value is a node of one of these kinds is a definition of the kind given.
    #[serde(default)]
    pub values: FxHashMap<String, Kind>,
    /// Nodes that may stand between a variable and a function, as in `memo(function View() {…})`.
    #[serde(default)]
    pub wrappers: Vec<String>,
    /// Functions that run the function given to them, and do not return one like it.
    #[serde(default)]
    pub callback_runners: Vec<String>,
    /// Parts of the attributes that make a definition a test, or a module of tests.
    #[serde(default)]
    pub test_marks: Vec<String>,
    /// Under one of these names, a function or class that has a name of its own goes by that.
    #[serde(default)]
    pub placeholder_names: Vec<String>,
    /// Tried in turn on a file that does not parse.
    #[serde(default)]
    pub repairs: Vec<Repair>,
    pub modules: Modules,
    pub names: Names,
    /// By node kind. A kind that is absent has an unknown value.
    pub expressions: FxHashMap<String, ExpressionForm>,
    /// By node kind. A kind that is absent binds nothing.
    pub patterns: FxHashMap<String, PatternForm>,
    /// By node kind. A kind that is absent is a plain path.
    pub imports: FxHashMap<String, ImportForm>,
    /// By node kind. A kind that is absent is no name, and leaves the names inside it as they are.
    mentions: FxHashMap<String, MentionForm>,
    /// The methods that an operation such as iteration calls, in order.
    pub steps: FxHashMap<String, Vec<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Grammar {
    name: String,
    pub extensions: Vec<String>,
    /// Queries to run besides `definitions` and `references`.
    #[serde(default)]
    extra_queries: Vec<String>,
    #[serde(skip)]
    queries: [OnceLock<Query>; 2],
    #[serde(skip)]
    mention_forms: OnceLock<Vec<Option<MentionForm>>>,
}

/// Valid code that the grammar rejects. Group 1 of `pattern` is overwritten at equal length.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Repair {
    pattern: String,
    /// Padded with spaces.
    #[serde(default)]
    pub with: String,
    #[serde(skip)]
    compiled: OnceLock<Regex>,
}

impl Repair {
    pub fn pattern(&self) -> &Regex {
        self.compiled
            .get_or_init(|| RegexBuilder::new(&self.pattern).unicode(false).build().expect("built-in repair"))
    }
}

/// How an import names a file.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Modules {
    pub style: ModuleStyle,
    /// Stem of the file that stands for its folder.
    pub index: String,
    /// Between the parts of an imported path.
    pub separator: String,
    /// The words for the top module, the one above and this one.
    pub top: Option<String>,
    pub parent: Option<String>,
    pub current: Option<String>,
    /// Names of the files that say where packages are.
    #[serde(default)]
    pub manifests: Vec<String>,
    /// Declarations of the standard library's containers, in the language itself.
    pub library: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ModuleStyle {
    /// `a.b` is a folder or file under a root.
    Dotted,
    /// A file is part of a tree only once its parent declares it.
    Declared,
    /// `./a/b`, or a name that a manifest maps to a path.
    Paths,
}

/// How names are bound and found.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Names {
    /// A type and a value may share a name.
    #[serde(default)]
    pub types_apart: bool,
    /// A field and a method may share a name, and calling the name means the method.
    #[serde(default)]
    pub fields_apart: bool,
    /// Calling a variable at the top of a file is a call of that variable, whatever its value.
    #[serde(default)]
    pub variables_called: bool,
    /// A variable outlives the block that assigns it.
    #[serde(default)]
    pub outlive_blocks: bool,
    /// A variable is in scope before the line that declares it.
    #[serde(default)]
    pub hoisted: bool,
    /// A field may hold any object with the right members, whatever it was first given.
    #[serde(default)]
    pub duck_typed: bool,
    /// Patterns for the methods that the language calls without naming them.
    #[serde(default)]
    pub implicit: Vec<String>,
    /// Words with a fixed meaning.
    #[serde(default)]
    pub keywords: FxHashMap<String, Keyword>,
    /// Parameters that stand for the object or class that a method was called on.
    #[serde(default)]
    pub receivers: FxHashMap<String, Keyword>,
    /// The member that calling an object runs.
    pub call: Option<String>,
    /// The member that takes a class's arguments.
    pub constructor: Option<String>,
    /// The member whose own members an object also has.
    pub deref: Option<String>,
    /// The member that awaiting an object gives.
    pub awaited: Option<String>,
    /// The library type whose members every type has.
    pub root_type: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Keyword {
    Receiver,
    OwnType,
    Super,
    /// A value, such as null, that says nothing of a variable's type.
    Nothing,
    /// A path's first part that names a module by its relation to this one.
    Module,
}

/// What a node means as a value or a type. Strings are the grammar's field names; a missing
/// `of` is the first named child.
#[derive(Deserialize)]
#[serde(tag = "form", rename_all = "snake_case", deny_unknown_fields)]
pub enum ExpressionForm {
    Name,
    Member {
        of: String,
        name: String,
        /// What precedes the name is a type or a module.
        #[serde(default)]
        path: bool,
    },
    Call {
        of: String,
    },
    /// Type arguments given to a type; on an object, the `index` step.
    Apply {
        of: Option<String>,
    },
    /// The list of an `apply`'s arguments.
    Arguments,
    /// Takes no place among type arguments.
    Skipped,
    /// Gives no value, like null or `return`. With `names`, only if its first child is one of them.
    Nothing {
        #[serde(default)]
        names: Vec<String>,
    },
    /// As an index, it calls for the `slice` step.
    Range,
    /// References are not modelled, so only the second in a row reaches the `deref` member.
    Deref,
    /// The value of the last child.
    Last,
    /// The value of a child.
    Inner {
        of: Option<String>,
    },
    /// A value of the type that a child names; without `of`, the last child.
    Cast {
        of: Option<String>,
    },
    /// One of the children, less the one at `except`, if `operators` is empty or holds its operator.
    Either {
        except: Option<usize>,
        #[serde(default)]
        operators: Vec<String>,
    },
    /// Has the members of all its children.
    All,
    Tuple,
    /// The library type `name`, holding a child, or without `of` any of them.
    Container {
        name: String,
        of: Option<String>,
    },
    Step {
        name: String,
    },
    Await,
    /// The value of the code that a child holds as text.
    Embedded,
}

/// How a node binds names to parts of a value.
#[derive(Deserialize)]
#[serde(tag = "form", rename_all = "snake_case", deny_unknown_fields)]
pub enum PatternForm {
    Name,
    /// Passes the value to one child, or without `of` to each.
    Inner {
        of: Option<String>,
    },
    Tuple,
    /// Names inside it get an unknown value.
    Opaque,
    /// A tuple of the variant or struct that `of` names.
    Variant {
        of: String,
    },
    /// The fields of the type that `of` names.
    Record {
        of: String,
    },
    /// Binds a member. Without `key` the node is the key; without `pattern` the key is bound.
    Field {
        key: Option<String>,
        pattern: Option<String>,
    },
    /// Has a `type` field, which replaces the value when present.
    Typed {
        of: Option<String>,
    },
}

/// A part of an import statement.
#[derive(Deserialize)]
#[serde(tag = "form", rename_all = "snake_case", deny_unknown_fields)]
pub enum ImportForm {
    List,
    Prefixed { path: String, list: String },
    Renamed { path: String, alias: String },
    Glob,
}

/// What a node says about the names in it.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MentionForm {
    /// A name that is looked up in scope, unless it is a member's.
    Name,
    TypeName,
    /// A name that is never looked up in scope.
    Label,
    /// Words for people.
    Prose,
    /// A string's text, which may be prose or name something.
    Text,
    /// Its names are labels, as nothing is known of their syntax.
    Tokens,
    /// Its first child is a label.
    Labelled,
    /// All but its first child are labels.
    Path,
    /// Its names are used as decorators, types or values.
    Decorator,
    Types,
    Values,
}

/// How much of a file to extract.
#[derive(Clone, Copy)]
pub enum Depth {
    Outline,
    References,
}

/// A language, with the one of its grammars that a file needs.
#[derive(Clone, Copy)]
pub struct Dialect {
    pub language: &'static Language,
    grammar: &'static Grammar,
}

pub fn all() -> &'static [Language] {
    &LANGUAGES
}

/// Changes whenever a language file or a query does, so that an index made by others is rebuilt.
pub fn fingerprint() -> u64 {
    let mut hasher = xxhash_rust::xxh3::Xxh3::new();
    for file in GRAMMARS.files().chain(QUERIES.dirs().flat_map(Dir::files)) {
        hasher.update(file.contents());
    }
    hasher.digest()
}

impl Language {
    pub fn library_source(&self) -> &'static str {
        GRAMMARS
            .get_file(&self.modules.library)
            .and_then(|file| file.contents_utf8())
            .expect("built-in library")
    }
}

impl Dialect {
    pub fn all() -> impl Iterator<Item = Self> {
        all()
            .iter()
            .flat_map(|language| language.grammars.iter().map(move |grammar| Self { language, grammar }))
    }

    pub fn of(path: &str) -> Option<Self> {
        let (_, extension) = path.rsplit_once('.')?;
        Self::all().find(|dialect| dialect.grammar.extensions.iter().any(|end| end == extension))
    }

    pub(super) fn tree_sitter(self) -> tree_sitter::Language {
        match self.grammar.name.as_str() {
            "python" => tree_sitter_python::LANGUAGE,
            "rust" => tree_sitter_rust::LANGUAGE,
            "typescript" => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
            "tsx" => tree_sitter_typescript::LANGUAGE_TSX,
            other => panic!("no tree-sitter grammar named {other} is linked"),
        }
        .into()
    }

    /// The language's `mentions` by the grammar's ids, as they are asked for at every node.
    pub(super) fn mention_forms(self) -> &'static [Option<MentionForm>] {
        self.grammar.mention_forms.get_or_init(|| {
            let grammar = self.tree_sitter();
            let form = |id: u16| {
                let kind = grammar.node_kind_for_id(id).filter(|_| grammar.node_kind_is_named(id))?;
                self.language.mentions.get(kind).copied()
            };
            (0..grammar.node_kind_count() as u16).map(form).collect()
        })
    }

    pub(super) fn has_query(self, depth: Depth) -> bool {
        self.grammar.queries[depth as usize].get().is_some()
    }

    pub(super) fn query(self, depth: Depth) -> &'static Query {
        self.grammar.queries[depth as usize].get_or_init(|| {
            let mut names = vec!["definitions"];
            if let Depth::References = depth {
                names.push("references");
                names.extend(self.grammar.extra_queries.iter().map(String::as_str));
            }
            let read = |name| QUERIES.get_file(format!("{}/{name}.scm", self.language.name))?.contents_utf8();
            let source: String = names.into_iter().map(|name| read(name).expect("built-in query")).collect();
            Query::new(&self.tree_sitter(), &source).expect("built-in query")
        })
    }
}
