// The sampling profiler: the watchdog's beat, counted against the user's nearest function.
#include "script/inspect.h"
#include "script/vm/state.h"

#include <stdlib.h>
#include <string.h>

static ScriptCost *find_cost(Script *script, const lua_Debug *frame) {
    for (size_t i = 0; i < script->costs.count; i++) {
        ScriptCost *cost = &script->costs.items[i];
        if (cost->line == frame->linedefined && strcmp(cost->file, frame->source + 1) == 0)
            return cost;
    }
    ScriptCost *cost = ARRAY_PUSH(script->costs);
    *cost = (ScriptCost){.line = frame->linedefined};
    snprintf(cost->file, sizeof cost->file, "%s", frame->source + 1);
    report_name_function(frame, cost->function, sizeof cost->function);
    return cost;
}

void profile_sample(lua_State *lua, int level) {
    Script *script = script_of(lua);
    double seconds = script->watchdog.sampled / 1000.0;
    script->watchdog.sampled = 0;
    lua_Debug frame;
    if (report_find_user_frame(lua, level, &frame)) find_cost(script, &frame)->seconds += seconds;
}

void script_profile(Script *script, bool enabled) {
    script->watchdog.sampling = enabled;
    if (enabled) script->costs.count = 0;
}

static int costlier_first(const void *a, const void *b) {
    double first = ((const ScriptCost *)a)->seconds, second = ((const ScriptCost *)b)->seconds;
    return (first < second) - (first > second);
}

const ScriptCost *script_costs(Script *script, size_t *count) {
    *count = script->costs.count;
    if (*count > 1) qsort(script->costs.items, *count, sizeof(ScriptCost), costlier_first);
    return script->costs.items;
}
