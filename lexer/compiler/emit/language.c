/* Lists every field of a GramLanguage for the emitter, in the order of gram_tables.h. */
#include "emit/emitter.h"

static void text_list(GramEmitter *out, const GramTextList *list) {
    ARRAY(list, pool, list->pool_size);
    ARRAY(list, offsets, list->count);
    SCALAR(list, pool_size);
    SCALAR(list, count);
}

static void trie_node(GramEmitter *out, const GramTrieNode *node) {
    SCALAR(node, value);
    SCALAR(node, children);
    SCALAR(node, child_count);
    SCALAR(node, byte);
}

static void trie(GramEmitter *out, const GramTrie *table) {
    RECORDS(table, nodes, table->node_count, GramTrieNode, trie_node);
    SCALAR(table, node_count);
    FIXED(table, first);
}

static void code_set(GramEmitter *out, const GramCodeSet *set) {
    ARRAY(set, blocks, set->block_count);
    ARRAY(set, words, set->word_count);
    SCALAR(set, block_count);
    SCALAR(set, word_count);
}

static void names(GramEmitter *out, const GramNameTables *tables) {
    SCALAR(tables, on);
    SCALAR(tables, universal_names);
    NESTED(tables, start, code_set);
    NESTED(tables, rest, code_set);
}

static void fold(GramEmitter *out, const GramFold *pair) {
    SCALAR(pair, from);
    SCALAR(pair, to);
}

static void keywords(GramEmitter *out, const GramKeywordTables *tables) {
    NESTED(tables, texts, text_list);
    NESTED(tables, spellings, text_list);
    SCALAR(tables, ignore_case);
    RECORDS(tables, folds, tables->fold_count, GramFold, fold);
    SCALAR(tables, fold_count);
    SCALAR(tables, multiplier);
    ARRAY(tables, displacements, tables->bucket_count);
    ARRAY(tables, keys, tables->slot_count);
    ARRAY(tables, ids, tables->slot_count);
    SCALAR(tables, bucket_count);
    SCALAR(tables, slot_count);
    SCALAR(tables, bucket_shift);
    SCALAR(tables, slot_shift);
    NESTED(tables, bare, trie);
}

static void groups(GramEmitter *out, const GramGroupTables *tables) {
    NESTED(tables, names, text_list);
    ARRAY(tables, matrix, tables->word_count);
    SCALAR(tables, word_count);
}

static void symbols(GramEmitter *out, const GramSymbolTables *tables) {
    NESTED(tables, texts, text_list);
    ARRAY(tables, brackets, tables->texts.count);
    NESTED(tables, trie, trie);
}

static void comments(GramEmitter *out, const GramCommentTables *tables) {
    NESTED(tables, openers, text_list);
    NESTED(tables, closers, text_list);
    NESTED(tables, trie, trie);
    SCALAR(tables, nested);
    SCALAR(tables, keep);
}

static void numbers(GramEmitter *out, const GramNumberTables *tables) {
    SCALAR(tables, on);
    SCALAR(tables, binary);
    SCALAR(tables, octal);
    SCALAR(tables, hex);
    SCALAR(tables, floats);
    SCALAR(tables, hex_floats);
    SCALAR(tables, leading_point);
    SCALAR(tables, trailing_point);
    SCALAR(tables, minus);
    SCALAR(tables, preprocessing);
    SCALAR(tables, ranges);
    SCALAR(tables, separator);
    SCALAR(tables, leading_zeros);
    NESTED(tables, suffixes, trie);
}

static void strings(GramEmitter *out, const GramStringTables *tables) {
    SCALAR(tables, on);
    SCALAR(tables, triple);
    SCALAR(tables, escaped_newlines);
    SCALAR(tables, octal_escapes);
    SCALAR(tables, named_escapes);
    SCALAR(tables, control_characters);
    SCALAR(tables, short_unicode_escapes);
    SCALAR(tables, long_unicode_escapes);
    SCALAR(tables, hex_escapes);
    SCALAR(tables, surrogates);
    SCALAR(tables, unknown_escapes);
    FIXED(tables, escapes);
    NESTED(tables, prefixes, trie);
}

static void layout(GramEmitter *out, const GramLayoutTables *tables) {
    SCALAR(tables, on);
    SCALAR(tables, consistent_tabs);
    SCALAR(tables, mode);
    SCALAR(tables, tab_width);
    SCALAR(tables, max_depth);
    NESTED(tables, continuation, text_list);
}

static void state(GramEmitter *out, const GramState *record) {
    SCALAR(record, chain);
    SCALAR(record, chain_length);
    SCALAR(record, chain_target);
    SCALAR(record, run);
    SCALAR(record, rule);
}

static void rule(GramEmitter *out, const GramRule *record) {
    SCALAR(record, kind);
    SCALAR(record, name);
    SCALAR(record, callback_name);
    SCALAR(record, closer);
    SCALAR(record, closer_tail);
    SCALAR(record, fence_before);
    SCALAR(record, fence_after);
    SCALAR(record, push);
    SCALAR(record, skip);
    SCALAR(record, pop);
    SCALAR(record, has_until);
    SCALAR(record, has_fence);
    SCALAR(record, plain);
    SCALAR(record, dead);
}

