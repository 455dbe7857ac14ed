/* The atoms of a pattern that take one character: literals, escapes, classes and the dot (8.2, 8.10). */
#include "regex/reader.h"

enum { CLASS_SCORE = 1, LITERAL_SCORE = 2 };

bool gram_at_repeat(const GramPatternReader *reader) {
    if (*reader->at != '{')
        return gram_is_one_of(*reader->at, "*+?");
    const char *inside = reader->at + 1;
    size_t length = strspn(inside, GRAM_ASCII_DIGITS ", \t");
    return inside[length] == '}' && strspn(inside, " \t") < length;
}

/* In flex, `{NAME}` is a definition, and `{-}` and `{+}` are set operations. */
static void check_brace(const GramPatternReader *reader) {
    const char *inside = reader->at + 1;
    if (gram_name_length(inside) > 0 && inside[strspn(inside, GRAM_ASCII_LETTERS GRAM_ASCII_DIGITS "_-")] == '}')
        gram_refuse_at(reader, reader->at, "8.10", "an entry of [patterns] is written (?&name), and the character \\{");
    if (gram_is_one_of(inside[0], "-+") && inside[1] == '}')
        gram_refuse_at(reader, reader->at, "8.10", "a set operation is written [a-z--aeiou], and the character \\{");
}

/* Refuses a character that stands for itself in one dialect and not in another. */
static void check_bare_literal(const GramPatternReader *reader) {
    static const char *const wide_spaces[] = {"\xC2\x85", "\u200E", "\u200F", "\u2028", "\u2029"};
    if (gram_at_repeat(reader))
        gram_refuse_at(reader, reader->at, "8.3",
                       "there is nothing to repeat; a backslash makes this an ordinary character");
    if (*reader->at == '{')
        check_brace(reader);
    if (*reader->at == ']' && reader->has_bare_bracket)
        gram_refuse_at(reader, reader->at, "8.6",
                       "dialects differ on whether this ] closes a class; write the characters as \\[ and \\]");
    for (size_t i = 0; reader->flags & GRAM_VERBOSE && i < sizeof wide_spaces / sizeof *wide_spaces; i++)
        if (strncmp(reader->at, wide_spaces[i], strlen(wide_spaces[i])) == 0)
            gram_refuse_at(reader, reader->at, "8.13",
                           "dialects differ on whether the flag x ignores this character; write it as \\u{...}");
}

static GramCharacterAtom literal_atom(const GramPatternReader *reader, uint32_t code) {
    return (GramCharacterAtom){gram_in_any_case(reader, gram_set_of_range(reader->sets, code, code)), LITERAL_SCORE};
}

GramCharacterAtom gram_read_literal(GramPatternReader *reader) {
    return literal_atom(reader, gram_read_code_point(reader));
}

GramCharacterAtom gram_read_character_atom(GramPatternReader *reader) {
    GramSets *sets = reader->sets;
    if (gram_consume(reader, ".")) {
        uint32_t left_out = reader->flags & GRAM_DOT_ALL ? GRAM_EMPTY_SET : gram_set_of_range(sets, '\n', '\n');
        return (GramCharacterAtom){gram_set_negation(sets, left_out), CLASS_SCORE};
    }
    if (*reader->at == '[')
        return (GramCharacterAtom){gram_read_class(reader), CLASS_SCORE};
    if (gram_at_class_escape(reader))
        return (GramCharacterAtom){gram_read_class_escape(reader), CLASS_SCORE};
    check_bare_literal(reader);
    return literal_atom(reader, gram_read_character(reader, false));
}
