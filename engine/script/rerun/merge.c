// The three-way merge of script/rerun.h. One breadth-first walk both notes the facts and merges by
// them, so that the old and the new run give each table the same name.
#include "script/rerun/merge.h"

#include "script/program/loader.h"
#include "script/rerun/holder.h"
#include "script/vm/serial.h"

#include <stdlib.h>

enum { RECORD_SIZE_LIMIT = 32, LEAST_FACTS = 1024 };
// Sets the names of a list's things apart from those of its keys.
enum { NAME_OF_MEMBERS = 2 };
// The places of one visit in the queue.
enum { QUEUED_MADE = 1, QUEUED_LIVE, QUEUED_ROOT, QUEUED_NAME, QUEUED_OWNER, QUEUED_SIZE = 5 };
// The owner of an old table that the function has written to; it is reported as 0.
enum { OWNER_WRITTEN = -1 };

// A table or closure as the function made it, and its live partner. The ints are stack indices.
typedef struct Visit {
    ScriptRerun *rerun;
    lua_State *lua;
    int made;         // its entries
    int holder, live; // the partner and its entries, or 0
    int root;         // nil at the top of a path
    int by_label;     // label -> the partner's item or key that has it
    uint64_t name;
    lua_Integer owner;
} Visit;

// Open addressing, in which 0 is a free place.
static uint64_t *find_fact(const ScriptFacts *facts, uint64_t fact) {
    size_t at = (size_t)(fact >> 1) & (facts->capacity - 1);
    while (facts->items[at] && facts->items[at] != (fact | 1))
        at = (at + 1) & (facts->capacity - 1);
    return &facts->items[at];
}

static void add_fact(ScriptFacts *facts, uint64_t fact) {
    if (2 * facts->count >= facts->capacity) {
        ScriptFacts old = *facts;
        facts->capacity = old.capacity ? 2 * old.capacity : LEAST_FACTS;
        facts->items = memory_zeroed(facts->capacity * sizeof *facts->items);
        for (size_t i = 0; i < old.capacity; i++)
            if (old.items[i]) *find_fact(facts, old.items[i]) = old.items[i];
        free(old.items);
    }

    uint64_t *place = find_fact(facts, fact);
    facts->count += *place == 0;
    *place = fact | 1;
}

static bool was_so(const Visit *visit, uint64_t fact) {
    const ScriptFacts *facts = visit->rerun->facts;
    return facts->count > 0 && *find_fact(facts, fact) != 0;
}

static void note(const Visit *visit, uint64_t fact) {
    if (!visit->rerun->changed) add_fact(visit->rerun->facts, fact);
}

// What identifies a thing, or a record of things such as { body = Enemy(), hp = 3 }; else 0.
static uint64_t label_of(ScriptRerun *rerun, int index) {
    lua_State *lua = rerun->lua;
    uint64_t label = holder_thing_label(rerun, index);
    if (label || !lua_istable(lua, index)) return label;

    int key = lua_gettop(lua) + 1;
    int count = 0;
    for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1)) {
        if (++count > RECORD_SIZE_LIMIT) {
            lua_pop(lua, 2);
            return 0;
        }
        uint64_t held = lua_type(lua, key) == LUA_TSTRING ? holder_thing_label(rerun, key + 1) : 0;
        if (held) label += hash_pair(script_rerun_digest(rerun, key, 0), held);
    }
    return label;
}

static uint64_t member_of(const Visit *visit, uint64_t label) {
    return hash_pair(hash_pair(visit->name, NAME_OF_MEMBERS), label);
}

// The fact that there is an entry under the key.
static uint64_t slot_of(const Visit *visit, int key) {
    uint64_t label = label_of(visit->rerun, key);
    return hash_pair(visit->name, label ? label : script_rerun_digest(visit->rerun, key, 0));
}

// The fact that the entry has this value.
static uint64_t fact_of(const Visit *visit, uint64_t slot, int value) {
    raw_get(visit->lua, visit->rerun->names, value);
    uint64_t name = (uint64_t)lua_tointeger(visit->lua, -1);
    lua_pop(visit->lua, 1);
    return hash_pair(slot, name + script_rerun_digest(visit->rerun, value, 0));
}

static void enqueue(ScriptRerun *rerun, int made, int live, int root, uint64_t name,
                    lua_Integer owner) {
    lua_State *lua = rerun->lua;
    const int values[] = {made, live, root};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        if (values[i])
            lua_pushvalue(lua, values[i]);
        else
            lua_pushboolean(lua, false);
    }
    lua_pushinteger(lua, (lua_Integer)name);
    lua_pushinteger(lua, owner);

    for (int i = QUEUED_SIZE; i >= 1; i--) lua_rawseti(lua, rerun->queue, rerun->queued + i);
    rerun->queued += QUEUED_SIZE;
}

