// One breadth-first walk, which allocates nothing in the heap. The digest is a sum, so that the
// order of the walk does not matter. Objects go by their serials, which a reload keeps.
#include "script/reach.h"

#include "script/internals.h"
#include "script/program.h"
#include "script/rerun/holder.h"
#include "script/vm/raw.h"
#include "script/vm/serial.h"
#include "script/vm/state.h"
#include "script/vm/tag.h"

#include <assert.h>
#include <ldebug.h>
#include <lopcodes.h>
#include <stdlib.h>
#include <string.h>

enum { CALLBACK_LIMIT = 16 };

typedef struct Walk {
    lua_State *lua;
    const ReachRules *rules;
    ScriptReach *reach;
    PointerMap *seen; // objects, and the prototypes of functions
    Table *root, *globals;

    const Table *opaque; // a list of the values that end the proof

    // The names of callbacks, and sets of them with a bit for each.
    TString *callbacks[CALLBACK_LIMIT];
    int callback_count;
    unsigned of_root, of_kinds;
    unsigned mentioned, left_out;
} Walk;

static bool is_first_visit(Walk *walk, const void *address) {
    size_t *seen = pointer_map_at(walk->seen, address);
    return (*seen)++ == 0;
}

static unsigned callback_bit(const Walk *walk, const TValue *value) {
    for (int i = 0; ttisshrstring(value) && i < walk->callback_count; i++)
        if (walk->callbacks[i] == tsvalue(value)) return 1U << i;
    return 0;
}

static bool is_opaque(const Walk *walk, const TValue *value) {
    for (size_t i = 0; i < array_part_size(walk->opaque); i++)
        if (luaV_rawequalobj(&walk->opaque->array[i], value)) return true;
    return false;
}

static bool is_engines(const Walk *walk, void *object) {
    return *serial_of_block(object) < vm_of(walk->lua)->first_scene_serial;
}

// What tells a value from others of its type.
static uint64_t identity_of(const TValue *value) {
    if (ttisstring(value)) return hash_of(svalue(value), vslen(value));
    if (ttisnumber(value)) return (uint64_t)val_(value).i; // a float's bits too
    if (ttislcf(value)) return (uintptr_t)fvalue(value);
    const uint64_t *serial = serial_of_value(value);
    return serial ? *serial : 0;
}

// Returns a hash of the value, and sees to it that what it holds is visited.
static uint64_t follow(Walk *walk, const TValue *value) {
    walk->mentioned |= callback_bit(walk, value);
    if (ttisthread(value) || (ttype(value) >= LUA_TTABLE && is_opaque(walk, value)))
        walk->reach->is_unknown = true;

    // The engine's own functions never change.
    bool holds_values = ttistable(value) || ttisfulluserdata(value) ||
                        (ttisclosure(value) && !is_engines(walk, gcvalue(value)));
    if (holds_values && is_first_visit(walk, gcvalue(value)))
        *ARRAY_PUSH(walk->reach->queue) = gcvalue(value);
    return hash_pair(ttisnil(value) ? 0 : rawtt(value), identity_of(value));
}

// Counts the fact that the object has this value in that place.
static void add_fact(Walk *walk, void *object, uint64_t place, const TValue *value) {
    uint64_t entry = hash_pair(place, follow(walk, value));
    walk->reach->digest += hash_pair(*serial_of_block(object), entry);
}

static void add_entry(Walk *walk, Table *table, const TValue *key, const TValue *value,
                      unsigned callbacks) {
    if (isempty(value)) return;
    unsigned callback = ttisfunction(value) ? callback_bit(walk, key) & callbacks : 0;
    if (callback & ~walk->mentioned) {
        walk->left_out |= callback;
        return;
    }

    // That a kind has an `init` is no mention of the root's.
    bool is_plain_name = callbacks && ttisstring(key);
    add_fact(walk, table, is_plain_name ? identity_of(key) : follow(walk, key), value);
}

// The kind is on top of the stack. A reload may make its list afresh, so only the items count.
static void add_list_of_kind(Walk *walk, Table *kind) {
    lua_State *lua = walk->lua;
    walk->rules->push_list_of_kind(lua, lua_gettop(lua));
    if (!lua_istable(lua, -1)) return;
    for (int i = 1; lua_rawgeti(lua, -1, i) != LUA_TNIL; i++, lua_pop(lua, 1))
        add_fact(walk, kind, (uint64_t)i, value_at(lua, -1));
}

// The table is on top of the stack, and the caller clears what this leaves above it.
static void visit_table(Walk *walk, Table *table) {
    enum { METATABLE = 0 };
    lua_State *lua = walk->lua;
    unsigned callbacks = table == walk->root ? walk->of_root : 0;
    if (is_hosts_kind(lua, -1)) {
        callbacks = walk->of_kinds;
        add_list_of_kind(walk, table);
    }

    TValue value;
    if (table->metatable) {
        // What a weak table holds depends on the collector, and the proof must not.
        if (gfasttm(G(lua), table->metatable, TM_MODE)) walk->reach->is_unknown = true;
        sethvalue(lua, &value, table->metatable);
        if (!is_engines(walk, table->metatable)) add_fact(walk, table, METATABLE, &value);
    }

    for (size_t i = 0, size = array_part_size(table); i < size; i++) {
        setivalue(&value, (lua_Integer)i + 1);
        add_entry(walk, table, &value, &table->array[i], 0);
    }
    for (int i = 0; i < sizenode(table); i++) {
        const Node *node = gnode(table, i);
        getnodekey(lua, &value, node);
        add_entry(walk, table, &value, gval(node), callbacks);
    }
}

