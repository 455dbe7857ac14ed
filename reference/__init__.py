"""The Language model, and the reference lexer that `gram.reference.lexer` puts together."""
