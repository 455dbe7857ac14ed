/* What a shared library exports so that Gram can run it as `lib:PATH.so` (docs/your-own-lexer.md).
 *
 * Build it with: clang $(gram cflags) adapter.c -o lexer.so
 */
#ifndef GRAM_ADAPTER_H
#define GRAM_ADAPTER_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { GRAM_HAS_LINE = 0x1, GRAM_HAS_COLUMN = 0x2, GRAM_HAS_FLAGS = 0x4, GRAM_HAS_VALUE = 0x8 };

/* One object of the JSON form: a token, or a diagnostic. Leave what the lexer does not report as zero. */
typedef struct {
    const char *kind;
    int64_t start;
    int64_t length;
    uint64_t has; /* Which of the next four are given. */
    int64_t line;
    int64_t column;
    int64_t flags;
    int64_t value;
    const char *literal;
    size_t literal_length;
    const char *diagnostic; /* A code here makes this a diagnostic. */
    const char *severity;
} GramItem;

/* Copies the item and its texts, so they may live on the stack. */
typedef void (*GramEmit)(const GramItem *item);

/* The entry point: emits the items of one source, in order. The source has no terminator and no padding. */
__attribute__((visibility("default"))) void gram_adapter_lex(const char *source, size_t length, GramEmit emit);

#ifdef __cplusplus
}
#endif
#endif
