//! The parts of a language's file that say how its names are found. Each flag names one behaviour.

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::Space;

/// How one file reaches another's names.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Modules {
    pub style: ModuleStyle,
    /// The name, without its extension, of the file that stands for its folder: `__init__`, `mod` or `index`.
    pub index: String,
    /// What stands between the parts of an imported path.
    pub separator: String,
    /// The words for the top module, the one above and this one.
    pub top: Option<String>,
    pub parent: Option<String>,
    pub current: Option<String>,
    /// The standard library's modules, with spaces between them.
    pub standard: String,
    /// Extensions of the files that only describe a module.
    pub stubs: Vec<String>,
    /// The name of a package that is a program, and cannot be imported.
    pub program: Option<String>,
    /// Who may use a name that is not `@exported`.
    pub unexported: VisibleTo,
    /// A glob leaves out the names that start with this, unless they are `@listed`.
    pub unlisted_prefix: Option<String>,
    /// Code in a module does not see the names of the module around it.
    pub closed: bool,
    /// Languages of one family share their namespaces.
    pub family: String,
    /// Which namespaces code sees, besides its own.
    pub outer_namespaces: OuterNamespaces,
    /// Extensions of the files that others include. What one defines is shared, even if it is `@private`.
    pub headers: Vec<String>,
    /// Another file's name can be used only if a header, or the using file, declares it.
    pub needs_declaration: bool,
    /// A name that only other builds define is taken for a fallback for one from outside the project.
    pub conditional_fallbacks: bool,
}

/// How an import names a module. Each style has a file in `src/resolve/imports/`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ModuleStyle {
    /// No file can name another.
    #[default]
    None,
    /// `a.b` is a folder or file under a root.
    Python,
    /// A file is part of a tree only once its parent declares it.
    Rust,
    /// `./a/b`, or a name that a manifest maps to a path.
    #[serde(rename = "javascript")]
    JavaScript,
    /// Any file may add to a namespace, wherever it is.
    Namespaces,
    /// The files of a folder make a namespace, which is imported by the folder's path in its module.
    Go,
}

/// Who may use a name.
#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum VisibleTo {
    #[default]
    All,
    /// Its module, and the modules inside that.
    Module,
    File,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OuterNamespaces {
    #[default]
    All,
    Top,
    None,
}

