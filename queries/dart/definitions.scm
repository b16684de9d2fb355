([(function_declaration) (getter_declaration) (setter_declaration) (external_function_declaration)]
  @definition.function (#set! by_fields "signature.name"))
((local_function_declaration) @definition.function (#set! by_fields ":function_signature.name") (#set! body ":function_body"))
; Of the constructor `Cart.empty`, the last part is the name.
(method_declaration signature: (_ (_ name: (identifier) @name . parameters: (_))) body: (_) @body) @definition.function
(method_declaration
  signature: (_ [(function_signature name: (_) @name) (getter_signature name: (_) @name) (operator_signature operator: (_) @name)])
  body: (_) @body) @definition.function
(member_declaration (declaration (_ name: (identifier) @name . parameters: (_)))) @definition.function
(member_declaration (declaration [(function_signature name: (_) @name) (getter_signature name: (_) @name)])) @definition.function
([(class_declaration) (mixin_declaration)] @definition.class (#set! by_fields))
((extension_type_declaration) @definition.class (#set! by_fields "name.0"))
((extension_declaration name: (_)) @definition.class (#set! by_fields))
(extension_declaration !name class: (_) @name body: (_) @body) @definition.impl
((enum_declaration) @definition.enum (#set! by_fields))
(type_alias (type_identifier) @name) @definition.type
(_ (static_final_declaration_list (static_final_declaration name: (_) @name value: (_) @body))) @definition.variable
(top_level_variable_declaration (initialized_identifier_list (_ name: (_) @name value: (_)? @body))) @definition.variable

[(comment) (documentation_comment)] @comment
(annotation) @annotation
(block) @code
(library_import (_ uri: (_) @imported)) @import

; A test: test('…', () { … })
(arguments . (string_literal) . (function_expression)) @titled
