/* Passes Go's coverage on to the fuzzer. Go can call only what is inside its own library. It should need no edits. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdint.h>

#define FORWARD(name)                                                                                                  \
    __attribute__((visibility("hidden"))) void name(uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d) {              \
        static void (*outside)(uintptr_t, uintptr_t, uintptr_t, uintptr_t);                                            \
        static int is_sought;                                                                                          \
        if (!is_sought)                                                                                                \
            *(void **)&outside = dlsym(RTLD_DEFAULT, #name);                                                           \
        is_sought = 1;                                                                                                 \
        if (outside)                                                                                                   \
            outside(a, b, c, d);                                                                                       \
    }

FORWARD(__sanitizer_cov_8bit_counters_init)
FORWARD(__sanitizer_cov_pcs_init)
FORWARD(__sanitizer_cov_trace_cmp1)
FORWARD(__sanitizer_cov_trace_cmp2)
FORWARD(__sanitizer_cov_trace_cmp4)
FORWARD(__sanitizer_cov_trace_cmp8)
FORWARD(__sanitizer_cov_trace_const_cmp1)
FORWARD(__sanitizer_cov_trace_const_cmp2)
FORWARD(__sanitizer_cov_trace_const_cmp4)
FORWARD(__sanitizer_cov_trace_const_cmp8)
FORWARD(__sanitizer_weak_hook_strcmp)
