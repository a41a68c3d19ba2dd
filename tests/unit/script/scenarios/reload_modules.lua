-- Reloading across files.

local COUNTER = [[
local M = { count = 0 }
local private = 0
function M.bump() private, M.count = private + 1, M.count + 1 return "old" end
function M.private() return private end
return M
]]

test("a module keeps one copy of its state, and its callers get the new code", function()
  local game = launch { ["m.lua"] = COUNTER, ["main.lua"] = "local m = require 'm' local bump = m.bump" }
  game:run("bump() bump()")
  game:expect_stable()
  game:edit('"old"', '"new"', "m.lua")
  game:expect("bump(), m.count, m.private(), require('m') == m", '"new", 3, 3, true')
end)

test("a module may return a function or a plain value", function()
  local game = launch {
    ["f.lua"] = "local n = 0 return function() n = n + 1 return n end",
    ["v.lua"] = "return 1",
    ["main.lua"] = "local f, v = require 'f', require 'v' function scene.init() held = { f } end",
  }
  game:run("f()")
  game:change("v.lua", "1", "2")
  game:edit("n + 1", "n + 10", "f.lua")
  game:expect("f(), held[1](), v", "11, 21, 2")
end)

test("a module that returns early still reloads", function()
  local game = launch {
    ["m.lua"] = "local n, M = 0, {} function M.f() n = n + 1 return n end do return M end",
    ["main.lua"] = "local m = require 'm'",
  }
  game:run("m.f()")
  game:edit("n + 1", "n + 10", "m.lua")
  game:expect("m.f()", "11")
end)

test("modules come and go", function()
  local game = launch("local n = 1")
  game:write("m.lua", COUNTER)
  game:edit("local n", "local m = require 'm' local n")
  game:expect("m.bump(), m.count", '"old", 1')
  game:edit("local m = require 'm' ", "")
  game:expect("package.loaded.m", "nil")
end)

test("a function that moves to another file is updated where it is held", function()
  local game = launch("T = {} function T.f() return 1 end")
  game:run("held = { T.f }")
  game:write("t.lua", "function T.f() return 2 end")
  equal(game:edit("function T.f() return 1 end", "require 't'"), "")
  game:expect("held[1]()", "2")
end)

test("a module first required during play reloads like any other", function()
  local game = launch {
    ["m.lua"] = "print('loading') total = 0 cache = cache or {} cache.n = 0\n"
      .. "Registry.m = { n = 0 } table.insert(Registry, { n = 0 })\n"
      .. COUNTER,
    ["main.lua"] = "Registry = {} function scene.init() m = require 'm' end",
  }
  game:run("m.bump() total, cache.n, Registry.m.n, Registry[1].n, Registry[2] = 5, 6, 7, 8, 9")
  game.host:output()
  game:expect_stable()
  equal(game.host:output(), "loading\nloading\n")
  game:edit('"old"', '"new"', "m.lua")
  game:expect("m.bump(), m.count, total, cache.n", '"new", 2, 5, 6')
  game:expect("Registry", "{ { n = 8 }, 9, m = { n = 7 } }")
  game:edit("total = 0", "total = 1", "m.lua")
  game:expect("total", "1")
end)

test("such a module may read what play has made", function()
  local game = launch {
    ["m.lua"] = "local who, x = player, player.x return { get = function() return who.x, x, 1 end }",
    ["main.lua"] = "function scene.init() player = { x = 1 } m = require 'm' end",
  }
  game:run("player.x = 2")
  game:expect_stable()
  game:edit(", 1 end", ", 3 end", "m.lua")
  game:expect("m.get()", "2, 1, 3")
end)

test("one that cannot run without the game does not block other edits", function()
  local game = launch {
    ["m.lua"] = "local size = Game.level.size return function() return size end",
    ["main.lua"] = "Game, n = {}, 1 function scene.init() Game.level = { size = 4 } m = require 'm' end",
  }
  equal(game:edit("{}, 1", "{}, 2"), ":0: n 1 -> 2\n")
  contains(
    game:edit("return size", "return -size", "m.lua"),
    "m.lua:1: this module's top level needs the running game"
  )
  game:expect("n, m(), require('m') == m", "2, 4, true")
end)

test("a variable keeps its state when it moves to another file", function()
  local game = launch("local n, t = 0, { v = 0 } function bump() n, t.v = n + 1, t.v + 1 return n, t.v end")
  game:run("bump()")
  game:write("m.lua", game.files["main.lua"])
  game:write("main.lua", "require 'm'")
  equal(assert(game.host:reload()), "")
  game:expect("bump()", "2, 2")
end)

test("a variable keeps its state when it turns from a global into a local, and back", function()
  local game = launch(
    "n, t = 0, { v = 0 } "
      .. "function bump() n, t.v, made = n + 1, t.v + 1, (made or 0) + 1 return n, t.v, made end"
  )
  game:run("bump()")
  equal(game:edit("n, t =", "local made local n, t ="), "")
  game:expect("_G.n, bump()", "nil, 2, 2, 2")
  game:run("_G.made = nil")
  equal(game:edit("local made local n, t =", "n, t ="), "")
  game:expect("bump()", "3, 3, 3")
  equal(game:edit("n, t = 0", "local n, t = 10"), ":0: n 0 -> 10\n")
  game:expect("bump()", "11, 4, 4")
end)

