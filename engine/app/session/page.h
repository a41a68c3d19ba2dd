// What an exported game asks of its web page. These functions are in page_web.js.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// The page's buttons call the next three functions with `notice`.
void page_started(void *notice, bool from_gallery);
void page_on_restart(void *notice);
void page_on_gallery(void *notice);
void page_on_save_recording(void *notice);

// Called on each frame.
void page_follow_game(double aspect, bool has_buttons, bool reads_tab);

// Each of these replaces what the page says over the game.
void page_playing(void);
void page_stopped(const char *error);
void page_lost_graphics(void);
void page_ended(bool has_started);

// Shown for a few seconds.
void page_remark(const char *text);
void page_download(const char *name, const char *data, size_t size);
