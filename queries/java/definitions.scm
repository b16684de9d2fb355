([(method_declaration) (constructor_declaration) (compact_constructor_declaration) (annotation_type_element_declaration)]
  @definition.method (#set! by_fields))
([(class_declaration) (record_declaration)] @definition.class (#set! by_fields))
([(interface_declaration) (annotation_type_declaration)] @definition.interface (#set! by_fields))
((enum_declaration) @definition.enum (#set! by_fields))
(field_declaration (modifiers "static" "final") declarator: (variable_declarator name: (_) @name value: (_)? @body))
  @definition.constant
(constant_declaration declarator: (variable_declarator name: (_) @name value: (_)? @body)) @definition.constant

[(line_comment) (block_comment)] @comment
[(annotation) (marker_annotation)] @annotation
[(field_declaration) (static_initializer) (enum_constant)] @value
(package_declaration [(identifier) (scoped_identifier)] @namespace)
(import_declaration . (_) @imported) @import
