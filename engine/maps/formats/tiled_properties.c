// Tiled's custom properties, as the values that a scene gets.
#include "maps/formats/formats.h"

#include <stdio.h>

// Beyond this a double cannot hold every whole number.
#define WHOLE_LIMIT (INT64_C(1) << 53)

static void add_members(MapReader *reader, const json_t *owner, json_t *members);
static json_t *read_value(MapReader *reader, const json_t *property);

// Tiled puts alpha first, and a scene last.
static json_t *color_value(MapReader *reader, const json_t *owner, const char *name) {
    Color color = reader_color(reader, owner, name, COLOR_WHITE);
    return json_sprintf("#%02x%02x%02x%02x", color.r, color.g, color.b, color.a);
}

// Returns a new reference, or NULL for a colour, file or object that is not set.
static json_t *plain_value(MapReader *reader, const json_t *property, const char *type) {
    json_t *given = json_object_get(property, "value");
    bool is_set = given && !(json_is_string(given) && json_string_length(given) == 0);
    if (strcmp(type, "bool") == 0)
        return json_boolean(is_set && reader_flag(reader, property, "value", false));
    if (strcmp(type, "float") == 0)
        return json_real(is_set ? reader_to_number(reader, given, "value") : 0);

    if (strcmp(type, "int") == 0 || strcmp(type, "object") == 0) {
        int64_t number =
            is_set ? reader_integer(reader, property, "value", 0, -WHOLE_LIMIT, WHOLE_LIMIT) : 0;
        return number == 0 && type[0] == 'o' ? NULL : json_integer(number);
    }

    if (strcmp(type, "color") == 0) return is_set ? color_value(reader, property, "value") : NULL;
    if (strcmp(type, "file") == 0) {
        const char *path = reader_text(reader, property, "value", "");
        return path[0] ? json_string(reader_resolve(reader, path)) : NULL;
    }
    return json_incref(given);
}

static json_t *read_list(MapReader *reader, const json_t *items) {
    json_t *list = reader_keep_value(reader, json_array());
    for (size_t i = 0; i < json_array_size(items); i++) {
        json_t *item = read_value(reader, json_array_get(items, i));
        json_array_append(list, item ? item : json_null());
    }
    return list;
}

static bool is_color(const json_t *value) {
    const char *text = json_string_value(value);
    return json_string_length(value) == 9 && text[0] == '#' &&
           strspn(text + 1, "0123456789abcdef") == 8;
}

// JSON gives a class's members no types, so a colour is known only by its form.
static json_t *read_untyped_members(MapReader *reader, json_t *given) {
    json_t *members = reader_keep_value(reader, json_object());
    const char *name;
    json_t *value;
    json_object_foreach(given, name, value) {
        if (json_is_object(value))
            value = read_untyped_members(reader, value);
        else if (json_is_array(value))
            value = read_list(reader, value);
        else if (is_color(value))
            value = reader_keep_value(reader, color_value(reader, given, name));
        json_object_set(members, name, value);
    }
    return members;
}

// Returns a value that the store keeps, or NULL.
static json_t *read_value(MapReader *reader, const json_t *property) {
    const char *type = reader_text(reader, property, "type", "string");
    json_t *given = json_object_get(property, "value");
    if (strcmp(type, "class") == 0) {
        if (json_is_object(given)) return read_untyped_members(reader, given);

        json_t *members = reader_keep_value(reader, json_object());
        add_members(reader, property, members);
        return members;
    }
    if (strcmp(type, "list") == 0)
        return read_list(reader,
                         json_is_array(given) ? given : reader_list(reader, property, "items"));
    return reader_keep_value(reader, plain_value(reader, property, type));
}

static void add_members(MapReader *reader, const json_t *owner, json_t *members) {
    // Before Tiled 1.2, JSON had them as an object.
    json_t *properties = json_object_get(owner, "properties");
    if (json_is_object(properties))
        json_object_update(members, read_untyped_members(reader, properties));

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
