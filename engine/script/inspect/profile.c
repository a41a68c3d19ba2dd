// The sampling profiler: the watchdog's beat, counted against the user's nearest function.
#include "script/inspect/profile.h"
#include "script/inspect.h"
#include "script/vm/frame.h"

#include <stdlib.h>
#include <string.h>

struct Profile {
    ARRAY(ScriptCost) costs;
};

static ScriptCost *find_cost(Profile *profile, const lua_Debug *frame) {
    for (size_t i = 0; i < profile->costs.count; i++) {
        ScriptCost *cost = &profile->costs.items[i];
        if (cost->line == frame->linedefined && strcmp(cost->file, frame->source + 1) == 0)
            return cost;
    }

    ScriptCost *cost = ARRAY_PUSH(profile->costs);
    *cost = (ScriptCost){.line = frame->linedefined};
    snprintf(cost->file, sizeof cost->file, "%s", frame->source + 1);
    frame_name_function(frame, cost->function, sizeof cost->function);
    return cost;
}

void profile_sample(lua_State *lua, int level) {
    Script *script = script_of(lua);
    double seconds = script->watchdog.sampled / 1000.0;
    script->watchdog.sampled = 0;
    lua_Debug frame;
    if (frame_find_users(lua, level, &frame))
        find_cost(script->profile, &frame)->seconds += seconds;
}

void script_profile(Script *script, bool enabled) {
    script->watchdog.sampling = enabled;
    if (!enabled) return;

    if (!script->profile) script->profile = memory_zeroed(sizeof *script->profile);
    script->profile->costs.count = 0;
}

void profile_free(Profile *profile) {
    if (profile) free(profile->costs.items);
    free(profile);
}

static int costlier_first(const void *a, const void *b) {
    double first = ((const ScriptCost *)a)->seconds;
    double second = ((const ScriptCost *)b)->seconds;
    return (first < second) - (first > second);
}

const ScriptCost *script_costs(Script *script, size_t *count) {
    Profile *profile = script->profile;
    *count = profile ? profile->costs.count : 0;
    if (!profile) return NULL;

    if (*count > 1) qsort(profile->costs.items, *count, sizeof(ScriptCost), costlier_first);
    return profile->costs.items;
}
