// Finds the newest stamp on what an expression reads, by looking at each of its instructions just
// before it runs. Only those that are known here are let through.
#include "script/reads.h"

#include "script/internals.h"
#include "script/program/loader.h"

#include <lopcodes.h>
#include <string.h>

// Past this, a reading gives up: a few milliseconds.
enum { WORK_LIMIT = 2000000, INSTRUCTION_WORK = 20 };

static Reads *reads_of(lua_State *lua) {
    return &script_of(lua)->reads;
}

void reads_set_epoch(lua_State *lua, Stamp epoch) {
    G(lua)->epoch = epoch;
}

void reads_set_value_type(lua_State *lua) {
    G(lua)->valuemt = hvalue(value_at(lua, -1));
}

void reads_note_stamp(lua_State *lua, Stamp stamp) {
    Reads *reads = reads_of(lua);
    Stamp age = (Stamp)(G(lua)->epoch - stamp);
    if (age < reads->age) reads->age = age;
}

void reads_note_unknown(lua_State *lua) {
    reads_of(lua)->age = 0;
}

// False if there is no point in going on.
static bool spend(lua_State *lua, size_t work) {
    Reads *reads = reads_of(lua);
    reads->work += work;
    if (reads->work > WORK_LIMIT) reads->age = 0;
    return reads->age > 0;
}

static bool is_value_type(lua_State *lua, const TValue *value) {
    return ttisfulluserdata(value) && uvalue(value)->metatable == G(lua)->valuemt;
}

static void note_upvalue(lua_State *lua, const UpVal *upvalue) {
    // An open one is a register of some call, and stores to those are not stamped.
    if (upisopen(upvalue))
        reads_note_unknown(lua);
    else
        reads_note_stamp(lua, upvalue->stamp);
}

// A key that has gone has left its stamp on an empty entry, unless that has since been reused or
// dropped, which stamps the table. The collector leaves no stamp when it clears a weak table.
static void note_keys(lua_State *lua, const Table *table) {
    size_t array_size = array_part_size(table);
    size_t node_count = (size_t)allocsizenode(table);
    reads_note_stamp(lua, table->stamp);
    if (gfasttm(G(lua), table->metatable, TM_MODE)) reads_note_unknown(lua);
    if (!spend(lua, 1 + array_size + node_count)) return;

    for (size_t i = 0; i < array_size; i++)
        if (isempty(&table->array[i])) reads_note_stamp(lua, table->array[i].stamp);
    for (size_t i = 0; i < node_count; i++)
        if (isempty(gval(gnode(table, i)))) reads_note_stamp(lua, gval(gnode(table, i))->stamp);
}

// Returns the entry, or NULL.
static const TValue *note_entry(lua_State *lua, Table *table, const TValue *key) {
    // As a key it counts by its identity, which can change without a stamp.
    if (is_value_type(lua, key)) reads_note_unknown(lua);

    const TValue *entry = table_peek(table, key);
    if (isempty(entry)) {
        note_keys(lua, table);
        return NULL;
    }
    reads_note_stamp(lua, entry->stamp);
    return entry;
}

// Returns a table's metamethod, or NULL.
static const TValue *note_metamethod(lua_State *lua, const Table *table, TMS event) {
    reads_note_stamp(lua, table->stamp);
    if (!table->metatable) return NULL;

    TValue name;
    setsvalue(lua, &name, G(lua)->tmname[event]);
    return note_entry(lua, table->metatable, &name);
}

static void ask_host(lua_State *lua, const TValue *owner, const TValue *key) {
    int top = lua_gettop(lua);
    value_push(lua, owner);
    value_push(lua, key);
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    reads_of(lua)->host->note_member(lua, top + 1, top + 2);
    lua_settop(lua, top);
}

// A variable that is nil may stand for `io`: see stdlib/io.c.
static void note_io(lua_State *lua, const TValue *key) {
    slot_push(lua, SLOT_IO);
    note_entry(lua, hvalue(value_at(lua, -1)), key);
    lua_pop(lua, 1);
}

// As luaV_finishget. Other types than these have no metatable, so indexing them always fails.
static void note_index(lua_State *lua, const TValue *owner, const TValue *key) {
    while (ttistable(owner) && spend(lua, 1)) {
        if (note_entry(lua, hvalue(owner), key)) return;

        const TValue *handler = note_metamethod(lua, hvalue(owner), TM_INDEX);
        if (!handler || ttisLclosure(handler)) return;
        if (ttisfunction(handler)) break;
        owner = handler;
    }

    if (ttisstring(owner)) reads_note_unknown(lua);
    if (ttisnil(owner)) note_io(lua, key);
    bool is_hosts = ttistable(owner) || (ttisfulluserdata(owner) && !is_value_type(lua, owner));
    if (is_hosts && spend(lua, 1)) ask_host(lua, owner, key);
}

