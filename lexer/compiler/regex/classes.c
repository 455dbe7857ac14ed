/* Classes and class escapes (8.5, 8.6, 8.11, 8.12).
 *
 *     class     "[" "^"? operand (operator operand)* "]"       [a-z--[aeiou]]
 *     operand   item+, or a class
 *     item      class escape, POSIX class, character or range  \d  [:alpha:]  _  a-z
 */
#include "regex/reader.h"

static uint32_t finish_class(const GramPatternReader *reader, const char *start, uint32_t set, bool negated) {
    if (negated)
        set = gram_set_negation(reader->sets, set);
    if (set == GRAM_EMPTY_SET)
        gram_refuse_at(reader, start, "8.6", "this class matches no character");
    return set;
}

/* Class escapes. */

bool gram_at_class_escape(const GramPatternReader *reader) {
    return reader->at[0] == '\\' && gram_is_one_of(reader->at[1], "dDwWsSpP");
}

/* Reads the `{Lu}` of `\p{Lu}`, or the `L` of `\pL`. */
static uint32_t read_property(GramPatternReader *reader, const char *escape) {
    bool braced = gram_consume(reader, "{");
    const char *name = reader->at;
    size_t length = braced ? strcspn(name, "}") : *name != '\0';
    reader->at += length;
    if (braced && !gram_consume(reader, "}"))
        gram_refuse_at(reader, escape, "8.5", "a property is written as in \\p{Lu}");
    uint32_t set = gram_set_of_property(reader->sets, name, length);
    if (set == GRAM_NONE)
        gram_refuse_at(reader, escape, "8.14",
                       "this is not a general category, script or binary property, as in \\p{Lu}, \\p{Greek} and "
                       "\\p{XID_Start}");
    return set;
}

uint32_t gram_read_class_escape(GramPatternReader *reader) {
    const char *escape = reader->at;
    reader->at += 2;
    int key = escape[1] | 0x20;
    const char *name = key == 'd' ? "digit" : key == 'w' ? "word" : "space";
    uint32_t set = key == 'p' ? read_property(reader, escape) : gram_set_of_posix(reader->sets, name, strlen(name));
    return finish_class(reader, escape, gram_in_any_case(reader, set), key != escape[1]);
}

/* POSIX classes. */

typedef struct {
    const char *name; /* NULL if the text has another shape than `[:name:]` and `[:^name:]`. */
    size_t length;
    bool negated;
} PosixClass;

static PosixClass posix_class_at(const char *at) {
    if (strncmp(at, "[:", 2) != 0)
        return (PosixClass){0};
    bool negated = at[2] == '^';
    const char *name = at + 2 + negated;
    size_t length = strspn(name, GRAM_ASCII_LETTERS);
    return length > 0 && strncmp(name + length, ":]", 2) == 0 ? (PosixClass){name, length, negated} : (PosixClass){0};
}

static uint32_t read_posix_class(GramPatternReader *reader) {
    const char *opener = reader->at;
    PosixClass posix = posix_class_at(opener);
    uint32_t set = gram_set_of_posix(reader->sets, posix.name, posix.length);
    if (set == GRAM_NONE)
        gram_refuse_at(reader, opener, "8.11", "POSIX has no such class; it has [:alpha:], [:digit:] and the like");
    reader->at += strlen("[::]") + posix.negated + posix.length;
    return finish_class(reader, opener, gram_in_any_case(reader, set), posix.negated);
}

/* Items. */

static bool is_operator(const char *at) {
    return gram_is_one_of(at[0], "&-|~") && at[1] == at[0];
}

/* A class that is being read. */
typedef struct {
    GramPatternReader *reader;
    const char *opener, *first_item;
    const char *range_end; /* Where the last range ended. */
} Class;

static uint32_t read_range_end(const Class *class) {
    GramPatternReader *reader = class->reader;
    if (reader->at == reader->end)
        gram_refuse_at(reader, class->opener, "8.6", "this class is never closed");
    if (*reader->at == '-')
        gram_refuse_at(reader, reader->at, "8.6", "a - that is not first, last or after a range is written \\-");
    if (gram_at_class_escape(reader) || posix_class_at(reader->at).name != NULL || is_operator(reader->at))
        gram_refuse_at(reader, reader->at, "8.6",
                       "a range cannot end in a class escape, a POSIX class or an operator; the character - is \\-");
    reader->has_bare_bracket |= *reader->at == '[';
    return gram_read_character(reader, true);
}

