(function_definition name: (identifier) @name ":" @open body: (block) @body) @definition.function
(class_definition name: (identifier) @name ":" @open body: (block) @body) @definition.class
(type_alias_statement left: (type [(identifier) @name (generic_type (identifier) @name)])) @definition.type
(module (_ (assignment left: (identifier) @name right: (_) @body) @definition.variable))

(comment) @comment
(decorator) @decoration
(block . (expression_statement (string) @docstring))
(module (expression_statement (string) @docstring))

(module (expression_statement) @value)
(module (_ . ["for" "while" "with"]) @value)
(class_definition body: (block (expression_statement) @value))

(import_statement name: [(dotted_name) @imported (aliased_import name: (_) @imported)]) @import
(import_from_statement module_name: (_) @imported) @import
(future_import_statement) @import
