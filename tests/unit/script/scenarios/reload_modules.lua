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
