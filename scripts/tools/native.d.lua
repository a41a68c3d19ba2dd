---@meta tools.native
-- The bridge to the engine, written in engine/tools/editor/bridge_*.c. Places and sizes are in the
-- layout's units, which grow with the window and its pixel density. Colours are 0xRRGGBBAA.

local native = {}

-- Drawing

---@class tools.Font
---@field size number
---@field is_mono? boolean

---@param radius? number Of the corners.
---@param outline? number Its width. Without one the rectangle is filled.
function native.rect(x, y, w, h, tint, radius, outline) end

---@param outline? number
function native.circle(x, y, radius, tint, outline) end

---A filled polygon, or with a width, a line through the points.
---@param points number[] x, y, x, y...
---@param width? number
function native.shape(points, tint, width) end

---Centred on `y`.
---@param font tools.Font
---@param align? number From 0, left, to 1, right.
function native.text(text, font, x, y, tint, align) end

---@return number width
function native.measure(text, font) end

---@return string[] lines
function native.wrap(text, font, width) end

---Without a rectangle, ends the clipping.
function native.clip(x, y, w, h) end

-- The world, as the window shows it

---@return tools.Box?
function native.scene_box() end

---Fits the next frame's scene within a part of the window.
function native.place_scene(x, y, w, h) end

---@return integer? id
function native.body_at(x, y) end

---@return integer? id
function native.wall_at(x, y) end

function native.outline_wall(id, color, width) end

function native.outline_body(id, color, width) end

---@return boolean
function native.has_shape(id) end

---@return number?
function native.body_radius(id) end

---The bodies that hinges, wheels and other anchored joints link to it, the nearest first.
---@param limit integer
---@return integer[] ids
function native.assembly(id, limit) end

---A body's outline, at another place in the world.
function native.draw_ghost(id, x, y, angle, tint) end

---@return number? x
---@return number y
function native.to_world(x, y) end

---@return number? x
---@return number y
function native.to_window(x, y) end

---@alias tools.Point { x: number, y: number }

---@class tools.Placement Where scene.layout put a body or a wall, in the world.
---@field points tools.Point[] A body's position, a box's corner, or each point of another wall.
---@field drift tools.Point How far play has moved it since.
---@field is_body boolean
---@field has_handles? boolean Its points can be moved one by one.
---@field callers { file: string, line: integer }[] The lines that made it, innermost first.

---@return tools.Placement?
---@return boolean needs_api The scene lacks `api = 2`.
function native.placement(id) end

---@param path string Packed points, from `ghosts`.
---@param stride integer Every so many points gets a dot.
function native.draw_path(path, tint, width, stride) end

---@param name "outlines"|"velocities"|"contacts"|"sensors"|"joints"|"sleep"
---@return integer? limit On bodies, if some were left out.
function native.draw_overlay(name, tint) end

-- The timeline; see engine/timeline/timeline.h

---@class tools.Status
---@field mode "live"|"resuming"|"looping"|"playing"|"paused"|"stopped"
---@field file string Of the running scene.
---@field has_game boolean
---@field has_error boolean
---@field has_draft boolean
---@field is_replay boolean
---@field is_tracing boolean The ghosts are not yet whole.
---@field is_working boolean Spare time still has a use.
---@field tick integer
---@field first_tick integer
---@field last_tick integer
---@field input_end integer
---@field tick_rate integer
---@field revision integer The newest, of the scene's files.
---@field start_revision integer That which history begins with.

---@param status table Filled in as a tools.Status.
---@return tools.Status
function native.read_status(status) end

function native.set_mode(mode) end
function native.set_speed(speed) end

---@param seconds? number After which it stops short, and goes on in spare time.
function native.seek(tick, seconds) end

function native.loop(first, last) end

---Simulates towards a tick with the recorded input, for `seconds` at most, and pauses. If an error
---stops it, the fix leaves it looping.
function native.advance(tick, seconds) end

---@return boolean
function native.step() end

---@return boolean
function native.rerun() end

---@return boolean
function native.restart() end

---@return table<integer, integer> flags By column, from 0.
function native.marks(first, last, columns) end

---@param bodies integer[]
function native.set_ghosts(bodies, ticks) end

---Paths are packed pairs of doubles, and their angles packed doubles.
---@return table<integer, { path: string, path_angles: string, before: string, before_angles: string }>
function native.ghosts() end

-- Asking "what if"; see engine/timeline/study.h

---@alias tools.Press { key: string, tick: integer, most_early: integer, most_late: integer }

---@param ids integer[] Of bodies or watched vecs.
---@return tools.Press[]? presses Nil if it cannot begin.
function native.begin_study(first, last, ids) end

function native.end_study() end

