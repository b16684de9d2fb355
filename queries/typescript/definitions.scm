(function_declaration name: (_) @name body: (_) @body) @definition.function
(generator_function_declaration name: (_) @name body: (_) @body) @definition.function
(function_signature name: (_) @name) @definition.function
(method_definition name: (_) @name body: (_) @body) @definition.method
(method_signature name: (_) @name) @definition.method
(abstract_method_signature name: (_) @name) @definition.method
(class_declaration name: (_) @name body: (_) @body) @definition.class
(abstract_class_declaration name: (_) @name body: (_) @body) @definition.class
(interface_declaration name: (_) @name body: (_) @body) @definition.interface
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(type_alias_declaration name: (_) @name) @definition.type
(internal_module name: (_) @name body: (_) @body) @definition.module

; These are functions or classes when their value is one, as `values` in typescript.toml says.
(variable_declarator name: (identifier) @name) @definition.variable
(public_field_definition name: (_) @name (#set! only_by_value)) @definition.variable
(pair key: (_) @name (#set! only_by_value)) @definition.variable
(assignment_expression left: (member_expression property: (_) @name) (#set! only_by_value) (#set! value "right")) @definition.variable
(export_statement "default" @name (#set! only_by_value)) @definition.variable

; A variable that only holds a required module is an import.
(variable_declarator
  name: (identifier) @alias
  value: [(call_expression function: (identifier) @_function)
          (member_expression object: (call_expression function: (identifier) @_function))]
  (#eq? @_function "require"))

(comment) @comment
(decorator) @decoration
(statement_block) @code
(public_field_definition) @value
(program [(expression_statement) (export_statement value: (_))] @value)
(import_statement source: (string (string_fragment) @imported)) @import

(assignment_expression left: (_) @_target right: (object (_) @landmark) (#eq? @_target "module.exports"))

; A test or a route: describe("…", () => { … })
(arguments . (string) @landmark [(arrow_function) (function_expression)])
