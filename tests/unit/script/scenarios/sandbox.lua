-- What scenes can and cannot do, and the remedies for what would differ between runs.

test("nothing reaches outside", function()
  local game = launch("")
  game:expect("io, dofile, loadfile, string.dump, package.loadlib", "nil, nil, nil, nil, nil")
  game:expect("require('orrery.io').popen", "nil")
  game:expect("os.execute, os.exit, os.remove, os.rename, os.getenv('PATH')", "nil, nil, nil, nil, nil")
  game:expect("debug.getregistry, debug.getlocal, debug.getmetatable, debug.upvalueid", "nil, nil, nil, nil")
  contains(game:run(("load(%q, 'x', 'b')"):format(string.dump(function() end))), "binary chunk")
  contains(game:run(("load(%q)"):format(string.dump(function() end))), "binary chunk")
  contains(game:run("io.open('main.lua', 'w')"), "scenes cannot write files")
  contains(game:run("pcall(setmetatable, {}, { __gc = true })"), "cannot use __gc")
end)

test("load sees the scene's globals unless given others", function()
  local game = launch("answer = 42")
  game:expect("load('return answer')(), load('return answer', 'x', 't', { answer = 1 })()", "42, 1")
  game:expect("load('return _G')() == _G", "true")
end)

test("a scene's changes to the standard library do not reach the engine's", function()
  local game = launch("coroutine.resume, error = nil, nil function string.shout(s) return s .. '!' end")
  game:expect("library.task(function() done = ('a'):shout() end) return done", '"a!"')
end)

test("print and warn go to the host", function()
  local game = launch("print(1, 'a', nil, 2.0) warn('@on') warn('a', 'b')")
  equal(game.host:output(), "1\ta\tnil\t2.0\nwarning: ab\n")
end)

