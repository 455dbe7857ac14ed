/* The lexer that you trust. Call yours here, and emit each token. */
#include <ctype.h>
#include <string.h>

#include "gram_adapter.h"

void gram_adapter_lex(const char *source, size_t length, GramEmit emit) {
    for (size_t start = 0, end = 1; start < length; start = end++) {
        GramItem item = {.start = (int64_t)start};
        if (source[start] == ' ' || source[start] == '\n')
            continue;
        if (isdigit((unsigned char)source[start])) {
            while (end < length && isdigit((unsigned char)source[end]))
                end++;
            item.kind = "NUMBER";
        } else if (memchr("+-*/()", source[start], 6)) {
            item.kind = "OPERATOR";
        } else {
            item.diagnostic = "unexpected-character";
        }
        item.length = (int64_t)(end - start);
        emit(&item);
    }
}
