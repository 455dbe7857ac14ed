/* What each listed text means in each situation. The exact scanner says that, for one text that may follow. The
 * verdict shows that the rules do the same for any other, and the cuts show it of the built-in scanners. */
#include <string.h>

#include "gram_context.h"
#include "gram_reader.h"
#include "vector/proofs.h"

#define SMALL_LETTERS GRAM_EACH_BYTE(0x20)

void gram_list_text(GramProofs *proofs, const char *text, size_t length) {
    for (size_t i = 0; i < length; i++)
        if ((uint8_t)text[i] >= GRAM_ASCII_COUNT)
            return;
    if (length < GRAM_BLOCK_SIZE) /* The masks propose no other. */
        gram_intern_text(proofs->compiler, &proofs->texts, text, length);
}

/* Asking the exact scanner. */

static void count_report(const GramDiagnostic *diagnostic, void *count) {
    (void)diagnostic;
    ++*(uint32_t *)count;
}

static GramLexer *lexer_in(GramProofs *proofs, uint32_t situation) {
    GramLexer *lexer = &proofs->lexer;
    const GramSituation *where = &proofs->situations[situation];
    lexer->modes.now = lexer->modes.stack[0] = (GramFrame){where->mode, where->is_deep};
    lexer->modes.count = lexer->layout.brackets = 1; /* Something for it to close. */
    lexer->layout.line_has_begun = true;
    lexer->last = where->last;
    return lexer;
}

GramMove gram_move_of_kind(GramProofs *proofs, uint32_t situation, uint32_t kind) {
    GramLexer *lexer = lexer_in(proofs, situation);
    lexer->language = proofs->language;
    if (kind != GRAM_TOKEN_EOF)
        gram_note_last_token(lexer, kind, 0);
    return gram_plain_move(proofs, situation, lexer->last, kind != GRAM_TOKEN_EOF);
}

static uint8_t some_follower(const GramProofs *proofs, const char *text, size_t length) {
    GramEdge edge = gram_edge_after(proofs, (uint8_t)text[0], (uint8_t)text[length - 1]);
    uint8_t byte = ' ';
    while (byte < 0x7F && (!gram_byte_set_has(&edge.followers, byte) || byte == '\\'))
        byte++;
    return byte;
}

static GramOutcome scan(GramProofs *proofs, uint32_t situation, const char *text, size_t length, uint32_t verdict) {
    char source[GRAM_BLOCK_SIZE + 2] = "!";
    memcpy(source + 1, text, length);
    source[length + 1] = (char)some_follower(proofs, text, length);
    uint32_t reports = 0;
    gram_lexer_init(&proofs->lexer, &proofs->inert, source, length + 2,
                    gram_diag_callback_sink(count_report, &reports));
    GramLexer *lexer = lexer_in(proofs, situation);
    lexer->position.offset = 1;
    lexer->phase = GRAM_PHASE_STEPPING;

    GramToken token = {0};
    GramOutcome outcome = {.is_given = gram_step(lexer, &token), .verdict = verdict};
    outcome.meaning = (GramMeaning){token.kind, token.flags, token.value, 0, (int16_t)(lexer->layout.brackets - 1)};
    outcome.last = lexer->last;
    outcome.keeps_last = lexer->last == proofs->situations[situation].last;
    bool is_as_foreseen = verdict != GRAM_BUILTIN_WINS || !(token.flags & GRAM_FLAG_RULE);
    /* With layout, all that the inner loop gives is significant. */
    bool is_significant = outcome.is_given && token.kind != GRAM_TOKEN_COMMENT;
    outcome.is_proved = lexer->position.offset == length + 1 && reports == 0 && gram_between_steps(lexer) &&
                        is_as_foreseen && (is_significant || !proofs->language->layout.on) &&
                        (outcome.is_given || verdict != GRAM_BUILTIN_WINS || (uint8_t)text[0] <= ' ');
    return outcome;
}

/* Whether the text could be the start of a built-in match that no cut ends: a comment, or a number such as -1e+5. */
static bool opens_more(const GramProofs *proofs, const char *text, size_t length) {
    const GramLanguage *language = proofs->language;
    unsigned starts = language->starts[(uint8_t)text[0]];
    GramReader reader = {.language = language, .end = (const uint8_t *)text + length};
    size_t digits = 0;
    for (size_t i = 0; i < length; i++)
        digits += gram_is_digit((uint8_t)text[i]);
    return starts & GRAM_STARTS_CONTINUATION || (starts & GRAM_STARTS_NUMBER && digits > 0 && digits < length) ||
           (starts & GRAM_STARTS_COMMENT && gram_take_longest(&reader, &(const uint8_t *){(const uint8_t *)text},
                                                              &language->comments.trie) != GRAM_NONE);
}

