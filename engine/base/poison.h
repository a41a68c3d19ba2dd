// Tells AddressSanitizer which parts of an allocator's own range are in use. Elsewhere, nothing.
#pragma once

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define POISONING 1
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) && !defined(POISONING)
#define POISONING 1
#endif

#ifdef POISONING
#include <sanitizer/asan_interface.h>
#define POISON(start, size) __asan_poison_memory_region(start, size)
#define UNPOISON(start, size) __asan_unpoison_memory_region(start, size)
// Marks a function that may touch poisoned memory.
#define UNCHECKED __attribute__((no_sanitize_address))
#else
#define POISONING 0
#define POISON(start, size) ((void)(start), (void)(size))
#define UNPOISON(start, size) ((void)(start), (void)(size))
#define UNCHECKED
#endif
