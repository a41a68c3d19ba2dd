#include "render/gl/problems.h"

#include "base/hash.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_WAITING = 32, MOST_SEEN = 256 };

void problems_free(Problems *problems) {
    free(problems->waiting.items);
    free(problems->seen.items);
    *problems = (Problems){0};
}

void problems_add(Problems *problems, uint64_t cause, const Failure *problem) {
    uint64_t key = cause ^ hash_of(problem->message, strlen(problem->message));
    for (size_t i = 0; i < problems->seen.count; i++)
        if (problems->seen.items[i] == key) return;
    if (problems->waiting.count == MOST_WAITING) return;
    if (problems->seen.count == MOST_SEEN) problems->seen.count = 0;
    *ARRAY_PUSH(problems->seen) = key;
    *ARRAY_PUSH(problems->waiting) = *problem;
}

bool problems_take(Problems *problems, Failure *problem) {
    if (problems->waiting.count == 0) return false;
    *problem = problems->waiting.items[0];
    memmove(problems->waiting.items, problems->waiting.items + 1,
            --problems->waiting.count * sizeof *problem);
    return true;
}