local ORDER = [[
  local first, second = {}, function() end
  local t = { [second] = 14, [first] = 13, [true] = 12, [false] = 11, b = 10, ["a\0"] = 9, a = 8,
    B = 7, [2 ^ 63] = 6, [math.maxinteger] = 5, [math.maxinteger - 1] = 4, [1] = 3, [0.5] = 2, [-7] = 1 }
  local function values(...)
    local list = {}
    for _, value in ... do list[#list + 1] = value end
    return table.concat(list, " ")
  end
]]

test("pairs and next have a defined order", function()
  local game = launch(ORDER)
  game:expect("values(pairs(t))", '"1 2 3 4 5 6 7 8 9 10 11 12 13 14"')
  game:expect("values(next, t)", '"1 2 3 4 5 6 7 8 9 10 11 12 13 14"')
  game:expect(
    "values(pairs { [3] = 3, [1] = 1, [2] = 2 }), next({}), next(t, 'a')",
    '"1 2 3", nil, "a\\000", 9'
  )
  game:expect("values(pairs(setmetatable({}, { __pairs = function() return ipairs { 5 } end })))", '"5"')
end)

test(
  "every kind of object is ordered by when it was made",
  function()
    launch(ORDER .. [[
    local makers = { function() return {} end, function() return function() end end,
      function() return coroutine.create(print) end, function() return coroutine.wrap(print) end,
      function() return vec(1, 2) end, function() return box(1) end }
    local set, expected = {}, {}
    for i = 1, 300 do
      set[makers[i % #makers + 1]()], expected[i] = i, i
      if i % 50 == 0 then collectgarbage() end
    end
    assert(values(pairs(set)) == table.concat(expected, " "))
  ]])
  end
)

test(
  "a traversal survives clearing, nesting and starting again",
  function()
    launch([[
    for _, walk in ipairs { pairs, function(t) return next, t end } do
      for size = 0, 40 do
        local t, seen = {}, 0
        for i = 1, size do t[size % 2 == 0 and i or "k" .. i] = i end
        for _ in walk(t) do for _ in walk(t) do seen = seen + 1 end end
        assert(seen == size * size)
        for key in walk(t) do
          local following = next(t, key)
          t[key], seen = nil, seen + 1
          if following then t[following] = nil end
        end
        assert(next(t) == nil and seen == size * size + (size + 1) // 2)
      end
    end
    local t = { a = 1, c = 3 }
    next(t, next(t))
    t.b = 2
    assert(next(t, (next(t))) == "b")
  ]])
  end
)

test(
  "a loop over next is not quadratic",
  function()
    launch("local t = {} for i = 1, 50000 do t['k' .. i] = i end for _ in next, t do end", { seconds = 5 })
  end
)

test(
  "sort is stable",
  function()
    launch([[
    for size = 0, 300, 13 do
      local list = {}
      for i = 1, size do list[i] = { key = math.random(5), place = i } end
      table.sort(list, function(a, b) return a.key < b.key end)
      for i = 2, size do
        local a, b = list[i - 1], list[i]
        assert(a.key < b.key or (a.key == b.key and a.place < b.place))
      end
    end
  ]])
  end
)

test("objects print as serials, alike in every run", function()
  local code = "tostring({}), tostring(function() end), ('%p %-12p|%s'):format({}, 'x', {}), tostring(print)"
  local first, second = launch(""), launch("")
  equal(first:run(code), second:run(code))
  assert(first:run(code):match('^"table: 0x0000%x%x%x%x", "function: 0x0000'))
  first:expect("tostring({}) == tostring({}), ('%p'):format(1)", 'false, "(null)"')
  contains(first:run("tostring(setmetatable({}, { __name = 'Thing' }))"), '"Thing: 0x')
end)

test("random numbers and the calendar follow the seed", function()
  local code = "math.random(), math.random(6), math.random(0), os.time(), os.date(), os.clock()"
  local game = launch("")
  equal(game:run(code), launch(""):run(code))
  game:expect(
    "math.randomseed(5) local a = math.random() math.randomseed(5) return a == math.random()",
    "true"
  )
  game:expect(
    "os.time { year = 2000, month = 1, day = 1, hour = 0 }, os.date('%F', 0)",
    '946684800, "1970-01-01"'
  )
  game:expect(
    "math.log(8, 2), math.log(1000, 10), 10 ^ 15 == 1e15, math.atan(1, 0) * 2 == math.pi",
    "3.0, 3.0, true, true"
  )
  contains(game:run("pcall(math.random, 2, 1)"), "interval is empty")
end)

test("pcall and coroutines behave as in stock Lua", function()
  local game = launch("")
  game:expect("pcall(select, 2, 'a', 'b', 'c')", 'true, "b", "c"')
  game:expect("xpcall(error, function(e) return e + 1 end, 1)", "false, 2")
  game:expect("local f = coroutine.wrap(pcall) return f(coroutine.yield, 1), f(2)", "1, true, 2")
  game:expect(
    "local f = coroutine.wrap(pcall) f(function() coroutine.yield() error(7) end) return f()",
    "false, 7"
  )
  game:expect(
    "local c = coroutine.create(error) return select(2, coroutine.resume(c, 5)), coroutine.close(c)",
    "5, false, 5"
  )
  game:expect("coroutine.resume(coroutine.running())", 'false, "cannot resume non-suspended coroutine"')
  contains(game:run("local f = coroutine.wrap(print) f() return pcall(f)"), "cannot resume dead coroutine")
end)

test("require finds modules in every usual form, once", function()
  local game = launch({
    ["main.lua"] = "package.path = package.path .. ';./vendor/?.lua' "
      .. "package.preload.made = function() return 4 end",
    ["a/b.lua"] = "runs = (runs or 0) + 1 return { ... }",
    ["pack/init.lua"] = "return 2",
    ["vendor/far.lua"] = "return 3",
    ["silent.lua"] = "",
    ["draw.lua"] = "return 'mine'",
    ["loop.lua"] = "require 'loop'",
  })
  game:expect("require 'a.b'", '{ "a.b", "a/b.lua" }, "a/b.lua"')
  game:expect("require 'a/b' == require './a/b', runs", "true, 1")
  game:expect(
    "require 'pack', require 'far', require 'made', require 'silent', (require 'draw')",
    '2, 3, 4, true, "mine"'
  )
  game:expect("require 'string' == string", "true")
  game:expect("package.loaded['a.b'] = nil require 'a.b' return runs", "2")
  contains(game:run("pcall(require, 'loop')"), "loop.lua:1: loop.lua requires itself")
  contains(game:run("pcall(require, 'x.y')"), "no file 'x/y.lua'\\n  no file 'x/y/init.lua'")
end)

test("the host hears of each top level", function()
  local game = launch(
    { ["main.lua"] = "require 'a'", ["a.lua"] = "", ["b.lua"] = "error()" },
    { traces = true }
  )
  equal(game.host:output(), "enter main.lua 0\nenter a.lua 1\nleave a.lua 1\nleave main.lua 0\n")
  game:run("pcall(require, 'b')")
  equal(game.host:output(), "enter b.lua 0 lazy\nleave b.lua 0 lazy\n")
end)

test("the console reaches a module's locals, unless a nearer name or a rival is in the way", function()
  local game = launch {
    ["main.lua"] = "a = require 'a' require 'b' local near = 'main' wide = 'global'",
    ["a.lua"] = "local SPEED, near, wide, both, same = 1, 0, 0, 1, math return function() return SPEED end",
    ["b.lua"] = "local both, same = 2, math",
  }
  game:run("SPEED = SPEED + 4")
  game:expect("a(), _G.SPEED, near, wide, same == math", '5, nil, "main", "global", true')
  game:expect("({ both = 3 }).both", "3")
  contains(select(2, game.host:eval("both")), "both is a local of both a.lua and b.lua")
end)

test("the console reads and assigns top-level locals", function()
  local game = launch([==[
    local unused, LIMIT <const> = 1, 5
    local score = 0
    local score = score + 10 -- return
    local text = [[ local end ]]
    local function get() return score end
    do local hidden = 1 end
    return
  ]==])
  game:expect("unused, LIMIT, score, hidden", "1, 5, 10, nil")
  game:expect("score, unused, fresh = 7, 2, 3 -- a comment", "")
  game:expect("get(), unused, _G.fresh", "7, 2, 3")
  equal(select(2, game.host:eval("1 +")), "console:1: unexpected symbol near '1'\n")
end)

test("files with unusual endings load", function()
  launch("goto done local x = 1 ::done::")
  launch("local a = 1 return;"):expect("a", "1")
  launch("local a = 1 -- no newline"):expect("a", "1")
  launch("local a = 1 if a then return end"):expect("a", "nil")
  contains(failure("local a <const> = 1\na = 2"), "main.lua:2: attempt to assign to const variable 'a'")
end)

test("the hash follows values and not code", function()
  local function hash(source) return launch(source).host:hash() end
  local plain = hash("local a, b = {}, {} function f() return a end")
  equal(hash("\n\nlocal _ENV = _ENV local b = {} local a = {} function f() return b, a, 1 end"), plain)
  local seen = { [plain] = true }
  for _, source in ipairs {
    "local a = {} local b = a function f() end",
    "local a, b = { 1 }, {} function f() end",
    "local a, b = { 1.0 }, {} function f() end",
    "x = vec(1, 2)",
    "x = vec(1, 3)",
    "x = box { 1 }",
    "x = box { 2 }",
    "keep { 1 }",
    "keep { 2 }",
    "do local n = 1 function f() return n end end",
    "do local n = 2 function f() return n end end",
    "f = coroutine.wrap(function() for _ = 1, 5 do coroutine.yield() end end) f()",
    "f = coroutine.wrap(function() for _ = 1, 5 do coroutine.yield() end end) f() f()",
    "for _ = 1, 100000 do list = { list } end",
  } do
    local value = launch(source).host:hash()
    assert(not seen[value], source)
    seen[value] = true
  end
end)
