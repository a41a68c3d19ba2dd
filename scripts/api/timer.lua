---@meta
-- Timers run on game time, at the start of a tick, so they pause, slow down and rewind with the game. Timers
-- that are due at the same time run in the order they were started.

---@class timer
timer = {}

---@class TimerOptions
---@field unscaled? boolean Ignores `world.time_scale`, so it keeps running at a scale of 0, as in a pause menu. Default false.

---Calls a function once, later. With 0 seconds, that is on the next tick.
---@param seconds number
---@param action fun()
---@param options? TimerOptions
---@return Timer
function timer.after(seconds, action, options) end

---Calls a function at a fixed interval. It does not drift, and may run several times in a tick. With 0 seconds it runs
---once a tick.
---@param seconds number
---@param action fun()
---@param options? TimerOptions
---@return Timer
function timer.every(seconds, action, options) end

---Runs a function as a coroutine, which may pause with `timer.wait`. It starts at once.
---@param action fun()
---@param options? TimerOptions
---@return Timer
function timer.task(action, options) end

---Pauses a task for a time, or until a timer ends.
---@param seconds? number|Timer By default, until the next tick.
function timer.wait(seconds) end

---`_in` starts slowly, `_out` ends slowly, and `_in_out` does both.
---@alias Easing
---| "linear"
---| ("quad_in" | "quad_out" | "quad_in_out")
---| ("cubic_in" | "cubic_out" | "cubic_in_out")
---| ("sine_in" | "sine_out" | "sine_in_out")
---| ("expo_in" | "expo_out" | "expo_in_out")
---| ("back_in" | "back_out" | "back_in_out")
---| ("elastic_in" | "elastic_out" | "elastic_in_out")
---| ("bounce_in" | "bounce_out" | "bounce_in_out")

---Moves fields smoothly to new values. A new tween of the same field replaces the old one for that field, and a
---tween with no fields left ends. Built-in fields are clamped to their valid range, so it is safe to tween a radius
---to 0, or with an easing that overshoots. A wall or a fixed body that is moved or turned strikes and carries bodies.
---@param target table|Body|Wall|Joint|Voice `camera` and `world` are tables too.
---@param seconds number
---@param goals table<any, number|Vec|Color> As in `{ x = 100, color = "red" }`.
---@param easing? Easing|fun(t: number): number Default "quad_in_out".
---@param options? TimerOptions
---@return Timer
function timer.tween(target, seconds, goals, easing, options) end

---A timer, task or tween that has been started.
---@class Timer
---@field active boolean Read-only. False once it has ended or been cancelled.
local Timer = {}

---Stops it. A tween leaves its fields where they are.
function Timer:cancel() end
