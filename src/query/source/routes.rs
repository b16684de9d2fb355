//! `press source 'GET /cart/3'`: a route's declaration, and its handler.

use anyhow::Result;

use super::{Content, Search, Snippet};
use crate::project::Unopened;
use crate::query::excerpt::Excerpt;
use crate::query::lookup::{AtPath, Selector};
use crate::query::note::Note;
use crate::query::route::Route;
use crate::query::routes::{Pattern, Request};
use crate::query::symbol::{OverloadSet, Symbol};

impl Search<'_> {
    /// Returns whether it was a request. `/cart/3` is one only if it is no file, and a route takes it.
    pub(super) fn add_request(&mut self, written: &str) -> Result<bool> {
        let Some(request) = Request::parse(written) else { return Ok(false) };
        let may_be_file = written.starts_with('/');
        let selector = Selector::parse(written);
        let is_missing = |path| {
            Ok::<_, anyhow::Error>(matches!(self.code.at_path(path)?, AtPath::Nothing(Unopened::Missing)))
        };
        let is_frame = selector.first_line().is_some() && !written.contains("://");
        if is_frame
            || (may_be_file && !is_missing(selector.path.filter(|it| it.contains('.')).unwrap_or(written))?)
        {
            return Ok(false);
        }
        let routes = &self.code.routes()?.all;
        let found = request.routes(routes, &routes.iter().map(Pattern::of).collect::<Vec<_>>(), |_| true);
        if found.is_empty() {
            let may_be_other = !written.contains(' ')
                && (routes.is_empty() || selector.path.is_some() || written.contains('.'));
            if !may_be_other {
                self.answer.notes.push(Note::NoSuchRoute { wanted: written.into() });
            }
            return Ok(!may_be_other);
        }
        self.focus = None;
        for index in found {
            self.add_route(&routes[index], request.method.as_deref())?;
        }
        Ok(true)
    }

    fn add_route(&mut self, route: &Route, method: Option<&str>) -> Result<()> {
        let handler = route.handler.as_ref().filter(|it| !route.is_inline && it.definition().is_some());
        let holds_declaration = |it: &Symbol| {
            it.path() == route.file.path && it.lines().is_some_and(|it| it.contains(route.lines.start()))
        };
        if !handler.is_some_and(holds_declaration) {
            let excerpt = Excerpt::of_lines(self.code.text(&route.file)?, route.lines.clone());
            self.add_snippet(Snippet::new(
                Symbol::at(&route.file, route.bytes.start),
                excerpt,
                Content::Route(route.title()),
            ));
        }
        if let Some(handler) = handler {
            // A view that is a class may have a method for the request's own.
            let own = method
                .map(|it| self.code.member(handler, &it.to_lowercase()))
                .transpose()?
                .unwrap_or_default();
            let is_class = handler.is_kind(|kind| kind.is_type());
            self.add_definition(&OverloadSet::called_alike(
                own.first().filter(|_| is_class).unwrap_or(handler),
            ))?;
        }
        self.answer.notes.extend(route.doubt.clone().map(Note::RouteByItsEnd));
        Ok(())
    }
}
