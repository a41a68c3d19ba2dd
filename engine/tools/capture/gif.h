// Writes a looping GIF, a frame at a time.
//
//     Gif *gif = gif_open("run.gif", &failure);
//     for (each frame) gif_add(gif, &bitmap, 2.0 / 60, &failure);
//     gif_finish(gif, &failure);
//
// The file appears under its name only once it is whole.
#pragma once

#include "assets/image.h"

typedef struct Gif Gif;

// Browsers slow down a GIF that shows more frames a second than this.
enum { GIF_MAX_FRAME_RATE = 50 };

// NULL if the file cannot be written.
Gif *gif_open(const char *path, Failure *failure);
// Shows an opaque picture for `seconds`. The first one sets the size, and later ones of another
// size are stretched to it. After a failure, gif_finish fails too.
bool gif_add(Gif *gif, const Bitmap *picture, double seconds, Failure *failure);
// Both free the writer. Finishing without a frame fails.
bool gif_finish(Gif *gif, Failure *failure);
void gif_abandon(Gif *gif);
