//! The answer of `press routes`: a line for each route, under the file that declares it.

use serde_json::{Value, json};

use super::audience::Style;
use super::symbol::{name, place};
use super::{Answer, notes, symbol};
use crate::query::routes::RouteList;
use crate::query::{Note, Route};

impl Answer for RouteList {
    fn text(&self, style: Style) -> String {
        let mut lines = Vec::new();
        for in_file in self.routes.chunk_by(|a, b| a.file.path == b.file.path) {
            for (index, route) in in_file.iter().enumerate() {
                let heading = if index == 0 { format!("{}\n", route.file.path) } else { String::new() };
                lines.push(format!(
                    "{heading}{}: {}{}\n",
                    route.lines.start(),
                    route.title(),
                    handler(route)
                ));
            }
        }
        let kept = style.audience.budget().take(&lines, String::len);
        let mut text = kept.concat();
        if kept.len() < lines.len() {
            text += &notes::line(&Note::RoutesLeftOut { count: lines.len() - kept.len() }, style.audience);
        }
        text + &notes::lines(&self.notes, style.audience)
    }

    fn rows(&self, style: Style) -> Vec<Value> {
        self.routes.iter().map(row).chain(notes::rows(&self.notes, style.audience)).collect()
    }
}

/// The path of a handler in the route's own file goes without saying.
fn handler(route: &Route) -> String {
    match &route.handler {
        Some(handler) if !route.is_inline && handler.lines().is_some() => {
            let place = place(handler);
            let own_lines = place.strip_prefix(&route.file.path).and_then(|it| it.strip_prefix(':'));
            format!(" → {} {}", name(handler), own_lines.unwrap_or(&place))
        }
        _ => String::new(),
    }
}

pub fn row(route: &Route) -> Value {
    json!({
        "row": "route",
        "framework": route.framework,
        "methods": route.methods,
        "route": route.path,
        "complete": route.doubt.is_none(),
        "path": route.file.path,
        "line": route.lines.start(),
        "handler": route.handler.as_ref().filter(|_| !route.is_inline).map(symbol::fields),
    })
}
