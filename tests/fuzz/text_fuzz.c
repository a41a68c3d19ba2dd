// A libFuzzer target for the small readers of text; run.sh in this folder builds and runs it.
//
// The input is taken as a shader, a driver's log, a colour, a path, a command line with a word to
// each line, and a text to wrap.
#include "app/cli/options.h"
#include "assets/folder.h"
#include "assets/font.h"
#include "assets/glsl.h"
#include "base/utf8.h"
#include "draw/color.h"
#include "render/gl/program.h"

#include <assert.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void try_path(const char *text) {
    Buffer once = {0};
    Buffer twice = {0};
    if (folder_normalize(text, &once, &(Failure){0})) {
        assert(folder_normalize(once.data, &twice, &(Failure){0}));
        assert(strcmp(once.data, twice.data) == 0);
        assert(once.data[0] != '/' && strncmp(once.data, "../", 3) != 0);
        assert(!strstr(once.data, "/../") && !strchr(once.data, '\\'));
    }
    buffer_free(&once);
    buffer_free(&twice);
}

static void try_command_line(const char *text, bool is_exported) {
    char *copy = memory_copy_text(text);
    ARRAY(const char *) words = {0};
    *ARRAY_PUSH(words) = "orrery";
    for (char *rest = copy; rest;) *ARRAY_PUSH(words) = strsep(&rest, "\n");
    *ARRAY_PUSH(words) = NULL;
    Options options = {.is_exported = is_exported};
    if (options_parse(&options, (int)words.count - 1, words.items, &(Failure){0}))
        assert(options.argument_count >= 0 && !options.arguments[options.argument_count]);
    options_free(&options);
    free((void *)words.items);
    free(copy);
}

// Each line must move on, and none may reach outside the text.
static void try_wrapping(const char *text, size_t size) {
    static Font *font; // NOLINT: opening it takes longer than all the rest
    if (!font) font = font_open_sans();
    TextStyle style = {font, 10, (double)(size % 50)};
    for (const char *at = text, *end = text + size; at;) {
        TextLine line = text_next_line(&style, &at, end);
        assert(line.start <= line.end && line.end <= end && (!at || at > line.start));
    }
}

static void try_utf8(const char *text, size_t size) {
    const char *invalid = utf8_find_invalid(text, size);
    for (const char *at = text, *end = invalid ? invalid : text + size; at < end;) {
        const char *start = at;
        char again[UTF8_MAX_BYTES];
        size_t length = utf8_encode(utf8_decode(&at, end), again);
        assert(start + length == at && memcmp(start, again, length) == 0);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = memory_zeroed(size + 1);
    memcpy(text, data, size);
    Failure failure;
    glsl_close(glsl_open(&(Blob){1, "a.glsl", text, size}, &failure));
    program_explain(text, "a.glsl", &failure);
    color_parse(text, &(Color){0}, &failure);
    try_path(text);
    try_command_line(text, size % 4 == 0);
    try_wrapping(text, size);
    try_utf8(text, size);
    free(text);
    return 0;
}
