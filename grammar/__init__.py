"""From text to a syntax tree. Read `rules.lark` first, then `lexer`, `layout`, `parser` and `builder`."""
