//! The answer of `press find`: a line for each symbol.

use serde_json::Value;

use super::audience::Style;
use super::symbol::{name, place};
use super::{Answer, symbol};
use crate::query::Note;
use crate::query::find::Found;

impl Answer for Found {
    fn text(&self, _: Style) -> String {
        let mut text = String::new();
        for symbol in &self.symbols {
            if let Some(definition) = symbol.definition() {
                let kind = definition.kind.name();
                text += &format!("{} {kind} {}  {}\n", place(symbol), name(symbol), definition.signature);
            }
        }
        text
    }

    fn rows(&self, _: Style) -> Vec<Value> {
        self.symbols.iter().map(symbol::fields).collect()
    }

    fn side_notes(&self) -> &[Note] {
        &self.notes
    }
}
