// Turns a key into something that compares quickly.
#include "script/vm/order.h"

#include "script/internals.h"
#include "script/vm/serial.h"

#include <string.h>

enum { RANK_NUMBER, RANK_STRING, RANK_BOOLEAN, RANK_BUILTIN, RANK_OBJECT };

// Bits that sort as unsigned in the order of the numbers. A double is a sign and a magnitude:
// setting the sign bit lifts the positive ones above the negative, and inverting those reverses
// their order.
static uint64_t number_code(double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits >> 63 ? ~bits : bits | UINT64_C(1) << 63;
}

void order_read_key(const TValue *value, OrderKey *key) {
    *key = (OrderKey){0};
    switch (ttype(value)) {
    case LUA_TNUMBER:
        // Huge integers share a code. The only float key among them is 2^63, above them all.
        key->code = number_code(nvalue(value) + 0.0); // turns -0 into 0
        key->size = !luaV_tointegerns(value, &key->integer, F2Ieq);
        break;
    case LUA_TSTRING: {
        const char *text = svalue(value);
        size_t size = vslen(value);

        // The first eight bytes, big-endian, so that most comparisons need only the code.
        uint64_t code = 0;
        for (size_t i = 0; i < size && i < sizeof code; i++)
            code |= (uint64_t)(unsigned char)text[i] << (56 - 8 * i);
        *key = (OrderKey){.rank = RANK_STRING, .code = code, .text = text, .size = size};
        break;
    }
    case LUA_TBOOLEAN:
        key->rank = RANK_BOOLEAN;
        key->code = ttistrue(value);
        break;
    default: {
        // Built-in functions have no serial, but one build always lays them out in one order.
        const uint64_t *serial = serial_of_value(value);
        key->code = serial ? *serial : 0;
        key->rank = serial ? RANK_OBJECT : RANK_BUILTIN;
        key->size = ttisnil(value) ? 0 : (uintptr_t)val_(value).p;
    }
    }
}

OrderKey order_key(lua_State *lua, int index) {
    OrderKey key;
    order_read_key(value_at(lua, index), &key);
    return key;
}

int order_compare(const OrderKey *a, const OrderKey *b) {
    if (a->rank != b->rank) return a->rank < b->rank ? -1 : 1;
    if (a->code != b->code) return a->code < b->code ? -1 : 1;

    if (a->rank == RANK_STRING) {
        int order = memcmp(a->text, b->text, a->size < b->size ? a->size : b->size);
        if (order != 0) return order;
    }
    if (a->size != b->size) return a->size < b->size ? -1 : 1;
    return a->rank == RANK_NUMBER ? (a->integer > b->integer) - (a->integer < b->integer) : 0;
}