// With a hole, which border `#` finds depends on more than the keys.
static bool has_hole(Table *table) {
    lua_Integer count = 0;
    lua_Integer last = 0;
    for (size_t i = 0, size = array_part_size(table); i < size; i++) {
        if (isempty(&table->array[i])) continue;
        count++;
        last = (lua_Integer)i + 1;
    }
    for (int i = 0; i < allocsizenode(table); i++) {
        const Node *node = gnode(table, i);
        if (isempty(gval(node)) || !keyisinteger(node) || keyival(node) < 1) continue;
        count++;
        if (keyival(node) > last) last = keyival(node);
    }
    return count != last;
}

// An operand that an operator takes without a metamethod that the scene could change.
static void note_operand(lua_State *lua, const TValue *value, bool takes_strings) {
    bool is_object = ttistable(value) || (ttisfulluserdata(value) && !is_value_type(lua, value));
    if (is_object || (ttisstring(value) && !takes_strings)) reads_note_unknown(lua);
}

static void note_length(lua_State *lua, const TValue *value) {
    if (!ttistable(value)) {
        note_operand(lua, value, true);
        return;
    }

    Table *table = hvalue(value);
    note_keys(lua, table);
    if (note_metamethod(lua, table, TM_LEN) || has_hole(table)) reads_note_unknown(lua);
}

// One side of an `==` between two different values of one type.
static void note_compared(lua_State *lua, const TValue *value) {
    bool has_handler = false;
    if (ttistable(value))
        has_handler = note_metamethod(lua, hvalue(value), TM_EQ) != NULL;
    else if (ttisfulluserdata(value) && !is_value_type(lua, value))
        has_handler = gfasttm(G(lua), uvalue(value)->metatable, TM_EQ) != NULL;
    if (has_handler) reads_note_unknown(lua);
}

// The running Lua function's instruction. Which of its operands are registers depends on it.
typedef struct Operation {
    Instruction code;
    const LClosure *function;
    StkId base;
} Operation;

static const TValue *register_at(const Operation *operation, int number) {
    return s2v(operation->base + number);
}

// False unless it is one that reads from a table or an upvalue.
static bool note_load(lua_State *lua, const Operation *operation) {
    Instruction code = operation->code;
    const TValue *constants = operation->function->p->k;
    int b = getarg(code, POS_B, SIZE_B);
    int c = getarg(code, POS_C, SIZE_C);

    TValue number;
    switch (GET_OPCODE(code)) {
    case OP_GETUPVAL: note_upvalue(lua, operation->function->upvals[b]); break;
    case OP_GETTABUP:
        note_upvalue(lua, operation->function->upvals[b]);
        note_index(lua, operation->function->upvals[b]->v, &constants[c]);
        break;
    case OP_GETTABLE: note_index(lua, register_at(operation, b), register_at(operation, c)); break;
    case OP_GETFIELD: note_index(lua, register_at(operation, b), &constants[c]); break;
    case OP_GETI:
        setivalue(&number, c);
        note_index(lua, register_at(operation, b), &number);
        break;
    case OP_SELF:
        note_index(lua, register_at(operation, b),
                   GETARG_k(code) ? &constants[c] : register_at(operation, c));
        break;
    case OP_LEN: note_length(lua, register_at(operation, b)); break;
    default: return false;
    }
    return true;
}

// False unless it is one that may call a metamethod of its operands. Arithmetic on anything but
// numbers goes on to an OP_MMBIN.
static bool note_operator(lua_State *lua, const Operation *operation) {
    Instruction code = operation->code;
    int a = GETARG_A(code);
    int b = getarg(code, POS_B, SIZE_B);
    OpCode opcode = GET_OPCODE(code);

    switch (opcode) {
    case OP_MMBIN:
    case OP_LT:
    case OP_LE:
        note_operand(lua, register_at(operation, a), opcode != OP_MMBIN);
        note_operand(lua, register_at(operation, b), opcode != OP_MMBIN);
        break;
    case OP_MMBINI:
    case OP_MMBINK:
    case OP_LTI:
    case OP_LEI:
    case OP_GTI:
    case OP_GEI: note_operand(lua, register_at(operation, a), false); break;
    case OP_UNM:
    case OP_BNOT: note_operand(lua, register_at(operation, b), false); break;
    case OP_CONCAT:
        for (int i = 0; i < b; i++) note_operand(lua, register_at(operation, a + i), true);
        break;
    case OP_EQ:
        if (rawtt(register_at(operation, a)) != rawtt(register_at(operation, b))) break;
        note_compared(lua, register_at(operation, a));
        note_compared(lua, register_at(operation, b));
        break;
    default: return false;
    }
    return true;
}

// Whether an instruction works on registers and constants alone.
static bool is_self_contained(OpCode opcode) {
    bool is_literal = opcode >= OP_MOVE && opcode <= OP_LOADNIL;
    bool is_arithmetic = opcode >= OP_ADDI && opcode <= OP_SHR;
    bool is_return = opcode >= OP_RETURN && opcode <= OP_RETURN1;
    switch (opcode) {
    case OP_NOT:
    case OP_JMP:
    case OP_EQK:
    case OP_EQI:
    case OP_TEST:
    case OP_TESTSET:
    case OP_FORPREP:
    case OP_FORLOOP:
    case OP_VARARG:
    case OP_VARARGPREP: return true;
    default: return is_literal || is_arithmetic || is_return;
    }
}

