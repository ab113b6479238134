// Ranks short English texts by how well they suit some words.
#pragma once

#include "ir/base/text.h"
#include "ir/base/vec.h"

// A word counts for most in the title, and for least in the body.
typedef struct {
    const char *title, *keywords, *summary, *body;
} search_topic;
typedef VEC(search_topic) search_topics;

typedef struct {
    uint32_t topic; // Its place among the topics.
    double score;
} search_match;
typedef VEC(search_match) search_matches;

// The topics that suit the query, the best first. Case, word endings, and British or American spelling do not matter.
search_matches search_rank(arena *memory, const search_topics *topics, const char *query);

// The first sentence of the first paragraph, on one line.
const char *search_first_sentence(arena *memory, const char *prose);