static GramMove move_of(const GramProofs *proofs, uint32_t situation, const GramOutcome *outcome) {
    const GramRuleTables *rules = &proofs->language->rules;
    GramMove move = gram_plain_move(proofs, situation, outcome->last, outcome->is_given);
    if (outcome->verdict != GRAM_BUILTIN_WINS) {
        const GramRule *rule = &rules->rules[outcome->verdict];
        move.effects = (rule->pop ? GRAM_POPS : 0) | (rule->push != GRAM_RULE_NONE ? GRAM_PUSHES : 0);
        move.push = move.effects & GRAM_PUSHES ? rule->push : 0;
    } else if (outcome->meaning.kind == GRAM_TOKEN_SYMBOL && rules->brackets &&
               rules->brackets[rules->modes[proofs->situations[situation].mode].brackets + outcome->meaning.value]) {
        move.effects = GRAM_COUNTS_DEPTH;
    }
    if (move.effects) {
        move.situation = GRAM_NO_SITUATION;
        move.last = (uint8_t)outcome->last;
    }
    return move;
}

/* Fills `outcomes` for the situations that are `allowed`, or for all. Most texts mean the same in all, and are scanned
 * once. */
static void scan_everywhere(GramProofs *proofs, const char *text, size_t length, const bool *allowed,
                            GramOutcome *outcomes) {
    bool is_open = opens_more(proofs, text, length), has_one_class = proofs->language->context.class_count == 1;
    const GramOutcome *before = NULL;
    for (uint32_t at = 1; at < proofs->situation_end; at++) {
        uint32_t verdict = !allowed || allowed[at] ? gram_verdict_of(proofs, at, text, length) : GRAM_UNDECIDED;
        bool has_builtins = gram_has_builtins(proofs, at);
        if (verdict == GRAM_UNDECIDED || (is_open && has_builtins))
            outcomes[at] = (GramOutcome){.is_proved = false};
        else if (before && has_builtins && before->verdict == verdict && (has_one_class || !before->keeps_last) &&
                 (uint8_t)text[0] > ' ')
            outcomes[at] = *before;
        else
            outcomes[at] = scan(proofs, at, text, length, verdict);
        before = outcomes[at].is_proved && has_builtins ? &outcomes[at] : before;
    }
}

/* Meanings. */

static bool gives_the_same(const GramOutcome *one, const GramOutcome *other) {
    return !other->is_given ||
           (one->meaning.kind == other->meaning.kind && one->meaning.flags == other->meaning.flags &&
            one->meaning.value == other->meaning.value && one->meaning.brackets == other->meaning.brackets);
}

/* Takes out of `outcomes` the meaning that most situations of main have. It holds nowhere if none is left. */
static GramMeaning take_meaning(GramProofs *proofs, GramOutcome *outcomes) {
    GramOutcome best = {.is_proved = false};
    uint32_t best_count = 0, main_end = 1 + proofs->language->context.class_count;
    for (uint32_t at = 1; at < proofs->situation_end; at++) {
        if (!outcomes[at].is_proved || (best.is_proved && gives_the_same(&best, &outcomes[at])))
            continue;
        uint32_t count = 1;
        for (uint32_t other = 1; other < main_end; other++)
            count += outcomes[other].is_proved && gives_the_same(&outcomes[at], &outcomes[other]);
        if (count > best_count || !best.is_given) {
            best = outcomes[at];
            best_count = count;
        }
    }
    GramMoves moves;
    memset(&moves, 0, proofs->situation_end * sizeof *moves.in);
    for (uint32_t at = 1; at < proofs->situation_end; at++) {
        if (outcomes[at].is_proved && gives_the_same(&best, &outcomes[at])) {
            moves.in[at] = move_of(proofs, at, &outcomes[at]);
            proofs->tables->is_simple &= outcomes[at].is_given || moves.in[at].effects;
            outcomes[at].is_proved = false;
            if (outcomes[at].verdict != GRAM_BUILTIN_WINS)
                proofs->proved_rules[outcomes[at].verdict] = true;
        }
    }
    best.meaning.moves = gram_row_of(proofs, &moves);
    return best.meaning;
}

/* The texts that are not listed. */