static int root_of(const Visit *visit, int key) {
    return lua_toboolean(visit->lua, visit->root) ? visit->root : key;
}

// Names a new table or closure, the first time that it is met. False for any other value.
static bool give_name(const Visit *visit, int value, uint64_t name) {
    ScriptRerun *rerun = visit->rerun;
    lua_State *lua = visit->lua;
    if (!holder_is_new(rerun, value) || !holder_test(rerun, value)) return false;

    bool is_first = raw_get(lua, rerun->names, value) == LUA_TNIL;
    lua_pushinteger(lua, (lua_Integer)name);
    if (is_first) raw_set(lua, rerun->names, value, lua_gettop(lua));
    lua_pop(lua, 2);
    return is_first;
}

static bool can_pair(const ScriptRerun *rerun, int made, int live) {
    lua_State *lua = rerun->lua;
    if (lua_type(lua, live) != lua_type(lua, made) || !holder_test(rerun, live)) return false;
    if (lua_istable(lua, made)) return true;
    return holder_lineage(lua, live) == holder_lineage(lua, made) &&
           holder_has_variables_of(rerun, live, made);
}

// Queues what has just been named, with the value at `live` (or 0) as its partner if that suits.
static void descend(const Visit *visit, int key, int made, int live, uint64_t name) {
    ScriptRerun *rerun = visit->rerun;
    if (live && !can_pair(rerun, made, live)) live = 0;
    if (live) raw_set(visit->lua, rerun->aliases, made, live);

    lua_Integer owner = visit->owner == OWNER_WRITTEN ? 0 : visit->owner;
    enqueue(rerun, made, live, root_of(visit, key), name, owner);
}

// Gives the partner a value, unless it has it already.
static void assign(const Visit *visit, int key, int value) {
    ScriptRerun *rerun = visit->rerun;
    lua_State *lua = visit->lua;
    int from = lua_gettop(lua) + 1;
    int to = from + 1;
    raw_get(lua, visit->live, key);
    script_rerun_push_alias(rerun, value);

    bool is_same = lua_rawequal(lua, from, to);
    if (!is_same && lua_isuserdata(lua, from) && lua_isuserdata(lua, to))
        is_same = script_rerun_digest(rerun, from, 0) == script_rerun_digest(rerun, to, 0);

    if (!is_same) {
        uint64_t slot = slot_of(visit, key);
        ScriptChange change = {
            .owner = visit->owner == OWNER_WRITTEN ? 0 : visit->owner,
            .root = root_of(visit, key),
            .key = key,
            .from = from,
            .to = to,
            .was_live = was_so(visit, slot) && !was_so(visit, fact_of(visit, slot, from)),
        };
        holder_set(rerun, visit->holder, key, to);
        rerun->changed(rerun->context, &change);
    }
    lua_settop(lua, from - 1);
}

// Pushes the partner's item or key with that label, or nil, and returns its index.
static int push_labelled(const Visit *visit, uint64_t label) {
    if (visit->holder)
        lua_rawgeti(visit->lua, visit->by_label, (lua_Integer)label);
    else
        lua_pushnil(visit->lua);
    return lua_gettop(visit->lua);
}

// The key and the value are on top, and the caller clears what this leaves above them.
static void visit_entry(const Visit *visit) {
    ScriptRerun *rerun = visit->rerun;
    lua_State *lua = visit->lua;
    int value = lua_gettop(lua);
    int key = value - 1;
    uint64_t slot = slot_of(visit, key);

    // A record that is a key, as in a set of entities.
    uint64_t label = label_of(rerun, key);
    if (label && give_name(visit, key, member_of(visit, label)))
        descend(visit, key, key, push_labelled(visit, label), member_of(visit, label));

    label = lua_isinteger(lua, key) ? label_of(rerun, value) : 0;
    uint64_t name = label ? member_of(visit, label) : slot;
    bool is_first = give_name(visit, value, name);
    uint64_t fact = fact_of(visit, slot, value);
    note(visit, slot);
    note(visit, fact);
    if (label) note(visit, name);

    if (!visit->holder) {
        if (is_first) descend(visit, key, value, 0, name);
        return;
    }

    script_rerun_push_alias(rerun, key);
    int live_key = lua_gettop(lua);
    int live = live_key + 1;
    raw_get(lua, visit->live, live_key);
    bool is_edited = !was_so(visit, fact);
    if (is_first)
        descend(visit, key, value,
                label       ? push_labelled(visit, label)
                : is_edited ? 0
                            : live,
                name);

    // A live closure that lacks a variable has kept its old code.
    bool is_outdated = is_first && lua_isfunction(lua, value) && !can_pair(rerun, value, live) &&
                       holder_lineage(lua, live) == holder_lineage(lua, value);
    if (is_edited || is_outdated) assign(visit, live_key, value);
}

