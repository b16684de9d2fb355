([(function_declaration) (protocol_function_declaration) (init_declaration)] @definition.function (#set! by_fields))
(deinit_declaration "deinit" @name body: (_) @body) @definition.function
(subscript_declaration "subscript" @name (computed_property) @body) @definition.function
((class_declaration declaration_kind: ["class" "actor"]) @definition.class (#set! by_fields))
((class_declaration declaration_kind: "struct") @definition.struct (#set! by_fields))
((class_declaration declaration_kind: "enum") @definition.enum (#set! by_fields))
((class_declaration declaration_kind: "extension") @definition.impl (#set! by_fields))
((protocol_declaration) @definition.interface (#set! by_fields))
([(typealias_declaration) (associatedtype_declaration)] @definition.type (#set! by_fields))
([(property_declaration) (protocol_property_declaration)] @definition.variable (#set! by_fields "name.bound_identifier")
  (#set! body "computed_value"))

[(comment) (multiline_comment)] @comment
(attribute) @annotation
(statements) @code
(import_declaration (identifier) @imported) @import
