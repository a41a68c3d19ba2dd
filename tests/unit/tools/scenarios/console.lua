local kit = ...
local test, equal = kit.test, kit.equal

local open = kit.opener "f2"

test("lines see and set top-level locals, and what they print comes before their results", function()
  local window = open()
  window:enter("JUMP = JUMP + 1")
  window:enter("print('héllo') return JUMP, stats.names")
  window:expect('| héllo | 401, { "ann", "bob" } |')
  window:enter("ball, { ball }")
  window:expect("| Ball #2 { lives = 3, pos = vec(400, 480")
  window:expect("{ Ball #2 }")
  window:enter("stats.missing.field")
  window:expect("attempt to index a nil value (field 'missing')")
  equal(window:status().mode, "live")
end)

test("typing is kept from the game, but a key that was already held is let go", function()
  local window = kit.open(kit.JUMPER)
  assert(not window:down("a"))
  window:key("f2")
  assert(window:key("space"))
  assert(not window:up("a"))
  window:run()
  equal(window:eval("stats.jumps, input.down('a')"), "0, false")
  window:click_at(400, 200)
  window:key("space")
  equal(window:number("stats.jumps"), 1)
  window:expect("Click here to type")
  window:click("Click here to type")
  assert(window:key("escape"))
  assert(not window:shows("Clear") and not window:key("escape"))
end)

test("history, editing keys and the clipboard", function()
  local window = open()
  window:enter("10 + 1")
  window:enter("20 + 2")
  window:type("draft")
  window:key("up", "up", "home", "delete")
  window:enter("3")
  window:expect("| 30 + 1 | 31 |")
  window:type("'één twee'")
  window:key("left", "ctrl+backspace", "shift+left", "shift+left", "ctrl+x", "enter")
  window:expect('| "éé" |')
  equal(window:status().clipboard, "n ")
  window:set_clipboard("local a = 4 -- four\r\nreturn a * 2\r\n")
  window:key("ctrl+v", "enter")
  window:expect("| 8 |")
  window:set_clipboard(("x"):rep(1e6))
  window:key("ctrl+v")
  window:expect("limited to 100000 bytes")
end)

test("Tab completes locals, fields, methods and the engine's names, and runs no code", function()
  local window = open(kit.JUMPER .. [[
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
    window:key("ctrl+a")
    window:type(case[1])
    window:key("tab")
    window:expect(("| %s | %s"):format(case[2], case[3] or ""))
  end
  equal(window:number("stats.jumps"), 0)
end)

test("a table too wide for a line is laid out over several", function()
  local window = open()
  window:enter("{ first = { ('a, }'):rep(15), 2 }, second = { ('b'):rep(60) } }")
  window:expect(
    ('| { |   first = { "%s", 2 }, |   second = { "%s" }, | } |'):format(("a, }"):rep(15), ("b"):rep(60))
  )
end)

test("endless printing keeps the newest lines in view, until it is scrolled", function()
  local window = open("function scene.update() for i = 1, 30 do print(scene.tick .. ':' .. i) end end")
  window:run(8)
  window:expect("| 10:30 |")
  window:move(300, 500)
  window:wheel(2)
  local line = window:screen():match("| %d+:%d+ |")
  window:run(5)
  equal(window:screen():match("| %d+:%d+ |"), line)
  window:wheel(-1000)
  window:run(2)
  assert(window:shows(("| %d:30 |"):format(window:status().tick)))
end)
