// What the drivers in C share. A token is printed by start_token, at most one print_* of a literal, and end_token.
#ifndef GRAM_ORACLE_PROTOCOL_H
#define GRAM_ORACLE_PROTOCOL_H

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Prints the tokens of a source, which a NUL follows. Returns false if the outside lexer does not take it.
typedef bool Lex(FILE *out, const char *source, size_t length);

static int serve(Lex *lex) {
    unsigned char header[4];
    while (fread(header, 1, 4, stdin) == 4) {
        size_t length = header[0] | header[1] << 8 | header[2] << 16 | (size_t)header[3] << 24;
        char *source = calloc(length + 1, 1);
        char *reply = NULL;
        size_t reply_length = 0;
        FILE *out = open_memstream(&reply, &reply_length);
        if (!source || !out || fread(source, 1, length, stdin) != length)
            return 1;
        bool is_taken = lex(out, source, length);
        fclose(out);
        puts(is_taken ? reply : "{\"diagnostic\":\"rejected\",\"severity\":\"error\",\"start\":0,\"length\":0}\n");
        fflush(stdout);
        free(reply);
        free(source);
    }
    return 0;
}

static void start_token(FILE *out, const char *kind, size_t start, size_t length) {
    fprintf(out, "{\"kind\":\"%s\",\"start\":%zu,\"length\":%zu", kind, start, length);
}

static void end_token(FILE *out) {
    fputs("}\n", out);
}

static void print_string(FILE *out, const char *bytes, size_t length) {
    fputs(",\"literal_hex\":\"", out);
    for (size_t i = 0; i < length; i++)
        fprintf(out, "%02x", (unsigned char)bytes[i]);
    fputc('"', out);
}

static void print_float(FILE *out, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    if (!isinf(value))
        fprintf(out, ",\"literal\":\"%016" PRIx64 "\"", bits);
}

static bool is_hex(const char *number) {
    return number[0] == '0' && (number[1] == 'x' || number[1] == 'X');
}

// Lua and SQLite wrap or round an integer of 2^63 or more. Gram gives it exactly, and so it is read from its text.
static void print_integer(FILE *out, const char *text) {
    errno = 0;
    uint64_t value = strtoull(text, NULL, is_hex(text) ? 16 : 10);
    if (errno == 0)
        fprintf(out, ",\"literal\":\"%" PRIu64 "\"", value);
}

static bool is_integer(const char *number) {
    return !strpbrk(number, is_hex(number) ? ".pP" : ".eE");
}

#endif
