// A known word is offered only if a few slips of the fingers or of spelling lead from it to the typed one. Counting all
// edits alike would link words that merely look similar, such as "mouse" and "noise".
#include "ir/base/suggest.h"

#include <stdbool.h>
#include <string.h>

enum { LONGEST = 48 };

// What each edit adds to the distance between two words.
enum {
    SLIP = 2,         // A letter is dropped, doubled or swapped, or is a neighbouring key or a like sound.
    OTHER_EDIT = 4,   // Any other letter is added, or stands in for the right one.
    FIRST_LETTER = 1, // Added to an edit of the first letter, which people seldom get wrong.
    NUMBER_EDIT = 5,  // Names that differ in a digit, such as "log2" and "log", are mostly different things.
};

// A word in lower case, without the marks that join its parts, so that "hue_shift" is the same as "hueShift".
typedef struct {
    char letters[LONGEST + 1];
    unsigned length;
} spelling;

static bool spell(const char *word, spelling *out) {
    *out = (spelling){0};
    for (; *word && out->length < LONGEST; word++)
        if (*word != '_' && *word != '-')
            out->letters[out->length++] = (char)(*word >= 'A' && *word <= 'Z' ? *word | 0x20 : *word);
    return !*word;
}

static bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

static bool is_in(const char *letters, char letter) { return letter && strchr(letters, letter); }

// Whether the keys are side by side in a row of a QWERTY keyboard.
static bool are_neighbours(char a, char b) {
    const char *key = a && a != ' ' ? strchr(" qwertyuiop asdfghjkl zxcvbnm ", a) : NULL;
    return key && b != ' ' && (key[-1] == b || key[1] == b);
}

static bool sound_alike(char a, char b) {
    static const char *const groups[] = {"aei", "aou", "iy", "csz", "ckq"};
    for (size_t i = 0; i < sizeof groups / sizeof *groups; i++)
        if (is_in(groups[i], a) && is_in(groups[i], b))
            return true;
    return false;
}

static unsigned cost_of_edit(bool is_slip, bool first) {
    const unsigned cost = is_slip ? SLIP : OTHER_EDIT;
    return first ? cost + FIRST_LETTER : cost;
}

static unsigned cost_of_dropped(const spelling *known, unsigned at) {
    return is_digit(known->letters[at]) ? NUMBER_EDIT : cost_of_edit(true, at == 0);
}

static unsigned cost_of_added(const spelling *typed, unsigned at) {
    const char letter = typed->letters[at], before = (char)(at ? typed->letters[at - 1] : 0);
    const char after = typed->letters[at + 1];
    if (letter == before)
        return SLIP;
    if (is_digit(letter))
        return NUMBER_EDIT;
    const bool two_keys_at_once = are_neighbours(letter, before) || are_neighbours(letter, after);
    const bool other_form = after ? letter == 'u' && before == 'o' : is_in("es", letter); // colour, sine, circles
    return cost_of_edit(two_keys_at_once || other_form, at == 0);
}

static unsigned cost_of_replaced(char typed, char known, bool first) {
    if (typed == known)
        return 0;
    if (is_digit(typed) || is_digit(known))
        return NUMBER_EDIT;
    return cost_of_edit(are_neighbours(typed, known) || sound_alike(typed, known), first);
}

static unsigned least(unsigned a, unsigned b) { return a < b ? a : b; }

// The cheapest edits that turn the known word into the typed one, by the method of Damerau and Levenshtein.
static unsigned distance_between(const spelling *typed, const spelling *known) {
    const char *a = typed->letters, *b = known->letters;
    unsigned cost[LONGEST + 1][LONGEST + 1];
    for (unsigned i = 0; i <= typed->length; i++) {
        for (unsigned j = 0; j <= known->length; j++) {
            unsigned best = i || j ? ~0U : 0;
            if (i)
                best = least(best, cost[i - 1][j] + cost_of_added(typed, i - 1));
            if (j)
                best = least(best, cost[i][j - 1] + cost_of_dropped(known, j - 1));
            if (i && j)
                best = least(best, cost[i - 1][j - 1] + cost_of_replaced(a[i - 1], b[j - 1], j == 1));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = least(best, cost[i - 2][j - 2] + SLIP);
            cost[i][j] = best;
        }
    }
    return cost[typed->length][known->length];
}

// Short words lie close together, so the shorter the typed one is, the less it may differ.
static unsigned farthest_for(unsigned length) {
    if (length <= 2)
        return 0;
    if (length <= 4)
        return SLIP;
    if (length <= 6)
        return SLIP + FIRST_LETTER;
    return length <= 10 ? 2 * SLIP : 3 * SLIP;
}

void suggest_offer(suggestion *search, const char *word) {
    spelling typed, known;
    if (!spell(search->typed, &typed) || !spell(word, &known))
        return;
    const unsigned distance = distance_between(&typed, &known);
    if (distance <= farthest_for(typed.length) && (!search->best || distance < search->distance)) {
        search->best = word;
        search->distance = distance;
    }
}
