/* The options that an empty table of a language file stands for. */
#include "gram_builder.h"

GramIdentifierSpec gram_default_identifiers(void) {
    return (GramIdentifierSpec){.unicode = GRAM_UNICODE_XID};
}

GramNumberSpec gram_default_numbers(void) {
    return (GramNumberSpec){
        .binary = true,
        .octal = true,
        .hex = true,
        .floats = true,
        .hex_floats = true,
        .leading_point = true,
        .trailing_point = true,
        .separator = "_",
    };
}

GramStringSpec gram_default_strings(void) {
    static const char *const quotes[] = {"\"", "'", NULL};
    static const char *const prefixes[] = {"L", "u", "U", "u8", NULL};
    static const GramEscapeSpec escapes[] = {{"a", '\a'}, {"b", '\b'}, {"f", '\f'}, {"n", '\n'},
                                             {"r", '\r'}, {"t", '\t'}, {"v", '\v'}, {"\\", '\\'},
                                             {"'", '\''}, {"\"", '"'}, {NULL, 0}};
    return (GramStringSpec){
        .quotes = quotes,
        .prefixes = prefixes,
        .escapes = escapes,
        .triple = true,
        .escaped_newlines = true,
        .octal_escapes = true,
        .control_characters = true,
        .hex_escapes = GRAM_HEX_TWO,
        .unicode_escapes = "uU",
    };
}

GramIndentSpec gram_default_indentation(void) {
    return (GramIndentSpec){.mode = GRAM_INDENT_SPACES, .tab_width = 8, .max_depth = GRAM_MAX_INDENT_DEPTH};
}
