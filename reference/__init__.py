"""The reference lexer, which `gram.reference.lexer` puts together."""
