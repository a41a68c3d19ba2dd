#include "sim/maps/objects.h"

#include "base/suggest.h"
#include "base/utf8.h"
#include "script/table.h"
#include "sim/bind/check.h"
#include "sim/bind/json.h"
#include "sim/bind/vec.h"
#include "sim/entities/bodies.h"
#include "sim/entities/body_spawn.h"
#include "sim/entities/made.h"
#include "sim/entities/typo_warnings.h"
#include "sim/game/notes.h"
#include "sim/maps/plan.h"

#include <jansson.h>
#include <string.h>

static Vec2 object_pos(const LiveMap *map, const MapObject *object) {
    return game_clamp_point(vec2_add(live_map_layer_origin(map, object->layer), object->center));
}

static void push_id(lua_State *lua, const MapObject *object) {
    if (object->iid)
        lua_pushstring(lua, object->iid);
    else
        lua_pushinteger(lua, object->id);
}

static void push_points(lua_State *lua, const LiveMap *map, const MapObject *object) {
    Vec2 origin = live_map_layer_origin(map, object->layer);
    lua_createtable(lua, (int)object->outline.count, 0);
    for (uint32_t i = 0; i < object->outline.count; i++) {
        vec_push(lua, vec2_add(origin, object->outline.points[i]));
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
}

static void push_object(lua_State *lua, const LiveMap *live, const MapObject *data) {
    static const char *const SHAPES[] = {"point", "rectangle", "ellipse", "polygon", "polyline"};
    lua_createtable(lua, 0, 11);
    push_id(lua, data);
    lua_setfield(lua, -2, "id");
    table_set_text(lua, "name", data->name);
    table_set_text(lua, "class", data->class);
    table_set_text(lua, "layer", live->plan->data->layers[data->layer].name);
    table_set_text(lua, "shape", SHAPES[data->outline.shape]);
    vec_set_field(lua, "pos", object_pos(live, data));
    vec_set_field(lua, "size", data->size);
    table_set_number(lua, "angle", data->angle);
    json_push_properties(lua, data->properties, live_map_origin(live));
    lua_setfield(lua, -2, "properties");

    if (data->stamp) table_set_integer(lua, "tile", data->stamp->tile);
    if (data->text) table_set_text(lua, "text", data->text->text);
    if (data->outline.shape >= MAP_POLYGON) {
        push_points(lua, live, data);
        lua_setfield(lua, -2, "points");
    }
}

// Adds the cells of a text map that were written with a character to the list on top of the stack.
static void list_marks(lua_State *lua, const LiveMap *map, const char *class) {
    const char *rest = class;
    const char *end = class + strlen(class);
    uint32_t character = rest < end ? utf8_decode(&rest, end) : 0;
    if (character == 0 || rest != end) return;

    const MapLayer *grid = map->plan->data->layers;
    int list = lua_gettop(lua);
    for (int cell = 0; cell < grid->columns * grid->rows; cell++) {
        if (grid->cells[cell] != character) continue;

        int row = cell / grid->columns;
        Vec2 place = {cell % grid->columns + 0.5, row + 0.5};
        MapObject mark = {.id = map->plan->data->object_count + 1 + (uint32_t)cell,
                          .name = "",
                          .class = class,
                          .center = vec2_scale(place, grid->cell_size.x),
                          .size = grid->cell_size,
                          .outline = {.shape = MAP_RECTANGLE}};
        push_object(lua, map, &mark);
        table_append(lua, list);
    }
}

// "Door" and "DoorKey" are two classes, and so are "Boss1" and "Boss2".
static bool could_be_misspelt(const char *class, const char *other) {
    size_t length = strlen(class);
    size_t other_length = strlen(other);
    return length <= other_length + 1 && other_length <= length + 1 &&
           !strpbrk(class, "0123456789");
}

// A level may rightly lack a class, so only what looks like a mistake gets a warning.
static void warn_of_absent_class(lua_State *lua, const MapData *data, const char *class) {
    if (!typo_warnings_is_first(lua, "a map's class", class)) return;

    Suggestion suggestion = suggest_begin(class);
    const char *sort = NULL;
    for (uint32_t i = 0; i < data->object_count; i++) {
        const MapObject *object = &data->objects[i];
        if (strcmp(object->class, class) == 0) return;
        if (strcmp(object->name, class) == 0) sort = "an object";
        if (strcmp(data->layers[object->layer].name, class) == 0) sort = "a layer";
        if (could_be_misspelt(class, object->class)) suggest_offer(&suggestion, object->class);
    }

    if (suggestion.best)
        game_warn(lua, "the map has no object of class '%s'; did you mean '%s'?", class,
                  suggestion.best);
    else if (sort)
        game_warn(lua,
                  "the map has no object of class '%s', which is the name of %s; set each object's "
                  "Class (Type, before Tiled 1.9)",
                  class, sort);
}

void map_objects_push(lua_State *lua, const LiveMap *map, const char *class) {
    const MapData *data = map->plan->data;
    lua_newtable(lua);
    int list = lua_gettop(lua);
    for (uint32_t i = 0; i < data->object_count; i++) {
        if (class && strcmp(data->objects[i].class, class) != 0) continue;
        push_object(lua, map, &data->objects[i]);
        table_append(lua, list);
    }
    if (!class || !class[0] || lua_rawlen(lua, list) > 0) return;

    if (map->plan->text_key)
        list_marks(lua, map, class);
    else
        warn_of_absent_class(lua, data, class);
}

static bool is_called(const MapObject *object, const char *name) {
    return strcmp(object->name, name) == 0 || (object->iid && strcmp(object->iid, name) == 0);
}

void map_objects_push_one(lua_State *lua, const LiveMap *map, int key) {
    const MapData *data = map->plan->data;
    const char *name = lua_type(lua, key) == LUA_TSTRING ? lua_tostring(lua, key) : NULL;
    lua_Integer id = name ? 0 : lua_tointeger(lua, key);
    for (uint32_t i = 0; i < data->object_count; i++) {
        const MapObject *object = &data->objects[i];
        if (name ? name[0] && is_called(object, name) : !object->iid && object->id == id) {
            push_object(lua, map, object);
            return;
        }
    }
    lua_pushnil(lua);
}

// A text map's objects say nothing that the legend does not, and their ids do not outlast an edit.
// A property or a kind's field that is called `object` is the scene's own.
static bool takes_its_object(lua_State *lua, const LiveMap *map, const MapObject *object,
                             int kind) {
    if (map->plan->text_key || json_object_get(object->properties, "object")) return false;
    if (!kind_get(lua, kind, "object")) return true;
    lua_pop(lua, 1);
    return false;
}

// Pushes what an object's body is given.
static int push_fields(lua_State *lua, const LiveMap *map, const MapObject *object, int kind) {
    json_push_properties(lua, object->properties, live_map_origin(map));
    if (takes_its_object(lua, map, object, kind)) {
        push_object(lua, map, object);
        lua_setfield(lua, -2, "object");
    }
    vec_set_field(lua, "pos", object_pos(map, object));
    if (object->angle != 0) table_set_number(lua, "angle", object->angle);
    return lua_gettop(lua);
}

static int check_fields(lua_State *lua) {
    body_check_fields(lua, 1, 2);
    return 0;
}

// Pushes the new body. A property that does not suit is blamed on its object.
static void spawn(lua_State *lua, int map, const MapObject *object, int kind) {
    const LiveMap *live = lua_touserdata(lua, map);
    int fields = push_fields(lua, live, object, kind);
    lua_getiuservalue(lua, map, MAP_PLAN);
    const char *path = plan_path(lua, lua_gettop(lua));
    push_id(lua, object);
    const char *label =
        lua_pushfstring(lua, "%s, %s %s", path ? path : "", object->class, lua_tostring(lua, -1));

    if (object->properties) {
        lua_pushvalue(lua, fields);
        lua_pushvalue(lua, kind);
        const char *problem = check_attempt(lua, check_fields, 2);
        if (problem) script_raise(lua, "%s: %s", label, problem);
    }

    // An id from an editor lasts through edits, so the layout can match bodies by it.
    Game *game = game_of(lua);
    bool has_id = path && (object->iid || object->id > 0);
    uint64_t outer = made_set_key(game, has_id ? hash_of(label, strlen(label)) + live->serial
                                               : game->layout.key);
    body_spawn(lua, fields, kind);
    made_set_key(game, outer);
    lua_replace(lua, fields);
    lua_settop(lua, fields);
}

// Gives the map a new list of bodies. Pushes that, and then its kinds.
static void begin_spawning(lua_State *lua, int map) {
    lua_newtable(lua);
    lua_pushvalue(lua, -1);
    lua_setiuservalue(lua, map, MAP_BODIES);
    lua_getiuservalue(lua, map, MAP_PLAN);
    lua_getiuservalue(lua, -1, PLAN_KINDS);
    lua_remove(lua, -2);
}

static void review_classes(lua_State *lua, const MapData *data, int kinds) {
    lua_Integer count = script_push_keys(lua, kinds);
    for (lua_Integer i = 1; i <= count; i++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, -1, i);
        warn_of_absent_class(lua, data, lua_tostring(lua, -1));
    }
    lua_pop(lua, 1);
}

