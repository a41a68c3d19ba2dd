// Address ranges from the system, which cost memory only where they are touched.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// NULL on failure.
void *pages_reserve(size_t size);
// Makes a span usable, which it then stays. False if the system cannot promise the memory.
bool pages_commit(void *start, size_t size);
void pages_release(void *start, size_t size);
// Gives back the memory behind the whole pages of a span. Their contents become unspecified.
void pages_discard(void *start, size_t size);
