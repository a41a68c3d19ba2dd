---@meta
-- Timers run on game time, at the start of a tick, so they pause, slow down and rewind with the game. Those
-- due together run in the order they were set.

---@class timer
timer = {}

---@class TimerOptions
---@field unscaled? boolean Ignore `world.time_scale`, as a pause menu must. Default false.

---Calls a function once, later. With 0 seconds, that is on the next tick.
---@param seconds number
---@param action fun()
---@param options? TimerOptions
---@return Timer
function timer.after(seconds, action, options) end

---Calls a function again and again. It does not drift, and may run several times in a tick. With 0 seconds it runs
---once a tick.
---@param seconds number
---@param action fun()
---@param options? TimerOptions
---@return Timer
function timer.every(seconds, action, options) end

---Runs a function that may `timer.wait`. It starts at once.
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

---Moves fields smoothly to new values. A newer tween of a field takes it over, and an older one that is left
---with no fields ends. An engine field stops at its limits, so a radius may shrink to 0 or overshoot.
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
