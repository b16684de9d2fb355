; Each child in a pattern adds to the time that this grammar takes to compile it, which the hook pays.
([(function_declaration) (generator_function_declaration) (function_signature) (function_expression)]
  @definition.function (#set! by_fields))
([(method_definition) (method_signature) (abstract_method_signature)] @definition.method (#set! by_fields))
([(class_declaration) (abstract_class_declaration)] @definition.class (#set! by_fields))
((interface_declaration) @definition.interface (#set! by_fields))
((enum_declaration) @definition.enum (#set! by_fields))
((type_alias_declaration) @definition.type (#set! by_fields))
((internal_module) @definition.module (#set! by_fields))

; These are functions or classes when their value is one or wraps one, as typescript.toml says.
(variable_declarator name: (identifier) @name) @definition.variable
((public_field_definition) @definition.variable (#set! by_fields) (#set! only_by_value))
(pair key: (_) @name (#set! only_by_value)) @definition.variable
((assignment_expression) @definition.variable (#set! by_fields "left.property") (#set! only_by_value) (#set! value "right"))
(export_statement "default" @name (#set! only_by_value)) @definition.variable

; A variable that only holds a required module is an import.
(variable_declarator name: (_) @alias value: (_) @_value (#match? @_value "^require[(][^()]*[)][.a-zA-Z0-9_]*$"))

(comment) @comment
(decorator) @decoration
(statement_block) @code
(public_field_definition) @value
(program [(expression_statement) (export_statement value: (_))] @value (#not-match? @value "^module[.]exports = [{]"))
(import_statement source: (string (string_fragment) @imported)) @import

; A test or a route: describe("…", () => { … })
(arguments . [(string) (template_string)] @landmark [(arrow_function) (function_expression)]) @titled
