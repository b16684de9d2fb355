((function_definition) @definition.function (#set! by_fields))
((method_declaration) @definition.method (#set! by_fields))
((class_declaration) @definition.class (#set! by_fields))
((interface_declaration) @definition.interface (#set! by_fields))
((trait_declaration) @definition.trait (#set! by_fields))
((enum_declaration) @definition.enum (#set! by_fields))
(const_declaration (const_element . (name) @name (_) @body)) @definition.constant

(comment) @comment
(attribute_list) @annotation
(property_declaration) @value
(namespace_definition name: (_) @namespace)
(namespace_use_declaration) @import
(namespace_use_clause . (_) @imported)
