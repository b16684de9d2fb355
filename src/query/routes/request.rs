//! A request, and the routes that it reaches.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use wildmatch::WildMatch;

use crate::query::route::{GAP, Route, method_in};

/// These stand for a parameter while a path is taken apart: any, a number, one that may be left out, and all the rest.
const ANY: char = '*';
const NUMBER: char = '\u{1}';
const OPTIONAL: char = '\u{2}';
const REST: char = '\u{3}';
const MAX_OPTIONAL_PARTS: usize = 5;

pub struct Request {
    pub method: Option<String>,
    /// `None` for one that is not known.
    segments: Vec<Option<String>>,
    /// It starts at the root, and not with something unknown.
    is_whole: bool,
}

/// A route's path, taken apart. It has one list of segments for each way to leave out what is optional.
pub struct Pattern {
    forms: Vec<Vec<String>>,
    is_whole: bool,
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

impl Request {
    /// `GET /cart/3?full=1`, `/cart/3`, or a whole URL.
    pub fn parse(written: &str) -> Option<Self> {
        let (method, target) = match written.split_once(' ') {
            Some((word, _))
                if method_in(word).is_none_or(|it| it != word.to_uppercase()) && word != "ANY" =>
            {
                return None;
            }
            Some((word, rest)) => (method_in(word), rest.split_whitespace().next()?),
            None => (None, written),
        };
        Self::of(method, target).filter(|it| it.is_whole)
    }

    /// `target` may have a [`GAP`], or the placeholders of a format, for what is not known.
    pub fn of(method: Option<String>, target: &str) -> Option<Self> {
        let path = match target.split_once("://") {
            Some((_, rest)) => rest.find('/').map_or("/", |slash| &rest[slash..]),
            None => target,
        };
        let path = path.split(['?', '#']).next()?;
        let is_unknown = |segment: &str| {
            segment.contains([GAP, '{', '<', '$'])
                || segment.contains("%s")
                || segment.contains("%d")
                || segment.contains("%(")
                || segment.starts_with(':')
        };
        let (first, rest) = path.split_once('/')?;
        if path.contains(char::is_whitespace) || !(first.is_empty() || is_unknown(first)) {
            return None;
        }
        let segments =
            rest.split('/').filter(|it| !it.is_empty()).map(|it| (!is_unknown(it)).then(|| it.to_owned()));
        Some(Self { method, segments: segments.collect(), is_whole: first.is_empty() })
    }

    /// The positions of the routes that fit it best. One whose prefix is not known counts only if no other fits.
    pub fn routes(
        &self,
        routes: &[Route],
        patterns: &[Pattern],
        counts: impl Fn(&Route) -> bool,
    ) -> Vec<usize> {
        let takes_method = |route: &Route| {
            let takes = |method: &String| {
                route.methods.contains(method)
                    || (method == "HEAD" && route.methods.iter().any(|it| it == "GET"))
            };
            route.methods.is_empty() || self.method.as_ref().is_none_or(takes)
        };
        let fits = routes
            .iter()
            .zip(patterns)
            .map(|(route, it)| if counts(route) && takes_method(route) { self.fit(it) } else { None });
        let fits: Vec<_> = fits.collect();
        let best = fits.iter().flatten().max();
        (0..fits.len()).filter(|&index| best.is_some() && fits[index].as_ref() == best).collect()
    }

