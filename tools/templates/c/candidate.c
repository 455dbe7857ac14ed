/* The lexer to test. Call yours here, and emit each token. */
#include "gram_adapter.h"

static const char *kind_of(char byte) {
    if (byte >= '0' && byte <= '9')
        return "NUMBER";
    return (byte >= '(' && byte <= '+') || byte == '-' || byte == '/' ? "OPERATOR" : NULL;
}

void gram_adapter_lex(const char *source, size_t length, GramEmit emit) {
    for (size_t start = 0, end = 1; start < length; start = end++) {
        const char *kind = kind_of(source[start]);
        while (kind && kind[0] == 'N' && end < length && source[end] >= '0' && source[end] <= '9')
            end++;
        if (kind)
            emit(&(GramItem){.kind = kind, .start = (int64_t)start, .length = (int64_t)(end - start)});
        else if (source[start] != ' ' && source[start] != '\n')
            emit(&(GramItem){.diagnostic = "unexpected-character", .start = (int64_t)start, .length = 1});
    }
}
