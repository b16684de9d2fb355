(new_expression type: (_) @call) @call.whole

[(for_range_loop) (catch_clause)] @block
(namespace_definition !name) @private
(friend_declaration [(declaration) (function_definition)] @friend)

(namespace_definition name: (_) @within) @scope.namespace
((class_specifier name: (type_identifier) @item body: (_)) @item.value (#set! space "type"))
(class_specifier body: (_)) @scope.type
([(class_specifier name: (_ scope: (_) @within name: (type_identifier) @item) body: (_))
  (struct_specifier name: (_ scope: (_) @within name: (type_identifier) @item) body: (_))]
  @scope.type @item.value (#set! space "type"))
((alias_declaration name: (_) @item type: (_) @result) @scope.alias @item.value (#set! space "type"))
(lambda_expression) @scope.closure
; A test with a fixture is a method of it.
((function_definition declarator: (_ declarator: (identifier) @_macro parameters: (_ . (_ type: (_) @within))))
  @scope.function (#match? @_macro "^(TYPED_TEST|TEST_[FP])$"))

(base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @base)
(template_declaration
  parameters: (_ [
    (type_parameter_declaration (type_identifier) @type_parameter)
    (optional_type_parameter_declaration name: (_) @type_parameter)
    (variadic_type_parameter_declaration (type_identifier) @type_parameter)
    (parameter_declaration declarator: (identifier) @type_parameter)])
  [(class_specifier) (struct_specifier) (function_definition) (declaration) (alias_declaration)] @owner)
(lambda_expression declarator: (_) @declarator.parameters)
(trailing_return_type) @result
(function_declarator (type_qualifier) @const)

((for_range_loop declarator: (_) @declarator) @declarator.statement (#set! value "right") (#set! step "iterate"))
(catch_clause parameters: (_ (parameter_declaration declarator: (_) @declarator) @declarator.statement))
(lambda_capture_initializer left: (_) @variable right: (_) @variable.value)

(using_declaration "namespace" (_) @import.glob)
((using_declaration (qualified_identifier) @import.tree) @_using (#not-match? @_using "^using +namespace") (#set! heading))
(namespace_alias_definition name: (_) @import.alias . (_) @import.tree (#set! heading))