static void note_instruction(lua_State *lua, const CallInfo *call) {
    Operation operation = {.code = call->u.l.savedpc[-1],
                           .function = clLvalue(s2v(call->func)),
                           .base = call->func + 1};
    OpCode opcode = GET_OPCODE(operation.code);
    bool is_call = opcode == OP_CALL || opcode == OP_TAILCALL;
    reads_of(lua)->is_calling = is_call;

    if (is_call) {
        note_operand(lua, register_at(&operation, GETARG_A(operation.code)), false);
    } else if (!is_self_contained(opcode)) {
        if (!note_load(lua, &operation) && !note_operator(lua, &operation)) reads_note_unknown(lua);
    }
}

// Whether the function on top is one of the value type's methods, or of `math` but for the random
// numbers. It leaves more on the stack.
static bool is_pure(lua_State *lua) {
    int function = lua_gettop(lua);
    slot_push(lua, SLOT_LIBRARY);
    raw_field(lua, -1, "math");
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1))
        if (lua_rawequal(lua, -1, function)) return !strstr(lua_tostring(lua, -2), "random");

    return reads_of(lua)->host->is_value_method(lua, function);
}

// A C function has been entered, with its arguments on the stack.
static void note_c_call(lua_State *lua, const CallInfo *call) {
    int count = lua_gettop(lua);
    for (int i = 1; i <= count; i++) note_operand(lua, value_at(lua, i), false);

    value_push(lua, s2v(call->func));
    if (!is_pure(lua)) reads_note_unknown(lua);
    lua_settop(lua, count);
}

static void on_hook(lua_State *lua, lua_Debug *event) {
    if (event->event == LUA_HOOKCOUNT)
        note_instruction(lua, event->i_ci);
    else if (reads_of(lua)->is_calling && !isLua(event->i_ci))
        note_c_call(lua, event->i_ci);

    if (spend(lua, INSTRUCTION_WORK)) return;
    lua_pushnil(lua);
    lua_error(lua);
}

// A thread of its own has a hook of its own, which the watchdog leaves alone.
void reads_call(lua_State *lua) {
    lua_State *thread = lua_newthread(lua);
    lua_insert(lua, -2);
    lua_xmove(lua, thread, 1);
    lua_sethook(thread, on_hook, LUA_MASKCOUNT | LUA_MASKCALL, 1);

    if (lua_pcall(thread, 0, 1, 0) == LUA_OK)
        lua_xmove(thread, lua, 1);
    else
        lua_pushnil(lua);
    lua_remove(lua, -2);
}

void reads_note_upvalue(lua_State *lua, int function, int number) {
    note_upvalue(lua, clLvalue(value_at(lua, function))->upvals[number - 1]);
}

void reads_note_index(lua_State *lua, int owner, int key) {
    if (!spend(lua, 1)) return;
    luaL_checkstack(lua, 2, NULL);
    note_index(lua, value_at(lua, owner), value_at(lua, key));
}

bool reads_note_entry(lua_State *lua, int table, int key) {
    return note_entry(lua, hvalue(value_at(lua, table)), value_at(lua, key)) != NULL;
}

void reads_note_keys(lua_State *lua, int table) {
    note_keys(lua, hvalue(value_at(lua, table)));
}

void reads_note_contents(lua_State *lua, int index, int depth) {
    if (!spend(lua, 1)) return;
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    index = lua_absindex(lua, index);
    int top = lua_gettop(lua);

    const TValue *value = value_at(lua, index);
    if (ttisfulluserdata(value) && !is_value_type(lua, value)) {
        reads_of(lua)->host->note_object(lua, index);
    } else if (ttistable(value) && depth > 0) {
        Table *table = hvalue(value);
        note_keys(lua, table);
        for (lua_pushnil(lua); spend(lua, 1) && lua_next(lua, index); lua_pop(lua, 1)) {
            reads_note_stamp(lua, table_peek(table, value_at(lua, -2))->stamp);
            reads_note_contents(lua, -2, 0);
            reads_note_contents(lua, -1, depth - 1);
        }
    }
    lua_settop(lua, top);
}

void reads_begin(lua_State *lua, const ReadsHost *host) {
    *reads_of(lua) = (Reads){.host = host, .age = UINT16_MAX};

    // What a name means depends on which files have been loaded.
    loader_push_field(lua, SLOT_LIVE_PROGRAM, "files");
    reads_note_keys(lua, -1);
    lua_pop(lua, 1);
}

Stamp reads_end(lua_State *lua) {
    Stamp age = reads_of(lua)->age;
    *reads_of(lua) = (Reads){0};
    return age;
}
