---@meta
-- A scene is a Lua file. Its top level defines things and runs again on every save; `scene.layout` and
-- `scene.init` create them. Every callback is optional. Callbacks are fields of `scene`, never globals: write
-- `function scene.update`. A global `update` or `draw` that is never called gets a warning.

---@class scene
---@field tick integer Read-only. 0 in `init`, 1 in the first `update`.
---@field time number Read-only. Seconds of game time. It follows `world.time_scale`.
---@field seed integer Read-only. The seed of the random numbers.
---@field args string[] Read-only. The words after `--` on the command line.
---@field width integer Read-only. The logical screen's width, in pixels.
---@field height integer Read-only. The logical screen's height, in pixels.
---@field center Vec Read-only. The middle of the logical screen.
---@field fullscreen boolean Whether the window fills the display. Default false.
---@field layout fun() Callback. Builds the level, before `init`. A hot reload [applies edits to it](reload.md#layouts).
---@field init fun(data: any) Callback. Starts the game. `data` is what `scene.restart` or `scene.switch` was given.
---@field update fun(dt: number) Callback. Runs every tick, before the physics. `dt` is in seconds, times `world.time_scale`.
---@field backdrop fun() Callback. Draws under the bodies. The camera applies.
---@field draw fun() Callback. Draws over the bodies. The camera applies.
---@field hud fun() Callback. Draws on top, without the camera.
---@field reloaded fun() Callback. Runs after each hot reload.
---@field [string] any
scene = {}

---@class SceneConfig
---@field title? string The window's title. Default: the name of the scene's file or folder.
---@field id? string Names the save data. Default: the scene's folder and file name, and on the web its page's address.
---@field api? integer Write 2 in a new scene, to get all that is marked "Needs `api = 2`". Default 1, where those names are free to use.
---@field width? integer The logical screen's width, up to 8192. Default 1280.
---@field height? integer Its height. Default 720.
---@field tick_rate? integer Ticks a second, up to 1000. Default 60.
---@field background? Color The colour that each frame is cleared to.
---@field pixel_art? boolean Renders at the scene's size, with sprites and camera on whole pixels, then enlarges without smoothing.
---@field page_buttons? boolean False hides the buttons for fullscreen and recordings that a web export has beside the game.
---@field touch? TouchControls On-screen controls, shown only on a touch screen.

---Its list is up to 6 buttons. Each is the name of an action or a key, or `{ name, label = "A", side = "left" }`.
---@class TouchControls
---@field stick? boolean A stick for `input.move`, on the left.
---@field aim? boolean A stick for `input.aim`, on the right.
---@field pause? boolean A small button for the key "pause", which opens `ui.pause`.
---@field [integer] string | table

---Sets the title, size and tick rate. Call it at the top level, before any `storage.load`.
---@param options SceneConfig
function scene.config(options) end

---Starts afresh when this tick ends. The top level runs again in an empty world, with a seed drawn from the
---current random numbers. History carries on, so you can rewind past it.
---@param data? any Copied, and given to `scene.init`. It may hold what `storage.save` accepts.
function scene.restart(data) end

---As `restart`, but starts another file. It shares this scene's save data, unless it sets its own `id`.
---@param path string Relative to the scene's folder; ".lua" is optional.
---@param data? any Copied, and given to `scene.init`.
function scene.switch(path, data) end

---Exits when this tick ends.
---@param status? integer From 0 to 255. Default 0.
function scene.quit(status) end

---Shows a value in the tools, for state that is not a body: a number gets a plot, and a vec gets a ghost. Call it
---whenever the value changes, usually in `update`. It never changes the game. A scene may have 32 watches.
---@param name string Up to 47 bytes.
---@param value? number|Vec Nil ends the watch.
function scene.watch(name, value) end

---Returns `value`, and gives that line a control in the Sliders panel, which writes the new value to the file. A number
---gets a slider. A colour gets a picker, a vec a handle in the scene, and a boolean a switch; these take no range.
---@param value number A literal, such as `0.5`, `"#ff8800"`, `vec(200, 520)` or `true`, so that it can be rewritten.
---@param min number
---@param max number
---@return number
---@overload fun(value: Color): Color
---@overload fun(value: Vec): Vec
---@overload fun(value: boolean): boolean
function tweak(value, min, max) end
