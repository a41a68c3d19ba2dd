// A game: a pure function of its files, a seed and a list of events.
//
//     Sim *sim = sim_create(&options, &failure);
//     sim_start(sim, files_revision(files));
//     for (;;) {
//         for (each event) sim_apply(sim, &event);
//         sim_tick(sim);
//         ... use sim_output(sim), then sim_clear_output(sim)
//     }
//
// A sim touches nothing outside itself but to read its files. What it would print, save, draw or
// play is left in its output, for the caller to deliver or drop. All its state is in one heap, so
// sim_save and sim_restore move it through time.
#pragma once

#include "assets/files.h"
#include "assets/voice.h"
#include "sim/input.h"

typedef struct Sim Sim;
typedef struct DrawList DrawList;
typedef struct ScriptError ScriptError;

typedef struct SimOptions {
    Files *files;     // borrowed
    const char *main; // the scene's file, relative to its folder
    const char *name; // of the scene's folder: with the file's, the default id of the save data
    int64_t seed;
    int argument_count;
    const char *const *arguments;
    // The rest does not change what a game that runs without error does. Zero means the default.
    size_t memory_limit;
    double time_limit; // seconds for a tick; loading and init get three times as long
    int threads;
    const char *save_folder; // where save data is read from; NULL for none
    bool keeps_stamps;       // of when values last changed, for sim_subject_quiet_ticks
} SimOptions;

enum { SIM_TITLE_LIMIT = 127, SIM_ID_LIMIT = 64 };

// What the scene asks of its window.
typedef struct SimConfig {
    char title[SIM_TITLE_LIMIT + 1];
    char id[SIM_ID_LIMIT + 1];
    int width, height;
    int tick_rate;
    bool pixel_art;
    bool fullscreen;
    bool cursor;
    bool page_buttons;
    bool has_own_id; // and not the default, which is made of its folder's name
} SimConfig;

typedef enum NoteKind { NOTE_CHANGE, NOTE_WARNING } NoteKind;

// A remark by the engine for the scene's author: what a reload changed, a damaged file.
typedef struct Note {
    NoteKind kind;
    char *text; // starts with "file:line: " where there is a place to name
} Note;

typedef struct SaveRequest {
    char *path;      // below the save folder
    Buffer contents; // empty to delete the file
} SaveRequest;

// Gathers from call to call until sim_clear_output.
typedef struct SimOutput {
    Buffer printed;
    ARRAY(Note) notes;
    ARRAY(SaveRequest) saves;
    // The results of the last EVENT_EVAL: encoded (see sim/value.h), and as a console shows them.
    Buffer results, results_text;
    bool quit;
    int quit_status;
} SimOutput;

typedef enum SimPhase {
    SIM_PHASE_SCRIPT,
    SIM_PHASE_PHYSICS,
    SIM_PHASE_TOUCHES,
    SIM_PHASE_DRAW,
    SIM_PHASE_COUNT
} SimPhase;

const char *sim_phase_name(SimPhase phase);

typedef struct SimStats {
    double seconds[SIM_PHASE_COUNT]; // of the last tick
    size_t bodies;
    size_t memory;
} SimStats;

// Copies the options' text.
Sim *sim_create(const SimOptions *options, Failure *failure);
void sim_destroy(Sim *sim);
const SimOptions *sim_options(const Sim *sim);

// Starts from nothing, at tick 0: the top level, layout and init. May be called again at any time.
// When this or sim_tick fails, sim_error says why and the sim is broken: until it is started or
// restored, only the functions above "Reading a game" may be called.
bool sim_start(Sim *sim, uint32_t revision);
// Applies an event between two ticks, whole or not at all. On failure sim_error says why.
bool sim_apply(Sim *sim, const Event *event);
bool sim_tick(Sim *sim);
const ScriptError *sim_error(const Sim *sim);

const SimOutput *sim_output(const Sim *sim);
void sim_clear_output(Sim *sim);
// The defaults until a start has succeeded.
const SimConfig *sim_config(const Sim *sim);
// Whether a scene has asked about the Tab key, or bound it. If not, a page may leave it alone.
bool sim_reads_tab(const Sim *sim);
SimStats sim_stats(const Sim *sim);

// Off at first. The scene's drawing code runs either way, but while this is off the draw lists are
// left as they are and bodies are not copied into them.
void sim_set_drawing(Sim *sim, bool wanted);
// The last frame that was completed, and the one before it (NULL unless it is of the tick before).
// A failed tick leaves them alone.
const DrawList *sim_frame(const Sim *sim);
const DrawList *sim_previous_frame(const Sim *sim);

// Exchanges those two frames with a spare pair, to simulate another time without disturbing them.
void sim_swap_frames(Sim *sim);

// A snapshot can be restored only into the sim that saved it. Its size is a multiple of 16.
void sim_save(Sim *sim, Buffer *snapshot);
void sim_restore(Sim *sim, const void *snapshot, size_t size);
// Names a buffer that tends to hold a recent snapshot, and changes only between calls of the sim.
// The working copies of a large game are then kept as differences from it.
void sim_lend_snapshot(Sim *sim, const Buffer *snapshot);

// Reading a game. None of these changes it.

// Draws the present state with the present code, on a throw-away snapshot: for tick 0, and after a
// change while paused. On failure the frame shows the bodies and walls alone.
bool sim_redraw(Sim *sim);
// The revision of the files that the running code came from.
uint32_t sim_revision(const Sim *sim);
// The file of the running scene, which scene.switch changes.
const char *sim_scene_file(const Sim *sim);
// Of the logical state: bodies, walls, random numbers and the scene's Lua values.
uint64_t sim_hash(Sim *sim);
// Of the random numbers and the bodies' motion alone: cheap enough for every tick.
uint32_t sim_check(const Sim *sim);
const InputState *sim_input(const Sim *sim);
// Replaces `list` with the on-screen controls, over the whole of the touch screen. False, and
// nothing is drawn, if the game has none.
bool sim_draw_touch_controls(const Sim *sim, DrawList *list);
// Where a control lies, in the logical screen's coordinates. False if it is not shown.
bool sim_find_touch_control(const Sim *sim, const char *name, Vec2 *center, double *radius);
// What should be heard now, for audio_update. Returns how many.
size_t sim_voices(const Sim *sim, Voice out[VOICE_LIMIT]);
// False unless a body with that id is alive.
bool sim_body_pose(const Sim *sim, uint64_t id, Vec2 *position, double *angle);
