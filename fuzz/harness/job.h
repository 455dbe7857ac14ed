/* The harness's side of fuzz/harness/job.py: the job's files, its statistics, and the two ways to end early.
 *
 * The job is the folder that GRAM_JOB names, or else the program's own path with ".job" added.
 */
#ifndef GRAM_FUZZ_JOB_H
#define GRAM_FUZZ_JOB_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef struct {
    const void *bytes; /* NULL if there is no such file. */
    size_t size;
} JobFile;

void job_open(void);
const char *job_folder(void);
const char *job_program(void);      /* The path of the running program. */
JobFile job_file(const char *name); /* It stays readable until the process ends. */

/* Maps a file so that writes reach it, even those just before a crash. Gives NULL if there is none. */
void *job_shared_file(const char *name, size_t *size);

void job_count_execution(void);
void job_count_comparison(void);
void job_reach(const char *name); /* A token kind or a diagnostic code. */

/* The harness cannot go on, which is no finding. Leaves the message in the job. */
_Noreturn void job_stop(const char *message);

/* A finding. Aborts with a key that ClusterFuzz and libFuzzer's minimizer group by. */
_Noreturn void job_fail(const char *key);

uint32_t hash_bytes(const void *bytes, size_t size);

#endif
