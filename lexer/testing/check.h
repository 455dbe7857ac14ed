/* Assertions for the C tests. The first that fails ends the test. */
#ifndef GRAM_CHECK_H
#define GRAM_CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#define CHECK(condition) ((condition) ? (void)0 : fail_check(__FILE__, __LINE__, #condition, "false"))
#define CHECK_TEXT(actual, expected) check_text(__FILE__, __LINE__, (actual), (expected))

static inline _Noreturn void fail_check(const char *file, int line, const char *expected, const char *actual) {
    fprintf(stderr, "%s:%d:\n  expected: %s\n  got:      %s\n", file, line, expected, actual);
    abort();
}

static inline void check_text(const char *file, int line, const char *actual, const char *expected) {
    if (!actual || strcmp(actual, expected) != 0)
        fail_check(file, line, expected, actual ? actual : "NULL");
}

#endif
