#include "rig.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char RIG_JUMPER[] = "world.gravity = vec(0, 600)\n"
                          "local STEP = 1\n"
                          "local count, jumps, held, noise = 0, 0, 0, 0\n"
                          "local ball, counter\n"
                          "function scene.init()\n"
                          "  world.bounds()\n"
                          "  ball = world.circle { x = 100, y = 710, bounce = 0 }\n"
                          "  counter = coroutine.wrap(function()\n"
                          "    for i = 1, math.huge do coroutine.yield(i) end\n"
                          "  end)\n"
                          "end\n"
                          "function scene.update()\n"
                          "  count = count + STEP\n"
                          "  noise = noise + math.random(100) + counter()\n"
                          "  if input.down('a') then held = held + 1 end\n"
                          "  if input.pressed('space') then jumps = jumps + 1; ball.vy = -300 end\n"
                          "  if input.pressed('x') then error('boom') end\n"
                          "end\n"
                          "function scene.draw() draw.circle(count, 50, 5, 'red') end\n";

static void on_print(void *context, const char *text, size_t size) {
    buffer_append(&((Rig *)context)->printed, text, size);
}

static void on_note(void *context, NoteKind kind, const char *text) {
    (void)kind;
    buffer_printf(&((Rig *)context)->notes, "%s\n", text);
}

static void on_error(void *context, const ScriptError *error) {
    (void)error;
    ((Rig *)context)->errors++;
}

static void on_quit(void *context, int status) {
    (void)status;
    ((Rig *)context)->quits++;
}

static TimelineListener listener_of(Rig *rig) {
    return (TimelineListener){rig, on_print, on_note, on_error, on_quit};
}

void rig_open(Rig *rig, const char *source, TimelineOptions options) {
    *rig = (Rig){.files = files_create((FileSource){0})};
    Failure failure;
    Blob blob = {.data = source, .size = strlen(source)};
    assert_true(files_add_version(rig->files, &(FileVersion){"main.lua", 0, &blob}, &failure));
    options.sim.files = rig->files;
    options.sim.main = "main.lua";
    options.sim.name = "rig";
    options.sim.seed = 7;
    options.sim.threads = 1;
    options.listener = listener_of(rig);
    rig->timeline = timeline_create(&options, &failure);
    assert_non_null(rig->timeline);
}

bool rig_replay(Rig *rig, const Buffer *recording, History history) {
    *rig = (Rig){0};
    Failure failure;
    TimelineOptions options = {.sim.threads = 1, .listener = listener_of(rig), .history = history};
    rig->timeline = recording_open_memory(recording->data, recording->size, &options, &failure);
    if (!rig->timeline) buffer_append_text(&rig->notes, failure.message);
    return rig->timeline != NULL;
}

void rig_close(Rig *rig) {
    timeline_destroy(rig->timeline);
    files_destroy(rig->files);
    buffer_free(&rig->printed);
    buffer_free(&rig->notes);
}

void rig_run(Rig *rig, int ticks) {
    while (ticks-- > 0) {
        if (timeline_tick(rig->timeline)) continue;
        const ScriptError *error = timeline_error(rig->timeline);
        fail_msg("no tick ran: %s", error ? error->message : "the game is paused");
    }
}

void rig_play_to_end(Rig *rig) {
    timeline_set_mode(rig->timeline, TIMELINE_PLAYING);
    while (timeline_tick(rig->timeline)) continue;
}

void rig_finish_work(Rig *rig) {
    for (int slices = 0; timeline_work(rig->timeline, 0); slices++) assert_true(slices < 10000);
}

void rig_key(Rig *rig, Key key, bool down) {
    timeline_apply(rig->timeline, &(Event){.type = EVENT_KEY, .key = key, .down = down});
}

bool rig_edit(Rig *rig, const char *old, const char *replacement) {
    Failure failure;
    const char *text =
        files_read(rig->files, "main.lua", files_revision(rig->files), &failure)->data;
    assert_contains(text, old);
    const char *found = strstr(text, old);
    Buffer edited = {0};
    buffer_printf(&edited, "%.*s%s%s", (int)(found - text), text, replacement, found + strlen(old));
    assert_true(files_edit(rig->files, "main.lua", edited.data, edited.size, &failure));
    buffer_free(&edited);
    return timeline_apply(rig->timeline,
                          &(Event){.type = EVENT_RELOAD, .revision = files_revision(rig->files)});
}

bool rig_restart(Rig *rig) {
    return timeline_apply(rig->timeline,
                          &(Event){.type = EVENT_RESTART, .revision = files_revision(rig->files)});
}

double rig_number(Rig *rig, const char *code) {
    const EvalResult *result = timeline_eval_result(rig->timeline);
    if (!timeline_apply(rig->timeline, &(Event){.type = EVENT_EVAL, .text = code}))
        fail_msg("%s: %s", code, result->error->message);
    return strtod(buffer_text(&result->text), NULL);
}

uint64_t rig_hash(const Rig *rig) {
    return sim_hash(timeline_sim(rig->timeline));
}

TimelineStatus rig_status(const Rig *rig) {
    return timeline_status(rig->timeline);
}

void rig_make_folder(Buffer *path) {
    const char *parent = getenv("TMPDIR");
    buffer_printf(path, "%s/orrery-timeline-XXXXXX", parent ? parent : "/tmp");
    assert_non_null(mkdtemp(path->data));
}

void rig_remove_folder(Buffer *path) {
    assert_int_equal(unit_remove_folder((void **)&path->data), 0);
    *path = (Buffer){0};
}
