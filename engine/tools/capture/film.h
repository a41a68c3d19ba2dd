// Films a span of history as a GIF.
#pragma once

#include "tools/film_maker.h"

extern const FilmMaker gif_film_maker;
