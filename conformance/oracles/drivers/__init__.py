"""Each driver runs one outside lexer as a `server:` (docs/your-own-lexer.md), and prints its tokens as Gram names them.

A driver gives only the fields that its lexer knows, and no `EOF`. For a source that its lexer does not take, it prints
the one diagnostic `rejected`.
"""
