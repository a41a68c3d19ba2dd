local kit = ...
local test, equal = kit.test, kit.equal

local FAULTY = [[
local count = 0
local function measure(thing, factor)
  local half = factor / 2
  return thing.size * half
end
function scene.update()
  count = count + 1
  local size = measure(count < 5 and { size = 1 } or {}, 9)
  return size
end
]]

test("an error shows the outer locals that its function uses, but for functions", function()
  local desk = kit.open((FAULTY:gsub("local size = .-\n", "local size = measure and count + {}\n")))
  desk:expect("| FROM OUTSIDE THE FUNCTION | count = 1 | TRACEBACK |")
end)

test("an error stops the game under its message, source, locals and traceback; a fix carries on", function()
  local desk = kit.open(FAULTY)
  desk:expect("Stopped at tick 4")
  desk:expect("attempt to perform arithmetic on a nil value (field 'size')")
  desk:expect("| 4 |   return thing.size * half | 5 | end |")
  desk:expect("| thing = {} | factor = 9 | half = 4.5 |")
  desk:expect("| main.lua:4 | measure | main.lua:8 | scene.update |")
  assert(not desk:shows("return size"))
  desk:click("main.lua:8")
  desk:expect("| 9 |   return size |")
  desk:click("Copy")
  assert(desk:status().clipboard:find("^main.lua:4: attempt.*main.lua:8"))

  kit.edit("main.lua", "or {}", "or { size = 2 }")
  desk:expect("Reloaded")
  assert(not desk:shows("attempt"))
  equal(desk:status().mode, "live")
end)

test("a failed reload is a banner over a game that plays on, and opens to the new source", function()
  local desk = kit.open(kit.JUMPER)
  kit.edit("main.lua", "local ball\n", "local ball = = 1\n")
  desk:expect("main.lua:5: unexpected symbol")
  assert(not desk:shows("Reloaded") and not desk:shows("local ball"))
  equal(desk:status().mode, "live")
  desk:click("Not reloaded. The old code plays on")
  desk:expect("| 5 | local ball = = 1 |")
end)

test("a value that an edit leaves unmade offers a restart, until there has been one", function()
  local desk = kit.open(kit.JUMPER)
  kit.edit(
    "main.lua",
    "480 }\nend\n\nfunction scene.update()",
    [[480, gun = {} }
end
function scene.update()
  ball.gun.heat = input.down("x") and nil + 1]]
  )
  desk:expect("that has not run yet: F5 restarts")
  desk:click("Restart")
  desk:expect("Restarted")
  equal(desk:status().mode, "live")
  assert(not desk:shows("a restart will show"))
  desk:down("x")
  desk:expect("arithmetic on a nil value")
  assert(not desk:shows("F5 restarts"))
end)

test("old code that still runs is a notice once, not on every save", function()
  local desk = kit.open("N = 1 local function f() end function scene.init() held = { _G.g } end g = f")
  kit.edit("main.lua", "local function f() end", "local f")
  desk:expect("no longer in the file")
  desk:run(900)
  kit.edit("main.lua", "N = 1", "N = 2")
  desk:expect("N 1 -> 2")
  assert(not desk:shows("no longer in the file"))
  desk:key("f2")
  desk:expect("no longer in the file")
end)

test("notices keep off the error", function()
  local desk = kit.open(FAULTY)
  desk:expect("Stopped at tick 4")
  desk:tamper [[for i = 1, 5 do require("tools.toasts").show("warning", i .. "\nof\nfive") end]]
  desk:expect("| 5 | of | five |")
  for _, mark in ipairs(desk:texts()) do
    assert(mark.text ~= "of" or mark.y > desk:find("main.lua:8").y + 30)
  end
end)

test("the error can be read with every tool open", function()
  local desk = kit.open(FAULTY)
  desk:key("f2", "shift+f3", "f4", "f10")
  desk:expect("| Stopped at tick 4. Save a fix and the game carries on |")
end)

test("every tool opens on a scene that cannot start", function()
  local desk = kit.open("local x = \n\n")
  desk:expect("The scene cannot start")
  desk:key("f3", "shift+f3", "f4", "f5", "shift+f5", "f6", "f7", "f8", "f9", "f10", "shift+f12", "f12", "f2")
  desk:type("sce")
  desk:key("tab", "enter")
  desk:expect("the game is not running")
  kit.write("main.lua", "print('started')")
  desk:expect("| started |")
end)

test("source lines are right with any line ends, and any bytes can be shown", function()
  for _, ending in ipairs { "\n", "\r\n", "\r" } do
    local lines = { "\u{feff}local a = 'é' -- \xff\t.", "", "error('bad \\xff\\0 ' .. ('x'):rep(3000))", "" }
    local desk = kit.open(table.concat(lines, ending))
    desk:expect("bad \u{fffd}")
    desk:move(400, 300)
    desk:wheel(-100)
    desk:expect("| 1 | local a = 'é' -- \u{fffd}  . | 2 | 3 | error(")
  end
end)

test("a reload says what changed, briefly", function()
  local desk = kit.open(kit.JUMPER)
  desk:expect("Seed 7")
  kit.edit("main.lua", "tweak(400", "tweak(500")
  desk:expect("JUMP 400 -> 500")
  desk:run(600)
  equal(#desk:marks(), 0)
end)

test("a tool that fails leaves the game and the other tools running", function()
  local desk = kit.open(kit.JUMPER)
  desk:tamper [[
    expects_failure, io.stderr = true, io.tmpfile()
    require("tools.tree").build = function() error("broken") end]]
  desk:key("f4", "f2")
  desk:expect("A tool has failed")
  desk:enter("6 * 7")
  desk:expect("| 42 |")
  equal(desk:status().mode, "live")
end)
