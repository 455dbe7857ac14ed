/* The pattern parser: alternatives, repeats, groups, assertions and fences (section 8, 12.9).
 *
 *     choice    sequence ("|" sequence)*
 *     sequence  (assertion | atom repeat?)*
 *     atom      one character (atoms.c), or a group that holds a choice
 */
#include "regex/reader.h"

#include <stdio.h>

enum { MAX_COUNT = 1000, NODES_PER_BLOCK = 64 };

typedef struct {
    GramPatterns *patterns;
    GramBudget *budget;
    const GramRuleSpec *rule;
    bool has_lazy_repeat, has_assertion, in_look_ahead;
    const GramNode *fence;
    const char *placeholder; /* The fence's `{name}` in `until`. */
} Parser;

/* Nodes. */

static uint32_t saturate(uint64_t count) {
    return count < UINT32_MAX ? (uint32_t)count : UINT32_MAX;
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
    if (parent->kind == GRAM_NODE_SEQUENCE) {
        parent->score = saturate((uint64_t)parent->score + child->score);
        parent->shortest = saturate((uint64_t)parent->shortest + child->shortest);
        parent->longest = saturate((uint64_t)parent->longest + child->longest);
    } else {
        parent->score = parent->last == NULL || child->score < parent->score ? child->score : parent->score;
        if (parent->last == NULL || child->shortest < parent->shortest)
            parent->shortest = child->shortest;
        parent->longest = child->longest > parent->longest ? child->longest : parent->longest;
    }
    child->previous = parent->last;
    parent->last = child;
}

static GramNode *read_set(Parser *parser, GramPatternReader *reader, GramCharacterAtom (*read)(GramPatternReader *)) {
    GramNode *node = new_node(parser, reader, GRAM_NODE_SET);
    GramCharacterAtom atom = read(reader);
    node->set = atom.set;
    node->score = atom.score;
    node->shortest = node->longest = 1;
    return node;
}

/* Repeats. */

#define COUNTS_FORM "a repeat is {n}, {n,} or {n,m} with no space, as in {0,2}; the character { is written \\{"

static uint32_t read_count(GramPatternReader *reader, const char *brace) {
    const char *start = reader->at;
    uint32_t count = 0;
    for (; *reader->at >= '0' && *reader->at <= '9'; reader->at++) {
        count = count * 10 + (uint32_t)(*reader->at - '0');
        if (count > MAX_COUNT)
            gram_refuse_at(reader, start, "8.3", "a count is at most 1000");
    }
    if (reader->at == start)
        gram_refuse_at(reader, brace, "8.3", COUNTS_FORM);
    return count;
}

static void read_counts(GramPatternReader *reader, const char *brace, GramNode *repeat) {
    repeat->min = repeat->max = read_count(reader, brace);
    if (gram_consume(reader, ","))
        repeat->max = *reader->at == '}' ? GRAM_UNBOUNDED : read_count(reader, brace);
    if (!gram_consume(reader, "}"))
        gram_refuse_at(reader, brace, "8.3", COUNTS_FORM);
    if (repeat->max < repeat->min)
        gram_refuse_at(reader, brace, "8.3", "the counts of this repeat are out of order");
    if (repeat->max == 0)
        gram_refuse_at(reader, brace, "8.3", "this repeat allows no round at all");
}

static GramNode *read_repeat(Parser *parser, GramPatternReader *reader, GramNode *atom) {
    GramNode *repeat = new_node(parser, reader, GRAM_NODE_REPEAT);
    const char *sign = reader->at++;
    if (atom == parser->fence)
        gram_refuse_at(reader, sign, "12.9", "a fence cannot be repeated; put the repeat inside it");
    repeat->min = *sign == '+';
    repeat->max = *sign == '?' ? 1 : GRAM_UNBOUNDED;
    if (*sign == '{')
        read_counts(reader, sign, repeat);
    if (parser->in_look_ahead && repeat->max == GRAM_UNBOUNDED)
        gram_refuse_at(reader, sign, "8.16", "a repeat in a look-ahead needs an upper count, as in {0,8}");
    repeat->lazy = gram_consume(reader, "?");
    parser->has_lazy_repeat |= repeat->lazy;
    gram_skip_ignored(reader);
    if (gram_at_repeat(reader))
        gram_refuse_at(reader, reader->at, "8.3", "an atom takes one repeat; put it in a group to repeat it again");
    repeat->last = atom;
    repeat->score = saturate((uint64_t)repeat->min * atom->score);
    repeat->shortest = saturate((uint64_t)repeat->min * atom->shortest);
    repeat->longest = saturate((uint64_t)repeat->max * atom->longest);
    return repeat;
}

