(function_definition name: (_) @name "=" @open body: (_) @body) @definition.function
([(function_definition) (function_declaration)] @definition.function (#set! by_fields))
([(class_definition) (object_definition) (package_object)] @definition.class (#set! by_fields))
((trait_definition) @definition.trait (#set! by_fields))
((enum_definition) @definition.enum (#set! by_fields))
((type_definition) @definition.type (#set! by_fields))
[(val_definition pattern: (identifier) @name "=" @open value: (_) @body)
 (var_definition pattern: (identifier) @name "=" @open value: (_) @body)] @definition.variable
([(given_definition) (val_declaration) (var_declaration)] @definition.variable (#set! by_fields))

[(comment) (block_comment)] @comment
(annotation) @annotation
[(block) (indented_block) (case_block) (indented_cases) (colon_argument)] @code
(package_clause name: (_) @namespace)
(import_declaration . (_) @imported) @import

; A test or a route: test("…") { … }
(call_expression function: (_ arguments: (arguments . (string) @title @landmark)) arguments: (block)) @titled @value
(infix_expression left: (_) @landmark @title operator: (_) @_word right: (block) (#eq? @_word "in")) @titled @value