static void mode(GramEmitter *out, const GramMode *record) {
    SCALAR(record, name);
}

/* A function has no value to write, so it goes by the name that its rule gives it. */
static void callbacks(GramEmitter *out, const GramRuleTables *tables) {
    if (tables->rule_count == 0)
        return;
    FILE *file = gram_emit_definition(out, "callbacks", "GramCallback", tables->rule_count);
    for (uint32_t i = 0; i < tables->rule_count; i++) {
        const char *name = tables->texts + tables->rules[i].callback_name;
        fprintf(file, "\n    %s,", *name ? name : "NULL");
    }
    fputs("\n};\n", file);
}

static void rules(GramEmitter *out, const GramRuleTables *tables) {
    SCALAR(tables, rule_count);
    SCALAR(tables, mode_count);
    SCALAR(tables, state_count);
    SCALAR(tables, class_count);
    SCALAR(tables, run_count);
    SCALAR(tables, text_size);
    SCALAR(tables, kind_count);
    SCALAR(tables, watched_count);
    SCALAR(tables, branch_count);
    SCALAR(tables, start_count);
    SCALAR(tables, decision_count);
    SCALAR(tables, looks_behind);
    FIXED(tables, leads);
    ARRAY(tables, branches, (size_t)tables->branch_count * GRAM_BRANCH_SIZE);
    ARRAY(tables, next, (size_t)tables->class_count * tables->state_count);
    ARRAY(tables, wide_targets, tables->state_count);
    ARRAY(tables, start_states, (size_t)tables->start_count * GRAM_BEFORE_COUNT);
    ARRAY(tables, decisions, (size_t)tables->class_count * tables->decision_count);
    ARRAY(tables, decisions_at_end, tables->decision_count);
    RECORDS(tables, states, tables->state_count, GramState, state);
    ARRAY(tables, runs, (size_t)tables->run_count * 256);
    RECORDS(tables, rules, tables->rule_count, GramRule, rule);
    callbacks(out, tables);
    RECORDS(tables, modes, tables->mode_count, GramMode, mode);
    ARRAY(tables, kind_names, tables->kind_count);
    ARRAY(tables, texts, tables->text_size);
}

static void word(GramEmitter *out, const GramWord *record) {
    SCALAR(record, key);
    SCALAR(record, ending);
    SCALAR(record, meaning.kind);
    SCALAR(record, meaning.flags);
    SCALAR(record, meaning.value);
    SIGNED(record, meaning.brackets);
}

static void delimiter(GramEmitter *out, const GramDelimiter *record) {
    SCALAR(record, opener);
    SCALAR(record, closer);
    FIXED(record, plain.rows);
    FIXED(record, escapes.rows);
    FIXED(record, paired.rows);
    SCALAR(record, kind);
    SCALAR(record, flags);
    SCALAR(record, escaped_flags);
    SCALAR(record, opener_length);
    SCALAR(record, closer_length);
    SCALAR(record, wide);
    SCALAR(record, nests);
    SCALAR(record, is_pair);
}

static void vector(GramEmitter *out, const GramVectorTables *tables) {
    SCALAR(tables, on);
    FIXED(tables, roles[0].rows);
    FIXED(tables, roles[1].rows);
    FIXED(tables, roles[2].rows);
    FIXED(tables, roles[3].rows);
    SCALAR(tables, opener);
    RECORDS(tables, words, tables->word_count, GramWord, word);
    ARRAY(tables, slots, tables->slot_count);
    SCALAR(tables, multiplier);
    SCALAR(tables, word_count);
    SCALAR(tables, slot_count);
    SCALAR(tables, slot_shift);
    FIXED(tables, names.rows);
    RECORDS(tables, delimiters, tables->delimiter_count, GramDelimiter, delimiter);
    SCALAR(tables, delimiter_count);
    FIXED(tables, delimiters_before);
    FIXED(tables, insignificant.rows);
}

void gram_emit(const GramLanguage *language, const char *name, FILE *const parts[GRAM_PART_COUNT]) {
    GramEmitter *out = &(GramEmitter){.parts = parts, .part = GRAM_PART_SCANNERS, .name = name};
    SCALAR(language, abi_version);
    SCALAR(language, splices);
    SCALAR(language, forbid_nul);
    SCALAR(language, policy);
    FIXED(language, severities);
    FIXED(language, classes);
    FIXED(language, starts);
    FIXED(language, routes);
    NESTED(language, names, names);
    NESTED(language, comments, comments);
    NESTED(language, numbers, numbers);
    NESTED(language, strings, strings);
    NESTED(language, layout, layout);
    NESTED(language, vector, vector);
    out->part = GRAM_PART_KEYWORDS;
    NESTED(language, keywords, keywords);
    out->part = GRAM_PART_GROUPS;
    NESTED(language, groups, groups);
    out->part = GRAM_PART_SYMBOLS;
    NESTED(language, symbols, symbols);
    out->part = GRAM_PART_AUTOMATON;
    NESTED(language, rules, rules);
}
