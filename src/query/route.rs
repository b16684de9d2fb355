//! A route, and all those of a project.

use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};
use std::rc::Rc;

use crate::project::File;
use crate::query::symbol::Symbol;
use crate::util::text::terms;

/// Stands in a route's path for a part that is only known at run time.
pub const GAP: char = '…';

const METHODS: [&str; 9] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE", "WEBSOCKET"];

#[derive(Clone)]
pub struct Route {
    pub framework: &'static str,
    /// In upper case. With none, it takes any.
    pub methods: Vec<String>,
    /// In the framework's own notation.
    pub path: String,
    /// The name that code may ask for its path by.
    pub name: Option<String>,
    pub file: Rc<File>,
    /// Of its declaration.
    pub lines: RangeInclusive<u32>,
    pub bytes: Range<u32>,
    /// `None` for a library's, and for one that was not found.
    pub handler: Option<Symbol>,
    /// The handler is written in the declaration.
    pub is_inline: bool,
    /// For a path with a [`GAP`]: the file and the line at which it stops being known.
    pub doubt: Option<(String, u32)>,
}

#[derive(Default)]
pub struct Routes {
    /// By file, and then in file order.
    pub all: Vec<Route>,
    /// The mounts of routers that are not the project's, or that were not found.
    pub unseen: BTreeSet<(String, u32)>,
    /// Where a prefix that was taken may be replaced at run time.
    pub defaults: BTreeSet<(String, u32)>,
}

/// The method that a name has in it: `GET` for `get`, `GetMapping` or `http.MethodGet`.
pub fn method_in(name: &str) -> Option<String> {
    terms(name).iter().map(|word| word.to_uppercase()).find(|word| METHODS.contains(&word.as_str()))
}

impl Route {
    /// `GET,POST /cart`
    pub fn title(&self) -> String {
        format!(
            "{} {}",
            if self.methods.is_empty() { "ANY".into() } else { self.methods.join(",") },
            self.path
        )
    }

    /// Whether a definition serves it. A method of a class that does may be one for a single HTTP method.
    pub fn is_served_by(&self, symbol: &Symbol) -> bool {
        let Some(handler) = self.handler.as_ref().filter(|_| !self.is_inline) else { return false };
        let is_for_method =
            symbol.own_name().is_some_and(|name| METHODS.contains(&name.to_uppercase().as_str()));
        handler == symbol || (is_for_method && symbol.parent().as_ref() == Some(handler))
    }
}
