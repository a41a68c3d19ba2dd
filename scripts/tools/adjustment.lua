-- One edit of a span of source. While a slider or a thing is held its file is edited in memory and
-- reloaded, as a save would do it, so derived values, ghosts and recordings all follow. Letting go
-- saves the file.
local ghosts = require "tools.ghosts"
local native = require "tools.native"
local notices = require "tools.notices"
local pace = require "tools.pace"
local status = require "tools.status"
local toasts = require "tools.toasts"
local tweaks = require "tools.tweaks"

---@class tools.Adjustment
---@field tweak tools.Span
---@field literal string What is wanted.
---@field applied string What the game has.
---@field original string
---@field source string As it was at the start.
---@field version? integer Of the file, as this last left it.
---@field problem? string Why the last value did not apply.
local Adjustment = {}
Adjustment.__index = Adjustment

local when_due = pace(0.06, 0.4)

-- By file: what is on disk, when a save has failed and the game has a later version.
local unsaved = {}

---@param tweak tools.Span
---@param version integer Of the file that the tweak was found in.
---@return tools.Adjustment
function Adjustment.begin(tweak, version)
  local source = native.source_text(version) or ""
  local literal = source:sub(tweak.first, tweak.last)
  ghosts.hold()
  return setmetatable({
    tweak = tweak,
    source = source,
    version = version,
    original = literal,
    literal = literal,
    applied = literal,
  }, Adjustment)
end

---Whether the file has been saved from elsewhere meanwhile.
function Adjustment:is_overtaken() return native.source_version(self.tweak.file) ~= self.version end

---@param is_urgent? boolean
function Adjustment:apply(is_urgent)
  if self.literal == self.applied or self:is_overtaken() then return end
  when_due(function()
    local file = self.tweak.file
    self.problem = select(2, native.edit_source(file, tweaks.rewrite(self.source, self.tweak, self.literal)))
    self.applied, self.version = self.literal, native.source_version(file)
    native.read_status(status)
    ghosts.continue_edit()
    notices.hush_reload()
  end, is_urgent)
end

local function save(self)
  local file, text = self.tweak.file, tweaks.rewrite(self.source, self.tweak, self.literal)
  local pending = unsaved[file]
  local on_disk = pending and pending.text == self.source and pending.on_disk or self.source
  local is_saved, problem = native.save_source(file, on_disk, text)
  unsaved[file] = not is_saved and { text = text, on_disk = on_disk } or nil
  return problem
end

---@param change? string What to call it, rather than by its old and new text.
function Adjustment:finish(change)
  local tweak = self.tweak
  change = change or ("%s %s -> %s"):format(tweak.name, self.original, self.literal)
  local function tell(kind, outcome) toasts.show(kind, change .. ", " .. outcome, "slider") end
  self:apply(true)
  if self.literal == self.original then return end
  if self:is_overtaken() then
    return tell("warning", "not saved: " .. tweak.file .. " has changed on disk")
  end
  if self.problem then
    tell("warning", "undone: " .. self.problem)
    self.literal = self.original
    return self:apply(true)
  end
  if not native.about().is_on_disk then return tell("change", "for this run only: the scene has no file") end
  local problem = save(self)
  if problem then return tell("warning", "not saved: " .. problem) end
  tell("change", ("saved to %s:%d"):format(tweak.file, tweak.line))
end

return Adjustment
