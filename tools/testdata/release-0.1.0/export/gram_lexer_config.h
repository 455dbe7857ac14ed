// Written by `gram export` from the language "saved". Run it again; do not edit.
// How comments and layout are set.
#ifndef SAVED_LEXER_CONFIG_H
#define SAVED_LEXER_CONFIG_H

// These describe the tables, for a parser or an editor; changing them changes no token.
// A list is an initializer that ends at a null pointer. A list of pairs has their halves in turn.

// The language.
#define SAVED_LANGUAGE_NAME "saved"
#define SAVED_MULTIPLICITY "Many"
#define SAVED_TABLES_ABI_VERSION "1.0"
#define SAVED_NUMBER_OF_KINDS 12
#define SAVED_NUMBER_OF_KEYWORDS 3
#define SAVED_NUMBER_OF_GROUPS 1
#define SAVED_NUMBER_OF_SYMBOLS 56

// Comments.
#define SAVED_LINE_COMMENTS {"--", 0}
#define SAVED_BLOCK_COMMENTS {"/*", "*/", 0}
#define SAVED_NESTED_COMMENTS 1
#define SAVED_KEEP_COMMENTS 0

// Indentation.
#define SAVED_INDENTATION 1
#define SAVED_INDENTATION_MODE "mixed"
#define SAVED_TAB_WIDTH 8
#define SAVED_CONSISTENT_TABS 0
#define SAVED_INDENTATION_MAX_DEPTH 255
#define SAVED_BRACKETS {"(", ")", "[", "]", "{", "}", 0}
#define SAVED_CONTINUATION "\\"

#endif
