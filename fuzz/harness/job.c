/* Reads the job's folder, and keeps the statistics in a mapped file, where a crash cannot lose them. */
#define _DEFAULT_SOURCE
#include "job.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { STOPPED_STATUS = 3 };

/* fuzz/harness/statistics.py reads this. */
typedef struct {
    uint64_t executions, compared;
    char reached[16384]; /* One name to a line. */
    char error[4096];
} Statistics;

static Statistics unshared; /* For a job that keeps none. */
static Statistics *statistics = &unshared;
static pid_t first_process;

const char *job_program(void) {
    static char path[PATH_MAX];
    if (!path[0] && readlink("/proc/self/exe", path, sizeof path - 1) < 0)
        job_stop("the harness cannot find its own path");
    return path;
}

const char *job_folder(void) {
    static char beside_program[PATH_MAX + sizeof ".job"];
    const char *named = getenv("GRAM_JOB");
    if (!named)
        snprintf(beside_program, sizeof beside_program, "%s.job", job_program());
    return named ? named : beside_program;
}

/* Gives NULL if there is no such file. */
static void *map_file(const char *name, bool writable, size_t *size) {
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", job_folder(), name);
    int file = open(path, writable ? O_RDWR : O_RDONLY);
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0)
        return NULL;
    *size = (size_t)status.st_size;
    void *bytes = mmap(NULL, *size + !*size, writable ? PROT_READ | PROT_WRITE : PROT_READ, MAP_SHARED, file, 0);
    close(file);
    if (bytes == MAP_FAILED)
        job_stop("the harness cannot map a file of its job");
    return bytes;
}

JobFile job_file(const char *name) {
    JobFile file = {0};
    file.bytes = map_file(name, false, &file.size);
    return file;
}

void *job_shared_file(const char *name, size_t *size) {
    return map_file(name, true, size);
}

void job_open(void) {
    first_process = getpid();
    if (!job_file("job.json").bytes)
        job_stop("there is no job to run: start the harness with `gram fuzz` or its NAME_run target");
    size_t size = 0;
    Statistics *shared = job_shared_file("statistics", &size);
    if (shared && size == sizeof *shared)
        statistics = shared;
}

void job_count_execution(void) {
    statistics->executions++;
}

void job_count_comparison(void) {
    statistics->compared++;
}

void job_reach(const char *name) {
    size_t length = strlen(name);
    char *line = statistics->reached;
    for (char *end; (end = strchr(line, '\n')); line = end + 1) {
        if ((size_t)(end - line) == length && memcmp(line, name, length) == 0)
            return;
    }
    size_t room = sizeof statistics->reached - (size_t)(line - statistics->reached);
    if (length + 2 <= room)
        snprintf(line, room, "%s\n", name);
}

void job_stop(const char *message) {
    snprintf(statistics->error, sizeof statistics->error, "%s", message);
    fprintf(stderr, "gram: the harness stopped: %s\n", message);
    /* AFL++'s fork server would only start another child. */
    if (first_process && getpid() != first_process)
        kill(first_process, SIGKILL);
    _Exit(STOPPED_STATUS);
}

void job_fail(const char *key) {
    /* The hash keeps ClusterFuzz from merging keys that only look alike. */
    fprintf(stderr, "Assertion failure: %s FuzzerHash=%08x\nDEDUP_TOKEN: %s\n", key, hash_bytes(key, strlen(key)), key);
    abort();
}

uint32_t hash_bytes(const void *bytes, size_t size) {
    uint32_t hash = 2166136261U; /* FNV-1a */
    for (const uint8_t *at = bytes; size > 0; size--, at++)
        hash = (hash ^ *at) * 16777619U;
    return hash ^ hash >> 15;
}
