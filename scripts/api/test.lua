---@meta
-- The functions for test files, which `orrery test` runs. A test file also has all of standard Lua, `vec` and `color`.

---Defines a test. It passes unless `body` raises an error. Its games are closed when it ends.
---@param name string
---@param body fun()
function test(name, body) end

---Ends the test, or at the top level the file, as neither passed nor failed.
---@param reason? string
function skip(reason) end

---@class ReplayOptions
---@field memory? number The scene's memory cap, in megabytes.
---@field history? number The budget for history, in megabytes; 256 by default.
---@field time_limit? number The seconds that a tick may take.
---@field threads? integer
---@field echo? boolean Also show what the game prints, as it happens.
---@field may_fail? boolean Return the game even if it fails to start; see `game:error()`.

---@class LaunchOptions: ReplayOptions
---@field seed? integer 1 by default.
---@field args? string[] Becomes `scene.args`.
---@field files? table<string, string> Files held in memory, by path. They hide those on disk.

---Starts a game and runs its `init`. It has no save data, and writes none.
---@param scene? string A file or folder relative to the test file, a key of `files`, or an example's name. By default "main.lua".
---@param options? LaunchOptions
---@return Game
---@overload fun(options: LaunchOptions): Game
function launch(scene, options) end

---Opens a recording at its first tick. `game:play()` plays it.
---@param path string Relative to the test file.
---@param options? ReplayOptions
---@return Game
function replay(path, options) end

---Fails unless the values are equal. Tables are compared by their contents.
---@param actual any
---@param expected any
---@param label? string Starts the message.
function assert_equal(actual, expected, label) end

---As `assert_equal`, but numbers and vecs may be up to `tolerance` apart.
---@param actual any
---@param expected any
---@param tolerance? number 1e-9 by default.
---@param label? string
function assert_near(actual, expected, tolerance, label) end

---Fails unless `body` raises an error that contains `text`.
---@param body fun()
---@param text? string Plain text, not a pattern.
---@return any error
function assert_error(body, text) end

---A running game. An error in its code is raised in the test as "file:line: message", and leaves
---the game at its last good tick. Input is seen by the next tick.
---@class Game
local Game = {}

---Runs ticks, or fewer if the game quits. After a rewind it runs the latest version of the code, with every edit
---so far, and feeds it the recorded input until the test gives new input.
---@param ticks? integer 1 by default.
function Game:step(ticks) end

---Presses a key or button, and holds it.
---@param name string A key, "mouse1" to "mouse3", or a pad's button.
---@param pad? integer For a pad's button; 1 by default.
function Game:press(name, pad) end

---Releases a key or button.
---@param name string
---@param pad? integer
function Game:release(name, pad) end

---Presses and releases.
---@param name string
---@param pad? integer
function Game:tap(name, pad) end

---Moves the mouse, on the logical screen.
---@param x number
---@param y number
---@overload fun(self: Game, pos: { x: number, y: number })
function Game:mouse(x, y) end

---Moves the mouse there and taps "mouse1".
---@param x number
---@param y number
---@overload fun(self: Game, pos: { x: number, y: number })
function Game:click(x, y) end

---Scrolls the mouse wheel.
---@param notches number Positive is up, away from the user.
function Game:wheel(notches) end

---Types text, which the game reads as `input.text`.
---@param text string
function Game:type(text) end

---Moves a pad's stick or trigger.
---@param name "left_x" | "left_y" | "right_x" | "right_y" | "left_trigger" | "right_trigger"
---@param value number Before any dead zone.
---@param pad? integer
function Game:axis(name, value, pad) end

---Connects a pad, as using one also does.
---@param pad? integer
function Game:plug(pad) end

---Disconnects a pad.
---@param pad? integer
function Game:unplug(pad) end

---Plays on a touch screen of that size in points, such as 390 by 844, or with no size on none. Pictures are then of the
---whole screen, with the on-screen controls.
---@param width? number
---@param height? number
function Game:touch_screen(width, height) end

---Puts a finger down on the logical screen, or moves it. A game with no touch screen gets one of its own size.
---@param finger integer From 1 to 10.
---@param x number
---@param y number
---@overload fun(self: Game, finger: integer, pos: { x: number, y: number })
function Game:touch(finger, x, y) end

---Lifts a finger.
---@param finger integer
function Game:lift(finger) end

---Where an on-screen control lies, for `touch`.
---@param name string "stick", "aim", "pause" or a button's action.
---@return Vec center
---@return number radius
function Game:control(name) end

---Runs an expression or statements in the game, where they can use its files' top-level locals.
---@param code string
---@return any ... Copies of the results. A body becomes a table of its fields.
function Game:eval(code) end

---Replaces the first `old` in a file with `new` and reloads. The disk is not touched. A list of
---`{ file, old, new }` makes one reload. If the reload fails, the file stays edited.
---@param file string
---@param old string Plain text, not a pattern.
---@param new string
---@overload fun(self: Game, edits: string[][])
function Game:edit(file, old, new) end

---Replaces or creates whole files, in memory, and reloads once. With no files it only reloads.
---@param file? string
---@param contents? string
---@param ... string More files and contents.
function Game:write(file, contents, ...) end

---A file as the game has it now.
---@param file string
---@return string
function Game:read(file) end

---Starts the scene afresh with the latest version of its files, as F5 does. The history is kept.
function Game:restart() end

---Goes back to tick 0 with the same seed and the latest version of the files. `step` then feeds the recorded input.
function Game:rerun() end

---Rewinds the game, and its code, to an earlier tick. It stops at the start.
---@param ticks? integer 1 by default.
function Game:rewind(ticks) end

---Plays the recorded history forwards, with its input and reloads. A replay that diverges is an error.
---@param ticks? integer By default, to the end.
function Game:play(ticks) end

---@class Change
---@field tick integer 0 for the start.
---@field cause "script"|"physics"|"reload"|"console"
---@field file? string Of the line that made it. The physics, a reload, a tween and a console line itself have none.
---@field line? integer
---@field before any Copied as `eval` copies it.
---@field after any
---@field touched? integer[] For the physics: the ids of what the value's body touched in that step.

---The last change to an expression's value, or nil if it has had none. The game stays as it is. See
---[Debugging](debugging.md#why).
---@param expression string
---@return Change?
function Game:why(expression) end

---The game's logical state, as `--hash` prints it.
---@return string
function Game:hash() end

---The colour at a point of the screen, from 0 to 255. Needs EGL.
---@param x number
---@param y number
---@return integer red
---@return integer green
---@return integer blue
function Game:pixel(x, y) end

---Writes a PNG. Needs EGL.
---@param path string Relative to the working directory.
function Game:screenshot(path) end

---Writes the run so far as a recording.
---@param path string Relative to the working directory.
function Game:record(path) end

---All that the game has printed.
---@return string
function Game:printed() end

---The engine's messages since the last reload began: the values that it changed, the code that it could not update,
---and warnings.
---@return string[]
function Game:notes() end

---@class GameError
---@field file string
---@field line integer
---@field message string
---@field report string The message with its place and traceback.
---@field locals table<string, string> The locals and upvalues of the function that failed, as text.

---The last error, if there has been one.
---@return GameError?
function Game:error() end

---@class GameStatus
---@field tick integer Since the launch; it carries on through a restart.
---@field last_tick integer Where history ends.
---@field stopped boolean Whether an error has stopped the game.
---@field quit? integer The status given to `scene.quit`.
---@field bodies integer
---@field memory integer In bytes.
---@field history integer The bytes that history takes.

---@return GameStatus
function Game:status() end

---Frees the game before its test ends.
function Game:close() end
