/* The harness that holds only C. It runs the check that its job names (conformance/checks). */
#include <stdio.h>

#include "checks.h"
#include "description.h"
#include "feedback.h"
#include "harness.h"
#include "job.h"

enum { HEADER_SIZE = 2 };

/* By the value of a header byte; fuzz/harness/header.py writes it. */
typedef struct {
    uint32_t variants[256], batches[256], paths[256];
    uint32_t first_made_up; /* From this variant on, the language is not the job's. */
} HeaderTables;

typedef struct {
    JobFile description;
    const GramLanguage *language;
    bool is_checked; /* Building it leaks nothing. */
} Variant;

static const Check *check;
static const HeaderTables *header;
static Variant variants[256];
static bool is_made_up; /* The language of this input. */

const char *__asan_default_options(void) {
    return "malloc_context_size=4:quarantine_size_mb=16";
}

void fail_check(const char *key) {
    job_fail(key);
}

void observe(const Trial *trial, const Output *output) {
    job_count_comparison();
    if (is_made_up) /* Its kinds and codes would pass for reached in the job's language. */
        return;
    for (size_t i = 0; i < output->token_count; i++)
        feedback_observe(gram_kind_name(trial->language, output->tokens[i].kind), output->tokens[i].flags);
    for (size_t i = 0; i < output->diagnostic_count; i++)
        feedback_observe(gram_diag_code_name(output->diagnostics[i].code), 0);
}

static void build_variants(void) {
    header = job_file("header").bytes;
    for (Variant *variant = variants; variant < variants + COUNT_OF(variants); variant++) {
        char name[32];
        snprintf(name, sizeof name, "language-%td", variant - variants);
        JobFile description = variant->description = job_file(name);
        if (!description.bytes)
            break;
        GramBuildError error;
        variant->language = gram_language_from_description(description.bytes, description.size, NULL, &error);
        /* A planted fault in the table compiler may refuse a made-up language that the campaign's own copy took. */
        if (!variant->language && variant - variants < header->first_made_up)
            job_stop(error.message);
    }
}

void harness_start(void) {
    const char *name = job_file("check").bytes;
    check = name ? find_check(name) : NULL;
    if (!check)
        job_stop("the job is for another harness");
    if (check->needs_language)
        build_variants();
}

/* Building is checked with a variant's first input, and not at the start, so that a leak has an input to be filed by.
 */
static const GramLanguage *language_of(Variant *variant) {
    if (!variant->is_checked) {
        check_building(variant->description.bytes, variant->description.size);
        variant->is_checked = true;
        feedback_forget();
    }
    return variant->language;
}

/* Reads a header (fuzz/harness/header.py). The source stays inside `data`. */
static Trial read_trial(const uint8_t *data, size_t size) {
    uint8_t first = size > 0 ? data[0] : 0, second = size > 1 ? data[1] : 0;
    size_t skipped = size < HEADER_SIZE ? size : HEADER_SIZE;
    is_made_up = header->variants[first] >= header->first_made_up;
    return (Trial){language_of(&variants[header->variants[first]]), data + skipped, size - skipped,
                   header->batches[second], (GramPath)header->paths[second]};
}

void harness_run(const uint8_t *data, size_t size) {
    Trial trial = check->needs_language ? read_trial(data, size) : (Trial){.source = data, .length = size};
    if (check->needs_language && !trial.language)
        return;
    Choices choices = choices_for(check, &trial);
    run_check(check, &trial, choices);
    if (choices.is_stretched || size >= LONG_INPUT)
        feedback_forget();
}
