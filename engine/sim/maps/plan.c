#include "sim/maps/plan.h"

#include "sim/bind/check.h"
#include "sim/bind/vec.h"

#include <string.h>

// Tiles up to this size are taken for pixel art.
#define PIXEL_ART_SIZE 32.0
// It leaves room for the largest map within the physics' coordinates.
#define POS_LIMIT 1e8

MapPlan *plan_push_copy(lua_State *lua, const MapPlan *wanted) {
    size_t count = plan_role_count(wanted->data);
    MapPlan *plan = lua_newuserdatauv(lua, sizeof *plan + count, PLAN_VALUES);
    *plan = *wanted;
    memset(plan->roles, 0, count);
    return plan;
}

MapPlan *plan_push(lua_State *lua, const MapData *data, int options) {
    MapPlan wanted = {.data = data,
                      .z = -1,
                      .pixel_art = data->cell_size.y <= PIXEL_ART_SIZE,
                      .background = true};
    if (check_option(lua, options, "pos")) {
        wanted.pos = vec_check_within(lua, -1, "pos", POS_LIMIT);
        lua_pop(lua, 1);
    }
    wanted.z = check_option_range(lua, options, "z", -CHECK_LIMIT, CHECK_LIMIT, wanted.z);
    wanted.pixel_art = check_option_boolean(lua, options, "pixel_art", wanted.pixel_art);
    wanted.background = check_option_boolean(lua, options, "background", wanted.background);

    return plan_push_copy(lua, &wanted);
}
