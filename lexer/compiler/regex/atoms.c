/* The atoms of a pattern that take one character: literals, escapes, classes and the dot (8.2, 8.4 to 8.7). */
#include "regex/reader.h"

#include "gram_utf8.h"

enum { CLASS_SCORE = 1, LITERAL_SCORE = 2 };

static bool is_one_of(char character, const char *characters) {
    return character != '\0' && strchr(characters, character) != NULL;
}

static uint32_t in_any_case(const GramPatternReader *reader, uint32_t set) {
    return reader->ignore_case ? gram_set_caseless(reader->sets, set) : set;
}

static uint32_t read_code_point(GramPatternReader *reader) {
    GramUnit unit = gram_read_unit((const uint8_t *)reader->at, (const uint8_t *)reader->end);
    if (unit.code == GRAM_ILL_FORMED)
        gram_refuse_at(reader, reader->at, "this is not valid UTF-8");
    reader->at += unit.length;
    return unit.code;
}

static uint32_t read_hex(GramPatternReader *reader, const char *escape, int fewest, int most) {
    uint32_t code = 0;
    int count = 0;
    for (; count < most && is_one_of(*reader->at, "0123456789abcdefABCDEF"); count++) {
        char digit = *reader->at++;
        code = code * 16 + (uint32_t)(digit <= '9' ? digit - '0' : (digit | 0x20) - 'a' + 10);
    }
    if (count < fewest)
        gram_refuse_at(reader, escape, "this escape has too few hex digits");
    if (code > GRAM_MAX_CODE_POINT || gram_is_surrogate(code))
        gram_refuse_at(reader, escape, "this escape names a surrogate, or lies past U+10FFFF");
    return code;
}

static uint32_t read_literal_escape(GramPatternReader *reader) {
    static const char letters[] = "nrtfv0", controls[] = "\n\r\t\f\v";
    const char *escape = reader->at;
    if (gram_consume(reader, "\\x{") || gram_consume(reader, "\\u{")) {
        uint32_t code = read_hex(reader, escape, 1, 6);
        if (!gram_consume(reader, "}"))
            gram_refuse_at(reader, escape, "this escape needs a } after one to six hex digits");
        return code;
    }
    char key = escape[1];
    if (key == '\0')
        gram_refuse_at(reader, escape, "the pattern ends in a backslash");
    reader->at += 2;
    if (is_one_of(key, "xuU")) {
        int digits = key == 'x' ? 2 : key == 'u' ? 4 : 8;
        return read_hex(reader, escape, digits, digits);
    }
    if (is_one_of(key, letters))
        return (uint32_t)controls[strchr(letters, key) - letters];
    if (is_one_of(key, " !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"))
        return (uint32_t)key;
    if (is_one_of(key, "bBAZz"))
        gram_refuse_at(reader, escape, "anchors are not supported");
    if (is_one_of(key, "123456789k"))
        gram_refuse_at(reader, escape, "back-references are not supported; `until` can repeat part of an opener");
    gram_refuse_at(reader, escape, "this escape is unknown");
}

static uint32_t read_character(GramPatternReader *reader) {
    return *reader->at == '\\' ? read_literal_escape(reader) : read_code_point(reader);
}

static bool at_class_escape(const GramPatternReader *reader) {
    return reader->at[0] == '\\' && is_one_of(reader->at[1], "dDwWsSpP");
}

static uint32_t read_property(GramPatternReader *reader, const char *escape) {
    size_t length = gram_consume(reader, "{") ? gram_name_length(reader->at) : 0;
    if (length == 0 || reader->at[length] != '}')
        gram_refuse_at(reader, escape, "a property is written as in \\p{Lu}");
    uint32_t set = gram_set_of_property(reader->sets, reader->at, length);
    if (set == GRAM_NONE)
        gram_refuse_at(reader, escape, "this property is not a general category, XID_Start or XID_Continue");
    reader->at += length + 1;
    return set;
}

/* `ranges` holds the first and the last character of each. */
static uint32_t ascii_set(GramSets *sets, const char *ranges) {
    uint32_t set = GRAM_EMPTY_SET;
    for (; *ranges != '\0'; ranges += 2)
        set = gram_set_union(sets, set, gram_set_of_range(sets, (uint32_t)ranges[0], (uint32_t)ranges[1]));
    return set;
}

