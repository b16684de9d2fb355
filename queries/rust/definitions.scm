(function_item name: (identifier) @name body: (block) @body) @definition.function
(function_signature_item name: (identifier) @name) @definition.function
(struct_item name: (_) @name body: (field_declaration_list)? @body) @definition.struct
(enum_item name: (_) @name body: (_) @body) @definition.enum
(union_item name: (_) @name body: (_) @body) @definition.union
(trait_item name: (_) @name body: (_) @body) @definition.trait
(type_item name: (_) @name) @definition.type
(associated_type name: (_) @name) @definition.type
(const_item name: (_) @name value: (_)? @body) @definition.constant
(static_item name: (_) @name value: (_)? @body) @definition.constant
(mod_item name: (_) @name body: (_) @body) @definition.module
(macro_definition name: (_) @name @body) @definition.macro
(impl_item type: (_) @name body: (_) @body) @definition.impl

[(line_comment) (block_comment)] @comment
(attribute_item) @decoration
(inner_attribute_item) @value
; A re-export is part of what the file offers, so it stays.
(use_declaration . argument: (_) @imported) @import

; A macro call among items may hold items.
(source_file (macro_invocation (token_tree) @embedded.inner) @value)
(source_file (expression_statement (macro_invocation (token_tree) @embedded.inner) @value))
(declaration_list (macro_invocation (token_tree) @embedded.inner) @value)
(macro_invocation (token_tree . "{") @embedded.inner)