// The userdata is on top of the stack, and the caller clears what this leaves above it.
static void visit_userdata(Walk *walk, Udata *userdata) {
    lua_State *lua = walk->lua;
    const ScriptHost *host = &script_of(lua)->host;
    Hasher hasher = {0};
    int count = host->hash ? host->hash(lua, -1, &hasher) : 0;

    walk->reach->digest += hash_pair(*serial_of_block(userdata), hasher.value);
    for (int i = 1; i <= count; i++) add_fact(walk, userdata, (uint64_t)i, value_at(lua, -i));
}

static bool is_environment(const Proto *function, int upvalue) {
    const TString *name = function->upvalues[upvalue].name;
    return !name || strcmp(getstr(name), "_ENV") == 0;
}

// Follows the globals that the code reads, and lists its calls.
static void scan_code(Walk *walk, const Proto *function, ReachedCall call) {
    for (int at = 0; at < function->sizecode; at++) {
        Instruction instruction = function->code[at];
        OpCode operation = GET_OPCODE(instruction);

        if (operation == OP_GETTABUP && is_environment(function, GETARG_B(instruction))) {
            const TValue *name = &function->k[GETARG_C(instruction)];
            add_fact(walk, walk->globals, identity_of(name), table_peek(walk->globals, name));
        } else if (operation == OP_GETUPVAL && is_environment(function, GETARG_B(instruction))) {
            walk->reach->is_unknown = true;
        } else if ((operation == OP_CALL || operation == OP_TAILCALL) && call.lineage) {
            call.instruction = (uint32_t)at;
            call.line = luaG_getfuncline(function, at);
            *ARRAY_PUSH(walk->reach->calls) = call;
        }
    }
}

// Which file and function the code is, if it is tagged.
static ReachedCall locate(const Proto *function) {
    if (!function->source) return (ReachedCall){0};
    lua_Debug source = {.source = getstr(function->source), .srclen = tsslen(function->source)};
    ChunkTag tag;
    if (!chunk_read_tag(&source, &tag)) return (ReachedCall){0};

    const char *path = source.source + 1;
    return (ReachedCall){.path_hash = hash_of(path, strlen(path)), .lineage = tag.identity.lineage};
}

// Returns a hash of the code, with the functions within it. Lua limits how deep those nest.
static uint64_t follow_code(Walk *walk, const Proto *function) {
    ReachedCall place = locate(function);
    if (is_first_visit(walk, function)) scan_code(walk, function, place);

    Hasher hasher = {hash_pair(place.path_hash, place.lineage)};
    hash_integer(&hasher, function->numparams);
    hash_bytes(&hasher, function->code, (size_t)function->sizecode * sizeof *function->code);
    for (int i = 0; i < function->sizek; i++) hash_integer(&hasher, follow(walk, &function->k[i]));

    for (int i = 0; i < function->sizep; i++) {
        const Proto *inner = function->p[i];
        hash_integer(&hasher, follow_code(walk, inner));
        for (int j = 0; j < inner->sizeupvalues; j++)
            hash_integer(&hasher, hash_pair(inner->upvalues[j].instack, inner->upvalues[j].idx));
    }
    return hasher.value;
}

// A variable counts by its address too, since it matters which functions share it.
static void visit_lua_function(Walk *walk, LClosure *closure) {
    walk->reach->digest += hash_pair(*serial_of_block(closure), follow_code(walk, closure->p));
    for (int i = 0; i < closure->nupvalues; i++) {
        const TValue *value = closure->upvals[i]->v;
        bool is_globals = ttistable(value) && hvalue(value) == walk->globals;
        if (is_globals && is_environment(closure->p, i)) continue;
        add_fact(walk, closure, hash_pair((uint64_t)i, (uintptr_t)closure->upvals[i]), value);
    }
}

static void visit(Walk *walk, GCObject *object) {
    lua_State *lua = walk->lua;
    int top = lua_gettop(lua);
    setgcovalue(lua, s2v(lua->top), object);
    lua->top++;

    switch (object->tt) {
    case LUA_VTABLE: visit_table(walk, gco2t(object)); break;
    case LUA_VUSERDATA: visit_userdata(walk, gco2u(object)); break;
    case LUA_VLCL: visit_lua_function(walk, gco2lcl(object)); break;
    default:
        for (int i = 0; i < gco2ccl(object)->nupvalues; i++)
            add_fact(walk, object, (uint64_t)i, &gco2ccl(object)->upvalue[i]);
    }
    lua_settop(lua, top);
}

