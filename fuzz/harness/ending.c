/* exit() and _exit() become abort(), which both engines save as a crash. For what nothing can catch, such as SIGKILL or
 * the bare system call that Go makes, the running input lies in a mapped file of the job. */
#define _DEFAULT_SOURCE
#include "ending.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "job.h"

enum { MOST_KEPT_BY_ONE_ENGINE = 256 };

/* `Job.keep_unfinished` reads this too. */
typedef struct {
    uint32_t is_running, size, kept;
    uint8_t data[];
} Unfinished;

static Unfinished *unfinished;
static size_t room;
static pid_t runner; /* The process that runs inputs, which a child of the lexer's is not. */
static bool is_running;

static void abort_if_running(void) {
    if (is_running && getpid() == runner) {
        fputs("gram: the lexer exited\n", stderr);
        abort();
    }
}

/* NOLINTNEXTLINE(bugprone-reserved-identifier): it takes the place of the C library's. The engines call _Exit. */
void _exit(int status) {
    abort_if_running();
    _Exit(status);
}

/* AFL++ forks the next process without a word about the one that vanished. */
static void keep_unfinished(void) {
    if (!unfinished || !unfinished->is_running || unfinished->kept++ >= MOST_KEPT_BY_ONE_ENGINE)
        return;
    char path[2 * PATH_MAX], staged[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/failure-%08x", job_folder(), hash_bytes(unfinished->data, unfinished->size));
    snprintf(staged, sizeof staged, "%s/.failure", job_folder());
    FILE *file = fopen(staged, "wb");
    if (!file || fwrite(unfinished->data, 1, unfinished->size, file) != unfinished->size || fclose(file) != 0 ||
        rename(staged, path) != 0)
        job_stop("the harness cannot save an input that ended it");
}

void ending_start(void) {
    if ((unfinished = job_shared_file("unfinished", &room))) {
        room -= sizeof *unfinished;
        *unfinished = (Unfinished){0}; /* The campaign stopped the last engine, perhaps in the middle of an input. */
    }
    atexit(abort_if_running);
}

void ending_begin_input(const uint8_t *data, size_t size) {
    if (!runner) {
        runner = getpid();
        keep_unfinished();
    }
    is_running = true;
    if (unfinished && size <= room) {
        memcpy(unfinished->data, data, size);
        unfinished->size = (uint32_t)size;
        unfinished->is_running = true;
    }
}

void ending_end_input(void) {
    is_running = false;
    if (unfinished)
        unfinished->is_running = false;
}
