(call_expression function: (_) @call) @call.whole
; A generic function reads as an element, or if it is given one argument, as a conversion.
(call_expression function: (index_expression operand: (_) @call))
(type_conversion_expression type: (generic_type type: (_) @call))

[(block) (if_statement) (for_statement) (expression_switch_statement) (type_switch_statement)
 (expression_case) (type_case) (default_case) (communication_case)] @block
((comment) @condition (#match? @condition "^//go:build ") (#set! after "//go:build") (#set! whole_file))

((package_clause (_) @within) @scope.namespace (#set! to_end))
([(function_declaration name: (_) @item) (method_elem name: (_) @item)] @scope.function @item.value (#set! space "value"))
((method_declaration receiver: (parameter_list (parameter_declaration type: (_) @within)) name: (_) @item)
  @scope.function @item.value (#set! space "value"))
((type_spec name: (_) @item) @scope.type @item.value (#set! space "type"))
((type_alias name: (_) @item type: (_) @result) @scope.alias @item.value (#set! space "type"))
([(struct_type) (interface_type)] @scope.type (#set! unless_in "type_spec"))
[(func_literal) (function_type)] @scope.closure

(interface_type) @structural
(interface_type (type_elem . (_) @base .))
(field_declaration !name type: (_) @base)
(type_spec type: [(type_identifier) (qualified_type) (generic_type) (slice_type) (array_type) (map_type) (channel_type)] @base)
(type_parameter_declaration name: (identifier) @type_parameter)
(type_parameter_declaration name: (identifier) @bound.name type: (_) @bound)
(method_declaration
  receiver: (parameter_list (parameter_declaration type: [
    (generic_type (type_arguments (type_elem (_) @type_parameter)))
    (pointer_type (generic_type (type_arguments (type_elem (_) @type_parameter))))]))) @owner
(_ parameters: (parameter_list (parameter_declaration name: (identifier) @parameter type: (_) @parameter.declared)))
(_ parameters: (parameter_list (parameter_declaration !name type: (_) @parameter.type)))
(variadic_parameter_declaration name: (_) @parameter type: (_) @parameter.declared (#set! gathered))
(_ result: (_) @result)

(_ receiver: (parameter_list (parameter_declaration name: (identifier) @variable type: (_) @variable.type)))
(_ result: (parameter_list (parameter_declaration name: (identifier) @variable type: (_) @variable.type)))
(field_declaration name: (field_identifier) @variable type: (_) @variable.type (#set! member))
(field_declaration !name
  type: [(type_identifier) @variable (qualified_type name: (_) @variable) (generic_type type: (type_identifier) @variable)]
  @variable.type (#set! member))
[(var_spec name: (identifier) @variable) (const_spec name: (identifier) @variable)] @variable.statement
(short_var_declaration left: (_) @variable right: (_) @variable.value)
(receive_statement left: (_) @variable ":=" right: (_) @variable.value)
(range_clause left: (expression_list . (_) @variable) ":=" right: (_) @variable.value (#set! step "key"))
(range_clause left: (expression_list (_) . (_) @variable) ":=" right: (_) @variable.value (#set! step "index"))
(type_switch_statement alias: (_) @variable value: (_) @variable.value)
(type_switch_statement alias: (_) @variable (type_case . type: (_) @variable.type . (statement_list)) @variable.block)
(assignment_statement left: (expression_list . (identifier) @reassigned .) right: (expression_list [(identifier) (func_literal)]) @reassigned.value)

(composite_literal
  type: [(type_identifier) (qualified_type) (generic_type) (struct_type)] @field.owner
  body: (literal_value (keyed_element key: (literal_element (identifier) @field))))
(literal_element (literal_value (keyed_element key: (literal_element (identifier) @field))))

; An import brings in the name that the folder's package gives itself.
(import_spec !name path: (_ (_) @import.from))
(import_spec name: (package_identifier) @import.alias path: (_ (_) @import.from) (#set! member "<package>"))
(import_spec name: (dot) path: (_ (_) @import.from) (#set! member "<package>"))
