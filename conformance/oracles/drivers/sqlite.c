// SQLite's sqlite3GetToken, which knows no lines. It is private, so the whole amalgamation is included.
#include "sqlite3.c"

#include "protocol.h"

#include <ctype.h>

static const char *kind_of(int type, const char *text) {
    switch (type) {
    case TK_ID:
        return "IDENT";
    case TK_STRING:
        return "STRING";
    case TK_BLOB:
        return "BLOB";
    case TK_VARIABLE:
        return "VARIABLE";
    case TK_INTEGER:
    case TK_FLOAT:
    case TK_QNUMBER:
        return "NUMBER";
    default:
        return sqlite3Isalpha(text[0]) ? "KEYWORD" : "SYMBOL";
    }
}

// The tokenizer takes `_` anywhere in a number. The parser then refuses one that is not between two digits.
static bool drop_separators(char *number) {
    int (*is_digit)(int) = is_hex(number) ? isxdigit : isdigit;
    for (char *at = strchr(number, '_'); at; at = strchr(at, '_')) {
        if (!is_digit(at[-1]) || !is_digit(at[1]))
            return false;
        memmove(at, at + 1, strlen(at));
    }
    return true;
}

static bool print_number(FILE *out, char *text) {
    if (!drop_separators(text))
        return false;
    double value;
    sqlite3AtoF(text, &value);
    if (is_integer(text))
        print_integer(out, text);
    else
        print_float(out, value);
    return true;
}

static bool print_token(FILE *out, int type, const char *source, size_t start, size_t length) {
    char *text = strndup(source + start, length);
    const char *kind = kind_of(type, text);
    start_token(out, kind, start, length);
    bool is_valid = strcmp(kind, "NUMBER") != 0 || print_number(out, text);
    if (type == TK_STRING) {
        sqlite3Dequote(text);
        print_string(out, text, strlen(text));
    }
    end_token(out);
    free(text);
    return is_valid;
}

static bool lex(FILE *out, const char *source, size_t length) {
    for (size_t start = 0, size; start < length; start += size) {
        int type;
        size = (size_t)sqlite3GetToken((const unsigned char *)source + start, &type);
        if (type == TK_ILLEGAL)
            return false;
        if (type != TK_SPACE && type != TK_COMMENT && !print_token(out, type, source, start, size))
            return false;
    }
    return true;
}

int main(void) {
    return serve(lex);
}
