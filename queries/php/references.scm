(function_call_expression function: [(name) (qualified_name)] @call) @call.whole
[(member_call_expression name: (name) @call) (nullsafe_member_call_expression name: (name) @call)
 (scoped_call_expression name: (name) @call) (object_creation_expression . [(name) (qualified_name)] @call)] @call.whole

[(compound_statement) (colon_block) (case_statement) (catch_clause)] @block

((namespace_definition name: (_) @within !body) @scope.namespace (#set! to_end))
(namespace_definition name: (_) @within body: (_)) @scope.namespace
([(class_declaration name: (_) @item) (interface_declaration name: (_) @item) (trait_declaration name: (_) @item)
  (enum_declaration name: (_) @item)] @scope.type @item.value
  (#set! space "type"))
([(function_definition name: (_) @item) (method_declaration name: (_) @item)] @scope.function @item.value
  (#set! space "value"))
(anonymous_class) @scope.type
[(anonymous_function) (arrow_function)] @scope.closure

[(base_clause (_) @base) (class_interface_clause (_) @base)]
(use_declaration [(name) (qualified_name)] @base (#set! first))
(formal_parameters (_) @parameter)
(_ return_type: (_) @result)
(_ "instanceof" right: [(name) (qualified_name)] @type)

(property_declaration type: (_) @variable.type (property_element name: (variable_name (name) @variable)) (#set! member))
(property_promotion_parameter type: (_) @variable.type name: (variable_name (name) @variable) (#set! member))
((assignment_expression left: (_ object: (_) @_object name: (name) @variable) right: (_) @variable.value)
  (#eq? @_object "$this") (#set! member))
(const_element . (name) @variable (#set! hoisted))
(enum_case name: (_) @variable (#set! member) (#set! of_own_type))
(assignment_expression left: [(variable_name) (list_literal)] @variable right: (_) @variable.value)
(foreach_statement "as" . (_) @variable)
(catch_clause type: (_) @variable.type name: (_) @variable)
(argument name: (_) @field)

(namespace_use_declaration (namespace_use_clause) @import.tree (#set! from_top))
((namespace_use_declaration body: (_)) @import.tree (#set! from_top))

; A callable: [Cart::class, 'show']
((array_creation_expression
  . (_ . (class_constant_access_expression . (_) @named.owner (name) @_constant .) .)
  . (_ . (_ . (string_content) @named .) .) .)
  (#eq? @_constant "class") (#match? @named "^\\w+$"))