---Begins a trial in which a file has other text.
function native.try_edit(file, text) end

---Begins one in which a press comes so many ticks later.
function native.try_shift(press, ticks) end

---@alias tools.TrialGhost { path: string, lasts: boolean }

---@class tools.Trial
---@field has_failed boolean
---@field tallies integer A hash of the watched whole numbers, at the end.
---@field ghosts table<integer, tools.TrialGhost> One that lasts is still there at the end.

---@param ids integer[] As given to begin_study.
---@return tools.Trial? trial Nil while there is more to do.
function native.run_trial(seconds, ids) end

-- The scene

---A number has a value, and a vec has x and y. Nil if the scene has never called scene.watch.
---@return { name: string, id: integer, value: number?, x: number?, y: number? }[]?
function native.watches() end

---@class tools.Place
---@field file string
---@field line integer
---@field name string Of the function.

---@class tools.Error: tools.Place
---@field message string
---@field report string With its place and traceback.
---@field frames (tools.Place|{ skipped: integer })[]
---@field locals { name: string, value: string }[]
---@field outer_locals { name: string, value: string }[] Those from outside the function that it uses.

---@return tools.Error?
function native.error() end

---@return { seed: integer, first_file: string, folder_name: string, is_on_disk: boolean, host_keys: string? }
function native.about() end

---A journalled event.
---@return string? results
---@return tools.Error failure
function native.eval(code) end

---@class tools.Entry
---@field path string See engine/sim/inspect.h.
---@field name? string Its key, if that is plain text.
---@field key? string Otherwise the key, described.
---@field type string
---@field text string
---@field value? any A number, boolean, vec or colour.
---@field has_children boolean
---@field children? tools.Entry[]
---@field count? integer Of its children, listed or not.
---@field field? integer Its place among the engine's fields.
---@field read_only? boolean
---@field file? string Of a top-level local.
---@field in_main_file? boolean
---@field variable? string One that holds this body, wall or kind.
---@field body? integer The id of a live one.
---@field wall? integer Likewise.
---@field serial? integer Of a table, for a path that starts from it.
---@field is_outer? boolean Of a frame's variable: it belongs to an enclosing function.
---@field files? string[] For the path "f".
---@field origin_file? string
---@field origin_line? integer
---@field origin_version? integer

---@param queries { path: string, limit?: integer, with_methods?: boolean }[] At most 256.
---@return (tools.Entry|false)[] answers None, without a game.
function native.inspect(queries) end

---Whether main.ticked is called.
function native.want_ticks(wanted) end

---This frame's seconds by phase, and the present counts.
---@return table<string, number>
function native.measurements() end

---Starts the sampling profiler afresh, or stops it.
function native.profile(enabled) end

---@return (tools.Place|{ seconds: number })[]
function native.costs() end

-- Its source

---@param is_running? boolean That of the game's present tick, rather than the newest.
---@return integer? version
function native.source_version(file, is_running) end

---@param version? integer
---@return string?
function native.source_text(version) end

---@class tools.Token
---@field text string
---@field kind "name"|"keyword"|"literal"|"symbol"
---@field at integer
---@field line integer

---@param word? string Keep only the tokens within `reach` of this one.
---@param reach? integer
---@return tools.Token[]
function native.tokens(source, word, reach) end

function native.want_tweaks(wanted) end

---What a call of `tweak` on that line was given, if one has been seen.
---@return number? low
---@return number high
---@return boolean is_whole
function native.tweak_range(file, line, value) end

---@return integer? tint
function native.parse_color(text) end

---Reloads with new text for a file. The disk is not touched.
---@return boolean succeeded
---@return string problem
function native.edit_source(file, text) end

---Replaces a file atomically, provided that it holds `old`.
---@return boolean succeeded
---@return string problem
function native.save_source(file, old, new) end

-- The system

---@return number seconds
function native.clock() end

---@return string
function native.clipboard() end

function native.set_clipboard(text) end

---For this frame.
---@param name "arrow"|"hand"|"text"|"crosshair"|"resize"
function native.set_cursor(name) end

function native.open_gallery() end

---@return boolean
function native.exists(path) end

---Takes the picture now, and writes it in the background.
---@return boolean succeeded
---@return string problem
function native.start_screenshot(path) end

---How the oldest screenshot ended, once it has.
---@return boolean? succeeded
---@return string problem
function native.screenshot_result() end

---@return boolean succeeded
---@return string problem
function native.save_recording(path) end

---@return boolean succeeded
---@return string problem
function native.start_gif(path, first, last) end

---@return number progress 1 when it is ready to finish.
function native.gif_progress() end

---@return boolean succeeded
---@return string problem
function native.finish_gif() end

return native
