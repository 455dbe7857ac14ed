/* A Bison parser on a Gram stream. It answers each line of a pipe as soon as that line is complete.
 *
 *     gram export calculator.toml lexer
 *     bison calculator.y -o calculator.c
 *     cc -I lexer calculator.c lexer/gram*.c lexer/diagnostics_lite.c -o calculator
 */
%define api.pure full
%define api.push-pull push
%define api.value.type {double}

%code top {
#define _POSIX_C_SOURCE 200809L
#include "gram_lexer_codes.h"
#include "gram_stream.h"

#include <stdio.h>
#include <unistd.h>

static void yyerror(const char *message) {
    fprintf(stderr, "%s\n", message);
}
}

%token NUMBER NEWLINE
%left '+' '-'
%left '*' '/'

%%

lines: %empty
     | lines sum NEWLINE { printf("%g\n", $2), fflush(stdout); }

sum: NUMBER
   | sum '+' sum { $$ = $1 + $3; }
   | sum '-' sum { $$ = $1 - $3; }
   | sum '*' sum { $$ = $1 * $3; }
   | sum '/' sum { $$ = $1 / $3; }
   | '(' sum ')' { $$ = $2; }

%%

static int push(yypstate *parser, const GramLexer *lexer, const GramToken *token, const char *buffer) {
    GramNumber number;
    if (gram_decode_number(lexer, token, &number) == GRAM_OK)
        return yypush_parse(parser, NUMBER, &(double){number.is_float ? number.real : (double)number.magnitude});
    int kind = token->kind == GRAM_TOKEN_SYMBOL    ? buffer[token->start]
               : token->kind == GRAM_TOKEN_NEWLINE ? NEWLINE
               : token->kind == GRAM_TOKEN_EOF     ? YYEOF
                                                   : YYUNDEF;
    return yypush_parse(parser, kind, NULL);
}

int main(void) {
    static char buffer[1 << 16];
    static GramStream stream;
    gram_stream_init(&stream, &gram_language, buffer, sizeof buffer, gram_diag_null_sink());
    yypstate *parser = yypstate_new();
    int result = YYPUSH_MORE;
    while (result == YYPUSH_MORE) {
        void *room;
        size_t size;
        GramStatus status = gram_stream_room(&stream, &room, &size);
        ssize_t count = status == GRAM_OK ? read(STDIN_FILENO, room, size) : -1;
        if (count < 0) {
            yyerror(status == GRAM_OK ? "the input cannot be read" : gram_status_message(status));
            break;
        }
        gram_stream_wrote(&stream, (size_t)count);
        if (count == 0)
            gram_stream_close(&stream);
        for (GramToken token; result == YYPUSH_MORE && gram_lexer_next(&stream.lexer, &token);)
            result = push(parser, &stream.lexer, &token, buffer);
    }
    yypstate_delete(parser);
    return result != 0;
}
