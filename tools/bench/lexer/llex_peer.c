/* Lua's llex.c, on one state that lives on: after the first round it finds each name and string already interned. */
#include "contest.h"
#include "lauxlib.h"
#include "llex.h"
#include "lstring.h"
#include "ltable.h"

typedef struct {
    const char *text;
    size_t length;
} Source;

static const char *read_all(lua_State *state, void *data, size_t *size) {
    (void)state;
    Source *source = data;
    *size = source->length;
    source->length = 0;
    return source->text;
}

void lex(const GramLanguage *language, const uint8_t *text, size_t length, Consumer *consumer) {
    static lua_State *state;
    static Table *strings;
    static Mbuffer buffer;
    if (!state) {
        state = luaL_newstate();
        lua_gc(state, LUA_GCSTOP); /* No parser holds on to the table and the strings. */
        strings = luaH_new(state);
    }
    Source source = {(const char *)text, length};
    ZIO input;
    LexState lexer = {.buff = &buffer, .h = strings};
    luaZ_init(state, &input, read_all, &source);
    luaX_setinput(state, &lexer, &input, luaS_new(state, "source"), zgetc(&input));
    size_t count = 0;
    for (luaX_next(&lexer); lexer.t.token != TK_EOS; luaX_next(&lexer)) {
        int token = lexer.t.token;
        bool is_word = token == TK_NAME || (token >= FIRST_RESERVED && token <= TK_WHILE);
        consumer->tokens[count].kind = is_word ? GRAM_TOKEN_IDENT : GRAM_TOKEN_SYMBOL;
        if (++count == BATCH) {
            consumer->take(consumer, count);
            count = 0;
        }
    }
    consumer->take(consumer, count);
}
