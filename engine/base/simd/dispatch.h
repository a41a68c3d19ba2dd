// Chooses between the two builds of a table of kernels, the loops that are written with lane.h.
//
// A folder's kernels_table.h defines its table as LANE_BUILD(name). Its kernels.c and
// kernels_avx2.c both include that, which compiles the same source at each width. Both builds give
// the same bits.
#pragma once

// Arrays are laid out and padded for this many lanes, whatever the CPU has.
enum { KERNEL_BATCH = 8 };

#ifdef __AVX2__
#define LANE_BUILD(name) name##_avx2
#else
#define LANE_BUILD(name) name##_portable
#endif

// The address of the AVX2 build if `wide` is true and the CPU runs it, or else of the portable one.
#ifdef ORRERY_HAVE_AVX2
#define LANE_CHOOSE(name, wide)                                                                    \
    ((wide) && __builtin_cpu_supports("avx2") ? &name##_avx2 : &name##_portable)
#else
#define LANE_CHOOSE(name, wide) ((void)(wide), &name##_portable)
#endif
