"""Puts a user's lexer behind the same interface as Gram's own two (docs/your-own-lexer.md)."""