/// How names are bound and found.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Names {
    /// A type and a value may share a name.
    pub types_apart: bool,
    /// Where no value has a name, it means the type.
    pub types_as_values: bool,
    /// Types with different numbers of type parameters may share a name.
    pub generics_apart: bool,
    /// A field and a method may share a name, and calling the name means the method.
    pub fields_apart: bool,
    /// A variable and a function may share a name, and calling the name means the function.
    pub variables_apart: bool,
    /// Calling a variable at the top of a file is a call of that variable, whatever its value.
    pub variables_called: bool,
    /// Calling a type converts a value to it, and runs no code.
    pub calls_convert: bool,
    /// Naming a method calls it, even without brackets.
    pub bare_calls: bool,
    /// Names are assigned, not declared: one outlives its block, and the last assignment holds.
    pub assigned: bool,
    /// A variable is in scope before the line that declares it.
    pub hoisted: bool,
    /// Of several functions of one name, the last is the one that runs, and not the first.
    pub last_holds: bool,
    /// A call chooses among the functions of one name by its arguments. The table `overloads` says how.
    pub overloaded: bool,
    /// A method names its receiver's members without `this`.
    pub implicit_receiver: bool,
    /// With `implicit_receiver`: a method does not see the methods of the types around its own.
    pub one_receiver: bool,
    /// With `implicit_receiver`: a type's name is sought in the bodies of all the types around it, and only then in
    /// the bases of the innermost one. That is how Ruby finds a constant.
    pub bodies_before_bases: bool,
    /// A method of a type and one of its objects may share a name.
    pub statics_apart: bool,
    /// A type's members may be written outside it, in any file.
    pub members_outside: bool,
    /// With `members_outside`: such a member sees the type's members, but not the names around the type.
    pub impls_are_extensions: bool,
    /// With `members_outside`: a block of such members may also give the type a trait, with the trait's defaults.
    pub traits: bool,
    /// A member may also go by the name of its getter or setter.
    pub accessors: bool,
    /// With `accessors`: a getter may be read as a property.
    pub reads_getters: bool,
    /// Its definitions are often exported to other languages under their own names.
    pub called_from_other_languages: bool,
    /// Other names of the standard library's types.
    pub synonyms: FxHashMap<String, String>,
    /// A base that is not known may have any member, and so hides those of the bases after it.
    pub unknown_bases_hide: bool,
    /// A member hides the one that it would get from a base, but does not override it.
    pub no_overrides: bool,
    /// A field may hold any object with the right members, whatever it was first given.
    pub duck_typed: bool,
    /// The brackets that give a type its arguments also index a value.
    pub brackets_index: bool,
    /// The first of several variables takes a value that is no tuple, as in `v, ok := m[k]`.
    pub first_takes_whole: bool,
    /// The members that `deref` and `awaited` name are types, and not fields.
    pub associated_types: bool,
    /// A method with the name of its type is its constructor.
    pub constructor_named_as_type: bool,
    /// Patterns for the methods that the language calls without naming them.
    pub implicit: Vec<String>,
    /// Words with a fixed meaning.
    pub keywords: FxHashMap<String, Keyword>,
    /// Words that stand in the place of a type which is to be inferred.
    pub inferred: Vec<String>,
    /// Parameters that stand for the object or class that a method was called on.
    pub receivers: FxHashMap<String, Keyword>,
    /// The member that calling an object runs.
    pub call: Option<String>,
    /// The member that takes a class's arguments.
    pub constructor: Option<String>,
    /// The member of every class that makes an object of it.
    pub factory: Option<String>,
    /// The member whose own members an object also has.
    pub deref: Option<String>,
    /// The member that awaiting an object gives.
    pub awaited: Option<String>,
    /// The library type whose members every type has.
    pub root_type: Option<String>,
    /// The library type of an array.
    pub array: Option<String>,
}

impl Names {
    /// Where a variable that is no member is bound, and a name that is read is looked up.
    pub fn variable_space(&self) -> Space {
        if self.variables_apart { Space::Field } else { Space::Value }
    }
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

/// How an argument fits a parameter.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Overloads {
    /// A type's overloads join those of its bases, and do not hide them.
    pub inherited: bool,
    /// Any type may convert, as by a constructor, so that no argument surely fails to fit it.
    pub user_conversions: bool,
    /// A function may be called as a method of its first parameter.
    pub extension_methods: bool,
    /// With `extension_methods`: the names of methods that the library's types have, with spaces between them. An
    /// extension of such a type loses to its own method, which press cannot see.
    pub library_methods: String,
    /// A type parameter fits its argument better than a base does.
    pub inference_is_exact: bool,
    /// An array is passed as a pointer to its first element.
    pub arrays_decay: bool,
    /// Standard types from which no other derives, each with all that it converts to, the best first.
    pub converts: FxHashMap<String, Vec<String>>,
    /// Standard types that all convert to one another.
    pub interchangeable: Vec<String>,
    /// The standard types that cannot be null.
    pub never_null: Vec<String>,
    /// The type that an operation gives if any operand has it.
    pub text: Option<String>,
}

/// What holds in the usual build: on Linux, with optional features on. Any other word of a condition is false.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Conditions {
    /// Lines such as `#if` and `#else` choose among branches.
    pub directives: bool,
    /// The grammar takes every later branch for a comment, unless those lines are blanked.
    pub first_branch_only: bool,
    /// Patterns for the words that are true.
    pub usual: Vec<String>,
    /// Patterns for the names of the files that the usual build leaves out.
    pub unusual_files: Vec<String>,
}
