(method_invocation name: (_) @call) @call.whole
(object_creation_expression type: (_) @call) @call.whole
(method_reference) @used

[(block) (constructor_body) (for_statement) (enhanced_for_statement) (try_with_resources_statement) (catch_clause)
 (switch_block) (switch_rule)] @block

((package_declaration [(identifier) (scoped_identifier)] @within) @scope.namespace (#set! to_end))
([(class_declaration name: (_) @item) (record_declaration name: (_) @item) (enum_declaration name: (_) @item)
  (interface_declaration name: (_) @item) (annotation_type_declaration name: (_) @item)] @scope.type @item.value
  (#set! space "type"))
([(method_declaration name: (_) @item) (constructor_declaration name: (_) @item)
  (compact_constructor_declaration name: (_) @item) (annotation_type_element_declaration name: (_) @item)]
  @scope.function @item.value (#set! space "value"))
; A lambda that stands for an interface has the parameters of its abstract method.
(interface_body (method_declaration parameters: (_) @item !body) @item.value (#set! name "()") (#set! space "value"))
(object_creation_expression type: (_) @base (class_body) @scope.type @owner)
(enum_declaration name: (_) @base body: (enum_body (enum_constant body: (_) @scope.type @owner)))
(lambda_expression) @scope.closure

(superclass (_) @base)
[(super_interfaces (type_list (_) @base)) (extends_interfaces (type_list (_) @base))]
(type_parameter (type_identifier) @type_parameter)
(type_parameter (type_identifier) @bound.name (type_bound) @bound)
(formal_parameter) @parameter
(spread_parameter [(type_identifier) (scoped_type_identifier) (generic_type) (array_type) (integral_type) (floating_point_type) (boolean_type)] @parameter.declared
  (variable_declarator name: (_) @parameter) (#set! gathered)) @variadic
(lambda_expression parameters: [(identifier) @parameter (inferred_parameters (identifier) @parameter)])
[(method_declaration type: (_) @result) (annotation_type_element_declaration type: (_) @result)]
(lambda_expression body: (_) @returned (#not-match? @returned "^[{]"))

(local_variable_declaration type: (_) @variable.type declarator: (variable_declarator name: (_) @variable) @variable.statement)
([(field_declaration type: (_) @variable.type declarator: (variable_declarator name: (_) @variable))
  (constant_declaration type: (_) @variable.type declarator: (variable_declarator name: (_) @variable))]
  (#set! member))
(enum_constant name: (_) @variable (#set! member) (#set! of_own_type))
((enhanced_for_statement name: (_) @variable) @variable.statement (#set! step "iterate"))
(resource name: (_) @variable) @variable.statement
(catch_formal_parameter (catch_type) @variable.type name: (_) @variable)
(instanceof_expression right: (_) @variable.type name: (_) @variable)
[(type_pattern (_) @variable.type . (identifier) @variable) (record_pattern_component (_) @variable.type . (identifier) @variable)]

((import_declaration (scoped_identifier) @import.tree .) (#set! from_top))
(import_declaration (_) @import.glob . (asterisk) (#set! from_top))

; Lombok's accessors, asked for by the class or by the field.
(_ (modifiers) @_marks body: (_ (field_declaration declarator: (_ name: (_) @property)))
  (#match? @_marks "@(lombok[.])?(Data|Value|Getter|Setter)\\b") (#set! accessors "get is set"))
(field_declaration (modifiers) @_marks declarator: (_ name: (_) @property)
  (#match? @_marks "@(lombok[.])?[GS]etter\\b") (#set! accessors "get is set"))
; Kotlin reads and assigns these as properties.
(method_declaration name: (_) @accessor)
