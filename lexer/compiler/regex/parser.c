/* The pattern parser: alternatives, repeats, groups and fences (8.1 to 8.3, 8.9, 12.9).
 *
 *     choice    sequence ("|" sequence)*
 *     sequence  (atom repeat?)*
 *     atom      one character (atoms.c), or a group that holds a choice
 */
#include "regex/reader.h"

#include <stdio.h>

#include "gram_utf8.h"

enum { MAX_COUNT = 1000, MAX_DEPTH = 100, NODES_PER_BLOCK = 64 };

typedef struct {
    GramPatterns *patterns;
    GramBudget *budget;
    const GramRuleSpec *rule;
    int depth;
    bool has_lazy_repeat;
    const GramNode *fence;
    const char *placeholder; /* The fence's `{name}` in `until`. */
} Parser;

size_t gram_name_length(const char *text) {
    bool starts_with_digit = *text >= '0' && *text <= '9';
    return starts_with_digit ? 0 : strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_");
}

void gram_refuse_pattern(const GramBudget *budget, GramPatternPlace place, const char *why) {
    GramCompiler *compiler = budget->compiler;
    const GramRuleSpec *rule = &budget->rules[budget->rule];
    const char *text = place.entry != NULL ? place.entry->second : rule->regex != NULL ? rule->regex : rule->token;
    size_t position = 1;
    for (const char *at = text; at < place.at; at++)
        position += !gram_is_trail_byte((uint8_t)*at);

    const char *name = gram_quote(compiler, rule->name);
    if (place.entry != NULL)
        gram_refuse(compiler, "rule %s: at position %zu of the pattern named %s: %s", name, position,
                    gram_quote(compiler, place.entry->first), why);
    gram_refuse(compiler, "rule %s: at position %zu of %s: %s", name, position, gram_quote(compiler, text), why);
}

void gram_refuse_at(const GramPatternReader *reader, const char *at, const char *why) {
    gram_refuse_pattern(reader->sets->budget, (GramPatternPlace){reader->entry, at}, why);
}

/* Nodes. */

static uint32_t saturate(uint64_t score) {
    return score < UINT32_MAX ? (uint32_t)score : UINT32_MAX;
}

static GramNode *new_node(Parser *parser, const GramPatternReader *reader, GramNodeKind kind) {
    GramPatterns *patterns = parser->patterns;
    gram_spend(parser->budget, GRAM_STEPS_PER_NODE);
    if (patterns->free_node_count == 0) {
        patterns->free_nodes = gram_scratch(parser->budget->compiler, NODES_PER_BLOCK, sizeof(GramNode));
        patterns->free_node_count = NODES_PER_BLOCK;
    }
    GramNode *node = &patterns->free_nodes[--patterns->free_node_count];
    *node = (GramNode){.kind = kind, .place = {reader->entry, reader->at}};
    return node;
}

static void add_child(GramNode *parent, GramNode *child) {
    if (parent->kind == GRAM_NODE_SEQUENCE)
        parent->score = saturate((uint64_t)parent->score + child->score);
    else if (parent->last == NULL || child->score < parent->score)
        parent->score = child->score;
    child->previous = parent->last;
    parent->last = child;
}

static GramNode *read_set(Parser *parser, GramPatternReader *reader, GramCharacterAtom (*read)(GramPatternReader *)) {
    GramNode *node = new_node(parser, reader, GRAM_NODE_SET);
    GramCharacterAtom atom = read(reader);
    node->set = atom.set;
    node->score = atom.score;
    return node;
}

/* Repeats. */

static uint32_t read_count(GramPatternReader *reader, const char *brace) {
    const char *start = reader->at;
    uint32_t count = 0;
    for (; *reader->at >= '0' && *reader->at <= '9'; reader->at++) {
        count = count * 10 + (uint32_t)(*reader->at - '0');
        if (count > MAX_COUNT)
            gram_refuse_at(reader, start, "a count is at most 1000");
    }
    if (reader->at == start)
        gram_refuse_at(reader, brace, "a repeat is {n}, {n,} or {n,m}; the character { is written \\{");
    return count;
}

static void read_counts(GramPatternReader *reader, const char *brace, GramNode *repeat) {
    repeat->min = repeat->max = read_count(reader, brace);
    if (gram_consume(reader, ","))
        repeat->max = *reader->at == '}' ? GRAM_UNBOUNDED : read_count(reader, brace);
    if (!gram_consume(reader, "}"))
        gram_refuse_at(reader, brace, "this repeat is never closed");
    if (repeat->max < repeat->min)
        gram_refuse_at(reader, brace, "the counts of this repeat are out of order");
    if (repeat->max == 0)
        gram_refuse_at(reader, brace, "this repeat allows no round at all");
}

static bool at_repeat(const GramPatternReader *reader) {
    return reader->at < reader->end && strchr("*+?{", *reader->at) != NULL;
}

