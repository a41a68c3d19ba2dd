-- What third-party libraries ask of the standard library. Stock Lua, which runs this file, is the model.

local function same_as_stock(game, code)
  local wrapped = ("local list = table.pack((function() %s end)())"):format(code)
    .. " for i = 1, list.n do list[i] = tostring(list[i]) end return table.concat(list, '|')"
  game.host:output()
  game:run(("print(load(%q)())"):format(wrapped))
  equal(game.host:output(), load(wrapped)() .. "\n")
end

test("dates are those of the C library, in any year", function()
  local game = launch("")
  local format = ("aAbBcCdDeFgGhHIjmMnprRStTuUVwWxXyYzZ%"):gsub(".", "%%%0 ") .. "%Ec %EY %Od"
  math.randomseed(1)
  for i = 1, 300 do
    local new_year = math.random(-80, 80) * 31556952 + math.random(-4e5, 4e5)
    local time = i % 2 == 0 and new_year or math.random(-3e10, 2e11)
    same_as_stock(game, ("return os.date(%q, %d)"):format("!" .. format, time))
    game:expect(("os.time(os.date('*t', %d))"):format(time), tostring(time))
  end
  same_as_stock(game, "local t = os.date('!*t', -86401) return t.year, t.yday, t.wday, t.sec, t.isdst")
  contains(game:run("pcall(os.date, '%Q')"), "invalid conversion specifier '%Q'")
  contains(game:run("pcall(os.date, 'a%')"), "invalid conversion specifier")
  contains(game:run("pcall(os.date, '%Y', math.mininteger)"), "cannot be represented")
  game:expect(
    "local t = { year = 2020, month = 15, day = 0, hour = 25 } os.time(t) "
      .. "return t.year, t.month, t.day, t.hour",
    "2021, 3, 1, 1"
  )
end)

test("io reads the scene's files as Lua's does", function()
  local text = "one\n\n 12 0x1p4 -3e2 x\r\nlast line"
  local game = launch { ["main.lua"] = "", ["data.txt"] = text }
  local path = os.tmpname()
  assert(io.open(path, "wb")):write(text):close()
  local function check(code)
    local open = ("local f <close> = io.open('data.txt', 'rb') or io.open(%q) "):format(path)
    same_as_stock(game, open .. code)
  end
  check("return f:read('l', 'L', 'n', '*n', 'n', 'n', 'l')")
  check("return f:read(), f:read(0), f:read(3), f:read('*all'), f:read('a'), f:read(0), f:read('l')")
  check("return f:seek('end', -4), f:read(9), f:seek('set', 1), f:read(1), f:seek(), (f:seek('cur', -9))")
  check("local t = {} for a, b in f:lines(1, 'L') do t[#t + 1] = a .. b end return table.concat(t, '/')")
  check("return io.type(f), f:close(), io.type(f), io.type {}, (pcall(f.read, f))")
  os.remove(path)
  game:expect("local n = 0 for _ in io.lines('data.txt') do n = n + 1 end return n, io.read()", "4, nil")
  game:expect("io.open('absent')", [[nil, "no file 'absent'"]])
  game:expect("local f = io.open('data.txt') f.position = -1 return f:read('a')", '""')
end)

test("io.write prints whole lines", function()
  local game = launch("io.write('a', 1):write('\\nb') io.stderr:write('c\\n') io.flush() io.write('d')")
  equal(game.host:output(), "a1\nwarning: c\nb\n")
end)

test("io is nil, as in 1.0, and the name is the scene's to use", function()
  local game = launch("")
  game:expect("io, _G.io, package.loaded.io, (pcall(require, 'io'))", "nil, nil, nil, false")
  game:expect("setmetatable(_G, {}) return io, rawget(_G, 'io')", "nil, nil")
  game:expect("io = io or { mine = 1 } return io.mine, io.open", "1, nil")
  launch({ ["main.lua"] = "assert(require 'io' == 5)", ["io.lua"] = "return 5" })
end)

test("indexing a nil that is named io reaches the library, in each way that libraries do", function()
  local game = launch("local io = io function upvalue() return io.open end")
  game:expect("local io = io return io.open == require('orrery.io').open", "true")
  game:expect("type(io.open), _G.io.open == io.open, upvalue() == io.open", '"function", true, true')

  contains(game:run("pcall(function() return _G.io.speed end)"), "attempt to index a nil value (field 'io')")
  contains(
    game:run("pcall(function(file) return file.open end)"),
    "attempt to index a nil value (local 'file')"
  )
  contains(game:run("pcall(function() io.open = 1 end)"), "attempt to index a nil value (upvalue 'io')")
end)

