// Written by `gram export` from the language "saved". Run it again; do not edit.
// The groups: their names, and a matrix with a bit for each group and keyword.
#include "gram_lexer_codes.h"

const uint8_t saved_language_groups_names_pool[7] = {
    36, 84, 89, 80, 69, 83, 0,
};

const uint32_t saved_language_groups_names_offsets[1] = {
    0,
};

const uint32_t saved_language_groups_matrix[1] = {
    6,
};