// Fills `by_label`. Returns the partner's length if its integer keys make a list, or else -1.
static lua_Integer survey_partner(const Visit *visit) {
    lua_State *lua = visit->lua;
    lua_Integer length = raw_count_items(lua, visit->live);
    bool is_list = true;

    int keys = lua_gettop(lua) + 1;
    for (lua_Integer i = script_push_keys(lua, visit->live); i >= 1; i--, lua_settop(lua, keys)) {
        lua_rawgeti(lua, keys, i);
        raw_get(lua, visit->live, keys + 1);
        bool is_item = lua_isinteger(lua, keys + 1);
        if (is_item) is_list &= is_item_key(lua, keys + 1, length) && lua_toboolean(lua, keys + 2);

        lua_settop(lua, is_item ? keys + 2 : keys + 1);
        uint64_t label = label_of(visit->rerun, lua_gettop(lua));
        if (label) lua_rawseti(lua, visit->by_label, (lua_Integer)label);
    }
    lua_pop(lua, 1);
    return is_list ? length : -1;
}

static uint64_t slot_of_item(const Visit *visit, lua_Integer position) {
    lua_pushinteger(visit->lua, position);
    uint64_t slot = slot_of(visit, lua_gettop(visit->lua));
    lua_pop(visit->lua, 1);
    return slot;
}

static lua_Integer count_labelled(const Visit *visit, lua_Integer length) {
    lua_Integer count = 0;
    for (lua_Integer i = 1; i <= length; i++, lua_pop(visit->lua, 1)) {
        lua_rawgeti(visit->lua, visit->made, i);
        count += label_of(visit->rerun, lua_gettop(visit->lua)) != 0;
    }
    return count;
}

// Names the items, and pushes a list of those that play has not taken out. Returns whether the list
// was edited. The table at `listed` gets each label.
static bool push_remaining_items(const Visit *visit, lua_Integer length, int listed) {
    lua_State *lua = visit->lua;
    int items = raw_push_table(lua);
    int key = items + 1;
    int value = items + 2;
    bool is_edited = was_so(visit, slot_of_item(visit, length + 1)) || !was_so(visit, visit->name);

    for (lua_Integer i = 1; i <= length; i++, lua_settop(lua, items)) {
        lua_pushinteger(lua, i);
        lua_rawgeti(lua, visit->made, i);
        uint64_t label = label_of(visit->rerun, value);
        uint64_t slot = slot_of(visit, key);
        uint64_t name = label ? member_of(visit, label) : slot;
        int live = push_labelled(visit, label);
        if (give_name(visit, value, name)) descend(visit, key, value, live, name);
        is_edited |= !was_so(visit, fact_of(visit, slot, value));

        if (label) {
            // A list that the function adds to, and never empties, has each thing twice by now.
            bool is_repeat = lua_rawgeti(lua, listed, (lua_Integer)label) != LUA_TNIL;
            if (is_repeat && visit->owner == OWNER_WRITTEN) continue;
            if (lua_isnil(lua, live) && was_so(visit, name)) continue;
            lua_pushboolean(lua, true);
            lua_rawseti(lua, listed, (lua_Integer)label);
        }
        lua_pushvalue(lua, value);
        table_append(lua, items);
    }
    return is_edited;
}

// An edited list is replaced, but a list of things keeps what play has added and taken out.
static void merge_list(const Visit *visit, lua_Integer length, lua_Integer live_length) {
    lua_State *lua = visit->lua;
    int listed = raw_push_table(lua);
    int items = listed + 1;
    if (push_remaining_items(visit, length, listed)) {
        bool is_of_things = count_labelled(visit, length) == length;
        for (lua_Integer i = 1; is_of_things && i <= live_length; i++, lua_settop(lua, items)) {
            lua_rawgeti(lua, visit->live, i);
            uint64_t label = label_of(visit->rerun, items + 1);
            bool is_known = label && (was_so(visit, member_of(visit, label)) ||
                                      lua_rawgeti(lua, listed, (lua_Integer)label) != LUA_TNIL);
            lua_settop(lua, items + 1);
            if (!is_known && is_object(lua, items + 1)) table_append(lua, items);
        }

        lua_Integer count = (lua_Integer)lua_rawlen(lua, items);
        for (lua_Integer i = 1; i <= count || i <= live_length; i++, lua_settop(lua, items)) {
            lua_pushinteger(lua, i);
            lua_rawgeti(lua, items, i);
            assign(visit, items + 1, items + 2);
        }
    }
    lua_settop(lua, listed - 1);
}

