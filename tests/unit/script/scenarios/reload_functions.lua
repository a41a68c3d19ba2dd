-- Functions update wherever they are held, and never get another's body.

test("a named function updates everywhere", function()
  local game = launch([[
    local function f() return "old" end
    function scene.init()
      local alias = f
      held = { f, [f] = "key", meta = setmetatable({}, { __call = f }), box = box(f) }
      function held.through() return alias() end
      keep(f)
    end
  ]])
  equal(game:edit('"old"', '"new"'), "")
  game:expect(
    "held[1](), held[f], held.meta(), held.box.value(), held.through(), kept() == f",
    '"new", "key", "new", "new", "new", true'
  )
end)

test("instances from every revision run the newest method", function()
  local game = launch([[
    local Base = {} Base.__index = Base
    function Base:hello() return "a" .. self.n end
    local Child = setmetatable({}, Base) Child.__index = Child
    function new(n) return setmetatable({ n = n }, Child) end
  ]])
  game:run("first = new(1)")
  game:edit('"a"', '"b"')
  game:run("second = new(2)")
  game:edit('"b"', '"c"')
  game:expect("first:hello(), second:hello(), new(3):hello()", '"c1", "c2", "c3"')
  game:edit("function new", "function Child:hello() return 'child' end function new")
  game:expect("first:hello()", '"child"')
end)

test("a class library that copies methods into subclasses", function()
  local game = launch {
    ["class.lua"] = [[
      local function declare(class, name, method)
        class.methods[name] = method
        for child in pairs(class.children) do
          if not child.own[name] then declare(child, name, method) end
        end
      end
      return function(parent)
        local class = { methods = {}, own = {}, children = setmetatable({}, { __mode = "k" }) }
        class.methods.__index = class.methods
        for name, method in pairs(parent and parent.methods or {}) do
          if name ~= "__index" then class.methods[name] = method end
        end
        if parent then parent.children[class] = true end
        return setmetatable(class, {
          __call = function(_, fields) return setmetatable(fields, class.methods) end,
          __newindex = function(_, name, method) class.own[name] = true declare(class, name, method) end,
        })
      end
    ]],
    ["main.lua"] = [[
      local class = require "class"
      local Animal = class()
      local Dog = class(Animal)
      function Animal:speak() return "old" end
      function scene.init() dog = Dog { n = 1 } end
    ]],
  }
  game:expect_stable()
  game:edit('"old" end', '"new" end function Animal:sit() return self.n end')
  game:expect("dog:speak(), dog:sit()", '"new", 1')
  game:edit("function Animal:sit", "function Dog:speak() return 'woof' end function Animal:sit")
  game:expect("dog:speak(), Animal({}):speak()", '"woof", "new"')
end)

test("a callback made in play gets the new code with its own variables", function()
  local game = launch([[
    local BONUS = 100
    function make(name)
      local count = 0
      return function() count = count + 1 return name .. count end, function() return count end
    end
  ]])
  game:run("a, peek = make('a') b = make('b') a() a() b()")
  equal(game:edit("name .. count", "tostring(count + BONUS) .. name"), "")
  game:expect("a(), b(), peek()", '"103a", "102b", 3')
  game:edit("100", "200")
  game:expect("a()", '"204a"')
end)

test("a callback that needs a variable it did not keep stays old, until the need goes", function()
  local game = launch("function make(a, b)\nreturn function() return a end end")
  game:run("f = make(1, 2)")
  contains(game:edit("return a end", "return a + b end"), "main.lua:2: this function now uses 'b'")
  game:expect("f(), make(1, 2)()", "1, 3")
  equal(game:edit("a + b", "a + 10"), "")
  game:expect("f()", "11")
end)

test("a name that comes to mean another variable is not confused with the old one", function()
  local game = launch("local v = 'top' function make(v) return function() return v end end")
  game:run("f = make('own')")
  game:edit("make(v)", "make()")
  game:expect("f()", '"top"')
  contains(game:edit("make()", "make(v)"), "now uses 'v'")
end)

test("two callbacks swapped and both edited never get the wrong body", function()
  local bodies = { "function() return 'left' end", "function() return 'right' end" }
  local game = launch(("function start(on)\non(%s)\non(%s)\nend"):format(bodies[1], bodies[2]))
  game:run("held = {} start(function(f) held[#held + 1] = f end)")
  game:write(
    "main.lua",
    "function start(on)\non(function() return 'RIGHT' end)\non(function() return 'LEFT' end)\nend"
  )
  local notes = assert(game.host:reload())
  game:expect("held[1](), held[2]()", '"left", "right"')
  contains(notes, "main.lua:2: the function that was here")
  contains(notes, "main.lua:3: the function that was here")
end)

