//! Takes apart a C declarator, in which the name is the innermost part: `*Table::find(int key)`.

use super::flat_tree::Node;
use super::nodes::{child, part};
use crate::lang::forms::DeclaratorForm as Form;
use crate::lang::language::Language;

pub struct Declarator<'a> {
    /// For a parameter without a name, what is left of its declarator.
    pub name: Node<'a>,
    /// The types and namespaces that are written before the name, outermost first.
    pub qualifiers: Vec<Node<'a>>,
    /// The part with the parameters, if the name is a function's.
    pub function: Option<Node<'a>>,
    /// The name is a pointer to a function, or an array of those.
    pub points_to_function: bool,
    pub is_pointer: bool,
    pub array_dimensions: usize,
}

impl<'a> Declarator<'a> {
    pub fn of(language: &Language, node: Node<'a>) -> Self {
        let mut found = Self {
            name: node,
            qualifiers: Vec::new(),
            function: None,
            points_to_function: false,
            is_pointer: false,
            array_dimensions: 0,
        };
        while let Some(&form) = language.declarators.get(found.name.kind()) {
            let node = found.name;
            match form {
                Form::Plain => {}
                Form::Qualified => {
                    if let Some(scope) = part(node, "scope") {
                        found.qualifiers.push(scope);
                    }
                }
                Form::Conversion => return Self { function: part(node, "declarator"), ..found },
                Form::Function => {
                    found.function = Some(node);
                    found.array_dimensions = 0;
                }
                Form::Pointer | Form::Array => {
                    // In `(*run)(int)` the parameters are outside the pointer, so `run` is a variable.
                    found.points_to_function |= found.function.is_some();
                    found.function = None;
                    found.is_pointer = form == Form::Pointer;
                    if form == Form::Array {
                        found.array_dimensions += 1;
                    }
                }
            }
            let inner = part(node, "declarator").or_else(|| part(node, "name")).or_else(|| child(node, None));
            let Some(inner) = inner else { break };
            found.name = inner;
        }
        found
    }
}
