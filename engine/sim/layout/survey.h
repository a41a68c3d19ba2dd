// The signatures of all that one run of a layout made, by sort and then in order of creation. It is
// one block of plain data, so it can be copied out of a game that is about to be thrown away.
#pragma once

#include "sim/game/game.h"
#include "sim/layout/things.h"

struct Survey {
    uint32_t starts[SORT_COUNT + 1]; // of each sort, and then the count
    Signature items[];
};

static inline size_t survey_size(size_t count) {
    return sizeof(Survey) + count * sizeof(Signature);
}
static inline uint32_t survey_count(const Survey *survey) {
    return survey->starts[SORT_COUNT];
}
static inline Signatures survey_of_sort(Survey *survey, Sort sort) {
    return (Signatures){survey->items + survey->starts[sort],
                        survey->starts[sort + 1] - survey->starts[sort]};
}

// A survey that is being taken. Its lists, at stack indices, run parallel to its items, from 1.
typedef struct Surveyor {
    ScriptRerun *rerun;
    Survey *survey;
    int things, fields;
} Surveyor;

// Pushes an empty survey, with room for all in SLOT_MADE, and its two lists.
Surveyor survey_begin(ScriptRerun *rerun);
// Adds those of a sort that the layout has not itself removed. Take the sorts in order, and
// identify the things of each before the next.
void survey_add(const Surveyor *surveyor, Sort sort);

// Pops a survey and a list of its things, as the game's record of what its layout has made.
void survey_keep(lua_State *lua);
// Makes that record of all in SLOT_MADE. `rerun` was begun before the layout ran.
void survey_record(ScriptRerun *rerun);