// Removes from the partner what only the old code made.
static void remove_deleted(const Visit *visit, int made_slots, bool with_items) {
    lua_State *lua = visit->lua;
    int keys = lua_gettop(lua) + 1;
    int key = keys + 1;
    bool is_known = was_so(visit, visit->name);

    lua_Integer count = script_push_keys(lua, visit->live);
    for (lua_Integer i = 1; i <= count; i++, lua_settop(lua, keys)) {
        lua_rawgeti(lua, keys, i);
        if (!with_items && lua_isinteger(lua, key)) continue;
        uint64_t slot = slot_of(visit, key);
        if (lua_rawgeti(lua, made_slots, (lua_Integer)slot) != LUA_TNIL) continue;
        if (!is_known || was_so(visit, slot)) assign(visit, key, key + 1);
    }
    lua_pop(lua, 1);
}

// Whether to merge the items as a list. Rows of a grid, which keep their length or have holes, are
// merged by key instead.
static bool is_merged_as_list(const Visit *visit, lua_Integer length, lua_Integer live_length) {
    lua_State *lua = visit->lua;
    if (live_length < 0 || length + live_length == 0) return false;
    for (lua_pushnil(lua); lua_next(lua, visit->made); lua_pop(lua, 1)) {
        if (!lua_isinteger(lua, -2)) continue;
        if (is_item_key(lua, -2, length) && lua_toboolean(lua, -1)) continue;
        lua_pop(lua, 2);
        return false;
    }

    bool keeps_length = length == live_length && was_so(visit, slot_of_item(visit, length)) &&
                        !was_so(visit, slot_of_item(visit, length + 1));
    return !keeps_length || count_labelled(visit, length) > 0;
}

// The caller clears the stack.
static void visit_holder(const Visit *visit) {
    lua_State *lua = visit->lua;
    lua_Integer length = raw_count_items(lua, visit->made);
    lua_Integer live_length = visit->holder ? survey_partner(visit) : -1;
    bool is_list = is_merged_as_list(visit, length, live_length);
    note(visit, visit->name);
    if (is_list) merge_list(visit, length, live_length);

    int made_slots = raw_push_table(lua);
    int keys = made_slots + 1;
    lua_Integer count = script_push_keys(lua, visit->made);
    for (lua_Integer i = 1; i <= count; i++, lua_settop(lua, keys)) {
        lua_rawgeti(lua, keys, i);
        if (is_list && lua_isinteger(lua, -1)) continue;
        if (visit->holder) {
            lua_pushboolean(lua, true);
            lua_rawseti(lua, made_slots, (lua_Integer)slot_of(visit, keys + 1));
        }
        raw_get(lua, visit->made, keys + 1);
        visit_entry(visit);
    }
    if (visit->holder) remove_deleted(visit, made_slots, !is_list);
}

void script_rerun_walk(ScriptRerun *rerun) {
    lua_State *lua = rerun->lua;
    int top = lua_gettop(lua);
    luaL_checkstack(lua, 3 * LUA_MINSTACK, NULL);

    for (lua_Integer done = 0; done < rerun->queued; done += QUEUED_SIZE, lua_settop(lua, top)) {
        script_poll(lua);
        for (int i = 1; i <= QUEUED_SIZE; i++) lua_rawgeti(lua, rerun->queue, done + i);
        Visit visit = {
            .rerun = rerun,
            .lua = lua,
            .root = top + QUEUED_ROOT,
            .name = (uint64_t)lua_tointeger(lua, top + QUEUED_NAME),
            .owner = lua_tointeger(lua, top + QUEUED_OWNER),
        };
        visit.made = holder_push_entries(rerun, top + QUEUED_MADE);
        if (rerun->changed && lua_toboolean(lua, top + QUEUED_LIVE)) {
            visit.holder = top + QUEUED_LIVE;
            visit.live = holder_push_entries(rerun, visit.holder);
            visit.by_label = raw_push_table(lua);
        }
        visit_holder(&visit);
    }
    rerun->queued = 0;
}

void script_rerun_add(ScriptRerun *rerun, int thing, int made, int live, lua_Integer owner) {
    enqueue(rerun, made, live, 0, holder_thing_label(rerun, thing), owner);
}

void merge_add_written(ScriptRerun *rerun, int after, int holder, uint64_t name) {
    enqueue(rerun, after, holder, 0, name, OWNER_WRITTEN);
}
