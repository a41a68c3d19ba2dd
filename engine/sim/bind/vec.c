#include "sim/bind/vec.h"

#include "base/math/maths.h"
#include "script/direct.h"
#include "script/reads.h"
#include "sim/bind/check.h"

#include <float.h>

static void describe(const void *object, Buffer *text) {
    Vec2 v = ((const VecObject *)object)->value;
    // Adding zero turns -0 into 0.
    buffer_printf(text, "vec(%.14g, %.14g)", v.x + 0.0, v.y + 0.0);
}

static void hash(const void *object, Hasher *hasher) {
    hash_bytes(hasher, &((const VecObject *)object)->value, sizeof(Vec2));
}

const ObjectType VEC_TYPE = {
    .name = "vec",
    .size = sizeof(VecObject),
    .describe = describe,
    .hash = hash,
};

// Scenes make these by the million, so this does object_new's work without its generality. `model`
// is the index of another vec, or of their metatable.
static inline void push_like(lua_State *lua, int model, Vec2 value) {
    if (!isfinite(value.x) || !isfinite(value.y))
        script_raise(lua, "this makes a vec that is not finite, as dividing by zero does");
    *(VecObject *)direct_new_userdata(lua, sizeof(VecObject), model) =
        (VecObject){.type = &VEC_TYPE, .value = value};
}

void vec_push(lua_State *lua, Vec2 value) {
    object_push_metatable(lua, &VEC_TYPE);
    push_like(lua, -1, value);
    direct_replace_previous(lua);
}

void vec_push_with(lua_State *lua, Vec2 value, int metatable) {
    push_like(lua, metatable, value);
}

// object_test, without a call.
static inline const VecObject *test_vec(lua_State *lua, int index) {
    const VecObject *object = direct_userdata(lua, index);
    return object && object->type == &VEC_TYPE ? object : NULL;
}

static inline Vec2 any_vec(lua_State *lua, int index, const char *what) {
    const VecObject *object = test_vec(lua, index);
    if (!object) check_fail_value(lua, index, what, "a vec");
    return object->value;
}

Vec2 vec_check_within(lua_State *lua, int index, const char *what, double limit) {
    Vec2 v = any_vec(lua, index, what);
    if (fabs(v.x) > limit || fabs(v.y) > limit)
        script_raise(lua, "%s must be within %g each way, not vec(%g, %g)", what, limit, v.x, v.y);
    return v;
}

Vec2 vec_check(lua_State *lua, int index, const char *what) {
    return vec_check_within(lua, index, what, CHECK_LIMIT);
}

Vec2 vec_check_position(lua_State *lua, int *index, const char *what) {
    int first = *index;
    if (test_vec(lua, first)) {
        *index = first + 1;
        return vec_check(lua, first, what);
    }

    if (lua_type(lua, first) != LUA_TNUMBER)
        check_fail_value(lua, first, what, "a vec or two numbers");
    double x = check_number(lua, first, "x");
    double y = check_number(lua, first + 1, "y");
    *index = first + 2;
    return (Vec2){x, y};
}

const Vec2 *vec_check_points(lua_State *lua, int list, Buffer *points, size_t *count) {
    check_table(lua, list, "the points");
    buffer_resize(points, 0);

    int top = lua_gettop(lua);
    lua_Unsigned length = lua_rawlen(lua, list);
    for (lua_Unsigned next = 1; next <= length;) {
        // A point is one item or two. Push two, and see how many of them it takes.
        lua_rawgeti(lua, list, (lua_Integer)next);
        lua_rawgeti(lua, list, (lua_Integer)next + 1);
        if (next == length && lua_type(lua, top + 1) == LUA_TNUMBER)
            script_raise(lua, "the last point has an x but no y");

        int index = top + 1;
        Vec2 point = vec_check_position(lua, &index, "each point");
        buffer_append(points, &point, sizeof point);

        next += (lua_Unsigned)(index - top - 1);
        lua_settop(lua, top);
    }

    *count = points->size / sizeof(Vec2);
    return (const Vec2 *)(void *)points->data;
}

void vec_set_field(lua_State *lua, const char *name, Vec2 value) {
    vec_push(lua, value);
    lua_setfield(lua, -2, name);
}

// Returns a new vec to Lua. The quickest way to its metatable is from the vec at `operand`.
static inline int return_vec_like(lua_State *lua, int operand, Vec2 value) {
    push_like(lua, operand, value);
    return 1;
}

static inline int return_vec(lua_State *lua, Vec2 value) {
    return return_vec_like(lua, 1, value);
}

static int return_number(lua_State *lua, double value) {
    lua_pushnumber(lua, value);
    return 1;
}

