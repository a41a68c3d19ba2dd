-- Runs one file of scenarios, which gets this module as its argument. The working directory is an
-- empty folder. Things on the screen are found by their text, as a person finds them.
local open_window, path = ...
local kit = {}

local PATIENCE = 3600 -- frames

local failures = 0

function kit.test(name, body)
  local passed, problem = xpcall(body, debug.traceback)
  collectgarbage()
  if not passed then
    failures = failures + 1
    io.stderr:write(("%s\n  %s\n"):format(name, problem))
  end
  assert(os.execute("rm -f ./*.lua ./*.orrery ./*.png ./*.gif"))
end

function kit.equal(actual, expected)
  if actual ~= expected then error(("expected %q, not %q"):format(expected, actual), 2) end
end

function kit.near(actual, expected, tolerance)
  if math.abs(actual - expected) <= tolerance then return end
  error(("expected %g within %g, not %g"):format(expected, tolerance, actual), 2)
end

function kit.write(name, contents)
  local file <close> = assert(io.open(name, "wb"))
  assert(file:write(contents))
end

function kit.read(name)
  local file <close> = assert(io.open(name, "rb"))
  return file:read("a")
end

function kit.edit(name, old, new)
  local text = kit.read(name)
  local first, last = assert(text:find(old, 1, true))
  kit.write(name, text:sub(1, first - 1) .. new .. text:sub(last + 1))
end

local FakeWindow = {}

function FakeWindow:run(frames)
  for _ = 1, frames or 1 do
    self:frame()
  end
end

function FakeWindow:texts()
  local texts = {}
  for _, mark in ipairs(self:marks()) do
    texts[#texts + 1] = mark.text and mark or nil
  end
  return texts
end

-- The texts in the order drawn. Those that touch are joined, and the rest are set apart by " | ".
function FakeWindow:screen()
  local parts, last = {}, nil
  for _, mark in ipairs(self:texts()) do
    local touches = last and last.y == mark.y and math.abs(last.x + last.w - mark.x) < 0.5
    parts[#parts + 1], last = (touches and "" or " | ") .. mark.text, mark
  end
  return table.concat(parts) .. " | "
end

function FakeWindow:shows(words) return self:screen():find(words, 1, true) ~= nil end

-- Some tools slow their refreshing by what it costs, so a busy machine needs more frames.
function FakeWindow:await(check, what)
  for _ = 1, PATIENCE do
    local result = check()
    if result then return result end
    self:frame()
  end
  error(("no %s in: %s"):format(what, self:screen()), 3)
end

function FakeWindow:expect(words)
  self:await(function() return self:shows(words) end, ("'%s'"):format(words))
end

-- The first text that is exactly this.
function FakeWindow:find(text)
  return self:await(function()
    for _, mark in ipairs(self:texts()) do
      if mark.text == text then return mark end
    end
  end, ("'%s'"):format(text))
end

local function chord(keys)
  return keys:match("[^+]+$"),
    (keys:find("shift+", 1, true) and 1 or 0) | (keys:find("ctrl+", 1, true) and 2 or 0)
end

local pointer = { x = 0, y = 0 }

-- These return whether the tools took the event.
function FakeWindow:down(keys)
  local key, modifiers = chord(keys)
  return self:send("down", key, pointer.x, pointer.y, modifiers)
end

function FakeWindow:up(keys) return self:send("up", (chord(keys)), pointer.x, pointer.y) end

function FakeWindow:key(...)
  local is_taken
  for _, keys in ipairs { ... } do
    is_taken = self:down(keys)
    self:up(keys)
    self:frame()
  end
  return is_taken
end

function FakeWindow:type(text)
  for _, code in utf8.codes(text) do
    self:send("text", code)
  end
end

function FakeWindow:enter(text)
  self:type(text)
  self:key("enter")
end

function FakeWindow:move(x, y)
  pointer.x, pointer.y = x, y
  self:send("move", nil, x, y)
  self:frame()
end

function FakeWindow:click_at(x, y, keys)
  self:move(x, y)
  return self:key(keys or "mouse1")
end

function FakeWindow:click_scene(x, y)
  self:frame()
  return self:click_at(self:to_window(x, y))
end

function FakeWindow:click(text)
  local mark = self:find(text)
  assert(self:click_at(mark.x + mark.w / 2, mark.y), "the click went to the game")
end

-- The text to the right of another.
function FakeWindow:beside(text)
  local mark = self:find(text)
  for _, other in ipairs(self:texts()) do
    if other.y == mark.y and other.x > mark.x then return other end
  end
end

-- Presses a slider at that share of its range.
function FakeWindow:hold_slider(name, share)
  local label = self:find(name)
  self:move(label.x + 6 + share * 236, label.y + 18)
  self:down("mouse1")
  self:run()
end

function FakeWindow:let_go()
  self:up("mouse1")
  self:run()
end

function FakeWindow:wheel(notches)
  self:send("wheel", nil, 0, notches)
  self:frame()
end

function FakeWindow:number(code) return tonumber(self:eval(code)) end

local function ready(window)
  local methods = getmetatable(window)
  for name, method in pairs(FakeWindow) do
    methods[name] = method
  end
  -- The tools catch their own errors; here each one fails the test.
  window:tamper [[
    local toasts = require "tools.toasts"
    local show = toasts.show
    function toasts.show(kind, message, ...)
      if message:find("^A tool has failed") and not expects_failure then
        require("tools.main").frame = function() error(message) end
      end
      return show(kind, message, ...)
    end]]
  window:frame()
  return window
end

-- An 800 by 600 window on a scene, after its first frame.
function kit.open(source, from_gallery)
  kit.write("main.lua", source)
  return ready(open_window(".", "main.lua", false, from_gallery))
end

-- Returns a kit.open that also presses a tool's key. Its default scene is kit.JUMPER.
function kit.opener(key)
  return function(source)
    local window = kit.open(source or kit.JUMPER)
    window:key(key)
    return window
  end
end

-- Saves a recording by its key, and opens that.
function kit.replay(window)
  assert(os.execute("rm -f ./*.orrery"))
  window:key("shift+f9")
  local listing <close> = assert(io.popen("ls *.orrery"))
  return ready(open_window(".", assert(listing:read("l"), window:screen()), true))
end

-- It fills the window, so the scene's pixels are the window's. The ball rests at 400, 480.
kit.JUMPER = [[
scene.config { width = 800, height = 600 }
world.gravity = vec(0, 1000)
local JUMP = tweak(400, 100, 900)
local Ball = kind { radius = 20, bounce = 0, lives = 3 }
local ball
local stats = { jumps = 0, names = { "ann", "bob" } }

function scene.init()
  world.box { 0, 500, 800, 100 }
  ball = Ball { x = 400, y = 480 }
end

function scene.update()
  if input.pressed("space") then
    ball.vy = -JUMP
    stats.jumps = stats.jumps + 1
  end
end
]]

assert(loadfile(path))(kit)
assert(failures == 0, failures .. " failed")
