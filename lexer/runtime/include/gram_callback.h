/* Rule callbacks: a user's function that sees a match before it becomes a token. */
#ifndef GRAM_CALLBACK_H
#define GRAM_CALLBACK_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { GRAM_ACCEPT = 0, GRAM_SKIP, GRAM_REJECT } GramAction;

typedef struct {
    /* For the callback to read. */
    const char *text;   /* The match, and after it the rest of the source. No terminator. */
    uint32_t start;     /* The offset of `text` in the source. */
    uint32_t available; /* Bytes from `text` to the end of the source. */
    uint32_t rule;      /* The rule's index, in order of declaration. */

    /* For the callback to change. */
    uint32_t length; /* Raise it to consume more; a lower one is ignored. */
    uint32_t kind;
    uint32_t value;

    /* In a stream or a document, more text may follow what is `available`. A callback that needs it raises `length` to
     * `available` or beyond. Its answer is then dropped, and it is called again once more has come. */
    bool is_partial;
} GramMatch;

typedef GramAction (*GramCallback)(GramMatch *match, void *context);

#ifdef __cplusplus
}
#endif
#endif
