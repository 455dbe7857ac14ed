/* Lists every field of a GramLanguage for the emitter, in the order of gram_tables.h. */
#include "emit/emitter.h"

static void text_list(GramEmitter *out, const GramTextList *tables) {
    ARRAY(tables, pool, tables->pool_size);
    ARRAY(tables, offsets, tables->count);
    SCALAR(tables, pool_size);
    SCALAR(tables, count);
}

static void trie_node(GramEmitter *out, const GramTrieNode *tables) {
    SCALAR(tables, value);
    SCALAR(tables, children);
    SCALAR(tables, child_count);
    SCALAR(tables, byte);
}

static void trie(GramEmitter *out, const GramTrie *tables) {
    RECORDS(tables, nodes, tables->node_count, GramTrieNode, trie_node);
    SCALAR(tables, node_count);
    FIXED(tables, first);
}

static void code_set(GramEmitter *out, const GramCodeSet *tables) {
    ARRAY(tables, blocks, tables->block_count);
    ARRAY(tables, words, tables->word_count);
    SCALAR(tables, block_count);
    SCALAR(tables, word_count);
}

static void names(GramEmitter *out, const GramNameTables *tables) {
    SCALAR(tables, on);
    GRAM_IDENTIFIER_OPTIONS(OPTION)
    NESTED(tables, start, code_set);
    NESTED(tables, rest, code_set);
}

static void fold(GramEmitter *out, const GramFold *tables) {
    SCALAR(tables, from);
    SCALAR(tables, to);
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
    GRAM_COMMENT_OPTIONS(OPTION)
}

static void numbers(GramEmitter *out, const GramNumberTables *tables) {
    SCALAR(tables, on);
    GRAM_NUMBER_OPTIONS(OPTION)
    SCALAR(tables, ranges);
    SCALAR(tables, separator);
    NESTED(tables, suffixes, trie);
}

static void strings(GramEmitter *out, const GramStringTables *tables) {
    SCALAR(tables, on);
    GRAM_STRING_OPTIONS(OPTION)
    SCALAR(tables, short_unicode_escapes);
    SCALAR(tables, long_unicode_escapes);
    SCALAR(tables, braced_u);
    SCALAR(tables, braced_x);
    SCALAR(tables, braced_o);
    FIXED(tables, escapes);
    NESTED(tables, prefixes, trie);
}

static void layout(GramEmitter *out, const GramLayoutTables *tables) {
    SCALAR(tables, on);
    GRAM_INDENT_OPTIONS(OPTION)
    NESTED(tables, continuation, text_list);
}

static void context(GramEmitter *out, const GramContextTables *tables) {
    SCALAR(tables, first_keyword);
    SCALAR(tables, first_symbol);
    SCALAR(tables, last_count);
    SCALAR(tables, class_count);
    ARRAY(tables, classes, tables->last_count);
    ARRAY(tables, newline_after, tables->class_count);
}

static void state(GramEmitter *out, const GramState *tables) {
    SCALAR(tables, chain);
    SCALAR(tables, chain_length);
    SCALAR(tables, chain_target);
    SCALAR(tables, run);
    SCALAR(tables, rule);
}

static void rule(GramEmitter *out, const GramRule *tables) {
    SCALAR(tables, kind);
    SCALAR(tables, name);
    SCALAR(tables, callback_name);
    SCALAR(tables, closer);
    SCALAR(tables, closer_tail);
    SCALAR(tables, after_fence);
    SCALAR(tables, before_fence);
    SCALAR(tables, in_fence);
    SCALAR(tables, suffix);
    SCALAR(tables, push);
    GRAM_RULE_OPTIONS(OPTION)
    SCALAR(tables, has_until);
    SCALAR(tables, has_fence);
    SCALAR(tables, body);
    SCALAR(tables, mark);
    SCALAR(tables, error);
    SCALAR(tables, value_kind);
    SCALAR(tables, indents_spaces);
    SCALAR(tables, indents_tabs);
    SCALAR(tables, quiet);
    SCALAR(tables, plain);
    SCALAR(tables, dead);
}

static void mode(GramEmitter *out, const GramMode *tables) {
    SCALAR(tables, name);
    SCALAR(tables, brackets);
    SCALAR(tables, has_builtins);
    SCALAR(tables, pops_otherwise);
    SCALAR(tables, otherwise_code);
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
    SCALAR(tables, string_suffix);
    SCALAR(tables, looks_behind);
    SCALAR(tables, main_start_count);
    SCALAR(tables, situation_count);
    SCALAR(tables, bracket_count);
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
    ARRAY(tables, situations, tables->situation_count);
    ARRAY(tables, brackets, tables->bracket_count);
    ARRAY(tables, kind_names, tables->kind_count);
    ARRAY(tables, texts, tables->text_size);
}

