//! The tables of a language's file that say what each kind of node means.
//!
//! A string that names a child is a field's name, a position among the named children such as `0` or `-1`, a kind
//! such as `:arguments`, or `$` for the last token.

use rustc_hash::FxHashMap;
use serde::Deserialize;

/// What a node means as a value or a type. A missing `of` is the first named child.
#[derive(Deserialize)]
#[serde(tag = "form", rename_all = "snake_case", deny_unknown_fields)]
pub enum ExpressionForm {
    Name,
    /// A name that stands for a type wherever it is written.
    TypeName,
    /// Without the child `of`, it is a member of the top namespace.
    Member {
        of: String,
        name: String,
        /// What precedes the name is a type or a module.
        #[serde(default)]
        path: bool,
        /// The operator that goes through the `deref` member first.
        arrow: Option<String>,
    },
    /// Its children are the parts of a qualified name, or their type arguments.
    Path,
    /// `a?.b`, where the rest of the chain is the last child, and starts with a `continued`.
    Chain {
        of: String,
    },
    Continued {
        name: String,
    },
    Call(CallForm),
    /// A value of the standard type `name`, or of another if the text has one of these `endings`, in lower case.
    Literal {
        name: String,
        #[serde(default)]
        endings: FxHashMap<String, String>,
    },
    /// With one of the `tests` as its operator, a value of the type `truth`. With one of the `choices`, either
    /// operand. Otherwise one like its operands.
    Operation {
        tests: Vec<String>,
        truth: String,
        #[serde(default)]
        choices: Vec<String>,
    },
    /// What the first child points at. With an operator other than `operator`, the child itself.
    Pointee {
        operator: String,
    },
    /// What the child holds, by its member `name`. Without that member it is a pointer, and gives itself.
    Element {
        name: String,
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
        /// With this child, the value is unknown.
        unless: Option<String>,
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
    /// A tuple, unless it has just one part. A child with several fields `once_for_each` is as many parts.
    List {
        once_for_each: Option<String>,
    },
    /// The library type `name`, holding a child, or without `of` any of them.
    Container {
        name: String,
        of: Option<String>,
        /// The child that gives a map's first type argument.
        key: Option<String>,
    },
    Step {
        name: String,
    },
    Await,
    /// The value of the code that a child holds as text.
    Embedded,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CallForm {
    /// What is called.
    pub of: String,
    /// The receiver, where the call's own node holds it.
    pub on: Option<String>,
    /// The receiver is a type or a module.
    #[serde(default)]
    pub path: bool,
    /// What is called is a type.
    #[serde(default)]
    pub constructs: bool,
    /// The list of arguments, if it is not the field `arguments`.
    pub arguments: Option<String>,
    /// The kind of a function that follows the list as a last argument.
    pub trailing: Option<String>,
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
    /// A tuple, unless it has just one child.
    List,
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

/// What a part of a C declarator does to the name inside it.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DeclaratorForm {
    /// Brackets, a reference or an initialiser, which leave its type as it is.
    Plain,
    Pointer,
    Array,
    Function,
    /// Its `scope` is the type or namespace that the name belongs to.
    Qualified,
    /// The name of a function, with the parameters inside it: `operator bool()`.
    Conversion,
}