static uint32_t finish_class(const GramPatternReader *reader, const char *start, uint32_t set, bool negated) {
    if (negated)
        set = gram_set_negation(reader->sets, set);
    if (set == GRAM_EMPTY_SET)
        gram_refuse_at(reader, start, "this class matches no character");
    return set;
}

static uint32_t read_class_escape(GramPatternReader *reader) {
    const char *escape = reader->at;
    reader->at += 2;
    int key = escape[1] | 0x20;
    uint32_t set = key == 'p' ? read_property(reader, escape)
                              : ascii_set(reader->sets, key == 'd'   ? "09"
                                                        : key == 'w' ? "09AZ__az"
                                                                     : "\t\r  ");
    return finish_class(reader, escape, in_any_case(reader, set), key != escape[1]);
}

static uint32_t read_range_end(GramPatternReader *reader, const char *opener) {
    if (reader->at == reader->end)
        gram_refuse_at(reader, opener, "this class is never closed");
    if (*reader->at == '[')
        gram_refuse_at(reader, reader->at, "a [ in a class is written \\[");
    if (*reader->at == '-')
        gram_refuse_at(reader, reader->at, "a - that is neither first nor last in its class is written \\-");
    if (at_class_escape(reader))
        gram_refuse_at(reader, reader->at, "a range cannot end in a class escape");
    return read_character(reader);
}

/* Reads a character or a range, and adds its two ends to `pairs`. */
static void read_range(GramPatternReader *reader, const char *opener, bool is_first, GramWords *pairs) {
    const char *start = reader->at;
    uint32_t first = '-', last = '-';
    if (start[0] == '-' && (is_first || start[1] == ']')) {
        reader->at++;
    } else {
        first = last = read_range_end(reader, opener);
        if (reader->at[0] == '-' && reader->at[1] != ']') {
            reader->at++;
            last = read_range_end(reader, opener);
        }
    }
    if (last < first)
        gram_refuse_at(reader, start, "this range runs backwards");
    gram_push(reader->sets->budget->compiler, pairs, first);
    gram_push(reader->sets->budget->compiler, pairs, last);
}

static uint32_t read_class(GramPatternReader *reader) {
    const char *opener = reader->at++;
    bool negated = gram_consume(reader, "^");
    const char *first = reader->at;
    if (*first == ']')
        gram_refuse_at(reader, opener, "this class is empty; a ] in a class is written \\]");

    uint32_t escapes = GRAM_EMPTY_SET;
    GramWords pairs = {0};
    while (!gram_consume(reader, "]")) {
        if (at_class_escape(reader))
            escapes = gram_set_union(reader->sets, escapes, read_class_escape(reader));
        else
            read_range(reader, opener, reader->at == first, &pairs);
    }
    uint32_t ranges = in_any_case(reader, gram_set_of_ranges(reader->sets, &pairs));
    gram_release(pairs.items);
    return finish_class(reader, opener, gram_set_union(reader->sets, escapes, ranges), negated);
}

static GramCharacterAtom literal_atom(const GramPatternReader *reader, uint32_t code) {
    return (GramCharacterAtom){in_any_case(reader, gram_set_of_range(reader->sets, code, code)), LITERAL_SCORE};
}

GramCharacterAtom gram_read_literal(GramPatternReader *reader) {
    return literal_atom(reader, read_code_point(reader));
}

GramCharacterAtom gram_read_character_atom(GramPatternReader *reader) {
    GramSets *sets = reader->sets;
    if (gram_consume(reader, "."))
        return (GramCharacterAtom){gram_set_negation(sets, gram_set_of_range(sets, '\n', '\n')), CLASS_SCORE};
    if (*reader->at == '[')
        return (GramCharacterAtom){read_class(reader), CLASS_SCORE};
    if (at_class_escape(reader))
        return (GramCharacterAtom){read_class_escape(reader), CLASS_SCORE};
    if (is_one_of(*reader->at, "^$"))
        gram_refuse_at(reader, reader->at, "anchors are not supported; a backslash makes this an ordinary character");
    if (is_one_of(*reader->at, "*+?{"))
        gram_refuse_at(reader, reader->at, "there is nothing to repeat; a backslash makes this an ordinary character");
    return literal_atom(reader, read_character(reader));
}
