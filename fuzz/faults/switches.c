/* The switches of the faulty copy, set from GRAM_FAULTS before anything else runs. plant.py writes the list. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FAULT(variable, name) bool variable;
#include "switches.h"
#undef FAULT

static const struct {
    bool *is_on;
    const char *name;
} switches[] = {
#define FAULT(variable, name) {&(variable), name},
#include "switches.h"
};

static bool switch_on(const char *name, size_t length) {
    for (size_t i = 0; i < sizeof switches / sizeof *switches; i++) {
        if (strlen(switches[i].name) == length && memcmp(switches[i].name, name, length) == 0) {
            *switches[i].is_on = true;
            return true;
        }
    }
    return false;
}

__attribute__((constructor)) static void read_switches(void) {
    for (const char *names = getenv("GRAM_FAULTS"); names && *names; names += *names == ',') {
        size_t length = strcspn(names, ",");
        if (!switch_on(names, length)) {
            fprintf(stderr, "GRAM_FAULTS: no fault is named \"%.*s\"\n", (int)length, names);
            _Exit(2);
        }
        names += length;
    }
}