test("swapped callbacks that can be told apart get their own new bodies", function()
  local game =
    launch("function start(on)\non('a', function() return 1 end)\non('b', function() return 2 end)\nend")
  game:run("held = {} start(function(name, f) held[name] = f end)")
  game:write(
    "main.lua",
    "function start(on)\non('b', function() return 20 end)\non('a', function() return 10 end)\nend"
  )
  equal(assert(game.host:reload()), "")
  game:expect("held.a(), held.b()", "10, 20")
end)

test("a callback inserted before another does not take its place", function()
  local game = launch("function start(on)\non(function() return score end)\nend score = 1")
  game:run("start(function(f) held = f end)")
  game:edit("on(function", "on(function() return 'inserted' end)\non(function")
  game:expect("held()", "1")
end)

test("a function that is cut and put back is itself again", function()
  local game = launch("function f() return 1 end")
  game:run("held = { f }")
  contains(game:edit("function f() return 1 end", "-- cut"), "main.lua:1: f is no longer in the file")
  game:expect("f, held[1]()", "nil, 1")
  equal(game:edit("-- cut", "function f() return 2 end"), "")
  game:expect("held[1]()", "2")
end)

test("a function that play has replaced stays replaced", function()
  local game = launch("function title() return 1 end function play() return 2 end scene.update = title")
  game:run("scene.update = play")
  game:change("main.lua", "return 1", "return 10")
  game:edit("return 2", "return 20")
  game:expect("scene.update()", "20")
end)

test("a suspended coroutine finishes its old body and calls the new functions", function()
  local game = launch([[
    local STEP = 1
    local function f() return "old f" end
    local function body(...)
      local alias = f
      pcall(coroutine.yield)
      return "old body", f(), alias(), (...)(), STEP
    end
    function start() waiting, running = coroutine.wrap(body), coroutine.wrap(body) running(f) end
  ]])
  game:run("start()")
  game:expect_stable()
  game:change("main.lua", "old f", "new f")
  game:change("main.lua", "= 1", "= 2")
  contains(game:edit("old body", "new body"), "main.lua:4: a task or coroutine is part-way through body")
  game:expect("running()", '"old body", "new f", "new f", "new f", 2')
  game:expect("waiting(f), (waiting())", 'nil, "new body"')
end)

test("a coroutine of the top level carries on, unless it is given another function", function()
  local game = launch([[
    local function up() for i = 1, 9 do coroutine.yield(i) end end
    local function down() for i = 9, 1, -1 do coroutine.yield(i) end end
    local step = coroutine.wrap(up)
  ]])
  game:run("step()")
  game:expect_stable()
  game:expect("step()", "2")
  game:edit("wrap(up)", "wrap(down)")
  game:expect("step()", "9")
end)

test("a coroutine's loop over functions goes on in the same order", function()
  local game = launch([[
    local function a() return "a" end
    local function b() return "b" end
    function start()
      return coroutine.wrap(function() for f in pairs { [a] = 1, [b] = 1 } do coroutine.yield(f()) end end)
    end
  ]])
  game:run("step = start() step()")
  game:edit('"b"', '"B"')
  game:expect("step()", '"B"')
end)

test("errors name today's lines", function()
  local game = launch("function make() return function() error('x') end end")
  game:run("f = make()")
  game:edit("function make", "\n\nfunction make")
  contains(select(2, game.host:eval("f()")), "main.lua:3: x")
end)

test("additions to the standard library reload", function()
  local game = launch(
    "local n = 1 function string.shout(s) return s .. n end getmetatable('').__mod = function() return n end"
  )
  game:run("n = 2")
  game:edit("s .. n", "n .. s")
  game:run("n = 3")
  game:expect("('a'):shout(), 'a' % 1", '"3a", 3')
end)

test("a strict _G does not get in the way", function()
  local game = launch("n = 1 setmetatable(_G, { __index = error, __newindex = error })")
  game:expect_stable()
  game:edit("n = 1", "n = 2 m = 3")
  game:expect("n, m", "2, 3")
end)