static GramNode *read_repeat(Parser *parser, GramPatternReader *reader, GramNode *atom) {
    GramNode *repeat = new_node(parser, reader, GRAM_NODE_REPEAT);
    const char *sign = reader->at++;
    if (atom == parser->fence)
        gram_refuse_at(reader, sign, "a fence cannot be repeated; put the repeat inside it");
    repeat->min = *sign == '+';
    repeat->max = *sign == '?' ? 1 : GRAM_UNBOUNDED;
    if (*sign == '{')
        read_counts(reader, sign, repeat);
    repeat->lazy = gram_consume(reader, "?");
    parser->has_lazy_repeat |= repeat->lazy;
    if (at_repeat(reader))
        gram_refuse_at(reader, reader->at, "an atom takes one repeat; put it in a group to repeat it again");
    repeat->last = atom;
    repeat->score = saturate((uint64_t)repeat->min * atom->score);
    return repeat;
}

/* Groups. */

static GramNode *read_choice(Parser *parser, GramPatternReader *reader);

static GramPatternReader reader_of(Parser *parser, const char *text, bool ignore_case) {
    size_t length = strlen(text);
    gram_spend(parser->budget, length);
    return (GramPatternReader){
        .sets = &parser->patterns->sets, .at = text, .end = text + length, .ignore_case = ignore_case};
}

static GramNode *read_whole(Parser *parser, GramPatternReader *reader) {
    reader->ignore_case |= gram_consume(reader, "(?i)");
    GramNode *node = read_choice(parser, reader);
    if (reader->at != reader->end)
        gram_refuse_at(reader, reader->at, "this ) closes no group");
    return node;
}

/* Reads a name and the `closer` after it. Returns the name's length. */
static size_t read_name(GramPatternReader *reader, const char *closer) {
    const char *name = reader->at;
    size_t length = gram_name_length(name);
    reader->at += length;
    if (length == 0 || !gram_consume(reader, closer))
        gram_refuse_at(reader, name, "a name is an ASCII letter or _, then those and digits");
    return length;
}

/* Reads the rest of `(?&name)`, and then the entry that it names. */
static GramNode *read_entry(Parser *parser, GramPatternReader *reader) {
    GramCompiler *compiler = parser->budget->compiler;
    GramInterner *names = &parser->patterns->entry_names;
    const char *name = reader->at;
    uint32_t entry_count = names->count;
    uint32_t number = gram_intern_text(compiler, names, name, read_name(reader, ")"));
    if (number == entry_count)
        gram_refuse_at(reader, name, "[patterns] has no entry of this name");

    const GramPair *entry = &compiler->spec->patterns[number];
    for (const GramPatternReader *open = reader; open != NULL; open = open->outer)
        if (open->entry == entry)
            gram_refuse_at(reader, name, "this entry of [patterns] names itself");
    GramPatternReader inner = reader_of(parser, entry->second, reader->ignore_case);
    inner.entry = entry;
    inner.outer = reader;
    return read_whole(parser, &inner);
}

static GramNode *read_body(Parser *parser, GramPatternReader *reader, const char *opener, bool ignore_case) {
    bool outside = reader->ignore_case;
    reader->ignore_case |= ignore_case;
    GramNode *node = read_choice(parser, reader);
    reader->ignore_case = outside;
    if (!gram_consume(reader, ")"))
        gram_refuse_at(reader, opener, "this group is never closed");
    return node;
}

/* Reads the rest of `(?P<name>...)`. */
static GramNode *read_fence(Parser *parser, GramPatternReader *reader, const char *opener) {
    const char *name = reader->at;
    size_t length = read_name(reader, ">");
    if (parser->depth > 1)
        gram_refuse_at(reader, opener, "a fence cannot stand in a group, or in an entry of [patterns]");
    if (parser->fence != NULL)
        gram_refuse_at(reader, opener, "a pattern has at most one fence");

    char *placeholder = gram_scratch(parser->budget->compiler, length + sizeof "{}", 1);
    snprintf(placeholder, length + sizeof "{}", "{%.*s}", (int)length, name);
    const char *until = parser->rule->until;
    parser->placeholder = until != NULL ? strstr(until, placeholder) : NULL;
    if (parser->placeholder == NULL)
        gram_refuse_at(reader, opener, "a named group is a fence, so the rule's `until` must hold its {name}");

    GramNode *fence = read_body(parser, reader, opener, false);
    if (fence->score == 0 && strcmp(until, placeholder) == 0)
        gram_refuse_at(reader, opener, "this fence can be empty, and then the closer is empty too");
    fence->place.at = opener;
    parser->fence = fence;
    return fence;
}

