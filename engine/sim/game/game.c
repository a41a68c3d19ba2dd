#include "sim/game/game.h"

#include <stdio.h>
#include <string.h>

void game_apply_settings(Game *game) {
    WorldSettings settings = game->settings.world;
    settings.tick = 1.0 / game->settings.config.tick_rate;
    physics_set_settings(game->world, &settings);
}

Vec2 game_mouse_in_world(const Game *game) {
    return camera_to_world(game->settings.camera, game_screen(game), game->input.mouse);
}

void game_publish_config(Sim *sim, const SimConfig *config) {
    sim->config = *config;
    if (config->title[0]) return;

    // A scene without a title goes by its file's name, or by its folder's if that is main.lua.
    bool is_main = strcmp(sim->options.main, "main.lua") == 0;
    const char *name = is_main ? sim->options.name : sim->options.main;
    const char *dot = is_main ? NULL : strrchr(name, '.');
    size_t length = dot ? (size_t)(dot - name) : strlen(name);
    snprintf(sim->config.title, sizeof sim->config.title, "%.*s", (int)length, name);
}

void game_publish(Sim *sim) {
    game_publish_config(sim, &sim->game->settings.config);
    sim->stats.bodies = body_count(sim->game->world);
    sim->stats.memory = heap_used(sim->heap);
}