test("the new fields of package take no room in it", function()
  local game = launch("")
  game:expect("package.config:sub(1, 1), rawget(package, 'config'), getmetatable(package)", '"/", nil, nil')
end)

test("debug shows the scene's functions, and none of the engine's", function()
  local game = launch("local secret = 1\nfunction f() return secret, debug.getinfo(1) end")
  game:expect("local _, i = f() return i.source, i.currentline, i.func == f", '"@main.lua", 2, true')
  game:expect("debug.setupvalue(f, 1, 2), (f()), debug.getupvalue(f, 1)", '"secret", 2, "secret", 2')
  game:expect("debug.getinfo(0).func, debug.getinfo(library.task).func", "nil, nil")
  game:expect("select('#', debug.getupvalue(pairs {}, 1)), select('#', debug.setupvalue(load, 1, 0))", "0, 0")
  contains(game:run("pcall(debug.upvaluejoin, f, 1, library.task, 1)"), "function of the scene expected")
  contains(game:run("pcall(debug.sethook, print, 'l')"), "cannot set a hook")
  game:expect("debug.setmetatable('', nil) return (pcall(function() return ('a'):len() end))", "false")
  game:edit("= 1", "= 3")
  game:expect("('a'):len(), (f())", "1, 3")
  game:expect("tostring(assert):find('builtin'), (load('return 1', 'x', 'b'))", "nil, nil")
end)

-- Loads files in a language that writes `let` for `local`.
local TRANSLATOR = [[
  function translate(path)
    return assert(load(io.open(path):read("a"):gsub("let ", "local "), "@" .. path, "t", _G))
  end
  table.insert(package.searchers, function(name)
    local path, why = package.searchpath(name, "?.let")
    if not path then return why end
    return function(...) return translate(path)(...) end, path
  end)
]]
local COUNTER = "let STEP, n = 1, 0\nreturn { count = function() n = n + STEP return n end, ... }"

test("a module in another language reloads with its state", function()
  for _, way in ipairs { "m = require 'a.b'", "m = translate('a/b.let')('a.b')", "" } do
    local game = launch { ["main.lua"] = TRANSLATOR .. way, ["a/b.let"] = COUNTER }
    game:run("m = m or require 'a.b' held = m.count")
    game:expect("held(), held(), m[1]", '1, 2, "a.b"')
    contains(game:edit("1, 0", "10, 0", "a/b.let"), "STEP 1 -> 10")
    game:expect("held()", "12")
    game:edit("return n", "return -n", "a/b.let")
    game:expect("held()", "-22")
    game:expect_stable()
  end
end)

test("a function that a compiler has numbered is matched by its code", function()
  local source = "let t = {}\nfunction t.make()\n%s\nend return t"
  local one = "let function _1_() return 'one' end\nreturn _1_"
  local two = "let function _1_() return 'new' end\nlet function _2_() return 'one' end\nreturn _2_, _1_"
  local game = launch { ["main.lua"] = TRANSLATOR .. "m = require 'm'", ["m.let"] = source:format(one) }
  game:run("held = m.make()")
  game:edit(one, two, "m.let")
  game:expect("held()", '"one"')

  game =
    launch { ["main.lua"] = TRANSLATOR .. "function get() return (require 'm') end get()", ["m.let"] = one }
  game:run("held = get()")
  game:edit(one, two, "m.let")
  game:expect("held()", '"one"')
end)

test("require asks the searchers in order, and gives all their reasons", function()
  local game = launch { ["main.lua"] = TRANSLATOR, ["a.lua"] = "return 1", ["b.lua"] = "return ..." }
  contains(game:run("pcall(require, 'x')"), "no file 'x/init.lua'\\n  no file 'x.let'")
  game:expect("local run, path = package.searchers[2]('b') return path, run('b', path)", '"b.lua", "b"')
  game:expect(
    "package.searchpath('a', 'x/?.lua;?.lua'), package.searchpath('c', '?.x')",
    [["a.lua", nil, "no file 'c.x'"]]
  )
  game:run("table.insert(package.searchers, 1, function(name) return string.upper, 7 end)")
  game:expect("require 'a'", '"A", 7')
end)
