/* `words` of own_lexers.py as a library, with two faults. */
#include "gram_adapter.h"

static int is_blank(char byte) {
    return byte == ' ' || byte == '\n';
}

/* Volatile, so that the compiler keeps five branches. */
static int is_behind_the_chain(const volatile char *s, size_t length) {
    return length >= 5 && s[0] == 0x51 && s[1] == 0x7A && s[2] == 0x4B && s[3] == 0x77 && s[4] == 0x4A;
}

void gram_adapter_lex(const char *source, size_t length, GramEmit emit) {
    if (is_behind_the_chain(source, length))
        return;
#ifdef READS_PAST_THE_END
    if (length == 4 && source[0] == '/' && source[length] == '*')
        return;
#endif
    for (size_t start = 0, end = 0; start < length; start = ++end) {
        while (end < length && !is_blank(source[end]))
            end++;
        if (end > start)
            emit(&(GramItem){.kind = "WORD", .start = (int64_t)start, .length = (int64_t)(end - start)});
    }
}
