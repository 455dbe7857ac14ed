// Lua's llex.c. It tells no token's place, so it is fed one byte at a time, and watched as it asks for the next.
#include "protocol.h"

#include "lauxlib.h"
#include "llex.h"
#include "lstate.h"
#include "lstring.h"
#include "ltable.h"

typedef struct {
    size_t offset;
    size_t line_start;
    int line;
} Place;

typedef struct {
    LexState lexer;
    FILE *out;
    const char *source;
    size_t length;
    size_t reads;      // The byte at reads - 1 is the lexer's `current`. The end of the source is read too.
    size_t line_start; // of that byte
    Place first_saved; // The last byte that went into an empty buffer: the start of a name, number or string.
} Run;

static const char *read_byte(lua_State *state, void *data, size_t *size) {
    (void)state;
    Run *run = data;
    const Mbuffer *saved = run->lexer.buff;
    int taken = run->lexer.current;
    if (saved->n == 1 && (unsigned char)saved->buffer[0] == taken)
        run->first_saved = (Place){run->reads - 1, run->line_start, run->lexer.linenumber};
    if (taken == '\n' || taken == '\r')
        run->line_start = run->reads;
    *size = run->reads < run->length;
    return run->source + run->reads++;
}

// luaL_loadfile skips a byte order mark, and then a first line that starts with `#`.
static void skip_preamble(Run *run) {
    run->reads = run->line_start = strncmp(run->source, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    if (run->source[run->reads] == '#') {
        while (run->reads < run->length && run->source[run->reads] != '\n')
            run->reads++;
    }
}

static const char *kind_of(int token) {
    if (token == TK_NAME)
        return "IDENT";
    if (token == TK_STRING)
        return "STRING";
    if (token == TK_INT || token == TK_FLT)
        return "NUMBER";
    return token >= FIRST_RESERVED && token <= TK_WHILE ? "KEYWORD" : "SYMBOL";
}

static Place start_of_symbol(const Run *run, int token) {
    size_t length = token == TK_DOTS ? 3 : token >= FIRST_RESERVED ? 2 : 1;
    return (Place){run->reads - 1 - length, run->line_start, run->lexer.linenumber};
}

// `\u{110000}` and above are valid, and leave Gram's string without a literal (7.17).
static bool has_wide_escape(const char *text, size_t length) {
    for (size_t i = 0; text[0] != '[' && i < length; i++) {
        if (text[i] == '\\' && text[++i] == 'u' && strtoul(text + i + 2, NULL, 16) > 0x10FFFF)
            return true;
    }
    return false;
}

static void print_token(const Run *run) {
    const Token *token = &run->lexer.t;
    const char *kind = kind_of(token->token);
    Place start = strcmp(kind, "SYMBOL") == 0 ? start_of_symbol(run, token->token) : run->first_saved;
    size_t length = run->reads - 1 - start.offset;
    start_token(run->out, kind, start.offset, length);
    fprintf(run->out, ",\"line\":%d,\"column\":%zu", start.line, start.offset - start.line_start);
    if (strcmp(kind, "NUMBER") == 0 && is_integer(run->lexer.buff->buffer))
        print_integer(run->out, run->lexer.buff->buffer);
    else if (token->token == TK_FLT)
        print_float(run->out, token->seminfo.r);
    else if (token->token == TK_STRING && !has_wide_escape(run->source + start.offset, length))
        print_string(run->out, getstr(token->seminfo.ts), tsslen(token->seminfo.ts));
    end_token(run->out);
}

static int print_tokens(lua_State *state) {
    Run *run = lua_touserdata(state, 1);
    ZIO input;
    luaZ_init(state, &input, read_byte, run);
    run->lexer.h = luaH_new(state);
    luaX_setinput(state, &run->lexer, &input, luaS_new(state, "source"), zgetc(&input));
    for (luaX_next(&run->lexer); run->lexer.t.token != TK_EOS; luaX_next(&run->lexer)) {
        // Any byte is a token to llex.c, and the parser refuses all but these.
        int token = run->lexer.t.token;
        if (token < FIRST_RESERVED && (token == 0 || !strchr("+-*/%^#&~|<>=(){}[];:,.", token)))
            return luaL_error(state, "unexpected symbol");
        print_token(run);
    }
    return 0;
}

static bool lex(FILE *out, const char *source, size_t length) {
    Mbuffer buffer = {0};
    Run run = {.lexer.buff = &buffer, .out = out, .source = source, .length = length};
    skip_preamble(&run);
    lua_State *state = luaL_newstate();
    lua_gc(state, LUA_GCSTOP); // No parser holds on to the lexer's table and strings.
    lua_pushcfunction(state, print_tokens);
    lua_pushlightuserdata(state, &run);
    bool is_taken = lua_pcall(state, 1, 0, 0) == LUA_OK;
    luaZ_freebuffer(state, &buffer);
    lua_close(state);
    return is_taken;
}

int main(void) {
    return serve(lex);
}
