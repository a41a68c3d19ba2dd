-- Reports name the user's line, frames and locals.

test("a report has the line, the traceback and the locals", function()
  local report, details = failure([[
    local function inner(list, name)
      local speed = vec(1, 2)
      return list.missing.x
    end
    function scene.init()
      inner({ 1, 2.0, a = { b = { 3 } }, [inner] = true }, "two\nlines")
    end
  ]])
  equal(
    report,
    "main.lua:3: attempt to index a nil value (field 'missing')\n"
      .. "  main.lua:3: in function 'inner'\n  main.lua:6: in function 'scene.init'\n"
  )
  equal(
    details,
    "runtime; list = { 1, 2.0, a = { b = {...} }, [function inner (main.lua:1)] = true }; "
      .. 'name = "two\\nlines"; speed = vec(1, 2)'
  )
end)

test("printing locals runs no scene code", function()
  local _, details = failure([[
    local t = setmetatable({}, { __index = exceed, __pairs = exceed, __tostring = exceed, __len = exceed })
    t.self = t
    error("x")
  ]])
  equal(details, "runtime; t = { self = {...} }")
end)

test("the engine's library is never blamed", function()
  equal(failure("\nlibrary.check(false)"), "main.lua:2: expected something\n  main.lua:2: in the top level\n")
  contains(failure("\nlibrary.call(nil)"), "main.lua:2: attempt to call a nil value")
  contains(failure("\nlibrary.call(vec)"), "main.lua:2: bad argument #1")
  launch("\nok, message = pcall(library.check)"):expect("message", '"main.lua:2: expected something"')
end)

test("error levels and error objects", function()
  contains(failure("local function f() error('bad', 2) end\nf()"), "main.lua:2: bad\n  main.lua:1:")
  contains(failure("\nerror('bare', 0)"), "main.lua:2: bare\n")
  contains(failure("error { code = 5 }"), "main.lua:1: { code = 5 }\n")
  contains(
    failure("error(setmetatable({}, { __tostring = function() return 'mine' end }))"),
    "main.lua:1: mine\n"
  )
  contains(failure("error()"), "main.lua:1: nil\n")
  contains(failure("\nload('error(\"x\")', '=text')()"), "main.lua:2: text:1: x\n")
end)

test("an error in a coroutine keeps its own frames", function()
  for _, start in ipairs {
    "library.task(body)",
    "coroutine.wrap(body)()",
    "assert(coroutine.resume(coroutine.create(body)))",
  } do
    local report, details = failure("local function body()\nlocal n = 5\nerror('oops')\nend\n" .. start)
    equal(report, "main.lua:3: oops\n  main.lua:3: in function 'body'\n  main.lua:5: in the top level\n")
    equal(details, "runtime; n = 5")
  end
end)

test(
  "an error that was handled leaves no trace in a later one",
  function()
    equal(
      failure("coroutine.resume(coroutine.create(function() error('a') end))\nerror('b')"),
      "main.lua:2: b\n  main.lua:2: in the top level\n"
    )
  end
)

test("errors in modules name the module", function()
  local report, details = failure { ["main.lua"] = "\nrequire 'm'", ["m.lua"] = "\n\nx = = 1" }
  equal(report, "m.lua:3: unexpected symbol near '='\n  main.lua:2: in the top level\n")
  equal(details, "syntax")
  equal(
    failure { ["main.lua"] = "\nrequire 'm'", ["m.lua"] = "error('x')" },
    "m.lua:1: x\n  m.lua:1: in the top level\n  main.lua:2: in the top level\n"
  )
  local long = ("folder/"):rep(12) .. "m"
  contains(
    failure { ["main.lua"] = ("require %q"):format(long), [long .. ".lua"] = "error('x')" },
    long .. ".lua:1: x\n"
  )
end)

test("lines are right whatever the file's form", function()
  for _, source in ipairs {
    "\xEF\xBB\xBFlocal a\n\nerror('x')",
    "local a\r\n\r\nerror('x')",
    "local a\r\rerror('x')",
    "#!/usr/bin/env orrery\n\nerror('x')",
    "\xEF\xBB\xBF#!orrery\r\rerror('x')",
  } do
    contains(failure(source), "main.lua:3: x\n")
  end
  contains(failure("\xFF\xFEx\0=\0001\0"), "main.lua:1: this file is encoded as UTF-16")
  contains(failure("x\0=\0001\0"), "UTF-16")
  contains(
    failure("-- caf\xE9\nx = '\u{FFFD}'\ny = 'Zo\xEB'"),
    "main.lua:3: this string is in another encoding"
  )
  contains(failure(string.dump(function() end)), "main.lua:1: this file is compiled bytecode")
  contains(failure("x = " .. ("("):rep(1000)), "main.lua:1: ")
end)

test("Lua's usual traps are explained", function()
  for source, cause in pairs {
    ["function scene.init() helper() end local function helper() end"] = "helper is declared further down",
    ["local B = {} function B.f() self.x = 1 end B.f()"] = "declared with ':' has a self",
    ["local B = {} function B:f(dt) return 2 * dt end B.f(1)"] = "self is a number: this is declared",
    ["local B = {} function B:f() self.x = 1 end B.f()"] = "self is nil",
    ["for _, x in { 1 } do end"] = "write ipairs(list)",
    ["x = ('%d'):format(1.5)"] = "use %.0f",
    ["local b = { remove = print } b:destroy()"] = "did you mean b:remove?",
    ["local d = { ring = 1, text = 2 } d.print()"] = "did you mean d.text?",
    ["local B = {} function B:f() return 2 * self.x end B:f()"] = "(field 'x')\n",
    ["local on = true on.x = 1"] = "(local 'on')\n",
  } do
    contains(failure(source), cause)
  end
  local main = "local player = {} local Foe = require 'ai.foe' function scene.init() Foe.f() end"
  contains(
    failure { ["main.lua"] = main, ["ai/foe.lua"] = "return { f = function() return player.x end }" },
    "player is a local of main.lua, which other files cannot see"
  )
  contains(failure { ["main.lua"] = main, ["ai/foe.lua"] = "" }, "'ai.foe' does not end with a return")
end)

test("a misspelt name gets a suggestion", function()
  for source, hint in pairs {
    ["world = { circel2 = 1 } draw.circel()"] = "(field 'circel'); did you mean draw.circle?",
    ["drwa.circle()"] = "(global 'drwa'); did you mean draw?",
    ["local speed = 1 function scene.init() return sped + 1 end"] = "did you mean speed?",
    ["local a = { b = setmetatable({}, { __index = { jump = 1 } }) }\na.b:jmup()"] = "did you mean a.b:jump?",
    ["local s = 'x' s:uper()"] = "did you mean s:upper?",
    ["local d = draw library.task(function() d.circl(\n1) end)"] = "did you mean d.circle?",
    ["io.popen()"] = "scenes can only read their own files",
    ["os.execute()"] = "scenes have only os.clock",
    ["zzzzzz()"] = "(global 'zzzzzz')\n",
  } do
    contains(failure(source), hint)
  end
end)

test(
  "debug.traceback shows the user's frames",
  function()
    launch("function f() return (debug.traceback('m')) end\nt = library.call(f)"):expect(
      "t",
      [["m\nstack traceback:\n  main.lua:1: in function 'f'\n  main.lua:2: in the top level"]]
    )
  end
)
