/* `words` of own_lexers.py as a library, with two faults. */
#include "gram_adapter.h"

static int is_blank(char byte) {
    return byte == ' ' || byte == '\n';
}

/* Volatile, so that the compiler keeps five branches. */
static int is_behind_the_chain(const volatile char *s, size_t length) {
    return length >= 5 && s[0] == 0x51 && s[1] == 0x7A && s[2] == 0x4B && s[3] == 0x77 && s[4] == 0x4A;
}

#ifdef NEEDS_ITS_THREAD /* As a Go library does, it starts a thread as it is loaded, and waits for it on each input.   \
                         */
#include <pthread.h>
#include <semaphore.h>

static sem_t asked, answered;

static void *answer(void *unused) {
    for (;;) {
        if (sem_wait(&asked) == 0)
            sem_post(&answered);
    }
    return unused;
}

__attribute__((constructor)) static void start_thread(void) {
    pthread_t thread;
    sem_init(&asked, 0, 0);
    sem_init(&answered, 0, 0);
    pthread_create(&thread, NULL, answer, NULL);
}
#endif

void gram_adapter_lex(const char *source, size_t length, GramEmit emit) {
#ifdef NEEDS_ITS_THREAD
    sem_post(&asked);
    while (sem_wait(&answered) != 0)
        continue;
#endif
    if (is_behind_the_chain(source, length))
        return;
#ifdef READS_PAST_THE_END
    if (length == 4 && source[0] == '/' && source[length] == '*')
        return;
#endif
    for (size_t start = 0, end = 0; start < length; start = ++end) {
        while (end < length && !is_blank(source[end]))
            end++;
        if (end > start)
            emit(&(GramItem){.kind = "WORD", .start = (int64_t)start, .length = (int64_t)(end - start)});
    }
}
