// Finds the known name that a misspelt one probably meant.
//
//     Suggestion suggestion = suggest_begin("raduis");
//     for (each known name) suggest_offer(&suggestion, name);
//     if (suggestion.best) ...
#pragma once

typedef struct Suggestion {
    const char *word;
    const char *best; // one of the names offered, or NULL while none is close
    int distance;
} Suggestion;

Suggestion suggest_begin(const char *word);
// Ties go to the name that sorts first, so the order of offers does not matter.
void suggest_offer(Suggestion *suggestion, const char *name);
