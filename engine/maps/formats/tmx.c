#include "maps/formats/tmx.h"

#include "assets/text.h"

#include <mxml.h>
#include <stdio.h>

// Debian has Mini-XML 3, and Homebrew only 4, which renamed these and loads in another way.
#if MXML_MAJOR_VERSION < 4
#define MXML_TYPE_OPAQUE MXML_OPAQUE
#define MXML_DESCEND_ALL MXML_DESCEND
#endif

enum { DEPTH_LIMIT = 100 };

// Where an element goes in its parent's object.
static const struct {
    const char *parent, *element; // a NULL parent is any
    const char *key;
    bool is_listed;
    const char *type;
} PLACES[] = {
    {"template", "tileset", "tileset"},
    {"template", "object", "object"},
    {"tile", "objectgroup", "objectgroup"},
    {"tileset", "tile", "tiles", true},
    {NULL, "tileset", "tilesets", true},
    {NULL, "layer", "layers", true, "tilelayer"},
    {NULL, "objectgroup", "layers", true, "objectgroup"},
    {NULL, "imagelayer", "layers", true, "imagelayer"},
    {NULL, "group", "layers", true, "group"},
    {NULL, "object", "objects", true},
    {NULL, "chunk", "chunks", true},
    {NULL, "property", "properties", true},
    {NULL, "item", "items", true},
    {NULL, "frame", "animation", true},
    {NULL, "tileoffset", "tileoffset"},
    {NULL, "text", "text"},
};

static bool is_named(mxml_node_t *node, const char *name) {
    const char *own = mxmlGetElement(node);
    return own && strcmp(own, name) == 0;
}

static void set_text(json_t *object, const char *key, const char *text) {
    if (text) json_object_set_new(object, key, json_string(text));
}

static void append(json_t *object, const char *key, json_t *item) {
    if (!json_is_array(json_object_get(object, key)))
        json_object_set_new(object, key, json_array());
    json_array_append_new(json_object_get(object, key), item);
}

// Joins the text directly within an element, unless the object has that key already.
static void set_content(json_t *object, const char *key, mxml_node_t *element) {
    if (json_object_get(object, key)) return;

    Buffer text = {0};
    for (mxml_node_t *node = mxmlGetFirstChild(element); node; node = mxmlGetNextSibling(node)) {
        if (mxmlGetType(node) == MXML_TYPE_OPAQUE) buffer_append_text(&text, mxmlGetOpaque(node));
        if (mxmlGetCDATA(node)) buffer_append_text(&text, mxmlGetCDATA(node));
    }
    set_text(object, key, buffer_text(&text));
    buffer_free(&text);
}

// Adds an element's attributes and children to an object. False if they nest too deeply.
static bool fill(json_t *object, mxml_node_t *element, int depth);

static bool add_child(json_t *object, mxml_node_t *parent, mxml_node_t *child, int depth) {
    const char *name = mxmlGetElement(child);
    if (is_named(child, "properties") || is_named(child, "animation") || is_named(child, "data"))
        return fill(object, child, depth);

    if (is_named(child, "image")) {
        const char *source = mxmlElementGetAttr(child, "source");
        set_text(object, "image", source);
        set_text(object, "imagewidth", mxmlElementGetAttr(child, "width"));
        set_text(object, "transparentcolor", mxmlElementGetAttr(child, "trans"));
        if (!source && mxmlGetFirstChild(child))
            json_object_set_new(object, "embeddedimage", json_true());
    } else if (is_named(child, "polygon") || is_named(child, "polyline")) {
        set_text(object, name, mxmlElementGetAttr(child, "points"));
    } else if (is_named(child, "ellipse") || is_named(child, "point") ||
               is_named(child, "capsule")) {
        json_object_set_new(object, name, json_true());
    } else if (is_named(child, "tile") && (is_named(parent, "data") || is_named(parent, "chunk"))) {
        const char *gid = mxmlElementGetAttr(child, "gid");
        append(object, "data", json_string(gid ? gid : "0"));
    }

    for (size_t i = 0; i < COUNT_OF(PLACES); i++) {
        if (!is_named(child, PLACES[i].element) ||
            (PLACES[i].parent && !is_named(parent, PLACES[i].parent)))
            continue;

        json_t *value = json_object();
        bool fits = fill(value, child, depth);
        set_text(value, "type", PLACES[i].type);
        if (PLACES[i].is_listed)
            append(object, PLACES[i].key, value);
        else
            json_object_set_new(object, PLACES[i].key, value);
        return fits;
    }
    return true;
}

static bool fill(json_t *object, mxml_node_t *element, int depth) {
    if (depth == DEPTH_LIMIT) return false;
    for (int i = 0; i < (int)mxmlElementGetAttrCount(element); i++) {
        const char *name = NULL;
        const char *value = mxmlElementGetAttrByIndex(element, i, &name);
        set_text(object, name, value);
    }

    for (mxml_node_t *node = mxmlGetFirstChild(element); node; node = mxmlGetNextSibling(node))
        if (mxmlGetElement(node) && !add_child(object, element, node, depth + 1)) return false;

    if (is_named(element, "data") || is_named(element, "chunk"))
        set_content(object, "data", element);
    if (is_named(element, "property") || is_named(element, "item"))
        set_content(object, "value", element);
    if (is_named(element, "text")) set_content(object, "text", element);
    return true;
}

// Mini-XML's error callback has no context of its own.
static _Thread_local char
    first_error[200]; // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

static void note_error(const char *message) {
    if (!first_error[0]) snprintf(first_error, sizeof first_error, "%s", message);
}

#if MXML_MAJOR_VERSION < 4

static bool load(mxml_node_t *top, const char *text) {
    mxmlSetErrorCallback(note_error);
    return mxmlLoadString(top, text, MXML_OPAQUE_CALLBACK) != NULL;
}

#else

static void on_error(void *context, const char *message) {
    (void)context;
    note_error(message);
}

static bool load(mxml_node_t *top, const char *text) {
    mxml_options_t *options = mxmlOptionsNew();
    mxmlOptionsSetErrorCallback(options, on_error, NULL);
    mxmlOptionsSetTypeValue(options, MXML_TYPE_OPAQUE);
    bool is_loaded = mxmlLoadString(top, options, text) != NULL;
    mxmlOptionsDelete(options);
    return is_loaded;
}

#endif

// Declarations and comments count as elements, whose names start with a mark.
static mxml_node_t *find_root(mxml_node_t *top) {
    mxml_node_t *node = mxmlWalkNext(top, top, MXML_DESCEND_ALL);
    while (node && (!mxmlGetElement(node) || strchr("?!", mxmlGetElement(node)[0])))
        node = mxmlWalkNext(node, top, MXML_DESCEND_ALL);
    return node;
}

json_t *tmx_parse(const Blob *blob, Failure *failure) {
    Buffer text = {0};
    if (!text_copy_document(blob, &text, failure)) return NULL;

    first_error[0] = '\0';
    mxml_node_t *top = mxmlNewElement(NULL, "document");
    bool is_loaded = load(top, buffer_text(&text)) && !first_error[0];
    mxml_node_t *root = is_loaded ? find_root(top) : NULL;

    json_t *tree = json_object();
    if (!root || !fill(tree, root, 0)) {
        if (root) note_error("its elements nest too deeply");
        note_error("it ends too soon");
        failure_set(failure, "%s is not valid XML: %s", blob->path, first_error);
        json_decref(tree);
        tree = NULL;
    }
    mxmlDelete(top);
    buffer_free(&text);
    return tree;
}
