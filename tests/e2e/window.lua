-- Orrery in a real window, on an X server of its own, with real keys and clicks.
--
--     local folder <close> = shell.folder { ["main.lua"] = source }
--     local game <close> = window.open(folder, { "--seed", 1 })
--     game:key("space")
--     game.process:expect("jumped")
local shell = require "shell"

local window = {}

local Window = {}
Window.__index = Window

function Window:xdotool(...)
  return shell.run(("DISPLAY=%s xdotool %s"):format(self.display, shell.join { ... }))
end

-- Keys have X's names: "F5", "Return", "ctrl+v".
function Window:key(...) self:xdotool("key", ...) end

function Window:type(text) self:xdotool("type", "--", text) end

-- In the window's pixels.
function Window:move(x, y) self:xdotool("mousemove", "--window", self.id, math.floor(x), math.floor(y)) end

function Window:press(button) self:xdotool("mousedown", button or 1) end

function Window:release(button) self:xdotool("mouseup", button or 1) end

function Window:click(x, y, button)
  self:move(x, y)
  self:xdotool("click", button or 1)
end

function Window:resize(width, height) self:xdotool("windowsize", "--sync", self.id, width, height) end

function Window:title() return (self:xdotool("getwindowname", self.id):gsub("\n$", "")) end

-- What the screen shows now, tools included: red, green and blue from 0 to 255. The server keeps
-- its screen in a file, in XWD format, and the window is at its top left.
function Window:pixel(x, y)
  local file <close> = assert(io.open(self.screen, "rb"))
  local header = { string.unpack(">" .. ("I4"):rep(25), file:read(100)) }
  local header_size, bytes_per_line, colors = header[1], header[13], header[20]
  file:seek("set", header_size + colors * 12 + math.floor(y) * bytes_per_line + math.floor(x) * 4)
  local blue, green, red = file:read(3):byte(1, 3)
  return red, green, blue
end

function Window:expect_pixel(x, y, red, green, blue)
  local wanted = ("%d %d %d"):format(red, green, blue)
  local seen
  shell.wait_until(function()
    seen = ("%d %d %d"):format(self:pixel(x, y))
    return seen == wanted
  end, function() return ("%s at %g, %g; it is %s"):format(wanted, x, y, seen) end)
end

-- Ends a run in which no tool may have failed. Returns the line with its hash, if it printed one.
function Window:finish()
  assert_equal(self.process:stop(), 0)
  assert(not self.process:err():find("tools? ha%a+ failed"), self.process:err())
  return self.process:out():match("hash: %x+")
end

function Window:__close()
  if self.process then self.process:stop() end
  self.server:stop()
end

-- Where a point of an 800 by 600 scene is in a window of that size, beside a panel of that width at the
-- left or the right. The timeline bar takes 84 pixels.
function window.beside(left, right, x, y)
  local scale = (800 - left - right) / 800
  return left + x * scale, 84 + (516 - 600 * scale) / 2 + y * scale
end

local function find(game)
  assert(not game.process:status(), "Orrery has ended" .. game.process:report())
  local command = "DISPLAY=%s xdotool search --onlyvisible --pid %d 2>/dev/null || true"
  return shell.run(command:format(game.display, game.process:pid())):match("^%d+")
end

local function start(game, folder, arguments)
  game.display = ":" .. game.server:expect("(%d+)\n")
  -- Mesa keeps memory until the process ends, which LeakSanitizer would report.
  local env = { DISPLAY = game.display, ASAN_OPTIONS = "detect_leaks=0" }
  for name, value in pairs(arguments.env or {}) do
    env[name] = value
  end
  game.process =
    folder:start { cwd = arguments.cwd, env = env, program = arguments.program, table.unpack(arguments) }
  if arguments.brief then return end
  game.id = shell.wait_until(function() return find(game) end, "the window")
  game:xdotool("windowmove", "--sync", game.id, 0, 0, "windowfocus", "--sync", game.id)
end

-- `arguments` is as for Folder:start, and may give the `screen` size. A run that ends by itself is
-- `brief`: its window is not looked for, and cannot be driven.
function window.open(folder, arguments)
  local screen = (arguments.screen or "1600x900") .. "x24"
  local server = folder:spawn {
    "Xvfb",
    "-displayfd",
    1,
    "-nolisten",
    "tcp",
    "-noreset",
    "-screen",
    0,
    screen,
    "-fbdir",
    folder.private,
  }
  local game = setmetatable({ server = server, screen = folder.private .. "/Xvfb_screen0" }, Window)
  local has_started, problem = pcall(start, game, folder, arguments)
  if not has_started then
    game:__close()
    error(problem, 0)
  end
  return game
end

return window