void map_objects_spawn(lua_State *lua, int map) {
    const LiveMap *live = lua_touserdata(lua, map);
    const MapData *data = live->plan->data;
    int top = lua_gettop(lua);
    begin_spawning(lua, map);
    if (!live->plan->text_key) review_classes(lua, data, top + 2);

    // A kind's `init` may remove the map.
    for (uint32_t i = 0; i < data->object_count && live->alive; i++, lua_settop(lua, top + 2)) {
        if (lua_getfield(lua, top + 2, data->objects[i].class) == LUA_TNIL) continue;
        spawn(lua, map, &data->objects[i], top + 3);
        lua_rawseti(lua, top + 1, (lua_Integer)i + 1);
    }
    lua_settop(lua, top);
}

static void remove_listed(lua_State *lua, int bodies) {
    lua_Integer count = script_push_keys(lua, bodies);
    for (lua_Integer i = 1; i <= count; i++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, -1, i);
        lua_rawget(lua, bodies);
        bodies_remove(lua, -1);
    }
    lua_pop(lua, 1);
}

void map_objects_remove(lua_State *lua, int map) {
    lua_getiuservalue(lua, map, MAP_BODIES);
    remove_listed(lua, lua_gettop(lua));
    lua_pop(lua, 1);
}

static bool is_same_property(const MapObject *a, const MapObject *b, const char *name) {
    const json_t *first = json_object_get(a->properties, name);
    const json_t *second = json_object_get(b->properties, name);
    return first == second || json_equal(first, second);
}