/* Whether a built-in scanner makes one and the same token of each stretch with this first byte, keywords aside. */
static bool builtins_are_uniform(const GramProofs *proofs, uint8_t first) {
    unsigned starts = proofs->language->starts[first];
    if (gram_byte_set_has(&proofs->digit, first))
        return starts == GRAM_STARTS_NUMBER && first != '0';
    return proofs->language->names.on && (starts & ~(GRAM_STARTS_STRING | GRAM_STARTS_SYMBOL)) == GRAM_STARTS_NAME;
}

/* Whether none can reach past its end. */
static bool builtins_end_with_stretch(const GramProofs *proofs, uint8_t first) {
    unsigned starts = proofs->language->starts[first];
    return !(starts & (GRAM_STARTS_COMMENT | GRAM_STARTS_CONTINUATION)) &&
           (!(starts & GRAM_STARTS_NUMBER) || gram_byte_set_has(&proofs->digit, first));
}

/* Blanks that are cut into tokens only because some follow a line end, as for `\n[ \t]*`, are skipped elsewhere. */
static bool is_skipped_stretch(const GramProofs *proofs, uint8_t first) {
    GramByteSet kept = gram_byte_set_without(gram_edge_after(proofs, first, first).inside, &proofs->skipped);
    return gram_byte_set_has(&proofs->skipped, first) && first != '\r' &&
           memcmp(&kept, &(GramByteSet){{0}}, sizeof kept) == 0;
}

static GramMeaning default_of(GramProofs *proofs, uint8_t first) {
    char text[GRAM_BLOCK_SIZE];
    size_t length = gram_usual_text(proofs, first, text);
    GramOutcome *outcomes = proofs->outcomes;
    scan_everywhere(proofs, text, length, proofs->is_usual[first], outcomes);
    for (uint32_t at = 1; at < proofs->situation_end; at++) {
        GramOutcome *outcome = &outcomes[at];
        if (is_skipped_stretch(proofs, first))
            *outcome =
                (GramOutcome){.is_proved = true, .verdict = GRAM_BUILTIN_WINS, .last = proofs->situations[at].last};
        else if (outcome->verdict == GRAM_BUILTIN_WINS)
            outcome->is_proved &= builtins_are_uniform(proofs, first) && outcome->meaning.kind != GRAM_TOKEN_KEYWORD;
        else
            outcome->is_proved &= builtins_end_with_stretch(proofs, first);
    }
    return take_meaning(proofs, outcomes);
}

/* Whether no rule can match at a number with a fraction. One for 0x1.8 or 019 fails at the point of 0.5. */
static bool rules_leave_fractions(const GramProofs *proofs, uint32_t situation) {
    for (const char *first = proofs->language->numbers.minus ? "-123456789" : "123456789"; *first; first++)
        if (gram_some_rule_starts(proofs, situation, (uint8_t)*first))
            return false;
    const GramRuleTables *rules = &proofs->language->rules;
    GramFirstStates zeros = gram_first_states(proofs, situation, '0');
    for (const uint32_t *state = zeros.states; state < zeros.states + zeros.count; state++)
        if (*state != GRAM_DEAD_STATE &&
            (gram_may_preempt(proofs, *state) || gram_rule_next(rules, *state, '.') != GRAM_DEAD_STATE))
            return false;
    return true;
}

static GramMeaning meaning_of_fractions(GramProofs *proofs) {
    const GramLanguage *language = proofs->language;
    for (const char *at = language->numbers.minus ? "-0123456789" : "0123456789"; *at; at++)
        if (proofs->tables->scanners[(uint8_t)*at] != GRAM_STARTS_NUMBER || !gram_byte_set_has(&proofs->common, *at))
            return (GramMeaning){0};
    /* The masks take the point and the sign for symbols. */
    if (!gram_byte_set_has(&proofs->common, '.') || gram_byte_set_has(&proofs->word, '.') ||
        (language->numbers.minus && gram_byte_set_has(&proofs->word, '-')))
        return (GramMeaning){0};
    for (uint32_t at = 1; at < proofs->situation_end; at++) {
        bool is_left = gram_has_builtins(proofs, at) && rules_leave_fractions(proofs, at);
        proofs->outcomes[at] = is_left ? scan(proofs, at, "1.5", 3, GRAM_BUILTIN_WINS) : (GramOutcome){0};
    }
    return take_meaning(proofs, proofs->outcomes);
}

/* Case. Setting a bit makes a capital small, but also makes { of [, so no two bytes of words may differ by it alone. */

static bool can_fold_words(const GramProofs *proofs) {
    for (uint8_t byte = 0; byte < GRAM_ASCII_COUNT; byte++)
        if (!gram_is_letter(byte) && gram_lower(byte) != byte && gram_byte_set_has(&proofs->word, byte) &&
            gram_byte_set_has(&proofs->word, gram_lower(byte)))
            return false;
    return true;
}

