// The ranking is BM25 over weighted fields: a rare word counts for more than a common one, each repeat of a word adds
// less than the last, and a long body is held to a higher standard than a short one.
#include "tools/voltac/search.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_TERMS = 32,   // Words of a query beyond these are ignored.
    LONGEST_WORD = 47, // Only this much of a word is compared.
    SHORTEST_STEM = 3,
    USUAL_BODY_BYTES = 400,
};

static const double title_weight = 6, keyword_weight = 3, summary_weight = 1.5;
static const double half_saturation = 2;       // The weighted count at which a word earns half of what it can.
static const double least_share_of_best = 0.3; // A topic that scores less, beside the best, is no match.

typedef struct {
    char letters[LONGEST_WORD + 1];
} stem;

typedef struct {
    stem terms[MOST_TERMS];
    unsigned count;
} query_terms;

// How often a topic has each of the query's terms, weighted by where.
typedef struct {
    double of[MOST_TERMS];
} tally;

static void replace_ending(stem *word, const char *ending, const char *replacement) {
    const size_t length = strlen(word->letters), cut = strlen(ending);
    if (length >= cut + SHORTEST_STEM && !strcmp(word->letters + length - cut, ending))
        memcpy(word->letters + length - cut, replacement, strlen(replacement) + 1);
}

static bool is_filler(const char *word) {
    static const char *const fillers[] = {"a",   "an", "and", "are", "can", "do",   "does", "for",
                                          "how", "i",  "in",  "is",  "it",  "my",   "not",  "of",
                                          "on",  "or", "the", "to",  "vis", "what", "with"};
    for (size_t i = 0; i < COUNT_OF(fillers); i++)
        if (!strcmp(word, fillers[i]))
            return true;
    return false;
}

// What the forms of a word have in common: "blurred" gives "blur", and "colours" and "coloring" both give "color".
// A word that says nothing of a topic, such as "the", gives "".
static stem stem_of(const char *start, size_t length) {
    // No replacement is longer than its ending.
    static const char *const endings[][2] = {{"ies", "y"},   {"s", ""}, {"ing", ""},  {"ed", ""},   {"ion", ""},
                                             {"tre", "ter"}, {"e", ""}, {"iz", "is"}, {"our", "or"}};
    stem word = {0};
    for (size_t i = 0; i < length && i < LONGEST_WORD; i++)
        word.letters[i] = (char)tolower((unsigned char)start[i]);
    if (is_filler(word.letters))
        return (stem){0};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        replace_ending(&word, endings[i][0], endings[i][1]);
    const size_t kept = strlen(word.letters);
    if (kept > SHORTEST_STEM && word.letters[kept - 1] == word.letters[kept - 2])
        word.letters[kept - 1] = '\0';
    return strcmp(word.letters, "gray") ? word : (stem){"grey"};
}

static bool is_in_word(char letter) { return isalnum((unsigned char)letter) || letter == '_'; }

// Moves to the start of the next word and returns its length, which is 0 at the end.
static size_t find_word(const char **at) {
    while (**at && !is_in_word(**at))
        ++*at;
    size_t length = 0;
    while (is_in_word((*at)[length]))
        length++;
    return length;
}

static query_terms read_query(const char *at) {
    query_terms query = {0};
    for (size_t length; query.count < MOST_TERMS && (length = find_word(&at)); at += length) {
        query.terms[query.count] = stem_of(at, length);
        query.count += query.terms[query.count].letters[0] != '\0';
    }
    return query;
}

static void count_word(const query_terms *query, const char *start, size_t length, double weight, tally *counts) {
    const stem word = stem_of(start, length);
    for (unsigned i = 0; i < query->count; i++)
        counts->of[i] += strcmp(word.letters, query->terms[i].letters) ? 0 : weight;
}

// A name such as "radialBlur" or "fill_solid" counts whole, and each of its parts counts for half.
static void count_field(const query_terms *query, const char *at, double weight, tally *counts) {
    for (size_t length; (length = find_word(&at)); at += length) {
        count_word(query, at, length, weight, counts);
        size_t part = 0;
        for (size_t i = 1; i < length; i++) {
            if (at[i] == '_' || (isupper((unsigned char)at[i]) && islower((unsigned char)at[i - 1]))) {
                count_word(query, at + part, i - part, weight / 2, counts);
                part = i + (at[i] == '_');
            }
        }
        if (part)
            count_word(query, at + part, length - part, weight / 2, counts);
    }
}

static tally count_topic(const query_terms *query, const search_topic *topic) {
    tally counts = {0};
    count_field(query, topic->title, title_weight, &counts);
    count_field(query, topic->keywords, keyword_weight, &counts);
    count_field(query, topic->summary, summary_weight, &counts);
    count_field(query, topic->body, 2 / (1 + sqrt((double)strlen(topic->body) / USUAL_BODY_BYTES)), &counts);
    return counts;
}

// The score is scaled by the share of the terms that the topic has, so that having them all beats repeating one.
static double score_of(const tally *counts, const tally *topics_with, unsigned terms, double topics) {
    double score = 0, found = 0;
    for (unsigned i = 0; i < terms; i++) {
        const double rarity = log(1 + (topics - topics_with->of[i] + 0.5) / (topics_with->of[i] + 0.5));
        score += rarity * counts->of[i] / (counts->of[i] + half_saturation);
        found += counts->of[i] > 0;
    }
    return found ? score * found / terms : 0;
}

static int best_first(const void *one, const void *other) {
    const search_match *a = one, *b = other;
    if (a->score != b->score)
        return a->score > b->score ? -1 : 1;
    return (a->topic > b->topic) - (a->topic < b->topic);
}

search_matches search_rank(arena *memory, const search_topics *topics, const char *query) {
    const query_terms terms = read_query(query);
    VEC(tally) tallies = {0};
    tally topics_with = {0};
    VEC_EACH (topic, *topics) {
        const tally counts = count_topic(&terms, topic);
        for (unsigned i = 0; i < terms.count; i++)
            topics_with.of[i] += counts.of[i] > 0;
        VEC_PUSH(memory, tallies, counts);
    }

    search_matches matches = {0};
    for (uint32_t topic = 0; topic < tallies.count; topic++) {
        const double score = score_of(&tallies.items[topic], &topics_with, terms.count, tallies.count);
        if (score > 0)
            VEC_PUSH(memory, matches, (search_match){topic, score});
    }
    if (!matches.count)
        return matches;
    qsort(matches.items, matches.count, sizeof *matches.items, best_first);
    while (matches.items[matches.count - 1].score < least_share_of_best * matches.items[0].score)
        matches.count--;
    return matches;
}

// A full stop that a digit follows belongs to an abbreviation, as in "Rec. 709".
static bool ends_sentence(const char *at) {
    return at[0] == '.' && isspace((unsigned char)at[1]) && !isdigit((unsigned char)at[2]);
}

const char *search_first_sentence(arena *memory, const char *prose) {
    text sentence = {.memory = memory};
    for (const char *at = prose; *at && (at[0] != '\n' || (at[1] && at[1] != '\n')); at++) {
        text_append(&sentence, *at == '\n' ? " " : at, 1);
        if (ends_sentence(at))
            break;
    }
    return text_string(&sentence);
}
