-- Plays any scene at random, from a seed: input, edits, errors and rewinds.
local Monkey = {}
Monkey.__index = Monkey

local KEYS =
  { "left", "right", "up", "down", "a", "d", "w", "s", "space", "mouse1", "mouse1", "mouse2", "pad_a" }
local RARE_KEYS = { "enter", "tab", "escape", "r", "z", "x", "1", "2", "3", "left_shift" }
local FAULTS = { "error('planted')", "local _ = nil + 1", "world.circle { radius = -1 }", "draw.circle()" }
local CONTROLS = { "stick", "stick", "jump", "dash", "forward", "back", "hit", "blast", "swing", "pause" }
local PREDICTION = "local all = world.bodies() if all[1] then world.predict(all[%d %% #all + 1], 0.5) end"

-- xorshift64*, so that monkeys do not share math.random.
function Monkey:int(low, high)
  local state = self.state
  state = state ~ (state >> 12)
  state = state ~ (state << 25)
  self.state = state ~ (state >> 27)
  return low + ((self.state * 0x2545F4914F6CDD1D) >> 33) % (high - low + 1)
end

function Monkey:pick(list) return list[self:int(1, #list)] end

function Monkey:toggle(key)
  self.held[key] = not self.held[key]
  self.game[self.held[key] and "press" or "release"](self.game, key)
end

function Monkey:give_input()
  local game, choice = self.game, self:int(1, 40)
  if choice <= 20 then
    self:toggle(self:pick(KEYS))
  elseif choice <= 33 then
    game:mouse(self:int(0, 12800) / 10, self:int(0, 7200) / 10)
  elseif choice <= 35 then
    game:wheel(self:int(-2, 2))
  elseif choice <= 38 then
    game:axis(
      self:pick { "left_x", "left_y", "right_x", "right_y" },
      self:int(-1, 1) * self:int(0, 100) / 100
    )
  elseif choice == 39 then
    game:type(self:pick { "a", "é" })
  else
    game:tap(self:pick(RARE_KEYS))
  end
end

-- Runs that many ticks with input.
function Monkey:play(ticks)
  while ticks > 0 do
    local run = math.min(ticks, self:int(1, 6))
    self:give_input()
    self.game:step(run)
    if self.game:status().quit then self.game:restart() end
    ticks = ticks - run
  end
end

-- Plays with up to three fingers, on a phone held either way. They often land on a control.
function Monkey:play_by_touch(ticks)
  local game = self.game
  game:touch_screen(table.unpack(self:pick { { 844, 390 }, { 390, 844 } }))
  for _ = 1, ticks // 4 do
    local finger = self:int(1, 3)
    local has_control, center = pcall(game.control, game, self:pick(CONTROLS))
    local place = has_control and center + vec(self:int(-40, 40), self:int(-40, 40))
    game:touch(finger, place or vec(self:int(0, 1280), self:int(0, 720)))
    if self:int(1, 2) == 1 then game:lift(finger) end
    game:step(4)
    if game:status().quit then game:restart() end
  end
  game:touch_screen()
end

-- Saves a map with some of its cells swapped: a Tiled file in CSV, or the rows of text in the scene.
function Monkey:save_map(file)
  local function swap(first, second)
    if self:int(1, 20) == 1 then return second .. first end
  end
  if file ~= self.file then
    self.map = self.map or self.game:read(file)
    return self.game:write(file, (self.map:gsub("%f[%d](%d+,)(%d+,)", swap)))
  end

  local function swap_in_row(row) return '"#' .. row:gsub("(.)(.)", swap) .. '#",' end
  local source = self.source
  self.source = source:gsub('"#([^"\n]*)#",', swap_in_row)
  self:write()
  self.source = source
end

-- Asks the debugger and the physics a question each, which must change nothing.
function Monkey:ask()
  local game = self.game
  local before = game:hash()
  -- The second term keeps the search short.
  game:why("world.count() + scene.tick // 100 * 0.001")
  game:eval(PREDICTION:format(self:int(0, 1000)))
  assert_equal(game:hash(), before, "after asking")
end

-- The scene with one of its tunable numbers a little larger.
function Monkey:tuned_source()
  local places = {}
  for _, pattern in ipairs { "tweak%(()([%d.]+)()[,)]", "\nlocal [%u_]+ = ()([%d.]+)()%s" } do
    for first, number, after in self.source:gmatch(pattern) do
      places[#places + 1] = { first, tonumber(number), after }
    end
  end
  if #places == 0 then return self.source end
  local first, number, after = table.unpack(self:pick(places))
  local tuned = math.type(number) == "integer" and number + number // 16 or number * 1.03125
  return self.source:sub(1, first - 1) .. tuned .. self.source:sub(after)
end

-- What goes before the scene's first line. It changes the game's random numbers and its hash.
local PREFIX = "MONKEY_EDITS = %d function monkey_visit() math.random(MONKEY_EDITS) %s end "

-- Returns whether the edit reached the game, which may have switched to another file.
function Monkey:write(fault)
  self.edits = self.edits + 1
  self.game:write(self.file, PREFIX:format(self.edits, fault or "") .. self:tuned_source())
  return self.game:eval("MONKEY_EDITS") == self.edits
end

function Monkey:edit()
  if self:write() then self.game:eval("timer.after(0.05, monkey_visit, { unscaled = true })") end
end

-- A save that does not load, which must change nothing, and then one that does.
function Monkey:break_a_reload()
  if not self:write() then return end
  local before = self.game:hash()
  local broken = self.source .. self:pick { "\nend end", "\nerror('planted')" }
  assert_error(function() self.game:write(self.file, broken) end, self.file)
  assert_equal(self.game:hash(), before, "after a failed reload")
  self:write()
end

-- A tick that fails, which must be undone, and then the fix.
function Monkey:break_a_tick()
  local game = self.game
  if not self:write(self:pick(FAULTS)) then return end
  game:eval("timer.after(0, monkey_visit, { unscaled = true })")
  local before = game:hash()
  assert_error(function() game:step() end, self.file .. ":1:")
  assert_equal(game:hash(), before, "after a failed tick")
  self:write()
  game:step()
end

-- Goes back, at most so far, and plays history forward, which must end in the same game.
function Monkey:review(most)
  local game = self.game
  local before, now = game:hash(), game:status().tick
  local back = self:int(1, math.max(1, math.min(most, now)))
  game:rewind(back)
  game:play()
  assert_equal(game:hash(), before, ("played from tick %d to %d"):format(now - back, now))
end

-- Goes back, and resumes with the latest code and some of the recorded input.
function Monkey:branch(most)
  local back = self:int(1, most)
  self.game:rewind(back)
  self.game:step(self:int(1, back))
end

return function(game, file, seed)
  local monkey = { game = game, file = file, source = game:read(file), held = {}, edits = 0 }
  monkey.state = seed * 0x9E3779B97F4A7C15 | 1
  return setmetatable(monkey, Monkey)
end