// Walks from the root, and from the metatable of strings, which is on top of the stack.
static void walk_once(Walk *walk, int root) {
    ScriptReach *reach = walk->reach;
    reach->calls.count = reach->queue.count = 0;
    walk->left_out = 0;
    pointer_map_clear(walk->seen);

    reach->digest = follow(walk, value_at(walk->lua, root));
    reach->digest += follow(walk, value_at(walk->lua, -1));
    for (size_t done = 0; done < reach->queue.count && !reach->is_unknown; done++) {
        script_poll(walk->lua);
        visit(walk, reach->queue.items[done]);
    }
    pointer_map_clear(walk->seen);
}

// Pushes a list of the globals' table and the opaque values in it.
static void push_opaque(lua_State *lua, int globals, const char *const *names) {
    int count = 0;
    while (names[count]) count++;
    lua_createtable(lua, count + 1, 0);

    for (int i = 0; i < count; i++) {
        // As the engine made it, whatever the scene has done with the global since.
        slot_push(lua, SLOT_API);
        if (!raw_has_field(lua, -1, names[i])) {
            lua_pop(lua, 1);
            slot_push(lua, SLOT_LIBRARY);
        }
        raw_field(lua, -1, names[i]);
        lua_remove(lua, -2);
        lua_rawseti(lua, -2, i + 1);
    }
    lua_pushvalue(lua, globals);
    lua_rawseti(lua, -2, count + 1);
}

// Returns them as a set.
static unsigned push_callback_names(Walk *walk, const char *const *names) {
    unsigned set = 0;
    for (; *names; names++) {
        lua_pushstring(walk->lua, *names);
        const TValue *name = value_at(walk->lua, -1);
        if (!callback_bit(walk, name)) {
            assert(walk->callback_count < CALLBACK_LIMIT);
            walk->callbacks[walk->callback_count++] = tsvalue(name);
        }
        set |= callback_bit(walk, name);
    }
    return set;
}

void script_reach(lua_State *lua, int root, const ReachRules *rules, ScriptReach *reach) {
    uint64_t mark = script_serial_mark(lua);
    root = lua_absindex(lua, root);
    luaL_checkstack(lua, 2 * CALLBACK_LIMIT + 2 * LUA_MINSTACK, NULL);
    Walk walk = {.lua = lua, .rules = rules, .reach = reach, .seen = &script_of(lua)->seen};

    // Stack: globals, the opaque values, each callback's name, "", the metatable of strings
    script_push_globals(lua);
    int globals = lua_gettop(lua);
    push_opaque(lua, globals, rules->opaque_globals);
    walk.of_root = push_callback_names(&walk, rules->root_callbacks);
    walk.of_kinds = push_callback_names(&walk, rules->kind_callbacks);
    lua_pushliteral(lua, "");
    lua_getmetatable(lua, -1);

    walk.root = hvalue(value_at(lua, root));
    walk.globals = hvalue(value_at(lua, globals));
    walk.opaque = hvalue(value_at(lua, globals + 1));

    // A metatable could give any global any value.
    reach->is_unknown = walk.globals->metatable != NULL;

    // A callback may turn out to be mentioned only after it was passed over.
    do walk_once(&walk, root);
    while (walk.left_out & walk.mentioned && !reach->is_unknown);

    lua_settop(lua, globals - 1);
    script_serial_rewind(lua, mark);
}

static int compare_numbers(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static int by_instruction(const void *first, const void *second) {
    const ReachedCall *a = first;
    const ReachedCall *b = second;
    int order = compare_numbers(a->lineage, b->lineage);
    if (order == 0) order = compare_numbers(a->instruction, b->instruction);
    return order ? order : a->line - b->line;
}

static int by_line(const void *first, const void *second) {
    const ReachedCall *a = first;
    const ReachedCall *b = second;
    return a->path_hash == b->path_hash ? a->line - b->line
                                        : compare_numbers(a->path_hash, b->path_hash);
}

bool script_reach_compare(ScriptReach *before, ScriptReach *after) {
    size_t count = before->calls.count;
    if (before->is_unknown || after->is_unknown) return false;
    if (before->digest != after->digest || count != after->calls.count) return false;
    if (count == 0) return true;

    ReachedCall *calls = before->calls.items;
    qsort(calls, count, sizeof *calls, by_instruction);
    qsort(after->calls.items, count, sizeof *calls, by_instruction);
    for (size_t i = 0; i < count; i++) calls[i].new_line = after->calls.items[i].line;

    qsort(calls, count, sizeof *calls, by_line);
    for (size_t i = 1; i < count; i++)
        if (by_line(&calls[i - 1], &calls[i]) == 0 && calls[i - 1].new_line != calls[i].new_line)
            return false;
    return true;
}

int script_reach_new_line(const ScriptReach *before, const char *path, int line) {
    if (before->calls.count == 0) return 0;
    ReachedCall wanted = {.path_hash = hash_of(path, strlen(path)), .line = line};
    const ReachedCall *found =
        bsearch(&wanted, before->calls.items, before->calls.count, sizeof wanted, by_line);
    return found ? found->new_line : 0;
}

void script_reach_free(ScriptReach *reach) {
    free(reach->calls.items);
    free((void *)reach->queue.items);
}
