-- Screenshots, GIFs and recordings, saved in the working directory.
local commands = require "tools.commands"
local log = require "tools.log"
local native = require "tools.native"
local playback = require "tools.playback"
local status = require "tools.status"
local toasts = require "tools.toasts"

local capture = {}

local GIF_SECONDS = 6

local gif_path
local screenshots = {} -- the paths of those that are being written, oldest first

local function is_taken(path)
  for _, other in ipairs(screenshots) do
    if other == path then return true end
  end
  return native.exists(path)
end

-- The scene's name and the time. It is never that of an existing file.
local function new_path(extension)
  local name = status.file:match("([^/]*)%.[^.]*$") or status.file
  if name == "main" then name = native.about().folder_name end
  name = name:sub(1, 60):gsub("[^%w_\x80-\xff-]", "_"):gsub("^%-", "_")
  local stem = (utf8.len(name) and name or "scene") .. os.date("-%Y%m%d-%H%M%S")
  local path, copy = stem .. extension, 1
  while is_taken(path) do
    copy = copy + 1
    path = ("%s-%d%s"):format(stem, copy, extension)
  end
  return path
end

local function report(topic, path, is_saved, problem)
  local kind, message =
    is_saved and "change" or "error", is_saved and "Saved " .. path or "Not saved: " .. problem
  toasts.show(kind, message, topic)
  log.add(kind, message)
end

local function save_recording()
  local path = new_path(".orrery")
  report(".orrery", path, native.save_recording(path))
end

local function start_screenshot()
  local path = new_path(".png")
  local has_started, problem = native.start_screenshot(path)
  if not has_started then return report(".png", path, false, problem) end
  screenshots[#screenshots + 1] = path
end

local function start_gif()
  if gif_path then return end
  local last = status.tick
  local first = math.max(status.first_tick, last - GIF_SECONDS * status.tick_rate)
  local span = playback.span
  if span then
    -- Resuming has replaced the end of the last pass, so this one is completed first.
    local was_looping = status.mode == "looping"
    playback.go_to(span.last, 2)
    first, last = span.first, status.tick
    if was_looping then playback.loop(span) end
  end
  local path = new_path(".gif")
  local has_started, problem = native.start_gif(path, first, last)
  if not has_started then return report(".gif", path, false, problem) end
  gif_path = path
end

function capture.update()
  if screenshots[1] then
    local is_saved, problem = native.screenshot_result()
    if is_saved ~= nil then report(".png", table.remove(screenshots, 1), is_saved, problem) end
  end
  if not gif_path then return end
  local progress = native.gif_progress()
  if progress < 1 then return toasts.show("info", ("Making a GIF: %.0f%%"):format(progress * 100), ".gif") end
  local path = gif_path
  gif_path = nil
  report(".gif", path, native.finish_gif())
end

commands.add {
  {
    name = "screenshot",
    label = "Screenshot",
    about = "Save a screenshot",
    key = "f12",
    run = start_screenshot,
  },
  {
    name = "gif",
    label = "GIF",
    about = ("Save the last %d s, or the loop, as a GIF"):format(GIF_SECONDS),
    key = "shift+f12",
    run = start_gif,
  },
  {
    name = "recording",
    label = "Recording",
    about = "Save a recording of the whole run",
    key = "shift+f9",
    run = save_recording,
  },
}

return capture
