/* The cursor in a pattern: refusing at a place, the flags, and the text that they have it ignore (8.9, 8.13). */
#include "regex/reader.h"

#include "gram_utf8.h"

enum { MAX_DEPTH = 100 };

static const char flag_letters[] = "isxm";

size_t gram_name_length(const char *text) {
    return gram_is_one_of(*text, GRAM_ASCII_DIGITS) ? 0 : strspn(text, GRAM_ASCII_LETTERS GRAM_ASCII_DIGITS "_");
}

void gram_refuse_pattern(const GramBudget *budget, GramPatternPlace place, const char *clause, const char *why) {
    GramCompiler *compiler = budget->compiler;
    const GramRuleSpec *rule = &budget->rules[budget->rule];
    const char *text = place.entry != NULL ? place.entry->second : rule->regex != NULL ? rule->regex : rule->token;
    size_t position = 1;
    for (const char *at = text; at < place.at; at++)
        position += !gram_is_trail_byte((uint8_t)*at);

    gram_refuse(compiler, "rule %s: at position %zu of %s%s: %s (spec %s)", gram_quote(compiler, rule->name), position,
                place.entry != NULL ? "the pattern named " : "",
                gram_quote(compiler, place.entry != NULL ? place.entry->first : text), why, clause);
}

void gram_refuse_at(const GramPatternReader *reader, const char *at, const char *clause, const char *why) {
    gram_refuse_pattern(reader->sets->budget, (GramPatternPlace){reader->entry, at}, clause, why);
}

void gram_open_group(GramPatternReader *reader) {
    if (++reader->depth > MAX_DEPTH)
        gram_refuse_at(reader, reader->at, "8.9", "groups are more than 100 deep");
}

void gram_skip_ignored(GramPatternReader *reader) {
    for (const char *start = NULL; start != reader->at;) {
        start = reader->at;
        if (gram_consume(reader, "(?#")) {
            reader->at += strcspn(reader->at, ")");
            if (!gram_consume(reader, ")"))
                gram_refuse_at(reader, start, "8.9", "this comment is never closed");
        } else if (reader->flags & GRAM_VERBOSE) {
            reader->at += *start == '#' ? strcspn(start, "\n") : strspn(start, " \t\n\r\f\v");
        }
    }
}

bool gram_at_flags(const GramPatternReader *reader, char closer) {
    if (strncmp(reader->at, "(?", 2) != 0)
        return false;
    const char *letters = reader->at + 2, *end = letters + strspn(letters, flag_letters);
    if (*end == '-' && gram_is_one_of(end[1], flag_letters))
        end += 1 + strspn(end + 1, flag_letters);
    return end > letters && *end == closer;
}

/* Moves past the letters on one side of the -, and returns their flags. */
static unsigned read_flag_letters(GramPatternReader *reader, unsigned seen) {
    unsigned flags = 0;
    for (; gram_is_one_of(*reader->at, flag_letters); reader->at++) {
        unsigned flag = 1U << (strchr(flag_letters, *reader->at) - flag_letters);
        if (flag & (flags | seen))
            gram_refuse_at(reader, reader->at, "8.13", "this flag is given twice");
        flags |= flag;
    }
    return flags;
}

void gram_read_flags(GramPatternReader *reader) {
    const char *opener = reader->at;
    reader->at += strlen("(?");
    unsigned on = read_flag_letters(reader, 0);
    unsigned off = gram_consume(reader, "-") ? read_flag_letters(reader, on) : 0;
    if (off & GRAM_MULTILINE)
        gram_refuse_at(reader, opener, "8.13", "^ and $ always match at lines; the ends of the source are \\A and \\z");
    reader->at++;
    reader->flags = (reader->flags | on) & ~off;
}
