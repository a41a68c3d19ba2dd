// Each value is a tag byte and then its contents. A table is a count and that many keys and values.
// Tables are numbered as they are first met, and one that is met again is TAG_REPEAT and its
// number, which is how sharing and cycles survive.
#include "sim/value.h"

#include "base/bytes.h"
#include "script/script.h"
#include "sim/bind/check.h"
#include "sim/bind/color.h"
#include "sim/bind/shape.h"
#include "sim/bind/vec.h"

#include <stdio.h>
#include <string.h>

// Stored in save files: never renumber.
typedef enum Tag {
    TAG_NIL,
    TAG_FALSE,
    TAG_TRUE,
    TAG_INTEGER,
    TAG_FLOAT,
    TAG_STRING,
    TAG_VEC,
    TAG_COLOR,
    TAG_TABLE,
    TAG_REPEAT
} Tag;

enum { STACK_PER_LEVEL = 12 };

typedef struct Encoder {
    lua_State *lua;
    ValueMode mode;
    Buffer *out;
    size_t start;
    int seen; // stack index of a map from each table to its number
    lua_Integer table_count;
    int keys[VALUE_DEPTH_LIMIT]; // stack indices of the keys that lead to the value in hand
} Encoder;

static void put(Encoder *encoder, uint64_t value, size_t bytes) {
    bytes_store(buffer_extend(encoder->out, bytes), value, bytes);
}

static void put_float(Encoder *encoder, double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    put(encoder, bits, 8);
}

static void require_room(Encoder *encoder, size_t more) {
    if (more > VALUE_SIZE_LIMIT || encoder->out->size - encoder->start + more > VALUE_SIZE_LIMIT)
        script_raise(encoder->lua, "the value is over the limit of %d MB", VALUE_SIZE_LIMIT >> 20);
}

static void put_string(Encoder *encoder, const char *text, size_t size) {
    require_room(encoder, size);
    put(encoder, TAG_STRING, 1);
    put(encoder, size, 4);
    buffer_append(encoder->out, text, size);
}

// Raises an error that names the path to the value, such as value.enemies[3].
static _Noreturn void refuse(Encoder *encoder, int index, int depth) {
    lua_State *lua = encoder->lua;
    char place[200] = "value";
    for (int level = 0; level < depth; level++) {
        int key = encoder->keys[level];
        size_t used = strlen(place);
        if (lua_type(lua, key) == LUA_TSTRING)
            snprintf(place + used, sizeof place - used, ".%s", lua_tostring(lua, key));
        else if (lua_type(lua, key) == LUA_TNUMBER)
            snprintf(place + used, sizeof place - used, "[%.14g]", lua_tonumber(lua, key));
        else
            snprintf(place + used, sizeof place - used, "[key]");
    }
    check_fail_value(lua, index, place, "a number, string, boolean, vec, color or table of those");
}

static void encode(Encoder *encoder, int index, int depth);

static void encode_table(Encoder *encoder, int index, int depth) {
    lua_State *lua = encoder->lua;
    if (depth == VALUE_DEPTH_LIMIT)
        script_raise(lua, "the value nests more than %d tables deep", VALUE_DEPTH_LIMIT);
    luaL_checkstack(lua, STACK_PER_LEVEL, NULL);

    // A table that has been written already is referred to by its number.
    int top = lua_gettop(lua);
    lua_pushvalue(lua, index);
    if (lua_rawget(lua, encoder->seen) != LUA_TNIL) {
        put(encoder, TAG_REPEAT, 1);
        put(encoder, (uint64_t)lua_tointeger(lua, -1), 4);
        lua_settop(lua, top);
        return;
    }

    lua_pushvalue(lua, index);
    lua_pushinteger(lua, ++encoder->table_count);
    lua_rawset(lua, encoder->seen);

    // An entity is written as a table of its fields.
    if (lua_istable(lua, index))
        lua_pushvalue(lua, index);
    else
        object_type_of(lua, index)->push_all(lua, index);
    int table = lua_gettop(lua);
    int keys = table + 1;
    int key = table + 2;
    int value = table + 3;
    lua_Integer count = script_push_keys(lua, table);

    put(encoder, TAG_TABLE, 1);
    put(encoder, (uint64_t)count, 4);
    encoder->keys[depth] = key;
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(lua, keys, i);
        lua_pushvalue(lua, -1);
        lua_rawget(lua, table);
        encode(encoder, key, depth + 1);
        encode(encoder, value, depth + 1);
        lua_pop(lua, 2);

        require_room(encoder, 0);
        script_poll(lua);
    }
    lua_settop(lua, top);
}

static void encode_other(Encoder *encoder, int index, int depth) {
    lua_State *lua = encoder->lua;
    const ObjectType *type = object_type(lua, index);
    if (type == &VEC_TYPE) {
        Vec2 v = ((const VecObject *)lua_touserdata(lua, index))->value;
        put(encoder, TAG_VEC, 1);
        put_float(encoder, v.x);
        put_float(encoder, v.y);
    } else if (type == &COLOR_TYPE) {
        put(encoder, TAG_COLOR, 1);
        buffer_append(encoder->out, &((const ColorObject *)lua_touserdata(lua, index))->value,
                      sizeof(Color));
    } else if (encoder->mode == VALUE_EXACT) {
        refuse(encoder, index, depth);
    } else if (type && type->fields) {
        encode_table(encoder, index, depth);
    } else if (type == &SHAPE_TYPE) {
        Buffer text = {0};
        type->describe(lua_touserdata(lua, index), &text);
        put(encoder, TAG_STRING, 1);
        put(encoder, text.size, 4);
        buffer_append(encoder->out, text.data, text.size);
        buffer_free(&text);
    } else {
        const char *name = type ? type->name : luaL_typename(lua, index);
        put_string(encoder, name, strlen(name));
    }
}