/* Groups. */

static GramNode *read_choice(Parser *parser, GramPatternReader *reader);

static GramPatternReader reader_of(Parser *parser, const char *text, unsigned flags) {
    size_t length = strlen(text);
    gram_spend(parser->budget, length);
    return (GramPatternReader){.sets = &parser->patterns->sets, .at = text, .end = text + length, .flags = flags};
}

static GramNode *read_whole(Parser *parser, GramPatternReader *reader) {
    while (gram_at_flags(reader, ')'))
        gram_read_flags(reader);
    GramNode *node = read_choice(parser, reader);
    if (reader->at != reader->end)
        gram_refuse_at(reader, reader->at, "8.9", "this ) closes no group");
    return node;
}

/* Reads a name and the `closer` after it. Returns the name's length. */
static size_t read_name(GramPatternReader *reader, const char *closer) {
    const char *name = reader->at;
    size_t length = gram_name_length(name);
    reader->at += length;
    if (length == 0 || !gram_consume(reader, closer))
        gram_refuse_at(reader, name, "8.9", "a name is an ASCII letter or _, then those and digits");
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
        gram_refuse_at(reader, name, "8.9", "[patterns] has no entry of this name");

    const GramPair *entry = &compiler->spec->patterns[number];
    for (const GramPatternReader *open = reader; open != NULL; open = open->outer)
        if (open->entry == entry)
            gram_refuse_at(reader, name, "8.9", "this entry of [patterns] names itself");
    GramPatternReader inner = reader_of(parser, entry->second, reader->flags & GRAM_IGNORE_CASE);
    inner.depth = reader->depth;
    inner.entry = entry;
    inner.outer = reader;
    return read_whole(parser, &inner);
}

static GramNode *read_body(Parser *parser, GramPatternReader *reader, const char *opener) {
    GramNode *node = read_choice(parser, reader);
    if (!gram_consume(reader, ")"))
        gram_refuse_at(reader, opener, "8.9", "this group is never closed");
    return node;
}

static GramNode *new_assertion(Parser *parser, const GramPatternReader *reader, GramAssertion assertion) {
    GramNode *node = new_node(parser, reader, GRAM_NODE_ASSERTION);
    node->assertion = assertion;
    parser->has_assertion = true;
    return node;
}

/* Reads the rest of `(?=...)` or `(?!...)`. */
static GramNode *read_look_ahead(Parser *parser, GramPatternReader *reader, const char *opener) {
    if (parser->in_look_ahead)
        gram_refuse_at(reader, opener, "8.16", "a look-ahead cannot stand in another");
    GramNode *node = new_assertion(parser, reader, opener[2] == '=' ? GRAM_AHEAD : GRAM_NOT_AHEAD);
    parser->in_look_ahead = true;
    node->last = read_body(parser, reader, opener);
    parser->in_look_ahead = false;
    if (node->last->longest > GRAM_MAX_LOOK_AHEAD)
        gram_refuse_at(reader, opener, "8.16", "a look-ahead can match at most 32 characters");
    return node;
}

/* Reads the rest of `(?P<name>...)`. */
static GramNode *read_fence(Parser *parser, GramPatternReader *reader, const char *opener) {
    const char *name = reader->at;
    size_t length = read_name(reader, ">");
    if (reader->depth > 1)
        gram_refuse_at(reader, opener, "12.9", "a fence cannot stand in a group, or in an entry of [patterns]");
    if (parser->fence != NULL)
        gram_refuse_at(reader, opener, "12.9", "a pattern has at most one fence");

    char *placeholder = gram_scratch(parser->budget->compiler, length + sizeof "{}", 1);
    snprintf(placeholder, length + sizeof "{}", "{%.*s}", (int)length, name);
    const char *until = parser->rule->until;
    parser->placeholder = until != NULL ? strstr(until, placeholder) : NULL;
    if (parser->placeholder == NULL)
        gram_refuse_at(reader, opener, "12.9", "a named group is a fence, so the rule's `until` must hold its {name}");

    GramNode *fence = read_body(parser, reader, opener);
    if (fence->score == 0 && strcmp(until, placeholder) == 0)
        gram_refuse_at(reader, opener, "12.9", "this fence can be empty, and then the closer is empty too");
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
    if (gram_consume(reader, "(?=") || gram_consume(reader, "(?!"))
        return read_look_ahead(parser, reader, opener);
    if (gram_consume(reader, "(?<=") || gram_consume(reader, "(?<!"))
        gram_refuse_at(reader, opener, "8.9", "look-behind is not supported; see \\b, ^ and a rule's `after`");
    if (gram_consume(reader, "(?P="))
        gram_refuse_at(reader, opener, "8.9", GRAM_NO_BACK_REFERENCES);
    if (gram_at_flags(reader, ')'))
        gram_refuse_at(reader, opener, "8.13", "flags can only start a pattern; for a part of one, write (?i:...)");
    if (gram_at_flags(reader, ':'))
        gram_read_flags(reader);
    else if (!gram_consume(reader, "(?:") && *++reader->at == '?')
        gram_refuse_at(reader, opener, "8.9", "a group is (...), (?:...), (?ismx:...), (?P<name>...) or (?&name)");
    return read_body(parser, reader, opener);
}

