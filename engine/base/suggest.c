// Ranks names by their edit distance from the word.
#include "base/suggest.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

enum { LONGEST_WORD = 40 };

static int smaller(int a, int b) {
    return a < b ? a : b;
}

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

// The optimal string alignment distance: insertions, deletions, substitutions and swaps of
// neighbours, ignoring case. cost[i][j] is that between the first i letters of a and j of b.
static int edit_distance(const char *a, int a_length, const char *b, int b_length) {
    int cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (int i = 0; i <= a_length; i++) cost[i][0] = i;
    for (int j = 0; j <= b_length; j++) cost[0][j] = j;

    for (int i = 1; i <= a_length; i++) {
        for (int j = 1; j <= b_length; j++) {
            int by_substitution = cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]);
            int by_insertion_or_deletion = smaller(cost[i - 1][j], cost[i][j - 1]) + 1;
            int best = smaller(by_substitution, by_insertion_or_deletion);

            bool is_swap = i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                           same_letter(a[i - 2], b[j - 1]);
            if (is_swap) best = smaller(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[a_length][b_length];
}

Suggestion suggest_begin(const char *word) {
    return (Suggestion){.word = word};
}

void suggest_offer(Suggestion *suggestion, const char *name) {
    const char *word = suggestion->word;
    int word_length = (int)strnlen(word, LONGEST_WORD + 1);
    int name_length = (int)strnlen(name, LONGEST_WORD + 1);
    if (word_length > LONGEST_WORD || name_length > LONGEST_WORD) return;

    // A shared extension does not make "util.lua" like "main.lua".
    const char *word_dot = strrchr(word, '.');
    const char *name_dot = strrchr(name, '.');
    if (word_dot && name_dot && strcasecmp(word_dot, name_dot) == 0) {
        word_length = (int)(word_dot - word);
        name_length = (int)(name_dot - name);
    }

    int allowed = (word_length + 1) / 3;
    int distance = edit_distance(word, word_length, name, name_length);

    // "velocity" for "vel", or "rect" for "rectangle": far by edits, but plainly meant.
    int shared = smaller(word_length, name_length);
    if (shared >= 3 && strncasecmp(word, name, (size_t)shared) == 0)
        distance = smaller(distance, allowed);
    if (distance > allowed) return;

    bool is_nearer = !suggestion->best || distance < suggestion->distance;
    if (is_nearer || (distance == suggestion->distance && strcmp(name, suggestion->best) < 0)) {
        suggestion->best = name;
        suggestion->distance = distance;
    }
}
