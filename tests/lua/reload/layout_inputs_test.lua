-- A save that cannot change the layout does not run it. Every save that can, must.
local support = require "support"
local edit, assert_contains = support.edit, support.assert_contains

local function start(source, files)
  files = files or {}
  files["main.lua"] = "scene.config { api = 2 }\n" .. source
  return support.start(files)
end

-- Each is a top level that defines `place`, which gives 100 until the edit makes it 200.
local ROUTES = {
  ["a constant"] = "local function place() return 100 end",
  ["a local"] = "local X = 100 local function place() return X end",
  ["a global"] = "X = 100 local function place() return X end",
  ["a global that was absent"] = "--[[100]] local function place() return X or 50 + 50 end",
  ["_G"] = "X = 100 local function place() return _G['X' .. ''] end",
  ["_ENV"] = "X = 100 local function place() local name = 'X' return _ENV[name] end",
  ["a metatable of the globals"] = [[
    setmetatable(_G, { __index = function() return 100 end })
    local function place() return X end]],
  ["load"] = "X = 100 local function place() return load('return X')() end",
  ["load under another name"] = [[
    X = 100 local run = load load = nil
    local function place() return run('return X')() end]],
  ["an inner function"] = "X = 100 local function place() return (function() return X end)() end",
  ["a nested table"] = "local t = { a = { { x = 100 } } } local function place() return t.a[1].x end",
  ["a key"] = "local t = { [100] = true } local function place() return (next(t)) end",
  ["a metatable"] = [[
    local t = setmetatable({}, { __index = function() return 100 end })
    local function place() return t.x end]],
  ["a weak table"] = [[
    local t = setmetatable({ x = 100 }, { __mode = "k" })
    local function place() return t.x end]],
  ["a vec"] = "local v = vec(100, 0) local function place() return v.x end",
  ["a closure's variable"] = "local place = (function(x) return function() return x end end)(100)",
  ["a method of strings"] = "function string.x() return 100 end local function place() return (''):x() end",
  ["a function of a module"] = "function math.x() return 100 end local function place() return math.x() end",
  ["a setting"] = "world.G = 100 local function place() return world.G end",
  ["a kind's default"] = "local K = kind { x = 100 } local function place() return K.x end",
  ["a kind's init"] = [[
    local K = kind {} function K:init() self.goal = 100 end
    local function place() local body = K {} body:remove() return body.goal end]],
  ["a kind's callback"] = [[
    local K = kind {} function K.hit() return 100 end
    local function place() return K.hit() end]],
  ["a callback named in a table"] = [[
    local K, names = kind {}, { { "update" } } function K.leave() end function K.update() return 100 end
    local function place() return K[names[1][1] ]() end]],
  ["a callback of the scene"] = [[
    function scene.hud() return 100 end
    local function place() return scene.hud() end]],
  ["a callback that another names"] = [[
    function scene.draw() return 100 end function scene.hud() return scene.draw() end
    local function place() return scene.hud() end]],
}
local LAYOUT = "\nfunction scene.layout() ball = world.circle { x = place(), y = 5 } end"

test("an edit reaches the layout by every route", function()
  for route, source in pairs(ROUTES) do
    local game = start(source .. LAYOUT)
    assert_equal(game:eval "ball.x", 100, route)
    if source:find("--[[100]]", 1, true) then
      edit(game, "--[[100]]", "X = 200")
    else
      edit(game, "100", "200")
    end
    assert_equal(game:eval "ball.x", 200, route)
  end
end)

test("so does an edit to another file, or to the order of a kind's bases", function()
  local game =
    start("local function place() return require('level') end" .. LAYOUT, { ["level.lua"] = "return 100" })
  game:edit("level.lua", "100", "200")
  assert_equal(game:eval "ball.x", 200)

  game =
    start("local function place() return tonumber(assets.text('x.txt')) end" .. LAYOUT, { ["x.txt"] = "100" })
  game:edit("x.txt", "100", "200")
  assert_equal(game:eval "ball.x", 200)

  game = start([[
    local A, B = kind { goal = 200 }, kind { goal = 100 }
    local K = kind(A, B, {})
    local function place() local body = K {} body:remove() return body.goal end]] .. LAYOUT)
  assert_equal(game:eval "ball.x", 100)
  edit(game, "kind(A, B", "kind(B, A")
  assert_equal(game:eval "ball.x", 200)
end)

-- Once `is_broken` is set, a reload that runs this layout warns that it fails.
local FRAGILE = [[
local Ball, SPEED, COUNT = kind { radius = 5 }, 1, 2
function Ball:init() self.hp = 3 end
function Ball:update() self.vx = SPEED end
function scene.layout()
  assert(not is_broken)
  for i = 1, COUNT do balls = Ball { x = 20 * i, color = color.hsv(0.1, 1, 1) } end
end
function scene.init() score = 0 end
function scene.hud() draw.text(score, 10, 10) end
]]

test("other saves do not run it", function()
  local game = start(FRAGILE)
  game:step(2)
  game:eval "is_broken = true"
  for _, change in ipairs {
    { "local Ball", "-- moved down\n\nlocal Ball" },
    { "}, 1, 2", "}, 7, 2" },
    { "self.vx = SPEED", "self.vy = SPEED" },
    { "10, 10", "20, 20" },
    { "score = 0", "score = 1" },
    { "function scene.hud", "local added = {}\nfunction scene.update() end\nfunction scene.hud" },
  } do
    local notes = edit(game, change[1], change[2])
    assert(not notes:find("scene.layout"), change[2] .. ": " .. notes)
  end
  assert_contains(edit(game, "7, 2", "7, 3"), "scene.layout fails")
end)
