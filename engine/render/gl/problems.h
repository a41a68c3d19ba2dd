// Messages for the user that arise while drawing, each given once. Zero is empty.
#pragma once

#include "base/failure.h"

typedef struct Problems {
    ARRAY(Failure) waiting;
    ARRAY(uint64_t) seen;
} Problems;

void problems_free(Problems *problems);
// `cause` tells apart problems that have the same words, such as two saves of one file.
void problems_add(Problems *problems, uint64_t cause, const Failure *problem);
bool problems_take(Problems *problems, Failure *problem);
