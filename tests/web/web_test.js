// Exports games and plays them in Chromium. `./test.sh web` runs this, with $ORRERY set.
"use strict";
require("./input_test.js");
require("./page_test.js");
require("./saves_test.js");
require("./sound_test.js");
require("./same_game_test.js");

require("./harness.js").main();
