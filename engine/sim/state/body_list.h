// The lists and counts that a game keeps of its bodies. entities/bodies.h maintains them.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct BodyObject BodyObject;

enum { KIND_NAME_SIZE = 32 };

// A kind that has bodies.
typedef struct KindUse {
    uint32_t count;
    unsigned callbacks;   // of Callback
    BodyObject **members; // as Bodies.ordered, for this kind alone; the kindless have no list
    uint32_t listed, capacity;
    int tag;                   // of its bodies in the physics; 0 for the kindless
    bool was_defined;          // by the top level, before the reload that is under way
    char name[KIND_NAME_SIZE]; // of a variable that holds the kind, for people; or empty
} KindUse;

enum { FIELD_NAME_SLOTS = 256 };

// The bodies' engine fields, hashed by the addresses of their names.
typedef struct FieldNames {
    const void *addresses[FIELD_NAME_SLOTS];
    uint8_t fields[FIELD_NAME_SLOTS];
} FieldNames;

typedef struct Bodies {
    BodyObject **ordered; // by creation; a removed one stays until the next bodies_compact
    uint32_t count, capacity, removed;
    KindUse kindless;
    unsigned kind_callbacks; // those that any kind in use has
    uint32_t with_callbacks; // bodies with an `update` or `draw` of their own
    uint32_t with_extras;
    uint64_t tags_given; // to kinds; from QUERY_TAGS on they share
    int layer_count;
    bool any_shaded;        // a body has been given a shader
    bool has_departed;      // SLOT_REMOVED is not empty
    bool has_unnamed_kinds; // declared since SLOT_KIND_NAMES was filled
    bool has_derived_kinds; // one has been made from another
    FieldNames field_names;
} Bodies;
