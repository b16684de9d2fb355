//! Where a name in a file's terms is given its value, and which file a string names.

use std::path::Path;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::query::code::Code;
use crate::query::terms::{TermFile, TermRef};
use crate::resolve::paths::{folder_of, join};
use crate::syntax::model::terms::{Form, TermId};

/// The methods that add to a list.
pub const ADDERS: [&str; 4] = ["append", "extend", "insert", "push"];

/// The terms that bind each name: parameters, functions, classes, and the targets of assignments.
pub struct Binders(FxHashMap<String, Vec<TermId>>);

/// What a name stands for at one place.
#[derive(Default)]
pub struct Bound {
    /// One, and then each that adds to it.
    pub binders: Vec<TermRef>,
    /// An assignment in a branch, which may replace them.
    pub conditional: Option<TermRef>,
}

impl Binders {
    pub fn of(source: &Rc<TermFile>) -> Self {
        let mut by_name: FxHashMap<String, Vec<TermId>> = FxHashMap::default();
        for term in source.all() {
            let name = match term.form {
                Form::Parameter => term.parameter_name(),
                Form::Function | Form::Class => Some(&*term.text),
                Form::Name | Form::Member if statement_of(&term).is_some() => Some(&*term.text),
                _ => None,
            };
            if let Some(name) = name {
                by_name.entry(name.trim_start_matches('$').to_owned()).or_default().push(term.id);
            }
        }
        Self(by_name)
    }

    pub fn named(&self, source: &Rc<TermFile>, name: &str) -> Vec<TermRef> {
        self.0.get(name.trim_start_matches('$')).into_iter().flatten().map(|&id| source.at(id)).collect()
    }

    /// Looks outwards from a name, for the last binder that is sure to have run.
    pub fn bound(&self, name: &TermRef) -> Bound {
        let mut all = self.named(&name.source, &name.text);
        all.retain(|it| it.form != Form::Member && statement_of(it).is_none_or(|it| !it.form.is_pair()));
        let mut is_in_function = false;
        for container in name.around().filter(is_container) {
            let has_run = |binder: &&TermRef| match statement_of(binder) {
                Some(statement) if statement.form == Form::Loop => binder.bytes.end <= name.bytes.start,
                Some(statement) => is_in_function || statement.bytes.end <= name.bytes.start,
                None => true,
            };
            let (own, inner): (Vec<&TermRef>, Vec<&TermRef>) = all
                .iter()
                .filter(has_run)
                .filter(|it| function_of(it).is_none_or(|function| function.id <= container.id))
                .filter(|it| container.bytes.contains(&it.bytes.start))
                .partition(|it| container_of(it).as_ref() == Some(&container));
            if let Some(first) = own.iter().rposition(|it| !adds(it)) {
                let conditional =
                    inner.iter().find(|it| it.id > own[first].id && !adds(it)).copied().cloned();
                let added = inner.iter().filter(|it| it.id > own[first].id && adds(it));
                return Bound {
                    binders: own[first..].iter().chain(added).copied().cloned().collect(),
                    conditional,
                };
            }
            let is_last_chance = container.parent().is_none_or(|it| it.form == Form::Function);
            if let ([only], true) = (&inner[..], is_last_chance) {
                return Bound { binders: vec![(*only).clone()], conditional: None };
            }
            is_in_function |= container.form == Form::Function;
        }
        Bound::default()
    }
}

/// The assignment, loop or pair that a term is the target of, alone or in a list. Or the call that adds to it.
pub fn statement_of(target: &TermRef) -> Option<TermRef> {
    if let Some(method) = target.parent().filter(|it| it.form == Form::Member && ADDERS.contains(&&*it.text))
    {
        return Some(method.to(method.terms().call_of(method.id)?));
    }
    let whole = target.parent().filter(|it| it.form == Form::List).unwrap_or_else(|| target.clone());
    let binds =
        |form: Form| form.is_assignment() || form == Form::Loop || (form.is_pair() && whole == *target);
    whole.parent().filter(|statement| binds(statement.form) && statement.children[0] == whole.id)
}

pub fn adds(binder: &TermRef) -> bool {
    statement_of(binder).is_some_and(|it| it.form == Form::Assignment { adds: true } || it.form.is_call())
}

fn is_container(term: &TermRef) -> bool {
    matches!(term.form, Form::Block | Form::Function | Form::Class)
}

fn container_of(term: &TermRef) -> Option<TermRef> {
    term.around().find(is_container)
}

/// The function or class that a term is in.
pub fn function_of(term: &TermRef) -> Option<TermRef> {
    term.around().find(|it| matches!(it.form, Form::Function | Form::Class))
}

/// Whether a term is in a branch or a loop of its function, or of its file.
pub fn is_conditional(term: &TermRef) -> bool {
    container_of(term).is_some_and(|block| {
        block.form == Form::Block && block.parent().is_some_and(|outer| outer.form != Form::Function)
    })
}

impl Code {
    /// The file that `./users`, `shop.urls` or `routes/api.php` means in the file `from`. Of several, the nearest.
    pub(super) fn file_named(&self, from: &str, written: &str) -> Option<String> {
        let extension = Path::new(from).extension()?.to_str()?;
        let spellings = |path: &str| {
            let bare = path.strip_suffix(".js").unwrap_or(path);
            let ends = [extension, "js", "ts"]
                .map(|it| [format!(".{it}"), format!("/index.{it}"), format!("/__init__.{it}")]);
            let mut all = vec![path.to_owned()];
            all.extend(ends.iter().flatten().map(|end| format!("{bare}{end}")));
            all
        };
        if written.contains('/') && written.starts_with(['.', '/']) {
            return spellings(&join(folder_of(from), written))
                .into_iter()
                .find(|it| self.index.has_links(it));
        }
        let as_path = if written.contains('/') {
            written.trim_start_matches(['@', '~', '/']).into()
        } else {
            written.replace('.', "/")
        };
        let ends = spellings(as_path.trim_start_matches('/'));
        let paths = self.index.paths(|path| ends.iter().any(|end| Path::new(path).ends_with(end)));
        let shared = |path: &str| path.split('/').zip(from.split('/')).take_while(|(a, b)| a == b).count();
        paths.into_iter().max_by_key(|path| (shared(path), std::cmp::Reverse(path.len()))).map(str::to_owned)
    }
}
