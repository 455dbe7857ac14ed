// simdjson's whole DOM parse, on a parser that keeps its memory. The source is padded, so it is not copied.
#include <cstdlib>

#include <simdjson.h>

extern "C" void lex(const void *, const uint8_t *source, size_t length, void *) {
    static simdjson::dom::parser parser;
    if (parser.parse(source, length, false).error() != simdjson::SUCCESS)
        std::abort();
}
