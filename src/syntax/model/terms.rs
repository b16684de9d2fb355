//! A file as plain terms: its calls, literals, functions and assignments, in one form for all languages.
//!
//! The resolver's model has no strings and no keywords. Routes and the check of arguments need both, of few files, so
//! terms are made when they are asked for and are never stored.

use std::ops::{Range, RangeInclusive};

pub type TermId = u32;

pub const FILE_TERM: TermId = 0;

/// In file order, so a term comes before those inside it.
pub struct Terms(pub Vec<Term>);

pub struct Term {
    pub form: Form,
    /// The value of a text, the whole of a parameter, and the name of anything else that has one.
    pub text: String,
    pub name_byte: u32,
    pub name_line: u32,
    pub bytes: Range<u32>,
    pub lines: RangeInclusive<u32>,
    pub parent: Option<TermId>,
    pub children: Vec<TermId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Other,
    Text,
    /// Its children in a row, be they texts or lists.
    Joined,
    /// A list, a tuple, or a map of pairs.
    List,
    /// A key and a value. `is_quoted` says that the key is written as a string.
    Pair {
        is_quoted: bool,
    },
    Spread,
    Name,
    /// Its child is its owner.
    Member,
    /// What is called, and then the arguments. `has_block` says that the last of those follows the list.
    Call {
        decorates: bool,
        has_block: bool,
    },
    /// Its parameters, and then the rest.
    Function,
    Parameter,
    Class,
    Block,
    /// A target and a value. `adds` is for `+=`.
    Assignment {
        adds: bool,
    },
    /// A target, what it takes each element of, and the rest.
    Loop,
    Result,
}

impl Form {
    pub fn is_call(self) -> bool {
        matches!(self, Self::Call { .. })
    }

    pub fn is_pair(self) -> bool {
        matches!(self, Self::Pair { .. })
    }

    pub fn is_assignment(self) -> bool {
        matches!(self, Self::Assignment { .. })
    }
}

impl std::ops::Index<TermId> for Terms {
    type Output = Term;

    fn index(&self, id: TermId) -> &Term {
        &self.0[id as usize]
    }
}

impl Terms {
    pub fn ids(&self) -> Range<TermId> {
        0..self.0.len() as TermId
    }

    pub fn child(&self, id: TermId, position: usize) -> Option<TermId> {
        self[id].children.get(position).copied()
    }

    /// The terms around one, innermost first.
    pub fn around(&self, id: TermId) -> impl Iterator<Item = TermId> {
        std::iter::successors(self[id].parent, |&outer| self[outer].parent)
    }

    /// What a call calls, or an assignment assigns to.
    pub fn callee(&self, id: TermId) -> Option<TermId> {
        self.child(id, 0).filter(|_| self[id].form.is_call() || self[id].form.is_assignment())
    }

    /// The `a` of `a.b()`.
    pub fn receiver(&self, call: TermId) -> Option<TermId> {
        self.child(self.callee(call).filter(|&callee| self[callee].form == Form::Member)?, 0)
    }

    /// The name of a term, or of what it calls.
    pub fn name(&self, id: TermId) -> &str {
        &self[self.callee(id).unwrap_or(id)].text
    }

    /// A call's arguments, an assignment's value, or a list's items.
    pub fn items(&self, id: TermId) -> &[TermId] {
        match self[id].form {
            Form::List => &self[id].children,
            Form::Call { .. } | Form::Assignment { .. } => self[id].children.get(1..).unwrap_or_default(),
            _ => &[],
        }
    }

    /// A pair's key. It is empty if that is computed.
    pub fn key(&self, pair: TermId) -> &str {
        self.child(pair, 0).map_or("", |key| &self[key].text)
    }

    /// The value of a keyword, or of a map's key.
    pub fn keyed(&self, id: TermId, key: &str) -> Option<TermId> {
        let pair = self.items(id).iter().find(|&&item| self[item].form.is_pair() && self.key(item) == key)?;
        self.child(*pair, 1)
    }

    /// The items that have no key, and are no block after a call's list.
    pub fn positional(&self, id: TermId) -> Vec<TermId> {
        let mut items = self.items(id).to_vec();
        if matches!(self[id].form, Form::Call { has_block: true, .. }) {
            items.pop();
        }
        items.retain(|&item| !self[item].form.is_pair());
        items
    }

    pub fn parameters(&self, function: TermId) -> impl Iterator<Item = TermId> {
        self[function].children.iter().copied().filter(|&child| self[child].form == Form::Parameter)
    }

    /// The name or member whose name starts at a byte.
    pub fn named_at(&self, byte: u32) -> Option<TermId> {
        self.ids()
            .find(|&id| self[id].name_byte == byte && matches!(self[id].form, Form::Name | Form::Member))
    }

    /// The call that calls a term.
    pub fn call_of(&self, callee: TermId) -> Option<TermId> {
        self[callee].parent.filter(|&call| self[call].form.is_call() && self.callee(call) == Some(callee))
    }

    /// The function or class that a decorator is for: the next one to be named.
    pub fn decorated(&self, decorator: TermId) -> Option<TermId> {
        let is_named_later = |id: &TermId| {
            matches!(self[*id].form, Form::Function | Form::Class)
                && !self[*id].text.is_empty()
                && self[*id].name_byte >= self[decorator].bytes.end
        };
        self.around(decorator)
            .find(is_named_later)
            .or_else(|| (decorator..self.ids().end).find(is_named_later))
    }
}
