/* Guides the engines by the branches that a user's Python lexer takes, and those of all the Python that it calls. */
#ifndef GRAM_FUZZ_PYTHON_COVERAGE_H
#define GRAM_FUZZ_PYTHON_COVERAGE_H

#include <stdbool.h>

/* Has every `python:` adapter trace its function. On false, a Python exception is raised. */
bool python_coverage_start(void);

#endif
