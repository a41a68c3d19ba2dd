-- Sends what the engine has to say to the console and the toasts.
local log = require "tools.log"
local rerun = require "tools.asking.rerun"
local status = require "tools.status"
local toasts = require "tools.toasts"

local notices = {}

local CHANGE_LIMIT = 4

local seen_revision, is_hushed = status.revision, false

local last_warnings = {}

---The reload just made needs no toast.
function notices.hush_reload() is_hushed = true end

local function summary(changes)
  local shown = table.concat(changes, "\n", 1, math.min(#changes, CHANGE_LIMIT))
  local left_out = #changes - CHANGE_LIMIT
  return left_out > 0 and ("%s\nand %d more, in the console"):format(shown, left_out) or shown
end

-- Takes out the warnings that a restart would show an edit, if running again can show it instead.
local function act_on_restart_warnings(messages)
  local others = {}
  for _, message in ipairs(messages) do
    local is_for_restart = message.kind == "warning"
      and message.text:find(", so a restart will show ", 1, true)
    if not is_for_restart then others[#others + 1] = message end
  end
  return #others < #messages and rerun.start() and others or messages
end

---@param messages? { kind: string, text: string }[]
function notices.update(messages)
  messages = messages and act_on_restart_warnings(messages)
  local has_reloaded = status.revision ~= seen_revision and not status.has_error
  if messages or has_reloaded then
    local changes, warnings = {}, {}
    for _, message in ipairs(messages or {}) do
      if message.kind == "change" then changes[#changes + 1] = message.text end
      if message.kind == "warning" then
        -- Each reload names all the old code that still runs. Only the console needs it again.
        local is_repeated = last_warnings[message.text] and message.text:find("old code$")
        if not is_repeated then toasts.show("warning", message.text) end
        warnings[message.text] = true
      end
      if message.kind ~= "change" or not is_hushed then log.add(message.kind, message.text) end
    end
    if has_reloaded then last_warnings = warnings end
    if (has_reloaded or #changes > 0) and not is_hushed then
      toasts.show("change", #changes > 0 and summary(changes) or "Reloaded", "reload")
    end
  end
  seen_revision, is_hushed = status.revision, false
end

return notices