/* Reads a character or a range, and adds its two ends to `pairs`. */
static void read_range(Class *class, GramWords *pairs) {
    GramPatternReader *reader = class->reader;
    const char *start = reader->at;
    uint32_t first = '-', last = '-';
    if (*start == '-' && (start == class->first_item || start == class->range_end || start[1] == ']')) {
        reader->at++;
    } else {
        first = last = read_range_end(class);
        if (reader->at[0] == '-' && !gram_is_one_of(reader->at[1], "]-")) {
            if (*start == ']')
                gram_refuse_at(reader, start, "8.6", "a ] that starts a range is written \\]");
            reader->at++;
            last = read_range_end(class);
            class->range_end = reader->at;
        }
    }
    if (last < first)
        gram_refuse_at(reader, start, "8.6", "this range runs backwards");
    gram_push(reader->sets->budget->compiler, pairs, first);
    gram_push(reader->sets->budget->compiler, pairs, last);
}

static bool at_end_of_operand(const Class *class) {
    const char *at = class->reader->at;
    return is_operator(at) || (*at == ']' && at != class->first_item);
}

static uint32_t read_items(Class *class) {
    GramPatternReader *reader = class->reader;
    if (at_end_of_operand(class))
        gram_refuse_at(reader, reader->at, "8.12",
                       "a set operation needs an operand here; for the characters, write \\- or \\&");
    uint32_t named = GRAM_EMPTY_SET;
    GramWords pairs = {0};
    while (!at_end_of_operand(class)) {
        if (gram_at_class_escape(reader))
            named = gram_set_union(reader->sets, named, gram_read_class_escape(reader));
        else if (posix_class_at(reader->at).name != NULL)
            named = gram_set_union(reader->sets, named, read_posix_class(reader));
        else
            read_range(class, &pairs);
    }
    uint32_t ranges = gram_in_any_case(reader, gram_set_of_ranges(reader->sets, &pairs));
    gram_release(pairs.items);
    return gram_set_union(reader->sets, named, ranges);
}

/* Set operations. */

/* After an operator a [ always opens a class. As the first item it does in `[[a-z]&&x]`, and not in `[[a-z]`. */
static bool at_inner_class(const Class *class) {
    const char *at = class->reader->at;
    if (*at != '[' || posix_class_at(at).name != NULL)
        return false;
    const char *closer = strchr(at, ']');
    return at != class->first_item || (closer != NULL && closer != at + 1 && is_operator(closer + 1));
}

static uint32_t read_operand(Class *class) {
    GramPatternReader *reader = class->reader;
    if (!at_inner_class(class))
        return read_items(class);
    bool is_first = reader->at == class->first_item;
    gram_open_group(reader);
    uint32_t set = gram_read_class(reader);
    reader->depth--;
    if (!is_operator(reader->at) && (is_first || *reader->at != ']'))
        gram_refuse_at(reader, reader->at, "8.12", "a class in a class must be a whole operand of && or --");
    return set;
}

static uint32_t read_operation(Class *class) {
    GramPatternReader *reader = class->reader;
    uint32_t set = read_operand(class);
    for (const char *first = reader->at; is_operator(reader->at);) {
        const char *sign = reader->at;
        if (gram_is_one_of(*sign, "|~"))
            gram_refuse_at(reader, sign, "8.12", "dialects differ on || and ~~ in a class; write the character once");
        if (*sign != *first)
            gram_refuse_at(reader, sign, "8.12", "to use both && and --, nest a class: [[a-z&&a-m]--c]");
        reader->at += 2;
        uint32_t operand = read_operand(class), both = gram_set_intersection(reader->sets, set, operand);
        if (*sign == '-' && both == GRAM_EMPTY_SET)
            gram_refuse_at(reader, sign, "8.12", "this -- takes no character away; the character - is written \\-");
        set = *sign == '-' ? gram_set_difference(reader->sets, set, operand) : both;
    }
    return set;
}

uint32_t gram_read_class(GramPatternReader *reader) {
    const char *opener = reader->at++;
    PosixClass posix = posix_class_at(opener);
    if (posix.name != NULL && gram_set_of_posix(reader->sets, posix.name, posix.length) != GRAM_NONE)
        gram_refuse_at(reader, opener, "8.11", "a POSIX class stands inside a class, as in [[:alpha:]]");
    bool negated = gram_consume(reader, "^");
    if (gram_consume(reader, "--]"))
        return finish_class(reader, opener, gram_set_of_range(reader->sets, '-', '-'), negated);
    uint32_t set = read_operation(&(Class){.reader = reader, .opener = opener, .first_item = reader->at});
    reader->at++;
    return finish_class(reader, opener, set, negated);
}