    /// Higher is better: how many segments are written alike, whether all of both is known, and how closely the rest fits.
    fn fit(&self, pattern: &Pattern) -> Option<(usize, bool, usize)> {
        let of_form = |form: &Vec<String>| {
            let request_starts = 0..=if pattern.is_whole { 0 } else { self.segments.len() };
            let form_starts = 0..=if self.is_whole { 0 } else { form.len() };
            let fits = request_starts.map(|start| fit(form, &self.segments[start..]));
            let (alike, rest) =
                fits.chain(form_starts.map(|start| fit(&form[start..], &self.segments))).flatten().max()?;
            let is_whole = pattern.is_whole && self.is_whole;
            (is_whole || alike > 0).then_some((alike, is_whole, rest))
        };
        pattern.forms.iter().filter_map(of_form).max()
    }
}

fn fit(form: &[String], segments: &[Option<String>]) -> Option<(usize, usize)> {
    let mut alike = 0;
    let mut closeness = 0;
    for (index, wanted) in form.iter().enumerate() {
        if wanted.contains(REST) {
            return Some((alike, closeness));
        }
        let is_parameter = wanted.contains([ANY, NUMBER]);
        match segments.get(index)? {
            None if is_parameter => closeness += 1,
            None => return None,
            // Rails takes a format after any path.
            Some(given)
                if given.eq_ignore_ascii_case(wanted) || given.strip_suffix(".json") == Some(wanted) =>
            {
                alike += 1
            }
            Some(given) if wanted.contains(NUMBER) && !given.contains(|it: char| it.is_ascii_digit()) => {
                return None;
            }
            Some(given) if is_parameter && WildMatch::new(&wanted.replace(NUMBER, "*")).matches(given) => {
                closeness += wanted.len() + usize::from(wanted.contains(NUMBER));
            }
            Some(_) => return None,
        }
    }
    (form.len() == segments.len()).then_some((alike, closeness + 1))
}

impl Pattern {
    pub fn of(route: &Route) -> Self {
        static PARAMETER: LazyLock<Regex> = LazyLock::new(|| {
            pattern(concat!(
                r"(?-u)\(\?P?<(?u:[^()]|\([^()]*\))*\)|\([\\\[.](?u:[^()])*\)|<(?u:[^>])*>|\{(?u:[^{}]|\{[^{}]*\})*\}",
                r"|\[+(?u:[^\]])*\]+[+*]?|:[A-Za-z_]\w*(?:\{(?u:[^}])*\}|\([\\\[.](?u:[^)])*\))?[?*+]?|\.?\*\w*|\.\+|\\[dw]\+"
            ))
        });
        let known = route.path.rsplit(GAP).next().unwrap_or_default();
        let marked = PARAMETER.replace_all(known, |found: &Captures<'_>| mark(&found[0]));
        let mut forms = Vec::new();
        for form in without_optional_parts(&marked.replace("/?", "/").replace('\\', "")) {
            let segments: Vec<String> =
                form.split('/').filter(|it| !it.is_empty()).map(str::to_owned).collect();
            forms.push(segments.iter().filter(|it| !it.contains(OPTIONAL)).cloned().collect());
            forms.push(segments.iter().map(|it| it.replace(OPTIONAL, "*")).collect());
        }
        forms.dedup();
        Self { forms, is_whole: route.doubt.is_none() }
    }

    /// The last word that every request for it has.
    pub fn last_word(&self) -> Option<&str> {
        let shortest = self.forms.iter().min_by_key(|form| form.len())?;
        shortest.iter().rfind(|it| !it.contains([ANY, NUMBER, REST])).map(String::as_str)
    }
}

fn mark(parameter: &str) -> String {
    let has = |parts: &[&str]| parts.iter().any(|part| parameter.contains(part));
    if parameter == "{$}" {
        String::new()
    } else if parameter.starts_with('*')
        || has(&["<path:", ":path}", "...", "{*", ".*", ".+"])
        || (parameter.starts_with(':') && parameter.ends_with(['*', '+']))
    {
        REST.into()
    } else if parameter.ends_with('?') || parameter.ends_with("?}") {
        OPTIONAL.into()
    } else if has(&["<int:", "<uuid:", ":int", ":guid", r"\d", "[0-9]"]) {
        NUMBER.into()
    } else {
        ANY.into()
    }
}

/// `/top(/a(/b))` is `/top`, `/top/a` or `/top/a/b`.
fn without_optional_parts(path: &str) -> Vec<String> {
    let mut forms = vec![path.to_owned()];
    for _ in 0..MAX_OPTIONAL_PARTS {
        let both = |form: String| {
            let Some((before, after)) = form.split_once(')') else { return vec![form] };
            let Some((start, inner)) = before.rsplit_once('(') else { return vec![form] };
            let after = after.trim_start_matches('?');
            vec![format!("{start}{after}"), format!("{start}{}{after}", inner.trim_start_matches("?:"))]
        };
        forms = forms.into_iter().flat_map(both).collect();
    }
    forms
}
