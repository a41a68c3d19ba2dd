#include "sim/tweak.h"

#include <string.h>

enum { CALL_LIMIT = 1024 };

const TweakCall *tweak_find(const TweakCalls *tweaks, const char *file, int line, double value) {
    const TweakCall *newest = NULL;
    for (size_t i = tweaks->calls.count; i-- > 0;) {
        const TweakCall *call = &tweaks->calls.items[i];
        if (call->line != line || strcmp(call->file, file) != 0) continue;
        if (call->value == value) return call;
        if (!newest) newest = call;
    }
    return newest;
}

void tweak_remember(TweakCalls *tweaks, const TweakCall *call) {
    const TweakCall *known = tweak_find(tweaks, call->file, call->line, call->value);
    if (known && known->value == call->value && known->low == call->low &&
        known->high == call->high && known->is_whole == call->is_whole)
        return;
    if (tweaks->calls.count == CALL_LIMIT) {
        tweaks->calls.count /= 2;
        memcpy(tweaks->calls.items, tweaks->calls.items + CALL_LIMIT / 2,
               CALL_LIMIT / 2 * sizeof *call);
    }
    *ARRAY_PUSH(tweaks->calls) = *call;
}
