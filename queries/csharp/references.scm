(invocation_expression function: (_) @call) @call.whole
(object_creation_expression type: (_) @call) @call.whole

[(block) (for_statement) (foreach_statement) (using_statement) (catch_clause) (switch_body) (switch_expression_arm)
 (query_expression)] @block

[(namespace_declaration name: (_) @within) (file_scoped_namespace_declaration name: (_) @within)] @scope.namespace
([(class_declaration name: (_) @item . (type_parameter_list)? @item.generic)
  (struct_declaration name: (_) @item . (type_parameter_list)? @item.generic)
  (record_declaration name: (_) @item . (type_parameter_list)? @item.generic)
  (interface_declaration name: (_) @item . (type_parameter_list)? @item.generic)
  (union_declaration name: (_) @item . (type_parameter_list)? @item.generic)
  (delegate_declaration name: (_) @item . (type_parameter_list)? @item.generic)
  (enum_declaration name: (_) @item)] @scope.type @item.value
  (#set! space "type"))
([(method_declaration returns: (_) . name: (_) @item) (property_declaration type: (_) . name: (_) @item)
  (constructor_declaration name: (_) @item) (local_function_statement name: (_) @item)
  (event_declaration name: (_) @item) (indexer_declaration "this" @item)] @item.value
  (#set! space "value"))
([(method_declaration (explicit_interface_specifier) name: (_) @item)
  (property_declaration (explicit_interface_specifier) name: (_) @item)] @item.value
  (#set! space "explicit"))
((method_declaration name: (_) @item parameters: (parameter_list . (parameter (modifier) @_modifier))) @item.value
  (#eq? @_modifier "this") (#set! space "extension"))
[(method_declaration) (property_declaration) (constructor_declaration) (destructor_declaration) (event_declaration)
 (indexer_declaration) (operator_declaration) (conversion_operator_declaration)] @scope.function
[(lambda_expression) (anonymous_method_expression) (local_function_statement)] @scope.closure

([(class_declaration (modifier) @partial) (struct_declaration (modifier) @partial)
  (record_declaration (modifier) @partial) (interface_declaration (modifier) @partial)]
  (#eq? @partial "partial"))
(conversion_operator_declaration "implicit") @converts
(base_list (_) @base)
[(class_declaration (type_parameter_list (type_parameter name: (_) @type_parameter)))
 (struct_declaration (type_parameter_list (type_parameter name: (_) @type_parameter)))
 (record_declaration (type_parameter_list (type_parameter name: (_) @type_parameter)))
 (interface_declaration (type_parameter_list (type_parameter name: (_) @type_parameter)))
 (union_declaration (type_parameter_list (type_parameter name: (_) @type_parameter)))]
(_ type_parameters: (type_parameter_list (type_parameter name: (_) @type_parameter)) parameters: (_) @type_parameter.users)
(type_parameter_constraints_clause (identifier) @bound.name (type_parameter_constraint) @bound)
[(parameter) (implicit_parameter)] @parameter
(parameter "=") @optional
(parameter_list type: (_) @parameter.declared . name: (_) @parameter @variadic)
[(method_declaration returns: (_) @result) (local_function_statement type: (_) @result)
 (property_declaration type: (_) @result @getter) (event_declaration type: (_) @result @getter)
 (indexer_declaration type: (_) @result)]
(_ "=>" body: (_) @returned (#not-match? @returned "^[{]"))
(_ type: (_) @type)

([(field_declaration (_ type: (_) @variable.type (_ name: (_) @variable)))
  (event_field_declaration (_ type: (_) @variable.type (_ name: (_) @variable)))]
  (#set! member))
(enum_member_declaration name: (_) @variable (#set! member) (#set! of_own_type))
([(local_declaration_statement (_ type: (_) @variable.type (_ name: (_) @variable) @variable.statement))
  (using_statement (_ type: (_) @variable.type (_ name: (_) @variable) @variable.statement))
  (for_statement (_ type: (_) @variable.type (_ name: (_) @variable) @variable.statement))
  (fixed_statement (_ type: (_) @variable.type (_ name: (_) @variable) @variable.statement))]
  (#set! value "1"))
((foreach_statement left: (_) @variable) @variable.statement (#set! value "right") (#set! step "iterate"))
(assignment_expression left: (declaration_expression (parenthesized_variable_designation)) @variable right: (_) @variable.value)
[(declaration_expression name: (_) @variable) (declaration_pattern name: (_) @variable) (recursive_pattern name: (_) @variable)
 (catch_declaration name: (_) @variable) (var_pattern name: (_) @variable) (from_clause name: (_) @variable)
 (let_clause name: (_) @variable) (join_clause name: (_) @variable)] @variable.statement

(object_creation_expression type: (_) @field.owner initializer: (_ (_ left: (identifier) @field "=")))
(implicit_object_creation_expression (initializer_expression (_ left: (identifier) @field "=")))
(anonymous_object_creation_expression (identifier) @field . "=")
(with_initializer . (identifier) @field)
(subpattern . (identifier) @field ":")
[(argument name: (_) @field) (attribute_argument name: (_) @field) (tuple_element name: (_) @field)]

(using_directive !name (_) @import.glob)
(using_directive "global" !name (_) @import.glob (#set! project) (#set! from_top))
(using_directive name: (_) @import.alias . (_) @import.tree (#set! heading))

; A member of an extension block takes the block's receiver as its first parameter.
(extension_declaration) @scope.type
(extension_declaration (type_parameter_list (type_parameter name: (_) @type_parameter)))
(receiver_parameter type: (_) @variable.type name: (_) @variable (#set! member))
(extension_declaration
  (receiver_parameter type: (_) @parameter.type)
  (extension_body (method_declaration name: (_) @item) @item.value @owner)
  (#set! space "extension"))