// Gives the body on top of the stack what has been edited in its object, and nothing else.
static void follow_object(lua_State *lua, const LiveMap *map, const LiveMap *old_map,
                          const MapObject *object, const MapObject *old, int kind) {
    int body = lua_gettop(lua);
    if (!body_is_alive(lua_touserdata(lua, body))) return;

    int edits = push_fields(lua, map, object, kind);
    if (object->angle != old->angle) table_set_number(lua, "angle", object->angle);
    const char *name;
    json_t *value;
    json_object_foreach(object->properties, name, value) {
        if (!is_same_property(object, old, name)) continue;
        lua_pushnil(lua);
        lua_setfield(lua, edits, name);
    }
    json_object_foreach(old->properties, name, value) {
        if (json_object_get(object->properties, name) || json_is_null(value)) continue;

        // A property that is deleted goes back to the kind's value.
        lua_pushstring(lua, name);
        lua_pushnil(lua);
        entity_set_own(lua, body);
        if (kind_get(lua, kind, name)) lua_setfield(lua, edits, name);
    }

    lua_pushnil(lua);
    if (vec2_equal(object_pos(map, object), object_pos(old_map, old)))
        lua_setfield(lua, edits, "pos");
    lua_pushnil(lua);
    if (object->angle == old->angle) lua_setfield(lua, edits, "angle");
    entity_assign_all(lua, body, edits);
    lua_settop(lua, body);
}

// Pushes a table of 1 + the index of each object, by its id.
static void push_index(lua_State *lua, const MapData *data) {
    lua_newtable(lua);
    for (uint32_t i = 0; i < data->object_count; i++) {
        push_id(lua, &data->objects[i]);
        lua_pushinteger(lua, (lua_Integer)i + 1);
        lua_rawset(lua, -3);
    }
}

void map_objects_follow(lua_State *lua, int map, const LiveMap *old) {
    const LiveMap *live = lua_touserdata(lua, map);
    const MapData *data = live->plan->data;
    int top = lua_gettop(lua);
    enum { OLD_BODIES = 1, INDEX, BODIES, KINDS, KIND };
    lua_getiuservalue(lua, map, MAP_BODIES);
    push_index(lua, old->plan->data);
    begin_spawning(lua, map);

    for (uint32_t i = 0; i < data->object_count && live->alive; i++, lua_settop(lua, top + KINDS)) {
        const MapObject *object = &data->objects[i];
        if (lua_getfield(lua, top + KINDS, object->class) == LUA_TNIL) continue;

        push_id(lua, object);
        lua_rawget(lua, top + INDEX);
        lua_Integer place = lua_tointeger(lua, -1);
        const MapObject *before = place ? &old->plan->data->objects[place - 1] : NULL;
        if (before && strcmp(before->class, object->class) == 0 &&
            lua_rawgeti(lua, top + OLD_BODIES, place) != LUA_TNIL) {
            lua_pushnil(lua);
            lua_rawseti(lua, top + OLD_BODIES, place);
            follow_object(lua, live, old, object, before, top + KIND);
        } else {
            spawn(lua, map, object, top + KIND);
        }
        lua_rawseti(lua, top + BODIES, (lua_Integer)i + 1);
    }
    remove_listed(lua, top + OLD_BODIES);
    lua_settop(lua, top);
}
