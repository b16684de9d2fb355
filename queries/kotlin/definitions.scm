((function_declaration) @definition.function (#set! by_fields) (#set! body ":function_body"))
(source_file (function_declaration [(user_type) (nullable_type)] @qualifier . name: (_)) @definition.function
  (#set! by_fields) (#set! body ":function_body"))
(secondary_constructor "constructor" @name (block)? @body) @definition.method
((class_declaration "class") @definition.class (#set! by_fields) (#set! body ":class_body"))
((class_declaration "interface") @definition.interface (#set! by_fields) (#set! body ":class_body"))
((class_declaration (enum_class_body)) @definition.enum (#set! by_fields) (#set! body ":enum_class_body"))
([(object_declaration) (companion_object)] @definition.class (#set! by_fields) (#set! body ":class_body"))
((type_alias) @definition.type (#set! by_fields "type"))
(property_declaration (variable_declaration (identifier) @name) . (_)? @body) @definition.variable

[(line_comment) (block_comment)] @comment
(annotation) @annotation
[(block) (lambda_literal) (function_body)] @code
[(anonymous_initializer) (enum_entry)] @value
(package_header (_) @namespace)
(import . (_) @imported) @import

; A test or a route: test("…") { … }, or "…" { … }
(call_expression
  . [(string_literal) @title (call_expression (value_arguments . (value_argument . (string_literal) @title)))]
  (annotated_lambda)) @titled
