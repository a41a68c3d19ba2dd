local kit = ...
local test, equal = kit.test, kit.equal

local function open(source)
  local desk = kit.open(source or kit.JUMPER)
  desk:key("f2")
  return desk
end

test("lines see and set top-level locals, and what they print comes before their results", function()
  local desk = open()
  desk:enter("JUMP = JUMP + 1")
  desk:enter("print('héllo') return JUMP, stats.names")
  desk:expect('| héllo | 401, { "ann", "bob" } |')
  desk:enter("ball, { ball }")
  desk:expect("| Ball #2 { lives = 3, pos = vec(400, 480")
  desk:expect("{ Ball #2 }")
  desk:enter("stats.missing.field")
  desk:expect("attempt to index a nil value (field 'missing')")
  equal(desk:status().mode, "live")
end)

test("typing is kept from the game, but a key that was already held is let go", function()
  local desk = kit.open(kit.JUMPER)
  assert(not desk:down("a"))
  desk:key("f2")
  assert(desk:key("space"))
  assert(not desk:up("a"))
  desk:run()
  equal(desk:eval("stats.jumps, input.down('a')"), "0, false")
  desk:click_at(400, 200)
  desk:key("space")
  equal(desk:number("stats.jumps"), 1)
  desk:expect("Click here to type")
  desk:click("Click here to type")
  assert(desk:key("escape"))
  assert(not desk:shows("Clear") and not desk:key("escape"))
end)

test("history, editing keys and the clipboard", function()
  local desk = open()
  desk:enter("10 + 1")
  desk:enter("20 + 2")
  desk:type("draft")
  desk:key("up", "up", "home", "delete")
  desk:enter("3")
  desk:expect("| 30 + 1 | 31 |")
  desk:type("'één twee'")
  desk:key("left", "ctrl+backspace", "shift+left", "shift+left", "ctrl+x", "enter")
  desk:expect('| "éé" |')
  equal(desk:status().clipboard, "n ")
  desk:set_clipboard("local a = 4 -- four\r\nreturn a * 2\r\n")
  desk:key("ctrl+v", "enter")
  desk:expect("| 8 |")
  desk:set_clipboard(("x"):rep(1e6))
  desk:key("ctrl+v")
  desk:expect("limited to 100000 bytes")
end)

test("Tab completes locals, fields, methods and the engine's names, and runs no code", function()
  local desk = open(kit.JUMPER .. [[
    local Class = { greet = print }
    local object = setmetatable({}, { __index = Class })
    local trap = setmetatable({}, { __index = function() stats.jumps = 99 end })]])
  local completions = {
    { "1 + sta", "1 + stats" },
    { "print(stats.na", "print(stats.names" },
    { "ball:tele", "ball:teleport" },
    { "ball.li", "ball.li", "lifetime  lives" },
    { "world.gravi", "world.gravity" },
    { "'a'..ball.pos.len", "'a'..ball.pos.length", "length  length2" },
    { "stats.names[JU", "stats.names[JUMP" },
    { "object:g", "object:greet" },
    { "trap.x.y", "trap.x.y" },
  }
  for _, case in ipairs(completions) do
    desk:key("ctrl+a")
    desk:type(case[1])
    desk:key("tab")
    desk:expect(("| %s | %s"):format(case[2], case[3] or ""))
  end
  equal(desk:number("stats.jumps"), 0)
end)

test("a table too wide for a line is laid out over several", function()
  local desk = open()
  desk:enter("{ first = { ('a, }'):rep(15), 2 }, second = { ('b'):rep(60) } }")
  desk:expect(
    ('| { |   first = { "%s", 2 }, |   second = { "%s" }, | } |'):format(("a, }"):rep(15), ("b"):rep(60))
  )
end)

test("endless printing keeps the newest lines in view, until it is scrolled", function()
  local desk = open("function scene.update() for i = 1, 30 do print(scene.tick .. ':' .. i) end end")
  desk:run(8)
  desk:expect("| 10:30 |")
  desk:move(300, 500)
  desk:wheel(2)
  local line = desk:screen():match("| %d+:%d+ |")
  desk:run(5)
  equal(desk:screen():match("| %d+:%d+ |"), line)
  desk:wheel(-1000)
  desk:run(2)
  assert(desk:shows(("| %d:30 |"):format(desk:status().tick)))
end)
