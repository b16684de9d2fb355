((function_declaration) @definition.function (#set! by_fields))
((method_declaration receiver: (parameter_list (parameter_declaration type: (_) @qualifier))) @definition.method
  (#set! by_fields))
(type_spec type: (interface_type (method_elem) @definition.method) (#set! by_fields))
(type_spec name: (_) @name type: (struct_type (field_declaration_list) @body)) @definition.struct
(type_spec name: (_) @name type: (interface_type "{" @body)) @definition.interface
([(type_spec) (type_alias)] @definition.type (#set! by_fields))
(source_file (const_declaration (const_spec name: (identifier) @name value: (_)? @body) @definition.constant))
(var_spec name: (identifier) @name (#not-eq? @name "_")) @definition.variable

(comment) @comment
(block) @code
(package_clause (_) @namespace)
(import_declaration) @import
(import_spec path: (_) @imported)
