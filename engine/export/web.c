// The web export: a page, the runtime that scripts/dev/web.sh built, and the game.
#include "assets/sound_reader.h"
#include "base/hash.h"
#include "base/os/path.h"
#include "export/runtime.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const Runtime WEB = {.title = "web",
                            .name = "web",
                            .file = "orrery.wasm",
                            .script = "orrery.js",
                            .variable = "ORRERY_WEB_RUNTIME"};

static bool add_runtime(Archive *archive, const char *folder, Failure *failure) {
    return runtime_read(archive_add(archive, "licenses/web.txt"), folder, "web-licenses.txt",
                        failure) &&
           runtime_read(archive_add(archive, "orrery.js"), folder, "orrery.js", failure) &&
           runtime_read(archive_add(archive, "orrery.wasm"), folder, "orrery.wasm", failure);
}

// Safe between tags and in a quoted attribute.
static void append_escaped(Buffer *page, const char *text) {
    for (; *text; text++) {
        if (strchr("&<>\"'", *text))
            buffer_printf(page, "&#%d;", *text);
        else
            buffer_append(page, text, 1);
    }
}

// For sound_probe on the web: the length of each sound, by the hash of its file.
static void append_sound_lengths(Buffer *page, const Bundle *bundle, Buffer *warnings) {
    const char *separator = "";
    for (const EmbeddedFile *file = bundle->files; file->name; file++) {
        Failure problem;
        double length = 0;
        Blob blob = {.path = file->name, .data = file->data, .size = file->size};
        if (!sound_probe(&blob, &length, &problem)) continue;
        if (!sound_suits_browsers(&blob, &problem))
            buffer_printf(warnings, "%s\n", problem.message);

        buffer_printf(page, "%s\"%016" PRIx64 "\": %.17g", separator,
                      hash_of(file->data, file->size), length);
        separator = ", ";
    }
}

// It goes into the URLs, which keeps a browser from pairing a new page with cached files.
static uint64_t edition_of(const Archive *archive) {
    Hasher hasher = {0};
    for (size_t i = 0; i < archive->count; i++)
        hash_bytes(&hasher, archive->items[i].contents.data, archive->items[i].contents.size);
    return hasher.value;
}

static bool is_blank(const char *text, const char *blank) {
    return strncmp(text, blank, strlen(blank)) == 0;
}

// Fills in the template in one pass, so that nothing filled in is taken for another blank. The
// archive's last file is orrery.wasm.
static void add_page(Archive *archive, const Export *export, const Bundle *bundle) {
    uint64_t edition = edition_of(archive);
    size_t engine_size = archive->items[archive->count - 1].contents.size;
    Buffer *page = &archive_add(archive, "index.html")->contents;

    const char *rest = embedded_find(embedded_export, "packaging/page.html")->data;
    for (const char *blank = strstr(rest, "{{"); blank; blank = strstr(rest, "{{")) {
        buffer_append(page, rest, (size_t)(blank - rest));
        if (is_blank(blank, "{{title}}"))
            append_escaped(page, export->title);
        else if (is_blank(blank, "{{sounds}}"))
            append_sound_lengths(page, bundle, export->warnings);
        else if (is_blank(blank, "{{hasId}}"))
            buffer_append_text(page, export->has_own_id ? "true" : "false");
        else if (is_blank(blank, "{{engineSize}}"))
            buffer_printf(page, "%zu", engine_size);
        else
            buffer_printf(page, "%016" PRIx64, edition);
        rest = strstr(blank, "}}") + 2;
    }
    buffer_append_text(page, rest);
}

static void warn_of_missing_id(const Export *export, const Bundle *bundle) {
    for (const EmbeddedFile *file = bundle->files; !export->has_own_id && file->name; file++) {
        if (!path_matches(path_name(file->name), "*.lua") || !strstr(file->data, "storage.save"))
            continue;
        buffer_printf(export->warnings,
                      "%s saves data, but scene.config has no id, so players will lose it when the "
                      "game moves to another address, as it does with each upload to itch.io\n",
                      file->name);
        return;
    }
}

bool export_web(const Export *export, Failure *failure) {
    Archive archive = {0};
    Buffer runtime = {0};
    Bundle bundle = {0};
    archive_add_game(&archive, export);

    bool done = bundle_parse(export->bundle, &bundle, failure) &&
                runtime_find(&WEB, &runtime, failure) &&
                add_runtime(&archive, runtime.data, failure);
    if (done) {
        add_page(&archive, export, &bundle);
        warn_of_missing_id(export, &bundle);
        done = archive_write(&archive, export->output, failure);
    }

    free(bundle.files);
    buffer_free(&runtime);
    archive_free(&archive);
    return done;
}
