// Writes the state of the timeline and the tools as JSON.
#include "app/playground/status.h"

#include "script/script.h"

static const char *const MODES[] = {
    [TIMELINE_LIVE] = "live",       [TIMELINE_RESUMING] = "resuming",
    [TIMELINE_LOOPING] = "looping", [TIMELINE_PLAYING] = "playing",
    [TIMELINE_PAUSED] = "paused",   [TIMELINE_STOPPED] = "stopped",
};

// A scene's message may be any bytes, which Jansson would refuse. The page's decoder replaces those
// that are not UTF-8.
static void append_string(Buffer *json, const char *text) {
    buffer_append_text(json, "\"");
    for (; *text; text++) {
        unsigned char byte = (unsigned char)*text;
        if (byte < ' ' || byte == '"' || byte == '\\')
            buffer_printf(json, "\\u%04x", byte);
        else
            buffer_append(json, text, 1);
    }
    buffer_append_text(json, "\"");
}

static void append_error(Buffer *json, const ScriptError *error) {
    if (!error) {
        buffer_append_text(json, "null");
        return;
    }

    buffer_printf(json, "{\"line\": %d, \"file\": ", error->line);
    append_string(json, error->file);
    buffer_append_text(json, ", \"message\": ");
    append_string(json, error->message);
    buffer_append_text(json, "}");
}

const char *status_describe(Player *player, bool is_landing) {
    static Buffer json;
    Timeline *timeline = player->session->timeline;
    TimelineStatus status = timeline_status(timeline);

    buffer_clear(&json);
    buffer_printf(&json, "{\"mode\": \"%s\", \"tick\": %llu, \"revision\": %u, ",
                  MODES[status.mode], (unsigned long long)status.tick,
                  (unsigned)status.latest_revision);
    buffer_printf(&json, "\"isLanding\": %s, \"active\": \"", is_landing ? "true" : "false");
    tools_list_active(player->overlay.listener.context, &json);
    buffer_append_text(&json, "\", \"error\": ");
    append_error(&json, timeline_error(timeline));
    buffer_append_text(&json, "}");
    return json.data;
}
