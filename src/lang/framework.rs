//! How a web framework declares its routes: its file in `grammars/frameworks/`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use serde::Deserialize;

use super::language::Language;
use super::tables::Tables;
use crate::util::lazy_regex::LazyRegex;

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/grammars/frameworks");

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Framework {
    pub title: String,
    /// Only a file with one of these texts in it, or one of `paths` in its path, is searched for routes.
    pub marks: Vec<String>,
    pub paths: Vec<String>,
    /// The first that fits a call is taken.
    pub rules: Vec<Rule>,
    /// The routes that files make by where they lie.
    pub files: Vec<FileRule>,
    /// What a file is, where routes may stand at its top.
    pub file_kind: RouterKind,
    /// Patterns for a parameter or a name that is taken for a router, where its value is not found.
    pub routers: Vec<String>,
    /// The same for a whole application, which has no prefix.
    pub applications: Vec<String>,
    /// A path `/` under a prefix leaves its slash there.
    pub keeps_last_slash: bool,
    /// No slash is put between a prefix and a path.
    pub joins_exactly: bool,
    /// A path that starts with one of these ignores its class's prefix.
    pub absolute: Vec<String>,
    /// A path with one of these in it is filled in at run time.
    pub placeholders: Vec<String>,
    /// These stand in a path for the names of its handler's class, less `Controller`, and of its handler.
    pub class_token: Option<String>,
    pub function_token: Option<String>,
    /// A handler that is named in a string has this between its class and its method.
    pub action_separator: Option<char>,
    /// What follows a controller's name in the name of its file.
    pub controller_file: String,
    /// A method may be a handler without being named by a route if its path has one of these, in lower case.
    pub handler_paths: Vec<String>,
}

/// The way from a call to a part of it, in steps with `/` between them.
///
/// A number is an argument or an item by position, from the end if it is negative. A word is a keyword or a key, or
/// else the name that the call or member at hand must have. `.word` is that later call in the same chain. `<key>` and
/// `<value>` are those of the first pair whose key is a string.
pub type Way = String;

/// What a call, a decorator or an assignment means. Of each list of ways, the first that leads anywhere is taken.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rule {
    pub role: Role,
    /// What is called or assigned. A name may start with `*`.
    pub names: Vec<String>,
    /// If given, the name before the first dot of its chain of calls must be one of these. No name is `""`.
    pub owners: Option<Vec<String>>,
    pub on: Parent,
    pub decorates: Option<Decorated>,
    /// All of these must be there.
    pub needs: Vec<Way>,
    /// With any of these, its path is not known.
    pub unknown_with: Vec<Way>,
    /// For a router, and for what stands on nothing.
    pub kind: RouterKind,

    pub path: Vec<Way>,
    /// The path where no way leads to one.
    pub default_path: String,
    /// What follows its path.
    pub path_end: String,
    /// Its path is never known.
    pub is_unknown: bool,
    /// For a group: its routes have no path of their own.
    pub fixes_path: bool,
    /// The one of the `paths` of the resource around it that it is under.
    pub under: Option<String>,
    pub under_from: Vec<Way>,

    /// Without a way that leads to any, the methods are in its name, or else are `default_methods`, or else any.
    pub methods: Vec<Way>,
    pub default_methods: Vec<String>,
    pub handler: Vec<Way>,
    /// The name that code may ask for a route's path by.
    pub name: Vec<Way>,
    pub module: Vec<Way>,
    pub controller: Vec<Way>,

    /// For a mount: the router that it mounts.
    pub target: Vec<Way>,
    /// Its path takes the place of the target's own prefix.
    pub replaces_prefix: bool,
    /// It also takes middleware, and its path may be left out.
    pub takes_middleware: bool,

    /// For a resource. In these, `$path` is its own, `$one` is the singular of that, and `$id` is its parameter.
    pub paths: BTreeMap<String, String>,
    pub actions: Vec<Action>,
    pub parameter: Vec<Way>,
    pub only: Vec<Way>,
    pub except: Vec<Way>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    #[default]
    Route,
    /// Several routes, to the actions of one controller.
    Resource,
    /// Makes a router.
    Router,
    /// Gives a prefix to the routes on its result, in the function that it is given, or in the class that it decorates.
    Group,
    /// Puts a router under a prefix.
    Mount,
    /// Gives a prefix to the routes of every class.
    Prefix,
    /// The class that it decorates sends requests, and serves none.
    Client,
}

/// Where the router is that something is added to.
#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Parent {
    /// The object that it is called on.
    #[default]
    Receiver,
    /// A group earlier in its chain of calls, or else the one around it, or else its file.
    Surroundings,
    /// The class that it is in.
    Class,
    /// Each resource whose controller has the method that it decorates.
    Resources,
    /// It is a router itself, which another may mount.
    Nothing,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Decorated {
    Function,
    Class,
}

/// What becomes of a router that nothing is seen to mount.
#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RouterKind {
    /// It is an application.
    Application,
    /// It is one too, unless it may be what a mount with an unknown target mounts.
    #[default]
    Either,
    /// Its routes are listed as they are only if the project has no application.
    Part,
    /// Its prefix is never known.
    Piece,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Action {
    /// Of the controller's method.
    pub name: String,
    pub methods: Vec<String>,
    pub path: String,
    /// What follows the resource's name in the route's.
    #[serde(default)]
    pub suffix: String,
    /// If given, the controller has the action only if it defines it, or has a base with one of these names.
    pub bases: Option<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FileRule {
    /// What its path has in it, so that the pattern need not be compiled for any other file.
    pub folder: String,
    /// Fits the file's path with a slash before it. The group `name` is the route.
    pub pattern: LazyRegex,
    /// A file whose route has a part that fits this is no route.
    pub private: LazyRegex,
    /// A part that fits this is left out of the route.
    pub hidden: LazyRegex,
    /// Each export with the name of a method is a handler. Otherwise the default export is, for these methods.
    pub methods: Option<Vec<String>>,
    /// The nearest `package.json` must have this text.
    pub manifest: Option<String>,
}

impl Framework {
    pub fn all_of(language: &'static Language) -> impl Iterator<Item = &'static Self> {
        static ALL: LazyLock<Tables<Framework>> = LazyLock::new(|| Tables::of(&FILES));
        language.frameworks.iter().map(|name| ALL.get(name).expect("built-in framework"))
    }

    /// Whether a file is worth searching for its routes.
    pub fn may_be_in(&self, path: &str, text: &str) -> bool {
        self.marks.iter().any(|mark| text.contains(mark)) || self.paths.iter().any(|part| path.contains(part))
    }
}
