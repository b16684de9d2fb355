(call_expression function: (_) @call) @call.whole

[(preproc_def value: (_) @embedded) (preproc_function_def value: (_) @embedded)]

[(compound_statement) (for_statement) (if_statement) (while_statement) (switch_statement)] @block
([(function_definition (storage_class_specifier) @_storage declarator: (_) @private)
  (declaration (storage_class_specifier) @_storage declarator: (_) @private)]
  (#eq? @_storage "static"))

([(struct_specifier name: (type_identifier) @item body: (_)) (union_specifier name: (type_identifier) @item body: (_))
  (enum_specifier name: (type_identifier) @item body: (_))] @item.value
  (#set! space "type"))
[(struct_specifier body: (_)) (union_specifier body: (_)) (enum_specifier body: (_))] @scope.type
([(preproc_def name: (_) @item value: (_)) (preproc_function_def name: (_) @item)] @scope.function @item.value
  (#set! space "value"))
; A file that includes a source file has its names.
((preproc_include path: (string_literal (string_content) @import.from)) (#match? @import.from "[.]c(c|pp)?$"))
(preproc_params (identifier) @parameter)
(preproc_params "..." @variadic)

((function_definition declarator: (_) @declarator) @declarator.statement (#set! defines))
(declaration declarator: (_) @declarator) @declarator.statement
((field_declaration declarator: (_) @declarator) @declarator.statement (#set! member))
((type_definition declarator: (_) @declarator) @declarator.statement (#set! alias))
(enumerator name: (_) @variable (#set! member) (#set! of_own_type))
