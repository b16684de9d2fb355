([(method_declaration) (constructor_declaration) (destructor_declaration) (local_function_statement)]
  @definition.function (#set! by_fields))
([(operator_declaration "operator" @name body: (_)? @body) (conversion_operator_declaration "operator" @name body: (_)? @body)
  (indexer_declaration "this" @name [(accessor_list) (arrow_expression_clause)] @body)
  (property_declaration name: (_) @name . [(accessor_list) (arrow_expression_clause)] @body)
  (event_declaration name: (_) @name accessors: (_) @body)] @definition.method)
([(class_declaration) (record_declaration)] @definition.class (#set! by_fields))
((struct_declaration) @definition.struct (#set! by_fields))
((union_declaration) @definition.union (#set! by_fields))
((interface_declaration) @definition.interface (#set! by_fields))
((enum_declaration) @definition.enum (#set! by_fields))
((delegate_declaration) @definition.type (#set! by_fields))
((field_declaration (modifier) @_modifier (variable_declaration (variable_declarator name: (_) @name (_)? @body)))
  @definition.constant (#eq? @_modifier "const"))

[(comment) (documentation_comment)] @comment
(attribute_list) @annotation
(field_declaration) @value
[(namespace_declaration name: (_) @namespace) (file_scoped_namespace_declaration name: (_) @namespace)]
(using_directive (_) @imported .) @import
