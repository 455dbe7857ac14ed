/* Checks the escapes and the UTF-8 in the body of a comment or string, a block at a time. Part of gram_vector_run.h.
 *
 * Each function gives the bytes of the escapes or characters that are whole and well-formed. What it gives after the
 * first that is not means nothing, since a search goes no further. */
#ifndef GRAM_VECTOR_BODIES_H
#define GRAM_VECTOR_BODIES_H

#include "gram_vector_cursor.h"

/* The backslashes that start an escape: in each run of them the first, the third and so on. Adding the first of a run
 * carries through it, and so tells the runs that start at an even place from the others. */
INLINE uint64_t escape_starts(uint64_t backslashes) {
    const uint64_t even = UINT64_C(0x5555555555555555);
    uint64_t firsts = backslashes & ~(backslashes << 1);
    uint64_t even_runs = backslashes & ~(backslashes + (firsts & even));
    return (even_runs & even) | (backslashes & ~even_runs & ~even);
}

/* Those of `starts` that are followed by \x41 or \u00e9. */
INLINE uint64_t with_hex_digits(Block block, uint64_t starts, unsigned sorts) {
    static const GramByteSet hex_digits = {{0x08, 0x58, 0x58, 0x58, 0x58, 0x58, 0x58, 0x08, 0x08, 0x08}};
    uint64_t digits = mask_of(mark_bytes(block, &hex_digits)), two = digits >> 2 & digits >> 3, valid = 0;
    if (sorts & (GRAM_BYTE_ESCAPES | GRAM_GREEDY_ESCAPES))
        valid = bytes_equal(block, 'x') >> 1 & two & (sorts & GRAM_GREEDY_ESCAPES ? ~digits >> 4 : UINT64_MAX);
    if (sorts & GRAM_UNICODE_ESCAPES) {
        uint64_t four = bytes_equal(block, 'u') >> 1 & two & two >> 2;
        if (!(sorts & GRAM_SURROGATE_ESCAPES))
            four &= ~((bytes_equal(block, 'd') | bytes_equal(block, 'D')) >> 2);
        valid |= four;
    }
    return starts & valid;
}

/* Only the backslash and the byte after it, since digits are plain. */
INLINE uint64_t valid_escapes(Block block, uint64_t backslashes, const GramDelimiter *form) {
    uint64_t starts = escape_starts(backslashes);
    uint64_t valid = starts & mask_of(mark_bytes(block, &form->escapes)) >> 1;
    if (valid != starts)
        valid |= with_hex_digits(block, starts, form->hex_escapes);
    return valid | valid << 1;
}

/* Table 3-7 of the Unicode Standard:
 *
 *     C2..DF  80..BF                      E0  A0..BF  80..BF                F0  90..BF  80..BF  80..BF
 *     E1..EF  80..BF  80..BF     but      ED  80..9F  80..BF                F4  80..8F  80..BF  80..BF
 *     F1..F3  80..BF  80..BF  80..BF
 */
INLINE uint64_t valid_characters(Block block, uint64_t trails) {
    uint64_t from_e0 = bytes_from(block, 0xE0), from_f0 = bytes_from(block, 0xF0);
    uint64_t next_from_a0 = bytes_from(block, 0xA0) >> 1, two_trails = trails >> 1 & trails >> 2;
    uint64_t of_two = bytes_from(block, 0xC2) & ~from_e0 & trails >> 1;
    uint64_t of_three = from_e0 & ~from_f0 & two_trails & ~(bytes_equal(block, 0xE0) & ~next_from_a0) &
                        ~(bytes_equal(block, 0xED) & next_from_a0);
    uint64_t of_four = from_f0 & two_trails & trails >> 3;
    if (SELDOM(of_four)) {
        uint64_t next_from_90 = bytes_from(block, 0x90) >> 1;
        of_four &= ~bytes_from(block, 0xF5) & ~(bytes_equal(block, 0xF0) & ~next_from_90) &
                   ~(bytes_equal(block, 0xF4) & next_from_90);
    }
    uint64_t leads = of_two | of_three | of_four;
    return leads | leads << 1 | (of_three | of_four) << 2 | of_four << 3;
}

/* The first bytes of U+0085, U+2028 and U+2029, which end a line in some languages. */
INLINE uint64_t wide_line_ends(Block block) {
    uint64_t separators = bytes_equal(block, 0xA8) | bytes_equal(block, 0xA9);
    return (bytes_equal(block, 0xC2) & bytes_equal(block, 0x85) >> 1) |
           (bytes_equal(block, 0xE2) & bytes_equal(block, 0x80) >> 1 & separators >> 2);
}

#endif