// Any finite number. It calls check_range only to raise the error.
static inline double any_number(lua_State *lua, int index, const char *what) {
    double number = direct_number(lua, index);
    return isfinite(number) ? number : check_range(lua, index, what, -DBL_MAX, DBL_MAX);
}

static inline Vec2 self(lua_State *lua) {
    const VecObject *object = test_vec(lua, 1);
    if (!object) object = object_self(lua, &VEC_TYPE); // raises the error
    return object->value;
}

static Vec2 other(lua_State *lua) {
    return any_vec(lua, 2, "the argument");
}

// A square may overflow or vanish where the length does not: a damped velocity gets that small.
static double length_of(Vec2 v) {
    double squared = vec2_length2(v);
    if (squared > 1e-290 && squared < 1e290) return sqrt(squared);

    // Bring it into range first. Scaling by a power of two is exact.
    double scale = squared < 1 ? 0x1p600 : 0x1p-600;
    return vec2_length(vec2_scale(v, scale)) / scale;
}

static Vec2 direction_of(Vec2 v) {
    double length = length_of(v);
    return length > 0 ? (Vec2){v.x / length, v.y / length} : (Vec2){0, 0};
}

// The module's __call, so argument 1 is the module. Its upvalue is the metatable of vecs.
static int vec_new(lua_State *lua) {
    double x = any_number(lua, 2, "x");
    double y = any_number(lua, 3, "y");
    vec_push_with(lua, (Vec2){x, y}, lua_upvalueindex(1));
    return 1;
}

static int vec_polar(lua_State *lua) {
    Vec2 direction = maths_direction(any_number(lua, 1, "the angle"));
    double length = check_optional(lua, 2, "the length", -DBL_MAX, DBL_MAX, 1);
    vec_push(lua, vec2_scale(direction, length));
    return 1;
}

// Its upvalue is the table of methods. lua_tolstring turns a number key into a string in place,
// which is harmless, since no method has such a name.
static int vec_index(lua_State *lua) {
    size_t size = 0;
    const char *key = lua_tolstring(lua, 2, &size);
    if (size == 1 && (*key == 'x' || *key == 'y')) {
        Vec2 v = ((const VecObject *)lua_touserdata(lua, 1))->value;
        return return_number(lua, *key == 'x' ? v.x : v.y);
    }
    lua_rawget(lua, lua_upvalueindex(1));
    return 1;
}

static int vec_assign(lua_State *lua) {
    const char *key = lua_type(lua, 2) == LUA_TSTRING && *lua_tostring(lua, 2) == 'y' ? "y" : "x";
    script_raise(lua, "a vec cannot be changed: set body.%s or body.v%s, or assign a new vec(x, y)",
                 key, key);
}

static int vec_add(lua_State *lua) {
    Vec2 a = any_vec(lua, 1, "what is added to a vec");
    return return_vec(lua, vec2_add(a, any_vec(lua, 2, "what is added to a vec")));
}

static int vec_subtract(lua_State *lua) {
    Vec2 a = any_vec(lua, 1, "what a vec is subtracted from");
    return return_vec(lua, vec2_sub(a, any_vec(lua, 2, "what is subtracted from a vec")));
}

// Reads the operands of * or /, where a number stands for both components. Returns the stack index
// of one that is a vec.
static inline int read_factors(lua_State *lua, Vec2 factors[2]) {
    int operand = 1;
    for (int index = 1; index <= 2; index++) {
        const VecObject *object = test_vec(lua, index);
        if (object) {
            factors[index - 1] = object->value;
            operand = index;
        } else {
            double number = any_number(lua, index, "what a vec is scaled by");
            factors[index - 1] = (Vec2){number, number};
        }
    }
    return operand;
}

static int vec_multiply(lua_State *lua) {
    Vec2 v[2];
    int operand = read_factors(lua, v);
    return return_vec_like(lua, operand, (Vec2){v[0].x * v[1].x, v[0].y * v[1].y});
}

static int vec_divide(lua_State *lua) {
    Vec2 v[2];
    int operand = read_factors(lua, v);
    return return_vec_like(lua, operand, (Vec2){v[0].x / v[1].x, v[0].y / v[1].y});
}

// Subtracted from zero, so that a component of 0 does not become -0.
static int vec_negate(lua_State *lua) {
    return return_vec(lua, vec2_sub((Vec2){0, 0}, self(lua)));
}

static int vec_equal(lua_State *lua) {
    const VecObject *a = test_vec(lua, 1);
    const VecObject *b = test_vec(lua, 2);
    lua_pushboolean(lua, a && b && a->value.x == b->value.x && a->value.y == b->value.y);
    return 1;
}

static int vec_concatenate(lua_State *lua) {
    for (int index = 1; index <= 2; index++) {
        if (!lua_isstring(lua, index))
            any_vec(lua, index, "what is joined to a vec, if not a string,");
        luaL_tolstring(lua, index, NULL);
    }
    lua_concat(lua, 2);
    return 1;
}