/* Whether only the built-in scanners decide about the words that start with this byte, but for a few exceptions. */
static bool is_left_to_builtins(const GramProofs *proofs, uint8_t first) {
    char text[GRAM_BLOCK_SIZE];
    size_t length = gram_usual_text(proofs, first, text);
    for (uint32_t at = 1; at < proofs->situation_end; at++)
        if (!proofs->is_usual[first][at] || gram_verdict_of(proofs, at, text, length) != GRAM_BUILTIN_WINS)
            return false;
    return (proofs->language->starts[first] & ~GRAM_STARTS_STRING) == GRAM_STARTS_NAME;
}

static void fold_case(GramProofs *proofs, uint8_t first) {
    bool is_letter = gram_is_letter(first);
    bool keeps_its_key = is_letter || first == '_' || gram_lower(first) == first; /* No token starts with DEL. */
    if (keeps_its_key && can_fold_words(proofs) && is_left_to_builtins(proofs, first) &&
        is_left_to_builtins(proofs, is_letter ? first ^ 0x20 : first))
        proofs->defaults[first].ending = SMALL_LETTERS;
    else if (proofs->language->starts[first] & GRAM_STARTS_NAME)
        proofs->defaults[first].meaning.moves = 0;
}

/* The texts that are listed. */

static bool is_exception_in_some_case(GramProofs *proofs, const char *text, size_t length) {
    char small[GRAM_BLOCK_SIZE];
    for (size_t i = 0; i < length; i++)
        small[i] = (char)gram_lower((uint8_t)text[i]);
    return gram_intern_text(proofs->compiler, &proofs->exceptions, small, length) < proofs->exception_count;
}

/* Whether the inner loop can meet the text as a token. */
static bool can_be_proposed(const GramProofs *proofs, const char *text, size_t length) {
    uint8_t first = (uint8_t)text[0];
    for (size_t i = 0; i < length; i++) {
        uint8_t byte = (uint8_t)text[i];
        if (!gram_byte_set_has(&proofs->common, byte) ||
            gram_byte_set_has(&proofs->word, byte) != gram_byte_set_has(&proofs->word, first))
            return false;
    }
    return true;
}

static void prove_text(GramProofs *proofs, const char *text, size_t length) {
    if (!can_be_proposed(proofs, text, length))
        return;
    GramOutcome *outcomes = proofs->outcomes;
    scan_everywhere(proofs, text, length, NULL, outcomes);
    bool is_folded = proofs->defaults[(uint8_t)text[0]].ending != 0;
    GramMeaning meaning = take_meaning(proofs, outcomes);
    if (is_folded && is_exception_in_some_case(proofs, text, length))
        meaning.moves = 0;
    do
        gram_enter_word(proofs, text, length, meaning);
    while (meaning.moves && (meaning = take_meaning(proofs, outcomes)).moves);
}

static void list_texts(GramProofs *proofs, const GramTextList *texts) {
    for (uint32_t i = 0; i < texts->count; i++)
        gram_list_text(proofs, gram_text(texts, i), strlen(gram_text(texts, i)));
}

void gram_prove_meanings(GramProofs *proofs) {
    const GramLanguage *language = proofs->language;
    list_texts(proofs, language->keywords.ignore_case ? &language->keywords.spellings : &language->keywords.texts);
    list_texts(proofs, &language->symbols.texts);
    for (GramTexts text = GRAM_TEXTS("0", " ", "\t", "\n", "\r\n"); *text; text++)
        if (**text == '0' || proofs->tables->spacing.is_kept)
            gram_list_text(proofs, *text, strlen(*text));

    proofs->tables->is_simple = language->context.class_count == 1 && !language->keywords.ignore_case;
    proofs->exception_count = proofs->exceptions.count;
    for (uint8_t first = 0; first < GRAM_ASCII_COUNT; first++) {
        bool is_word = gram_byte_set_has(&proofs->word, first);
        if (is_word || (gram_byte_set_has(&proofs->space, first) && proofs->tables->spacing.is_kept))
            proofs->defaults[first].meaning = default_of(proofs, first);
        if (is_word && language->keywords.ignore_case)
            fold_case(proofs, first);
    }
    proofs->defaults[GRAM_FRACTION].meaning = meaning_of_fractions(proofs);
    for (uint32_t i = 0; i < proofs->texts.count; i++) {
        const char *text = (const char *)gram_interned(&proofs->texts, i).items;
        prove_text(proofs, text, strlen(text));
    }
}
