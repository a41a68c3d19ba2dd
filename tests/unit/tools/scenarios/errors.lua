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
  local window = kit.open((FAULTY:gsub("local size = .-\n", "local size = measure and count + {}\n")))
  window:expect("| FROM OUTSIDE THE FUNCTION | count = 1 | TRACEBACK |")
end)

test("an error stops the game under its message, source, locals and traceback; a fix carries on", function()
  local window = kit.open(FAULTY)
  window:expect("Stopped at tick 4")
  window:expect("attempt to perform arithmetic on a nil value (field 'size')")
  window:expect("| 4 |   return thing.size * half | 5 | end |")
  window:expect("| thing = {} | factor = 9 | half = 4.5 |")
  window:expect("| main.lua:4 | measure | main.lua:8 | scene.update |")
  assert(not window:shows("return size"))
  window:click("main.lua:8")
  window:expect("| 9 |   return size |")
  window:click("Copy")
  assert(window:status().clipboard:find("^main.lua:4: attempt.*main.lua:8"))

  kit.edit("main.lua", "or {}", "or { size = 2 }")
  window:expect("Reloaded")
  assert(not window:shows("attempt"))
  equal(window:status().mode, "live")
end)

test("a failed reload is a banner over a game that plays on, and opens to the new source", function()
  local window = kit.open(kit.JUMPER)
  kit.edit("main.lua", "local ball\n", "local ball = = 1\n")
  window:expect("main.lua:5: unexpected symbol")
  assert(not window:shows("Reloaded") and not window:shows("local ball"))
  equal(window:status().mode, "live")
  window:click("Not reloaded. The old code plays on")
  window:expect("| 5 | local ball = = 1 |")
end)

test("a value that an edit leaves unmade offers a restart, until there has been one", function()
  local window = kit.open(kit.JUMPER)
  kit.edit(
    "main.lua",
    "480 }\nend\n\nfunction scene.update()",
    [[480, gun = {} }
end
function scene.update()
  ball.gun.heat = input.down("x") and nil + 1]]
  )
  window:expect("that has not run yet: F5 restarts")
  window:click("Restart")
  window:expect("Restarted")
  equal(window:status().mode, "live")
  assert(not window:shows("a restart will show"))
  window:down("x")
  window:expect("arithmetic on a nil value")
  assert(not window:shows("F5 restarts"))
end)

test("old code that still runs is a notice once, not on every save", function()
  local window = kit.open("N = 1 local function f() end function scene.init() held = { _G.g } end g = f")
  kit.edit("main.lua", "local function f() end", "local f")
  window:expect("no longer in the file")
  window:run(900)
  kit.edit("main.lua", "N = 1", "N = 2")
  window:expect("N 1 -> 2")
  assert(not window:shows("no longer in the file"))
  window:key("f2")
  window:expect("no longer in the file")
end)

test("notices keep off the error", function()
  local window = kit.open(FAULTY)
  window:expect("Stopped at tick 4")
  window:tamper [[for i = 1, 5 do require("tools.toasts").show("warning", i .. "\nof\nfive") end]]
  window:expect("| 5 | of | five |")
  for _, mark in ipairs(window:texts()) do
    assert(mark.text ~= "of" or mark.y > window:find("main.lua:8").y + 30)
  end
end)

test("the error can be read with every tool open", function()
  local window = kit.open(FAULTY)
  window:key("f2", "shift+f3", "f4", "f10")
  window:expect("| Stopped at tick 4. Save a fix and the game carries on |")
end)

test("every tool opens on a scene that cannot start", function()
  local window = kit.open("local x = \n\n")
  window:expect("The scene cannot start")
  window:key(
    "f3",
    "shift+f3",
    "f4",
    "f5",
    "shift+f5",
    "f6",
    "f7",
    "f8",
    "f9",
    "f10",
    "shift+f12",
    "f12",
    "f2"
  )
  window:type("sce")
  window:key("tab", "enter")
  window:expect("the game is not running")
  kit.write("main.lua", "print('started')")
  window:expect("| started |")
end)

test("source lines are right with any line ends, and any bytes can be shown", function()
  for _, ending in ipairs { "\n", "\r\n", "\r" } do
    local lines = { "\u{feff}local a = 'é' -- \xff\t.", "", "error('bad \\xff\\0 ' .. ('x'):rep(3000))", "" }
    local window = kit.open(table.concat(lines, ending))
    window:expect("bad \u{fffd}")
    window:move(400, 300)
    window:wheel(-100)
    window:expect("| 1 | local a = 'é' -- \u{fffd}  . | 2 | 3 | error(")
  end
end)

test("a reload says what changed, briefly", function()
  local window = kit.open(kit.JUMPER)
  window:expect("Seed 7")
  kit.edit("main.lua", "tweak(400", "tweak(500")
  window:expect("JUMP 400 -> 500")
  window:run(600)
  equal(#window:marks(), 0)
end)

test("a tool that fails leaves the game and the other tools running", function()
  local window = kit.open(kit.JUMPER)
  window:tamper [[
    expects_failure, io.stderr = true, io.tmpfile()
    require("tools.tree").build = function() error("broken") end]]
  window:key("f4", "f2")
  window:expect("A tool has failed")
  window:enter("6 * 7")
  window:expect("| 42 |")
  equal(window:status().mode, "live")
end)
