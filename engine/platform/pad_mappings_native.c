// A GUID is eight fields of four hex digits: the bus, a checksum of the name that GLFW leaves zero,
// the vendor, zero, the product, zero, the version, and the driver.
#include "platform/pad_mappings.h"

#include <string.h>
#include <strings.h>

enum { GUID_LENGTH = 32, CHECKSUM_AT = 4, VENDOR_AT = 8, VERSION_AT = 24 };

// Whether all is the same up to `end`, but for the checksum.
static bool agrees(const char *line, const char *guid, size_t end) {
    return strncasecmp(line, guid, CHECKSUM_AT) == 0 &&
           strncasecmp(line + VENDOR_AT, guid + VENDOR_AT, end - VENDOR_AT) == 0;
}

// The last such line, since later ones override.
static const char *find_line(const char *table, const char *guid, size_t end) {
    const char *found = NULL;
    for (const char *line = table; *line; line += strspn(line, "\r\n")) {
        size_t length = strcspn(line, "\r\n");
        if (length > GUID_LENGTH && line[GUID_LENGTH] == ',' && agrees(line, guid, end))
            found = line;
        line += length;
    }
    return found;
}

bool pad_mappings_find(const char *table, const char *guid, Buffer *mapping) {
    if (strlen(guid) != GUID_LENGTH) return false;
    const char *line = find_line(table, guid, GUID_LENGTH);
    if (!line) line = find_line(table, guid, VERSION_AT);
    if (!line) return false;

    const char *rest = line + GUID_LENGTH;
    buffer_clear(mapping);
    buffer_printf(mapping, "%s%.*s", guid, (int)strcspn(rest, "\r\n"), rest);
    return true;
}
