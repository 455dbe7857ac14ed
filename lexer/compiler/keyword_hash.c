/* Builds the perfect hash that gram_keywords.h reads.
 *
 * A multiplier is no good if it gives two keys the same bucket and the same slot. There are so many of both that this
 * happens to under half of all multipliers, and the table grows if it keeps happening; so the search always ends.
 */
#include <string.h>

#include "gram_keywords.h"
#include "passes.h"

enum { TRIES_AT_ONE_SIZE = 16, MAX_BUCKET_SIZE = 16 };

typedef struct {
    uint64_t key;
    uint32_t id;
    uint32_t next; /* In its bucket, counting from 1; 0 ends the list. */
} Key;

typedef struct {
    GramKeywordTables *tables;
    uint32_t *displacements, *ids;
    uint64_t *slots;
    Key *keys; /* From index 1. */
    uint32_t key_count;
    uint32_t *heads; /* By bucket. */
    uint8_t *sizes;
} Attempt;

/* SplitMix64, made odd. */
uint64_t gram_nth_multiplier(uint64_t n) {
    uint64_t bits = (n + 1) * UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return (bits ^ bits >> 31) | 1;
}

static bool add_key(Attempt *attempt, uint64_t key, uint32_t id) {
    const GramKeywordTables *tables = attempt->tables;
    uint32_t bucket = gram_keyword_bucket(tables, key);
    for (uint32_t i = attempt->heads[bucket]; i != 0; i = attempt->keys[i].next) {
        const Key *other = &attempt->keys[i];
        if (gram_keyword_slot(tables, other->key, 0) == gram_keyword_slot(tables, key, 0))
            return other->key == key && id == GRAM_LONG_KEYWORD; /* Long keywords may share their first key. */
    }
    attempt->keys[++attempt->key_count] = (Key){key, id, attempt->heads[bucket]};
    attempt->heads[bucket] = attempt->key_count;
    return ++attempt->sizes[bucket] <= MAX_BUCKET_SIZE;
}

static bool add_keyword(Attempt *attempt, const char *spelling, uint32_t id) {
    const uint8_t *word = (const uint8_t *)spelling;
    size_t length = strlen(spelling);
    if (length <= 8)
        return add_key(attempt, gram_first_key_of(word, length), id);
    return add_key(attempt, gram_first_key_of(word, length), GRAM_LONG_KEYWORD) &&
           add_key(attempt, gram_second_key_of(word, length, attempt->tables->multiplier), id);
}

static bool fits(const Attempt *attempt, uint32_t bucket, uint32_t displacement) {
    for (uint32_t i = attempt->heads[bucket]; i != 0; i = attempt->keys[i].next)
        if (attempt->slots[gram_keyword_slot(attempt->tables, attempt->keys[i].key, displacement)] != 0)
            return false;
    return true;
}

static bool place_bucket(Attempt *attempt, uint32_t bucket) {
    uint32_t displacement = 0, slot_count = attempt->tables->slot_count;
    /* An odd stride visits every displacement, and a long one does not linger where keys have clustered. */
    for (uint32_t tries = 0; !fits(attempt, bucket, displacement); displacement += 0x9E3779B1U)
        if (++tries == slot_count)
            return false;
    attempt->displacements[bucket] = displacement & (slot_count - 1);
    for (uint32_t i = attempt->heads[bucket]; i != 0; i = attempt->keys[i].next) {
        uint32_t slot = gram_keyword_slot(attempt->tables, attempt->keys[i].key, displacement);
        attempt->slots[slot] = attempt->keys[i].key;
        attempt->ids[slot] = attempt->keys[i].id;
    }
    return true;
}

static bool place_keywords(Attempt *attempt, const GramTextList *spellings) {
    for (uint32_t id = 0; id < spellings->count; id++)
        if (!add_keyword(attempt, gram_text(spellings, id), id))
            return false;
    /* The fullest buckets go first, while there is most room. */
    for (int size = MAX_BUCKET_SIZE; size > 0; size--)
        for (uint32_t bucket = 0; bucket < attempt->tables->bucket_count; bucket++)
            if (attempt->sizes[bucket] == size && !place_bucket(attempt, bucket))
                return false;
    return true;
}

static bool try_multiplier(GramCompiler *compiler, const GramTextList *spellings, unsigned bits, uint64_t multiplier) {
    GramKeywordTables *tables = &compiler->language->keywords;
    tables->multiplier = multiplier;
    tables->bucket_count = 1U << bits;
    tables->slot_count = 2U << bits;
    tables->bucket_shift = (uint8_t)(64 - bits);
    tables->slot_shift = (uint8_t)(64 - bits - (bits + 1));

    Attempt attempt = {.tables = tables};
    tables->displacements = attempt.displacements = gram_keep(compiler, tables->bucket_count, sizeof(uint32_t));
    tables->keys = attempt.slots = gram_keep(compiler, tables->slot_count, sizeof(uint64_t));
    tables->ids = attempt.ids = gram_keep(compiler, tables->slot_count, sizeof(uint32_t));
    attempt.keys = gram_scratch(compiler, tables->bucket_count + 1, sizeof(Key));
    attempt.heads = gram_scratch(compiler, tables->bucket_count, sizeof(uint32_t));
    attempt.sizes = gram_scratch(compiler, tables->bucket_count, sizeof(uint8_t));
    bool placed = place_keywords(&attempt, spellings);
    gram_release(attempt.keys);
    gram_release(attempt.heads);
    gram_release(attempt.sizes);
    if (!placed) {
        gram_release(attempt.displacements);
        gram_release(attempt.slots);
        gram_release(attempt.ids);
    }
    return placed;
}

void gram_build_keyword_hash(GramCompiler *compiler, const GramTextList *spellings) {
    uint32_t key_count = 0;
    for (uint32_t id = 0; id < spellings->count; id++)
        key_count += strlen(gram_text(spellings, id)) > 8 ? 2 : 1;
    unsigned bits = 1;
    while (1U << bits < key_count)
        bits++;
    unsigned tries = 0;
    while (!try_multiplier(compiler, spellings, bits + tries / TRIES_AT_ONE_SIZE, gram_nth_multiplier(tries)))
        tries++;
}
