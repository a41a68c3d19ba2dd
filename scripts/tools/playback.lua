-- Moving in time: pausing, stepping, rewinding, looping and starting again.
local commands = require "tools.commands"
local native = require "tools.native"
local status = require "tools.status"
local toasts = require "tools.toasts"

local playback = {
  speed = 1,
  ---The ticks that loop.
  ---@type { first: integer, last: integer }?
  span = nil,
  ---Of the files, when the game was last started from here.
  started_revision = status.revision,
}

local HOLD_DELAY, FASTEST_HOLD, LOOP_SECONDS, SLOWEST = 0.3, 4, 3, 1 / 8
local SEEK_SECONDS = 0.1 -- a longer seek goes on in the frames that follow

local paused_from -- the mode to go back to, unless time has been moved since
local is_loop_set -- whether the timeline has our span, rather than what go_to left there
local hold

---@return boolean
function playback.is_running() return status.mode ~= "paused" and status.mode ~= "stopped" end

---Pauses at a tick. One that has only recorded input yet is simulated, for `seconds` at most.
function playback.go_to(tick, seconds)
  paused_from = nil
  native.seek(tick, math.max(seconds, SEEK_SECONDS))
  local reached = native.read_status(status).tick
  if reached < status.last_tick or reached >= math.min(tick, status.input_end) then return end
  native.advance(tick, seconds)
  native.read_status(status)
  is_loop_set = false
end

---Starts looping, or with nil, forgets the loop.
---@param span? { first: integer, last: integer }
function playback.loop(span)
  playback.span = span
  if not span then return end
  if span.first > status.last_tick then playback.go_to(span.first, 1) end
  native.loop(span.first, span.last)
  native.read_status(status)
  is_loop_set = true
end

local function play(mode)
  playback.span, paused_from = nil, nil
  native.set_mode(mode)
end

local function toggle_pause()
  if playback.is_running() then
    paused_from = status.mode ~= "looping" and status.mode or nil
    native.set_mode("paused")
  elseif playback.span then
    playback.loop(playback.span)
  elseif paused_from or not status.is_replay then
    play(paused_from or "live")
  elseif status.has_draft then
    play("resuming")
  else
    if status.tick >= status.last_tick then native.seek(status.first_tick) end
    play("playing")
  end
end

local function toggle_loop()
  if playback.span then
    playback.loop(nil)
    if status.mode == "looping" then native.set_mode("paused") end
  elseif status.tick < status.input_end and status.mode ~= "stopped" then
    playback.loop { first = status.tick, last = status.input_end }
  elseif status.tick > status.first_tick then
    local first = math.max(status.first_tick, status.tick - LOOP_SECONDS * status.tick_rate)
    playback.loop { first = first, last = status.input_end }
  end
end

local function move(ticks)
  paused_from = nil
  if ticks < 0 then native.seek(status.tick + ticks) end
  for _ = 1, ticks do
    if not native.step() then break end
  end
end

local function begin_hold(direction)
  return function()
    hold = { direction = direction, seconds = 0, owed = 0 }
    move(direction)
  end
end

local function end_hold() hold = nil end

local function note_start(message)
  playback.started_revision = status.revision
  toasts.dismiss("warning")
  toasts.show("info", message, "start")
end

local function restart()
  playback.span, paused_from = nil, nil
  if status.is_replay then
    native.seek(status.first_tick)
    play("playing")
  elseif native.restart() then
    note_start("Restarted")
  end
end

local function rerun()
  playback.span, paused_from = nil, nil
  if native.rerun() then note_start("Running again with the same seed and input") end
end

local function slow_down()
  playback.speed = playback.speed > SLOWEST and playback.speed / 2 or 1
  native.set_speed(playback.speed)
end

---A held rewind starts at the speed of play, and quickens.
function playback.update(seconds)
  if status.mode == "live" then playback.span = nil end
  if status.mode == "looping" and not (is_loop_set and playback.span) then native.set_mode("paused") end
  if not hold then return end
  seconds = math.min(seconds, 0.1)
  hold.seconds = hold.seconds + seconds
  if hold.seconds < HOLD_DELAY then return end
  local is_in_history = hold.direction < 0 or status.tick < status.last_tick
  local rate = is_in_history and math.min(FASTEST_HOLD, math.max(1, hold.seconds - 1)) or 1
  hold.owed = hold.owed + seconds * rate * playback.speed * status.tick_rate
  local ticks = math.floor(hold.owed)
  hold.owed = hold.owed - ticks
  if status.mode ~= "stopped" then move(ticks * hold.direction) end
  native.read_status(status)
end

commands.add {
  { name = "restart", label = "Restart", about = "Restart the scene", key = "f5", run = restart },
  {
    name = "rerun",
    label = "Rerun",
    about = "Restart with the same seed and input",
    key = "shift+f5",
    run = rerun,
  },
  { name = "pause", label = "Pause", about = "Pause, or play from here", key = "f6", run = toggle_pause },
  {
    name = "resume",
    label = "Replay input",
    about = "Play from here with the recorded input",
    key = "shift+f6",
    run = function() play("resuming") end,
  },
  {
    name = "take_over",
    label = "Take over",
    about = "Play live from here, and drop what came after",
    run = function() play("live") end,
  },
  {
    name = "back",
    label = "Back",
    about = "Step back; hold to rewind",
    key = "f7",
    run = begin_hold(-1),
    release = end_hold,
  },
  {
    name = "forward",
    label = "Forward",
    about = "Step forward; hold to wind on",
    key = "f8",
    run = begin_hold(1),
    release = end_hold,
  },
  {
    name = "slow",
    label = "Speed",
    about = "Slow motion: ½, ¼, ⅛, full speed",
    key = "shift+f8",
    run = slow_down,
    is_on = function() return playback.speed < 1 end,
  },
  {
    name = "loop",
    label = "Loop",
    about = "Loop from here, or the last 3 seconds",
    key = "f9",
    run = toggle_loop,
    is_on = function() return playback.span ~= nil end,
  },
}

return playback