test("a function that moves to another file takes its closures along", function()
  local code = "function timer_for(n) return function() n = n + 1 return n end end"
  local game = launch(code)
  game:run("held = timer_for(5)")
  game:write("m.lua", code)
  equal(game:edit(code, "require 'm'"), "")
  game:edit("n + 1", "n + 10", "m.lua")
  game:expect("held()", "15")
end)

test("one with the same code and another name has not moved", function()
  local game = launch("function a() return 1 end")
  game:run("held = { a }")
  game:write("m.lua", "function b() return 1 end")
  contains(game:edit("function a() return 1 end", "require 'm'"), "runs its old code")
  game:edit("1", "2", "m.lua")
  game:expect("held[1]()", "1")
end)

local LEVEL = [[
local M, kills = { dead = false, config = { seen = 0 } }, 0
left, Boss = 3, { hp = 9 }
function M.play()
  kills, left, Boss.hp, M.dead, M.config.seen, total = kills + 1, left - 1, 0, true, 1, total + 1
end
function M.state() return kills, left, Boss.hp, M.dead, M.config.seen end
return M
]]

local function play_level(main)
  local game = launch { ["one.lua"] = LEVEL, ["two.lua"] = LEVEL, ["main.lua"] = "total = 0 " .. main }
  game:run("require('one').play()")
  return game
end

test("a module that is swapped for its double starts afresh, and the notes name what is lost", function()
  for _, edits_old_file in ipairs { false, true } do
    local game = play_level("local level = require 'one'")
    game:run("held = { level.state }")
    if edits_old_file then game:change("one.lua", "hp = 9", "hp = 8") end
    local notes = game:edit("'one'", "'two'")
    game:expect("total, level.state()", "1, 0, 3, 9, false, 0")
    game:expect("(held[1]())", "1")
    for _, part in ipairs {
      "kills in one.lua has lost",
      "left has lost",
      "Boss ",
      "level ",
      "no longer required",
    } do
      contains(notes, part)
    end
    game:run("held = nil")
    game:expect_stable()
  end
end)

test("a module that is still required elsewhere keeps its state to itself", function()
  local game = play_level("local config, level = require('two').config, require 'two' require 'one'")
  game:change(
    "main.lua",
    "'two').config, require 'two' require 'one'",
    "'one').config, require 'one' require 'two'"
  )
  assert(game.host:reload())
  game:expect("config.seen, level.dead, require('two').config.seen, require('two').dead", "1, true, 0, false")

  game = play_level("local level = require 'one' other = require 'one'")
  game:change("one.lua", "dead = false", "dead = false, extra = 1")
  game:edit("'one'", "'two'")
  game:expect("level.dead, level.config.seen, other.dead, other.extra", "false, 0, true, 1")
end)

test("a module keeps its state when its file is renamed or emptied", function()
  for _, remains in ipairs { false, "" } do
    local game = play_level("local level = require 'one'")
    if remains then
      game:write("one.lua", remains)
    else
      game:delete("one.lua")
    end
    equal(game:edit("'one'", "'two'"), "")
    game:expect("level.state()", "1, 2, 0, true, 1")
  end
end)

test("the loss of a module's table that no variable held is named", function()
  local game = launch { ["m.lua"] = "return { n = 0 }", ["main.lua"] = "require 'm'" }
  game:run("require('m').n = 1")
  equal(game:edit("require 'm'", ""), ":0: the table of m.lua has lost its live values\n")
end)

local FRESH = "local function fresh() package.loaded.m = nil return require 'm' end "

test("edits reach the last copy of a module that play requires afresh", function()
  for _, top in ipairs { "", "m = require 'm' ", "local first = require 'm' local inner = first.inner " } do
    for _, after in ipairs { "", "package.loaded.m = nil" } do
      local game = launch {
        ["m.lua"] = "Global = { hp = 1, n = 0 } return { hp = 1, n = 0, inner = { hp = 1 } }",
        ["main.lua"] = top .. FRESH .. "function scene.init() fresh() m = fresh() " .. after .. " end",
      }
      game:run("m.n, Global.n = 5, 6")
      game:expect_stable()
      for hp = 2, 3 do
        game:write("m.lua", (game.files["m.lua"]:gsub("hp = %d", "hp = " .. hp)))
        assert(game.host:reload())
        game:expect("m.hp + m.inner.hp + Global.hp, m.n, Global.n", 3 * hp .. ", 5, 6")
      end
    end
  end
end)

test("an earlier copy of it gets the new code, and keeps its own variables", function()
  local game = launch {
    ["m.lua"] = COUNTER,
    ["main.lua"] = FRESH .. "function scene.init() a, b = fresh(), fresh() end",
  }
  game:run("a.bump() a.bump() b.bump()")
  game:edit("private + 1", "private + 10", "m.lua")
  game:run("a.bump() b.bump()")
  game:expect("a.private(), b.private(), a.count, b.count", "12, 11, 3, 2")
end)

test("a module that a preloaded one requires during play reloads", function()
  local game = launch {
    ["m.lua"] = COUNTER,
    ["main.lua"] = "function package.preload.outer() return { require 'm' } end "
      .. "function scene.init() m = require('outer')[1] end",
  }
  game:run("m.bump()")
  game:edit('"old"', '"new"', "m.lua")
  game:expect("m.bump(), m.count", '"new", 2')
end)