static void word(GramEmitter *out, const GramWord *tables) {
    SCALAR(tables, key);
    SCALAR(tables, ending);
    SCALAR(tables, meaning.kind);
    SCALAR(tables, meaning.flags);
    SCALAR(tables, meaning.value);
    SCALAR(tables, meaning.moves);
    SIGNED(tables, meaning.brackets);
}

static void move(GramEmitter *out, const GramMove *tables) {
    SCALAR(tables, situation);
    SCALAR(tables, size);
    SCALAR(tables, effects);
    SCALAR(tables, last);
    SCALAR(tables, push);
}

static void byte_set(GramEmitter *out, const GramByteSet *tables) {
    FIXED(tables, rows);
}

static void spacing(GramEmitter *out, const GramSpacing *tables) {
    SCALAR(tables, is_kept);
    SCALAR(tables, is_joined);
    SCALAR(tables, blanks);
    SCALAR(tables, returns);
    SCALAR(tables, feeds);
    SCALAR(tables, blank_after_blank);
    SCALAR(tables, end_after_blank);
    SCALAR(tables, blank_after_end);
    SCALAR(tables, end_after_end);
}

static void delimiter(GramEmitter *out, const GramDelimiter *tables) {
    SCALAR(tables, opener);
    SCALAR(tables, closer);
    FIXED(tables, plain.rows);
    FIXED(tables, escapes.rows);
    FIXED(tables, paired.rows);
    FIXED(tables, sequels.rows);
    SCALAR(tables, kind);
    SCALAR(tables, flags);
    SCALAR(tables, value);
    SCALAR(tables, escaped_flags);
    SCALAR(tables, moves);
    SCALAR(tables, opener_length);
    SCALAR(tables, closer_length);
    SCALAR(tables, hex_escapes);
    SCALAR(tables, wide);
    SCALAR(tables, has_sequels);
    SCALAR(tables, nests);
    SCALAR(tables, ends_lines);
    SCALAR(tables, is_pair);
}

static void vector(GramEmitter *out, const GramVectorTables *tables) {
    SCALAR(tables, on);
    FIXED(tables, roles[0].rows);
    FIXED(tables, roles[1].rows);
    FIXED(tables, roles[2].rows);
    FIXED(tables, roles[3].rows);
    SCALAR(tables, opener);
    NESTED(tables, spacing, spacing);
    FIXED(tables, skipped.rows);
    FIXED(tables, symbols.rows);
    RECORDS(tables, bonds, tables->on ? 128 : 0, GramByteSet, byte_set);
    ARRAY(tables, situations, 2 * (size_t)tables->mode_count);
    RECORDS(tables, moves, tables->move_count, GramMove, move);
    SCALAR(tables, mode_count);
    SCALAR(tables, move_count);
    SCALAR(tables, is_simple);
    SCALAR(tables, starts_at_words);
    RECORDS(tables, words, tables->word_count, GramWord, word);
    ARRAY(tables, slots, tables->slot_count);
    SCALAR(tables, multiplier);
    SCALAR(tables, word_count);
    SCALAR(tables, slot_count);
    SCALAR(tables, slot_shift);
    FIXED(tables, scanners);
    RECORDS(tables, delimiters, tables->delimiter_count, GramDelimiter, delimiter);
    SCALAR(tables, delimiter_count);
    FIXED(tables, delimiters_before);
    FIXED(tables, insignificant.rows);
    ARRAY(tables, proved_rules, tables->rule_count);
    SCALAR(tables, rule_count);
}

void gram_emit(const GramLanguage *tables, const char *name, FILE *const parts[GRAM_PART_COUNT]) {
    GramEmitter *out = &(GramEmitter){.parts = parts, .part = GRAM_PART_SCANNERS, .name = name};
    SCALAR(tables, abi_version);
    SCALAR(tables, fingerprint);
    SCALAR(tables, trivia_kind);
    GRAM_LANGUAGE_OPTIONS(OPTION)
    SCALAR(tables, line_ends);
    FIXED(tables, severities);
    FIXED(tables, classes);
    FIXED(tables, starts);
    FIXED(tables, routes);
    NESTED(tables, wide_blanks, trie);
    NESTED(tables, names, names);
    NESTED(tables, comments, comments);
    NESTED(tables, numbers, numbers);
    NESTED(tables, strings, strings);
    NESTED(tables, layout, layout);
    NESTED(tables, context, context);
    NESTED(tables, vector, vector);
    out->part = GRAM_PART_KEYWORDS;
    NESTED(tables, keywords, keywords);
    out->part = GRAM_PART_GROUPS;
    NESTED(tables, groups, groups);
    out->part = GRAM_PART_SYMBOLS;
    NESTED(tables, symbols, symbols);
    out->part = GRAM_PART_AUTOMATON;
    NESTED(tables, rules, rules);
}
