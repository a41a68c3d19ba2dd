#include "sim/media/shader.h"

#include "sim/bind/check.h"
#include "sim/media/asset.h"

static bool is_shader(Sim *sim, const Blob *blob, Failure *failure) {
    return media_glsl(sim->media, blob, failure) != NULL;
}

Glsl *shader_check(lua_State *lua, int index) {
    Failure failure;
    if (lua_type(lua, index) != LUA_TSTRING)
        check_fail_value(lua, index, "the shader", "the path of a GLSL file");
    return media_glsl(sim_of(lua)->media, asset_check(lua, index, is_shader), &failure);
}
