(call_expression function: (_) @call) @call.whole

(macro_invocation (token_tree) @embedded)

[(block) (if_expression) (while_expression) (for_expression) (match_arm)] @block
(_ (visibility_modifier) . name: (_) @exported)
(function_item (visibility_modifier) name: (_) @exported)
[(use_declaration (visibility_modifier)) (extern_crate_declaration (visibility_modifier))] @exported
((attribute_item (attribute (identifier) @_key)) @condition (#eq? @_key "cfg") (#set! after "#[cfg"))

([(function_item name: (_) @item) (function_signature_item name: (_) @item)] @scope.function @item.value
  (#set! space "value"))
(struct_item name: (_) @item) @scope.type @item.value
([(enum_item name: (_) @item) (union_item name: (_) @item) (trait_item name: (_) @item)] @scope.type @item.value
  (#set! space "type"))
(enum_variant name: (_) @item) @scope.variant @item.value
((type_item name: (_) @item type: (_) @result) @scope.alias @item.value (#set! space "type"))
((mod_item name: (_) @item body: (_)) @scope.module @item.value (#set! space "type"))
((mod_item name: (_) @item @module.name !body) @module @item.value (#set! space "type"))
(_ (attribute_item (attribute (identifier) @_key value: (string_literal (string_content) @module.path)))
  . (mod_item name: (_) @module.name !body) @module
  (#eq? @_key "path"))
(impl_item type: (_) @result) @scope.impl
[(closure_expression) (function_type)] @scope.closure

(impl_item trait: (_) @base)
(trait_item bounds: (trait_bounds (_) @base))
(type_parameter name: (_) @type_parameter)
(const_parameter name: (_) @type_parameter)
(type_parameter name: (_) @bound.name bounds: (_) @bound)
(where_predicate left: (type_identifier) @bound.name bounds: (_) @bound)
(parameters (parameter) @parameter)
(closure_parameters (_) @parameter)
(function_type parameters: (parameters (_) @parameter.type))
(ordered_field_declaration_list type: (_) @parameter.type)
[(function_item return_type: (_) @result)
 (function_signature_item return_type: (_) @result)
 (function_type return_type: (_) @result)
 (closure_expression return_type: (_) @result)]
(closure_expression body: (_) @returned)

(field_declaration name: (_) @variable type: (_) @variable.type (#set! member))
([(const_item name: (_) @variable) (static_item name: (_) @variable)] @variable.statement (#set! hoisted))
(let_declaration pattern: (_) @variable) @variable.statement
(let_condition pattern: (_) @variable value: (_) @variable.value (#set! refutable))
(for_expression pattern: (_) @variable value: (_) @variable.value (#set! step "iterate"))
(match_expression
  value: (_) @variable.value
  body: (match_block (match_arm pattern: (match_pattern . (_) @variable)))
  (#set! refutable))

(struct_expression
  name: (_) @field.owner
  body: (field_initializer_list [(field_initializer field: (_) @field) (shorthand_field_initializer (identifier) @field @used)]))

(use_declaration argument: (_) @import.tree)
(extern_crate_declaration name: (_) @import.tree alias: (_)? @import.alias (#set! heading))
