//! The terms of the project's files, parsed when a query first needs them.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Instant;

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::code::Code;
use crate::index::PARSE_TIME;
use crate::index::links::Links;
use crate::lang::dialect::Dialect;
use crate::lang::terms::{self, TermSyntax};
use crate::project::{File, Text};
use crate::store::redact::mask;
use crate::syntax;
use crate::syntax::model::terms::{Form, Term, TermId, Terms};

pub struct TermFile {
    pub file: Rc<File>,
    pub text: Rc<Text>,
    pub links: Rc<Links>,
    pub dialect: Dialect,
    pub syntax: &'static TermSyntax,
    pub terms: Terms,
}

/// One term of one file.
#[derive(Clone)]
pub struct TermRef {
    pub source: Rc<TermFile>,
    pub id: TermId,
}

pub struct TermFiles<'a> {
    pub code: &'a Code,
    /// By path. `None` for a file that has no terms.
    loaded: RefCell<FxHashMap<String, Option<Rc<TermFile>>>>,
}

/// Parses a text as the index would, with its secrets masked.
pub fn parse(path: &str, text: &str) -> Option<(Dialect, Terms)> {
    let dialect = Dialect::of(path, text)?;
    Some((dialect, syntax::terms(dialect, &mask(text), Instant::now() + PARSE_TIME)?))
}

impl<'a> TermFiles<'a> {
    pub fn new(code: &'a Code) -> Self {
        Self { code, loaded: RefCell::default() }
    }

    pub fn get(&self, file: &Rc<File>) -> Result<Option<Rc<TermFile>>> {
        Ok(self.all(std::slice::from_ref(file))?.pop())
    }

    /// Those of some files that have terms. They are parsed side by side.
    pub fn all(&self, files: &[Rc<File>]) -> Result<Vec<Rc<TermFile>>> {
        let missing: Vec<_> =
            files.iter().filter(|it| !self.loaded.borrow().contains_key(&it.path)).collect();
        let texts = missing.iter().map(|file| self.code.text(file)).collect::<Result<Vec<_>>>()?;
        let inputs: Vec<(&str, &str)> =
            missing.iter().zip(&texts).map(|(file, text)| (&*file.path, &*text.whole)).collect();
        let parsed: Vec<_> = inputs.par_iter().map(|(path, text)| parse(path, text)).collect();
        for ((file, text), parsed) in missing.into_iter().zip(texts).zip(parsed) {
            let links = self.code.links(file)?;
            let source = parsed.and_then(|(dialect, terms)| {
                let syntax = terms::named(dialect.language_name())?;
                Some(Rc::new(TermFile { file: file.clone(), text, links, dialect, syntax, terms }))
            });
            self.loaded.borrow_mut().insert(file.path.clone(), source);
        }
        Ok(files.iter().filter_map(|file| self.loaded.borrow()[&file.path].clone()).collect())
    }
}

impl TermFile {
    pub fn at(self: &Rc<Self>, id: TermId) -> TermRef {
        TermRef { source: self.clone(), id }
    }

    pub fn all(self: &Rc<Self>) -> impl Iterator<Item = TermRef> {
        self.terms.ids().map(|id| self.at(id))
    }
}

impl PartialEq for TermRef {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && Rc::ptr_eq(&self.source, &other.source)
    }
}

impl std::ops::Deref for TermRef {
    type Target = Term;

    fn deref(&self) -> &Term {
        &self.source.terms[self.id]
    }
}

impl TermRef {
    pub fn terms(&self) -> &Terms {
        &self.source.terms
    }

    /// Another term of the same file.
    pub fn to(&self, id: TermId) -> Self {
        self.source.at(id)
    }

    pub fn child(&self, position: usize) -> Option<Self> {
        Some(self.to(self.terms().child(self.id, position)?))
    }

    pub fn children(&self) -> impl Iterator<Item = Self> {
        self.children.iter().map(|&id| self.to(id))
    }

    pub fn parent(&self) -> Option<Self> {
        Some(self.to(self.parent?))
    }

    pub fn around(&self) -> impl Iterator<Item = Self> {
        self.terms().around(self.id).map(|id| self.to(id))
    }

    pub fn receiver(&self) -> Option<Self> {
        Some(self.to(self.terms().receiver(self.id)?))
    }

    pub fn positional(&self) -> Vec<Self> {
        self.terms().positional(self.id).into_iter().map(|id| self.to(id)).collect()
    }

    pub fn name(&self) -> &str {
        self.terms().name(self.id)
    }

    /// The call that it is an argument of.
    pub fn passed_to(&self) -> Option<Self> {
        self.parent().filter(|call| call.form.is_call() && call.children[0] != self.id)
    }

    /// Its text in the file.
    pub fn written(&self) -> &str {
        self.source.text.whole.get(self.bytes.start as usize..self.bytes.end as usize).unwrap_or_default()
    }

    /// The name that a parameter binds.
    pub fn parameter_name(&self) -> Option<&str> {
        let name = &self.text[self.source.syntax.parameters.name.name(&self.text)];
        (self.form == Form::Parameter && !name.is_empty()).then_some(name)
    }

    pub fn place(&self) -> (String, u32) {
        (self.source.file.path.clone(), *syntax::sites::lines(self.terms(), self.id).start())
    }
}
