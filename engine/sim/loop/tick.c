// One tick: input, timers and tasks, scene.update, the kinds' update, physics, breaks and
// touches, drawing.
#include "base/os/clock.h"
#include "script/program.h"
#include "sim/entities/bodies.h"
#include "sim/entities/drag.h"
#include "sim/entities/joints.h"
#include "sim/entities/touches.h"
#include "sim/entities/typo_warnings.h"
#include "sim/frame/camera_motion.h"
#include "sim/frame/picture.h"
#include "sim/game/run.h"
#include "sim/game/touch_screen.h"
#include "sim/game/trace.h"
#include "sim/loop/loop.h"

const char *sim_phase_name(SimPhase phase) {
    static const char *const NAMES[SIM_PHASE_COUNT] = {"script", "physics", "touches", "draw"};
    return NAMES[phase];
}

static void end_phase(Sim *sim, SimPhase phase, double *since) {
    double now = clock_now();
    sim->stats.seconds[phase] = now - *since;
    sim->phase = phase + 1;
    *since = now;
}

static void run_scripts(lua_State *lua, double dt, double running_dt) {
    Game *game = game_of(lua);
    trace_activity(lua, ACTIVITY_INPUT);
    touch_read(game);
    trace_activity(lua, ACTIVITY_DRAG);
    camera_take_controls(game);
    if (!game->settings.paused) drag_update(lua);
    trace_activity(lua, ACTIVITY_TWEEN);
    game_call_library(lua, "tween.lua", "advance", 0);
    trace_activity(lua, ACTIVITY_TICK);
    game_call_library(lua, "timer.lua", "advance", 0);
    trace_activity(lua, ACTIVITY_LIFETIME);
    bodies_expire(lua);

    trace_activity(lua, ACTIVITY_TICK);
    lua_pushnumber(lua, dt);
    game_call_scene(lua, "update", 1);
    bodies_review_kinds(lua);
    if (!game->settings.paused) bodies_update(lua, running_dt);
    typo_warnings_review(lua);
    touches_deliver(lua);
}

static void run_physics(lua_State *lua, double dt) {
    Game *game = game_of(lua);
    game_apply_settings(game);
    if (game->settings.paused) dt = 0;
    game->is_frozen = dt == 0;
    if (dt > 0) picture_extend_trails(lua);

    dt = fmin(dt, PHYSICS_MAX_STEP);
    trace_physics(lua, dt);
    Failure failure;
    // The limit is on the scene's own code: a big world is slow, but it does end.
    script_pause_time_limit(lua);
    if (!physics_step(game->world, dt, &failure)) script_stop(lua, "%s", failure.message);
    script_resume_time_limit(lua);
}

static int tick(lua_State *lua) {
    Sim *sim = sim_of(lua);
    Game *game = sim->game;
    double since = clock_now();
    double real_dt = 1.0 / game->settings.config.tick_rate;
    double running_dt = real_dt * game->settings.time_scale;
    double dt = game->settings.paused ? 0 : running_dt;

    trace_activity(lua, ACTIVITY_TICK);
    sim->phase = SIM_PHASE_SCRIPT;
    sim->step_dt = running_dt;
    game->ticks++;
    game->tick++;
    stamps_begin_tick(sim);
    clock_advance(&game->time, dt);
    clock_advance(&game->unscaled_time, real_dt);
    mixer_advance(&game->mixer, real_dt);
    picture_begin(sim);
    script_collect_deferred(lua);

    // A pause that begins or ends in scene.update does so for this tick's bodies and physics.
    run_scripts(lua, dt, running_dt);
    end_phase(sim, SIM_PHASE_SCRIPT, &since);

    run_physics(lua, running_dt);
    end_phase(sim, SIM_PHASE_PHYSICS, &since);

    trace_activity(lua, ACTIVITY_BREAK);
    joints_deliver_breaks(lua);
    trace_activity(lua, ACTIVITY_TICK);
    touches_deliver(lua);
    end_phase(sim, SIM_PHASE_TOUCHES, &since);

    trace_activity(lua, ACTIVITY_CAMERA);
    camera_move(lua, real_dt);
    trace_activity(lua, ACTIVITY_DRAW);
    picture_draw(lua, true);
    touches_deliver(lua);
    end_phase(sim, SIM_PHASE_DRAW, &since);

    trace_activity(lua, ACTIVITY_INPUT);
    input_end_tick(&game->input);
    return 0;
}

bool tick_run(Sim *sim) {
    if (!game_run(sim, tick, NULL, sim->options.time_limit)) return false;
    picture_finish(sim);
    stamps_end_tick(sim);
    return start_next_scene(sim);
}