static GramNode *read_atom_or_assertion(Parser *parser, GramPatternReader *reader) {
    static const char *const anchors[] = {"\\A", "\\z", "^", "$", "\\b", "\\B"}; /* As in GramAssertion. */
    for (GramAssertion anchor = 0; gram_is_one_of(*reader->at, "\\^$") && gram_is_anchor(anchor); anchor++)
        if (gram_consume(reader, anchors[anchor]))
            return new_assertion(parser, reader, anchor);
    if (*reader->at != '(')
        return read_set(parser, reader, gram_read_character_atom);

    unsigned flags = reader->flags;
    gram_open_group(reader);
    GramNode *group = read_group(parser, reader);
    reader->depth--;
    reader->flags = flags;
    return group;
}

static GramNode *read_sequence(Parser *parser, GramPatternReader *reader) {
    GramNode *sequence = new_node(parser, reader, GRAM_NODE_SEQUENCE);
    gram_skip_ignored(reader);
    while (reader->at != reader->end && *reader->at != '|' && *reader->at != ')') {
        GramNode *node = read_atom_or_assertion(parser, reader);
        gram_skip_ignored(reader);
        bool repeats = node->kind != GRAM_NODE_ASSERTION && gram_at_repeat(reader);
        add_child(sequence, repeats ? read_repeat(parser, reader, node) : node);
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

/* A DFA captures no groups, so the lexer finds a fence by matching the pieces of its opener one by one. */
static GramFence split_at_fence(const Parser *parser, GramNode *root) {
    const GramNode *sequence = root->last, *group = parser->fence;
    if (sequence->previous != NULL)
        gram_refuse_pattern(parser->budget, group->place, "12.9",
                            "a fence cannot stand in one of several alternatives");
    if (parser->has_assertion)
        gram_refuse_pattern(parser->budget, group->place, "12.9",
                            "a pattern with a fence can have no anchor or look-ahead");
    GramSets *sets = &parser->patterns->sets;
    GramFence fence = {.placeholder = parser->placeholder,
                       .before = {.kind = GRAM_NODE_SEQUENCE, .last = group->previous},
                       .group = group};
    gram_find_first_sets(sets, root);
    for (const GramNode *atom = sequence->last; atom != group; atom = atom->previous) {
        uint32_t length = atom->shortest == atom->longest ? atom->longest : GRAM_UNBOUNDED;
        fence.length_after = saturate((uint64_t)fence.length_after + length);
        fence.first_after = gram_first_with_rest(sets, atom, fence.first_after);
    }
    fence.first_from_group = gram_first_with_rest(sets, group, fence.first_after);
    return fence;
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
    GramPatternReader reader =
        reader_of(&parser, rule->regex != NULL ? rule->regex : rule->token, rule->ignore_case ? GRAM_IGNORE_CASE : 0);
    GramPattern pattern = {.root = rule->regex != NULL ? read_whole(&parser, &reader) : read_token(&parser, &reader)};
    if (parser.fence != NULL)
        pattern.fence = split_at_fence(&parser, pattern.root);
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
            gram_refuse(compiler, "two entries of [patterns] are named %s (spec 12.8)",
                        gram_quote(compiler, entry->first));
        if (entry->second == NULL)
            gram_refuse(compiler, "the entry %s of [patterns] has no pattern (spec 12.8)",
                        gram_quote(compiler, entry->first));
    }
}