static void encode(Encoder *encoder, int index, int depth) {
    lua_State *lua = encoder->lua;
    switch (lua_type(lua, index)) {
    case LUA_TNONE:
    case LUA_TNIL: put(encoder, TAG_NIL, 1); break;
    case LUA_TBOOLEAN: put(encoder, lua_toboolean(lua, index) ? TAG_TRUE : TAG_FALSE, 1); break;
    case LUA_TNUMBER:
        put(encoder, lua_isinteger(lua, index) ? TAG_INTEGER : TAG_FLOAT, 1);
        if (lua_isinteger(lua, index))
            put(encoder, (uint64_t)lua_tointeger(lua, index), 8);
        else
            put_float(encoder, lua_tonumber(lua, index));
        break;
    case LUA_TSTRING:
        put_string(encoder, lua_tostring(lua, index), (size_t)lua_rawlen(lua, index));
        break;
    case LUA_TTABLE:
        if (encoder->mode == VALUE_DESCRIBE && depth == VALUE_DEPTH_LIMIT)
            put_string(encoder, "{...}", 5);
        else
            encode_table(encoder, index, depth);
        break;
    default: encode_other(encoder, index, depth);
    }
}

void value_encode(lua_State *lua, int index, ValueMode mode, Buffer *out) {
    luaL_checkstack(lua, STACK_PER_LEVEL, NULL);
    if (lua_isnone(lua, index))
        lua_pushnil(lua);
    else
        lua_pushvalue(lua, index);
    lua_newtable(lua);
    Encoder encoder = {
        .lua = lua, .mode = mode, .out = out, .start = out->size, .seen = lua_gettop(lua)};
    encode(&encoder, encoder.seen - 1, 0);
    lua_pop(lua, 2);
}

typedef struct Decoder {
    lua_State *lua;
    const char *at, *end;
    bool overran;
    int tables; // stack index of the list of tables so far
    lua_Integer table_count;
} Decoder;

static uint64_t take(Decoder *decoder, int bytes) {
    if (decoder->end - decoder->at < bytes) decoder->overran = true;
    if (decoder->overran) return 0;
    decoder->at += bytes;
    return bytes_load(decoder->at - bytes, (size_t)bytes);
}

static double take_float(Decoder *decoder) {
    uint64_t bits = take(decoder, 8);
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static bool decode(Decoder *decoder, int depth);

static bool decode_table(Decoder *decoder, int depth) {
    lua_State *lua = decoder->lua;
    if (depth == VALUE_DEPTH_LIMIT || !lua_checkstack(lua, STACK_PER_LEVEL)) return false;
    lua_newtable(lua);
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, decoder->tables, ++decoder->table_count);

    for (uint64_t count = take(decoder, 4); count > 0; count--) {
        if (!decode(decoder, depth + 1)) return false;

        // Neither nil nor NaN can be a key. Only NaN differs from itself.
        bool is_nan = !lua_rawequal(lua, -1, -1);
        if (lua_isnil(lua, -1) || is_nan || !decode(decoder, depth + 1)) return false;
        lua_rawset(lua, -3);
    }
    return true;
}

static bool decode_string(Decoder *decoder) {
    uint64_t size = take(decoder, 4);
    if (size > (uint64_t)(decoder->end - decoder->at)) return false;
    lua_pushlstring(decoder->lua, decoder->at, (size_t)size);
    decoder->at += size;
    return true;
}

static bool decode_vec(Decoder *decoder) {
    double x = take_float(decoder);
    double y = take_float(decoder);
    if (!isfinite(x) || !isfinite(y)) return false;
    vec_push(decoder->lua, (Vec2){x, y});
    return true;
}

static bool decode(Decoder *decoder, int depth) {
    lua_State *lua = decoder->lua;
    bool is_valid = true;
    uint64_t tag = take(decoder, 1);
    switch (tag) {
    case TAG_NIL: lua_pushnil(lua); break;
    case TAG_FALSE:
    case TAG_TRUE: lua_pushboolean(lua, tag == TAG_TRUE); break;
    case TAG_INTEGER: lua_pushinteger(lua, (lua_Integer)take(decoder, 8)); break;
    case TAG_FLOAT: lua_pushnumber(lua, take_float(decoder)); break;
    case TAG_STRING: is_valid = decode_string(decoder); break;
    case TAG_VEC: is_valid = decode_vec(decoder); break;
    case TAG_COLOR: {
        uint64_t parts = take(decoder, 4);
        color_push(lua, (Color){(uint8_t)parts, (uint8_t)(parts >> 8), (uint8_t)(parts >> 16),
                                (uint8_t)(parts >> 24)});
        break;
    }
    case TAG_TABLE: is_valid = decode_table(decoder, depth); break;
    case TAG_REPEAT:
        is_valid = lua_rawgeti(lua, decoder->tables, (lua_Integer)take(decoder, 4)) == LUA_TTABLE;
        break;
    default: is_valid = false;
    }
    return is_valid && !decoder->overran;
}

bool value_decode(lua_State *lua, const char **data, const char *end) {
    luaL_checkstack(lua, STACK_PER_LEVEL, NULL);
    lua_newtable(lua);
    Decoder decoder = {.lua = lua, .at = *data, .end = end, .tables = lua_gettop(lua)};
    if (!decode(&decoder, 0)) {
        lua_settop(lua, decoder.tables - 1);
        return false;
    }

    lua_remove(lua, decoder.tables);
    *data = decoder.at;
    return true;
}

void value_open(lua_State *lua) {
    vec_push_module(lua);
    lua_setglobal(lua, "vec");
    color_push_module(lua);
    lua_setglobal(lua, "color");
}