static int vec_length(lua_State *lua) {
    return return_number(lua, length_of(self(lua)));
}

static int vec_length2(lua_State *lua) {
    return return_number(lua, vec2_length2(self(lua)));
}

static int vec_normalized(lua_State *lua) {
    return return_vec(lua, direction_of(self(lua)));
}

static int vec_perpendicular(lua_State *lua) {
    return return_vec(lua, vec2_perpendicular(self(lua)));
}

static int vec_distance(lua_State *lua) {
    Vec2 v = self(lua);
    return return_number(lua, length_of(vec2_sub(v, other(lua))));
}

static int vec_dot(lua_State *lua) {
    Vec2 v = self(lua);
    return return_number(lua, vec2_dot(v, other(lua)));
}

static int vec_cross(lua_State *lua) {
    Vec2 v = self(lua);
    return return_number(lua, vec2_cross(v, other(lua)));
}

// Adding zero turns -0 into 0, so that straight left is always pi and a zero vec gives 0.
static int vec_angle(lua_State *lua) {
    Vec2 v = self(lua);
    return return_number(lua, maths_atan2(v.y + 0.0, v.x + 0.0));
}

static int vec_rotated(lua_State *lua) {
    Vec2 v = self(lua);
    return return_vec(lua, vec2_rotate(v, maths_direction(any_number(lua, 2, "the angle"))));
}

static int vec_lerp(lua_State *lua) {
    Vec2 from = self(lua);
    Vec2 to = other(lua);
    double t = any_number(lua, 3, "the share");

    // from + (to - from) can miss `to` by a rounding error.
    return return_vec(lua, t == 1 ? to : vec2_lerp(from, to, t));
}

static int vec_reflect(lua_State *lua) {
    Vec2 v = self(lua);
    Vec2 normal = direction_of(other(lua));
    return return_vec(lua, vec2_add_scaled(v, normal, -2 * vec2_dot(v, normal)));
}

static int vec_limited(lua_State *lua) {
    Vec2 v = self(lua);
    double most = check_range(lua, 2, "the length", 0, DBL_MAX);
    double length = length_of(v);
    if (length > most) return return_vec(lua, vec2_scale(v, most / length));
    lua_settop(lua, 1);
    return 1;
}

static int vec_unpack(lua_State *lua) {
    Vec2 v = self(lua);
    lua_pushnumber(lua, v.x);
    lua_pushnumber(lua, v.y);
    return 2;
}

Vec2 vec_check_scale(lua_State *lua, int index) {
    if (test_vec(lua, index)) return vec_check(lua, index, "scale");
    if (lua_type(lua, index) != LUA_TNUMBER)
        check_fail_value(lua, index, "scale", "a number or a vec");
    double factor = check_number(lua, index, "scale");
    return (Vec2){factor, factor};
}

void vec_push_module(lua_State *lua) {
    static const luaL_Reg METAMETHODS[] = {
        {"__index", vec_index},
        {"__newindex", vec_assign},
        {"__add", vec_add},
        {"__sub", vec_subtract},
        {"__mul", vec_multiply},
        {"__div", vec_divide},
        {"__unm", vec_negate},
        {"__eq", vec_equal},
        {"__concat", vec_concatenate},
        {0},
    };
    static const luaL_Reg METHODS[] = {
        {"length", vec_length},     {"length2", vec_length2},
        {"distance", vec_distance}, {"normalized", vec_normalized},
        {"dot", vec_dot},           {"cross", vec_cross},
        {"angle", vec_angle},       {"rotated", vec_rotated},
        {"lerp", vec_lerp},         {"reflect", vec_reflect},
        {"limited", vec_limited},   {"perpendicular", vec_perpendicular},
        {"unpack", vec_unpack},     {0},
    };

    object_register(lua, &VEC_TYPE, METAMETHODS, METHODS);
    object_push_metatable(lua, &VEC_TYPE);
    object_push_members(lua, &VEC_TYPE);
    lua_rawseti(lua, -2, DIRECT_METHODS);
    reads_set_value_type(lua);
    lua_pop(lua, 1);

    // The module.
    lua_newtable(lua);
    lua_pushcfunction(lua, vec_polar);
    lua_setfield(lua, -2, "polar");

    // Its metatable, which makes it callable.
    lua_newtable(lua);
    object_push_metatable(lua, &VEC_TYPE);
    lua_pushcclosure(lua, vec_new, 1);
    lua_setfield(lua, -2, "__call");

    // vec.zero is reached through __index. In the module itself it would enter every game's hash.
    lua_newtable(lua);
    vec_push(lua, (Vec2){0, 0});
    lua_setfield(lua, -2, "zero");
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, -2);
}
