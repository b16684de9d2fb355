//! The uses of a name that a change has removed, where nothing else can have taken its place.

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::{Misfit, Reason, is_in_doubt};
use crate::lang::rules::ModuleStyle;
use crate::query::code::Code;
use crate::query::impact::changes::{Deleted, Placement, Version};
use crate::query::relations::MAX_BASES;
use crate::query::symbol::Symbol;
use crate::query::terms::{TermFile, TermFiles, TermRef};
use crate::query::usage::Use;
use crate::resolve::paths::folder_of;
use crate::syntax::model::mentions::Role;
use crate::syntax::model::outline::Kind;
use crate::syntax::model::terms::Form;
use crate::util::lazy_regex::LazyRegex;
use crate::util::text::{fits_any, identifiers};

/// A name that is gone from a file that is still there.
struct Gone<'a> {
    code: &'a Code,
    name: &'a str,
    home: &'a TermFile,
    /// The type that had it. `None` for a file's own name.
    owner: Option<Symbol>,
    /// A private member overrides nothing, so no base has one to take its place.
    is_private: bool,
    /// The project's other definitions of the name.
    others: Vec<Symbol>,
}

pub fn misfits(files: &TermFiles<'_>, deleted: &Deleted, old: &Version) -> Result<Vec<Misfit>> {
    let code = files.code;
    let file = if code.index.has_links(&deleted.path) { code.index.file(&deleted.path)? } else { None };
    let Some(home) = file.map(|file| files.get(&file)).transpose()?.flatten() else { return Ok(Vec::new()) };
    let owner = match deleted.qualified_name.rsplit_once('.') {
        Some((owner, _)) if deleted.placement == Placement::Member => {
            let Some(owner) = owner_named(code, &deleted.path, owner)? else { return Ok(Vec::new()) };
            Some(owner)
        }
        None if deleted.placement == Placement::Item => None,
        _ => return Ok(Vec::new()),
    };
    let is_private = old.outline.symbols().any(|(index, it)| {
        it.name == deleted.own_name
            && old.outline.qualified_name(index) == deleted.qualified_name
            && identifiers(&it.signature).next() == Some("private")
    });
    let others = code.by_name(None, &deleted.own_name)?;
    let gone = Gone { code, name: &deleted.own_name, home: &home, owner, is_private, others };
    let places = code.unresolved_uses(gone.name)?;
    // A string with the name may be what defines it now.
    let is_in_string = places.iter().any(|it| it.role == Role::String && it.path() == deleted.path);
    if !home.file.outline.unparsed.is_empty() || is_in_string || gone.may_be_made(old) {
        return Ok(Vec::new());
    }
    let mut found = Vec::new();
    for place in &places {
        // Code that also reads the name without calling it may be testing whether it is there.
        let is_probed = || places.iter().any(|it| it.role != Role::Call && it.user() == place.user());
        if let Some(source) = files.get(&place.file)?
            && !(gone.owner.is_some() && is_probed())
            && gone.is_missed_at(place, &source)?
            && !is_in_doubt(code, place, &source.syntax.calls)?
        {
            found.push(Misfit {
                path: place.path().to_owned(),
                line: place.line,
                name: deleted.qualified_name.clone(),
                reason: Reason::Gone,
            });
        }
    }
    Ok(found)
}

fn fits(pattern: &Option<LazyRegex>, line: &str) -> bool {
    pattern.as_ref().is_some_and(|it| it.matches(line))
}

fn is_dynamic(source: &TermFile) -> bool {
    let rules = &source.syntax.calls;
    source
        .text
        .whole
        .lines()
        .any(|line| fits(&rules.dynamic_module, line) && !fits(&rules.except_in_module, line))
}

/// The type that had a member: in the member's file, or else the only one of its name in that folder.
fn owner_named(code: &Code, path: &str, name: &str) -> Result<Option<Symbol>> {
    let mut types = code.by_name(None, name)?;
    types.retain(|it| it.is_kind(Kind::is_type) && folder_of(it.path()) == folder_of(path));
    if types.len() > 1 {
        types.retain(|it| it.path() == path && it.qualified_name() == name);
    }
    Ok(types.pop().filter(|_| types.is_empty()))
}

