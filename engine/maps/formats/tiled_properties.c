// Tiled's custom properties, as the values that a scene gets.
#include "maps/formats/formats.h"

#include <stdio.h>

// Beyond this a double cannot hold every whole number.
#define WHOLE_LIMIT (INT64_C(1) << 53)

static void add_members(MapReader *reader, const json_t *owner, json_t *members);

// Returns a new reference, or NULL for a colour, file or object that is not set.
static json_t *plain_value(MapReader *reader, const json_t *property, const char *type) {
    if (strcmp(type, "bool") == 0)
        return json_boolean(reader_flag(reader, property, "value", false));
    if (strcmp(type, "float") == 0)
        return json_real(reader_to_number(reader, json_object_get(property, "value"), "value"));

    if (strcmp(type, "int") == 0 || strcmp(type, "object") == 0) {
        int64_t number = reader_integer(reader, property, "value", 0, -WHOLE_LIMIT, WHOLE_LIMIT);
        return number == 0 && type[0] == 'o' ? NULL : json_integer(number);
    }

    if (strcmp(type, "color") == 0 || strcmp(type, "file") == 0) {
        const char *text = reader_text(reader, property, "value", "");
        if (!text[0]) return NULL;
        if (type[0] == 'f') return json_string(reader_resolve(reader, text));

        Color color = reader_color(reader, property, "value", COLOR_WHITE);
        return json_sprintf("#%02x%02x%02x%02x", color.r, color.g, color.b, color.a);
    }
    return json_incref(json_object_get(property, "value"));
}

// Returns a value that the store keeps, or NULL.
static json_t *read_value(MapReader *reader, const json_t *property) {
    const char *type = reader_text(reader, property, "type", "string");
    json_t *given = json_object_get(property, "value");
    if (strcmp(type, "class") == 0 && !json_is_object(given)) {
        json_t *members = reader_keep_value(reader, json_object());
        add_members(reader, property, members);
        return members;
    }
    if (strcmp(type, "list") != 0)
        return reader_keep_value(reader, plain_value(reader, property, type));

    json_t *list = reader_keep_value(reader, json_array());
    const json_t *items = json_is_array(given) ? given : reader_list(reader, property, "items");
    for (size_t i = 0; i < json_array_size(items); i++) {
        json_t *item = read_value(reader, json_array_get(items, i));
        json_array_append(list, item ? item : json_null());
    }
    return list;
}

static void add_members(MapReader *reader, const json_t *owner, json_t *members) {
    // Before Tiled 1.2, JSON had them as an object.
    json_t *properties = json_object_get(owner, "properties");
    if (json_is_object(properties)) json_object_update(members, properties);

    for (size_t i = 0; i < json_array_size(properties); i++) {
        const json_t *property = json_array_get(properties, i);
        const char *name = reader_text(reader, property, "name", "");
        size_t length = strlen(reader->place);
        snprintf(reader->place + length, sizeof reader->place - length, "%sproperty '%s'",
                 length ? ", " : "", name);

        json_t *value = read_value(reader, property);
        json_object_set(members, name, value ? value : json_null());
        reader->place[length] = '\0';
    }
}

json_t *tiled_read_properties(MapReader *reader, const json_t *owner, json_t *inherited) {
    if (!json_object_get(owner, "properties")) return inherited;

    reader_count_properties(reader, json_object_size(inherited));
    json_t *members = reader_keep_value(reader, inherited ? json_copy(inherited) : json_object());
    add_members(reader, owner, members);
    return members;
}
