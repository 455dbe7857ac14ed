/* One character of a pattern, as itself or as an escape (8.4). */
#include "regex/reader.h"

#include "gram_utf8.h"

uint32_t gram_read_code_point(GramPatternReader *reader) {
    GramUnit unit = gram_read_unit((const uint8_t *)reader->at, (const uint8_t *)reader->end);
    if (unit.code == GRAM_ILL_FORMED)
        gram_refuse_at(reader, reader->at, "8.1", "this is not valid UTF-8");
    reader->at += unit.length;
    return unit.code;
}

static uint32_t read_hex(GramPatternReader *reader, const char *escape, int fewest, int most) {
    uint32_t code = 0;
    int count = 0;
    for (; count < most && gram_is_one_of(*reader->at, "0123456789abcdefABCDEF"); count++) {
        char digit = *reader->at++;
        code = code * 16 + (uint32_t)(digit <= '9' ? digit - '0' : (digit | 0x20) - 'a' + 10);
    }
    if (count < fewest)
        gram_refuse_at(reader, escape, "8.4", "this escape has too few hex digits");
    if (code > GRAM_MAX_CODE_POINT || gram_is_surrogate(code))
        gram_refuse_at(reader, escape, "8.4", "this escape names a surrogate, or lies past U+10FFFF");
    return code;
}

/* Reads what follows the x, u or U. */
static uint32_t read_hex_escape(GramPatternReader *reader, const char *escape) {
    char key = escape[1];
    if (key == 'U' || !gram_consume(reader, "{")) {
        int digits = key == 'x' ? 2 : key == 'u' ? 4 : 8;
        return read_hex(reader, escape, digits, digits);
    }
    uint32_t code = read_hex(reader, escape, 1, 6);
    if (!gram_consume(reader, "}"))
        gram_refuse_at(reader, escape, "8.4", "this escape needs a } after one to six hex digits");
    return code;
}

/* `\0`, `\012` and `\101` are octal anywhere. `\12` is only in a class: outside, Python reads a back-reference. */
static uint32_t read_octal_escape(GramPatternReader *reader, const char *escape, bool in_class) {
    uint32_t code = 0;
    int count = 0;
    for (reader->at = escape + 1; count < 3 && gram_is_one_of(*reader->at, "01234567"); count++)
        code = code * 8 + (uint32_t)(*reader->at++ - '0');
    if (!in_class && escape[1] != '0' && count < 3)
        gram_refuse_at(reader, escape, "8.9",
                       GRAM_NO_BACK_REFERENCES ". An octal escape has three digits, as in \\012");
    if (code > 0377)
        gram_refuse_at(reader, escape, "8.4", "an octal escape is at most \\377; write a larger one as \\x{100}");
    return code;
}

static _Noreturn void refuse_escape(const GramPatternReader *reader, const char *escape, bool in_class) {
    char key = escape[1];
    if (key == 'e')
        gram_refuse_at(reader, escape, "8.9", "dialects differ on \\e; the escape character is \\x1b");
    if (key == 'Z')
        gram_refuse_at(reader, escape, "8.9", "dialects differ on \\Z; the end of the source is \\z, of a line $");
    if (!in_class && gram_is_one_of(key, "89k"))
        gram_refuse_at(reader, escape, "8.9", GRAM_NO_BACK_REFERENCES);
    if (gram_is_one_of(key, "<>"))
        gram_refuse_at(reader, escape, "8.4", "dialects differ on \\< and \\>; write \\b, or the character alone");
    if (gram_is_one_of(key, "ABz"))
        gram_refuse_at(reader, escape, "8.4", "an anchor cannot stand in a class");
    gram_refuse_at(reader, escape, "8.4", key == '\0' ? "the pattern ends in a backslash" : "this escape is unknown");
}

uint32_t gram_read_character(GramPatternReader *reader, bool in_class) {
    static const char letters[] = "abnrtfv", controls[] = "\a\b\n\r\t\f\v"; /* Outside a class, \b is an anchor. */
    const char *escape = reader->at;
    if (*escape != '\\')
        return gram_read_code_point(reader);
    char key = escape[1];
    reader->at += key == '\0' ? 1 : 2;
    if (gram_is_one_of(key, "xuU"))
        return read_hex_escape(reader, escape);
    if (gram_is_one_of(key, "01234567"))
        return read_octal_escape(reader, escape, in_class);
    if (gram_is_one_of(key, letters))
        return (uint32_t)controls[strchr(letters, key) - letters];
    if (gram_is_one_of(key, " !\"#$%&'()*+,-./:;=?@[\\]^_`{|}~") || (in_class && gram_is_one_of(key, "<>")))
        return (uint32_t)key;
    refuse_escape(reader, escape, in_class);
}