impl Gone<'_> {
    /// Whether its file may now make the name in a way that press cannot see.
    fn may_be_made(&self, old: &Version) -> bool {
        let TermFile { file, text, syntax, .. } = self.home;
        let old_lines: FxHashSet<&str> = old.text.whole.lines().map(str::trim).collect();
        let is_in_function = |line: u32| {
            file.outline
                .enclosing(line)
                .map(|it| file.outline.definition(it))
                .is_some_and(|it| it.kind.is_function() && line >= it.line)
        };
        let is_generating = |(line, words): (u32, &str)| {
            !old_lines.contains(words.trim())
                && !is_in_function(line)
                && syntax.calls.generating.iter().any(|it| words.contains(it))
        };
        is_dynamic(self.home) || (1..).zip(text.lines()).any(is_generating)
    }

    /// `None` if the language has no list of the names that it has itself.
    fn is_built_in(&self) -> Option<bool> {
        Some(fits_any(self.home.syntax.calls.built_in.as_ref()?.split_whitespace(), self.name))
    }

    fn is_missed_at(&self, place: &Use, source: &std::rc::Rc<TermFile>) -> Result<bool> {
        if place.role == Role::String
            || !std::ptr::eq(source.dialect.language(), self.home.dialect.language())
        {
            return Ok(false);
        }
        let term = source.terms.named_at(place.byte).map(|id| source.at(id));
        let is_assigned = term.as_ref().is_some_and(|it| {
            it.parent().is_some_and(|outer| outer.form.is_assignment() && outer.children[0] == it.id)
        });
        match (source.links.miss(place.byte), &self.owner) {
            _ if is_assigned => Ok(false),
            (Some(miss), None) => Ok(miss.path == self.home.file.path && miss.definition.is_none()),
            (Some(miss), Some(owner)) => {
                let sought =
                    miss.definition.map(|key| self.code.definition((&miss.path, key))).transpose()?.flatten();
                let Some(sought) = sought.filter(|_| place.role == Role::Call) else { return Ok(false) };
                self.is_missed_in_type(&sought, owner, term.and_then(|it| it.child(0)))
            }
            (None, _) => term.map_or(Ok(false), |term| self.is_missed_by_name(place, &term)),
        }
    }

    /// `sought` is the receiver's type, which must be the owner or extend it. No other type may bring the name.
    fn is_missed_in_type(&self, sought: &Symbol, owner: &Symbol, receiver: Option<TermRef>) -> Result<bool> {
        let types = self.with_bases(sought)?;
        let may_inherit = !self.is_private && !self.code.foreign_bases(sought)?.is_empty();
        if !types.contains(owner) || may_inherit || self.is_built_in() == Some(true) {
            return Ok(false);
        }
        for class in &types {
            let text = self.code.text(&class.file)?;
            if class
                .lines()
                .into_iter()
                .flatten()
                .any(|line| fits(&self.home.syntax.calls.dynamic_type, text.line(line)))
            {
                return Ok(false);
            }
        }
        let names = &owner.language().names;
        // A mixin calls on itself what another class has.
        let is_own = receiver.is_none_or(|it| ["self", "this", "$this", "cls"].contains(&&*it.text));
        let is_extended =
            self.code.direct_uses(std::slice::from_ref(sought))?.iter().any(|it| it.role == Role::Base);
        let may_be_mixin = is_own && (is_extended || !sought.is_kind(|kind| kind == Kind::Class));
        for other in &self.others {
            let may_serve = match other.parent() {
                _ if other.definition().is_some_and(|it| it.signature.contains("(this ")) => true,
                // Rust's traits may be implemented for every type.
                Some(class) if class.is_kind(|kind| kind == Kind::Trait) && names.traits => true,
                Some(class) => {
                    names.duck_typed && (may_be_mixin || self.with_bases(&class)?.contains(sought))
                }
                None => names.implicit_receiver,
            };
            if may_serve {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn with_bases(&self, class: &Symbol) -> Result<Vec<Symbol>> {
        let mut types = vec![class.clone()];
        for next in 0..MAX_BASES {
            let Some(class) = types.get(next) else { break };
            types.extend(self.code.targets(class, Role::Base)?);
        }
        Ok(types)
    }

    /// For a name that its own file, or in Go its package, used with no import of it.
    fn is_missed_by_name(&self, place: &Use, term: &TermRef) -> Result<bool> {
        let source = &term.source;
        let home = &self.home.file;
        let language = self.home.dialect.language();
        let is_imported = source.links.open(self.name).any(|link| link.role == Role::Import);
        let is_read = matches!(place.role, Role::Call | Role::Base | Role::Decorator)
            || term.passed_to().is_some()
            || term.parent().is_some_and(|it| matches!(it.form, Form::Member | Form::Result));
        if !is_read
            || is_imported
            || (self.owner.is_none() && self.others.iter().any(|it| !it.is_member()))
            || self.is_built_in() != Some(false)
            || is_dynamic(source)
        {
            return Ok(false);
        }
        if let Some(owner) = &self.owner {
            let is_inside = place.path() == home.path
                && owner.bytes().contains(&place.byte)
                && place.user().parent().as_ref() == Some(owner);
            let is_implicit =
                language.names.implicit_receiver && term.form == Form::Name && place.role == Role::Call;
            return Ok(is_inside && is_implicit && self.is_missed_in_type(owner, owner, None)?);
        }
        if language.modules.style != ModuleStyle::Go {
            return Ok(term.form == Form::Name
                && place.path() == home.path
                && !language.names.implicit_receiver);
        }
        let folder = folder_of(&home.path);
        Ok(match term.child(0) {
            None => {
                folder_of(place.path()) == folder && place.file.outline.namespaces == home.outline.namespaces
            }
            Some(package) => {
                home.outline.namespaces.contains(&package.text)
                    && !folder.is_empty()
                    && place.file.outline.imports.iter().any(|it| it.module.ends_with(&format!("/{folder}")))
                    && source.terms.0.iter().all(|it| {
                        it.text != package.text
                            || it.parent.is_some_and(|outer| source.terms[outer].form == Form::Member)
                    })
            }
        })
    }
}
