/* Finds a leak by the number of bytes that ASan's allocator has handed out. */
#include "leaks.h"

#include <sanitizer/allocator_interface.h>

#include "job.h"

#pragma weak __sanitizer_get_current_allocated_bytes

const char *__asan_default_options(void) {
    return "malloc_context_size=4:quarantine_size_mb=16";
}

static size_t bytes_in_use(void) {
    return __sanitizer_get_current_allocated_bytes ? __sanitizer_get_current_allocated_bytes() : 0;
}

void run_without_leaks(void (*work)(const uint8_t *data, size_t size), const uint8_t *data, size_t size) {
    /* Another thread, or the C library's first use of something, may take memory once. A leak does so every time. */
    for (int attempt = 0; attempt < 3; attempt++) {
        size_t before = bytes_in_use();
        work(data, size);
        if (bytes_in_use() <= before)
            return;
    }
    job_fail("memory leak");
}
