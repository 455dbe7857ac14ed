// Written by `gram export` from the language "saved". Run it again; do not edit.
// The rules, and the automaton that matches them.
#include "gram_lexer_codes.h"

const uint16_t saved_language_rules_next[27] = {
    0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 3, 4, 5, 6, 7, 8, 0,
};

const uint16_t saved_language_rules_wide_targets[9] = {
    0, 0, 0, 0, 0, 0, 0, 0, 0,
};

const GramState saved_language_rules_states[9] = {
    {.run = 65535, .rule = 65535},
    {.run = 65535, .rule = 65535},
    {.run = 65535, .rule = 65535},
    {.run = 65535, .rule = 65535},
    {.run = 65535, .rule = 65535},
    {.run = 65535, .rule = 65535},
    {.run = 65535, .rule = 65535},
    {.run = 65535, .rule = 65535},
    {.run = 65535},
};

const GramRule saved_language_rules_rules[1] = {
    {.kind = 11, .name = 1, .push = 65535, .plain = 1},
};

const GramCallback saved_language_rules_callbacks[1] = {
    NULL,
};

const GramMode saved_language_rules_modes[1] = {
    {.name = 7, .start = 1},
};

const uint32_t saved_language_rules_kind_names[1] = {
    1,
};

const char saved_language_rules_texts[12] = {
    '\x00', '\x43', '\x4F', '\x4C', '\x4F', '\x52', '\x00', '\x6D', '\x61', '\x69', '\x6E', '\x00',
};