static GramNode *read_group(Parser *parser, GramPatternReader *reader) {
    const char *opener = reader->at;
    if (gram_consume(reader, "(?&"))
        return read_entry(parser, reader);
    if (gram_consume(reader, "(?P<"))
        return read_fence(parser, reader, opener);
    if (gram_consume(reader, "(?i:"))
        return read_body(parser, reader, opener, true);
    if (gram_consume(reader, "(?=") || gram_consume(reader, "(?!") || gram_consume(reader, "(?<=") ||
        gram_consume(reader, "(?<!"))
        gram_refuse_at(reader, opener, "look-around is not supported");
    if (gram_consume(reader, "(?P="))
        gram_refuse_at(reader, opener, "back-references are not supported; `until` can repeat part of an opener");
    if (gram_consume(reader, "(?i)"))
        gram_refuse_at(reader, opener, "(?i) can only start a pattern; use (?i:...) for a part of one");
    if (!gram_consume(reader, "(?:") && *++reader->at == '?')
        gram_refuse_at(reader, opener, "a group is (...), (?:...), (?i:...), (?P<name>...) or (?&name)");
    return read_body(parser, reader, opener, false);
}

static GramNode *read_atom(Parser *parser, GramPatternReader *reader) {
    if (*reader->at != '(')
        return read_set(parser, reader, gram_read_character_atom);
    if (++parser->depth > MAX_DEPTH)
        gram_refuse_at(reader, reader->at, "groups are more than 100 deep");
    GramNode *group = read_group(parser, reader);
    parser->depth--;
    return group;
}

static GramNode *read_sequence(Parser *parser, GramPatternReader *reader) {
    GramNode *sequence = new_node(parser, reader, GRAM_NODE_SEQUENCE);
    while (reader->at != reader->end && *reader->at != '|' && *reader->at != ')') {
        GramNode *atom = read_atom(parser, reader);
        add_child(sequence, at_repeat(reader) ? read_repeat(parser, reader, atom) : atom);
    }
    return sequence;
}

static GramNode *read_choice(Parser *parser, GramPatternReader *reader) {
    GramNode *choice = new_node(parser, reader, GRAM_NODE_CHOICE);
    do
        add_child(choice, read_sequence(parser, reader));
    while (gram_consume(reader, "|"));
    return choice;
}

/* Whole patterns. */

/* A DFA captures no groups, so the lexer finds a fence by counting the characters on either side of it: in
 * `r(?P<f>#*)"`, one before and one after. */
static void place_fence(const Parser *parser, GramPattern *pattern) {
    const GramNode *sequence = pattern->root->last;
    if (sequence->previous != NULL)
        gram_refuse_pattern(parser->budget, parser->fence->place,
                            "a fence cannot stand in one of several alternatives");
    pattern->fence = parser->placeholder;
    uint32_t *side = &pattern->fence_after;
    for (const GramNode *atom = sequence->last; atom != NULL; atom = atom->previous) {
        if (atom == parser->fence)
            side = &pattern->fence_before;
        else if (atom->kind == GRAM_NODE_SET)
            ++*side;
        else
            gram_refuse_pattern(parser->budget, parser->fence->place, "no repeat or group can stand beside a fence");
    }
}

static GramNode *read_token(Parser *parser, GramPatternReader *reader) {
    GramNode *sequence = new_node(parser, reader, GRAM_NODE_SEQUENCE);
    while (reader->at != reader->end)
        add_child(sequence, read_set(parser, reader, gram_read_literal));
    return sequence;
}

GramPattern gram_read_pattern(GramPatterns *patterns) {
    GramBudget *budget = patterns->sets.budget;
    const GramRuleSpec *rule = &budget->rules[budget->rule];
    Parser parser = {.patterns = patterns, .budget = budget, .rule = rule};
    GramPatternReader reader = reader_of(&parser, rule->regex != NULL ? rule->regex : rule->token, rule->ignore_case);
    GramPattern pattern = {.root = rule->regex != NULL ? read_whole(&parser, &reader) : read_token(&parser, &reader)};
    if (parser.fence != NULL)
        place_fence(&parser, &pattern);
    if (parser.has_lazy_repeat)
        gram_check_lazy_repeats(&patterns->sets, pattern.root);
    return pattern;
}

void gram_patterns_init(GramPatterns *patterns, GramBudget *budget) {
    GramCompiler *compiler = budget->compiler;
    *patterns = (GramPatterns){0};
    gram_sets_init(&patterns->sets, budget);
    size_t count = gram_count_pairs(compiler->spec->patterns);
    for (size_t i = 0; i < count; i++) {
        const GramPair *entry = &compiler->spec->patterns[i];
        if (gram_intern_text(compiler, &patterns->entry_names, entry->first, strlen(entry->first)) != i)
            gram_refuse(compiler, "two entries of [patterns] are named %s", gram_quote(compiler, entry->first));
        if (entry->second == NULL)
            gram_refuse(compiler, "the entry %s of [patterns] has no pattern", gram_quote(compiler, entry->first));
    }
}
