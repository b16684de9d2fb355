((function_definition) @definition.function (#set! by_fields "declarator") (#set! declarator))
; Only its declarator tells a prototype from a variable, and a method from a field.
(declaration declarator: (_) @name (#set! declarator)) @definition.variable
((declaration (storage_class_specifier) @_storage declarator: (_) @name) @definition.variable
  (#eq? @_storage "extern") (#set! declarator) (#set! declaration))
(type_definition declarator: (_) @name (#set! declarator)) @definition.type
(struct_specifier name: (_) @name body: (_) @body (#set! declarator)) @definition.struct
(union_specifier name: (_) @name body: (_) @body (#set! declarator)) @definition.union
(enum_specifier name: (_) @name body: (_) @body (#set! declarator)) @definition.enum
(preproc_def name: (_) @name value: (_) @body) @definition.macro
((preproc_function_def) @definition.macro (#set! by_fields) (#set! body "value"))

(comment) @comment
(compound_statement) @code
(preproc_include path: (_) @imported) @import
