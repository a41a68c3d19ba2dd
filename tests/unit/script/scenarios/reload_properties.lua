-- Random programs, edited at random.

local NAMES = { "a", "b", "c", "d", "e", "f" }

local function pick(list) return list[math.random(#list)] end

-- An expression that may use the first `known` names.
local function expression(known, depth)
  local function inner() return expression(known, depth + 1) end
  local function name() return known > 0 and NAMES[math.random(known)] or "0" end
  local leaves = {
    function() return tostring(math.random(3)) end,
    function() return pick { "nil", "false", "'s'", "{}", "1.0", "print" } end,
    function() return ("vec(%d, 0)"):format(math.random(2)) end,
    name,
    name,
    function() return ("function() return %s, %d end"):format(name(), math.random(2)) end,
  }
  local branches = {
    function() return ("{ %s }"):format(inner()) end,
    function() return ("{ %s, %s, %s }"):format(inner(), inner(), inner()) end,
    function() return ("{ x = %s, y = %s }"):format(inner(), inner()) end,
    function() return ("{ %s, %s = %s }"):format(inner(), pick { "x", "y", "[5]" }, inner()) end,
    function() return ("{ [%s or 0] = %s }"):format(name(), inner()) end,
    function() return ("setmetatable({ x = %s }, { y = %s })"):format(inner(), inner()) end,
    function() return ("hold(%s)"):format(inner()) end,
    function() return ("loop { y = %s }"):format(inner()) end,
    function() return ("box(%s)"):format(inner()) end,
  }
  return pick((depth > 2 or math.random(3) == 1) and leaves or branches)()
end

local function statement(i)
  return ("%s%s = %s"):format(pick { "local ", "local ", "" }, NAMES[i], expression(i - 1, 0))
end

local PRELUDE = [[
local function hold(v) return function() return v end end
local function loop(t) t.x = t return t end
]]

local function source_of(lines) return PRELUDE .. table.concat(lines, "\n") .. "\n" end

local function random_lines()
  local lines = {}
  for i = 1, #NAMES do
    lines[i] = statement(i)
  end
  return lines
end

local function edit(lines)
  local i = math.random(#lines)
  local digits = select(2, lines[i]:gsub("%d", ""))
  if digits == 0 or math.random(2) == 1 then
    lines[i] = statement(i)
    return
  end
  local wanted = math.random(digits)
  lines[i] = lines[i]:gsub("%d", function()
    wanted = wanted - 1
    if wanted == 0 then return tostring(math.random(4, 9)) end
  end)
end

-- Prints all that the names reach. Vecs are values, and everything else is numbered as it is met.
local PICTURE = [[
  local seen, count, out = {}, 0, {}
  local function visit(v)
    local kind = type(v)
    if kind == "userdata" then
      if pcall(function() return v.value end) then return visit(v.value) end
      out[#out + 1] = v == vec(1, 0) and "vec 1" or v == vec(2, 0) and "vec 2" or "vec"
    elseif (kind ~= "table" and kind ~= "function") or v == print then
      out[#out + 1] = tostring(v)
    elseif seen[v] then
      out[#out + 1] = "#" .. seen[v]
    else
      count = count + 1
      seen[v] = count
      out[#out + 1] = "("
      for key, value in pairs(kind == "table" and v or { v() }) do visit(key) visit(value) end
      visit(getmetatable(v))
      out[#out + 1] = ")"
    end
  end
  visit(a) visit(b) visit(c) visit(d) visit(e) visit(f)
  return table.concat(out, " ")
]]

local ROUNDS = tonumber(os.getenv("ROUNDS")) or 60

test("a game that play has not changed becomes, by reloads, what a restart would make", function()
  for seed = 1, ROUNDS do
    math.randomseed(seed)
    local lines = random_lines()
    local game, history = launch(source_of(lines)), source_of(lines)
    for _ = 1, 3 do
      edit(lines)
      history = history .. "-- becomes\n" .. source_of(lines)
      game:write("main.lua", source_of(lines))
      assert(game.host:reload())
      equal(history .. game:run(PICTURE), history .. launch(source_of(lines)):run(PICTURE))
    end
    collectgarbage()
  end
end)

local PLAY = [[
  local tables, seen = {}, {}
  local function visit(v)
    if (type(v) ~= "table" and type(v) ~= "function") or v == print or seen[v] then return end
    seen[v] = true
    if type(v) == "function" then return visit((v())) end
    tables[#tables + 1] = v
    for key, value in pairs(v) do visit(key) visit(value) end
  end
  visit { a, b, c, d, e, f }
  for _ = 1, 6 do
    local t, other = tables[math.random(#tables)], tables[math.random(#tables)]
    t[({ "x", "y", 1, 2, other })[math.random(5)] ] = ({ 7, other, {}, hold(other) })[math.random(5)]
  end
  b, e = e, b
]]

test("whatever play and earlier edits have done, a comment changes nothing", function()
  for seed = 1, ROUNDS do
    math.randomseed(seed)
    local lines = random_lines()
    local game = launch(source_of(lines))
    game:run(PLAY)
    edit(lines)
    game:write("main.lua", source_of(lines))
    assert(game.host:reload())
    game:run(PLAY)
    local hash, picture = game.host:hash(), game:run(PICTURE)
    game:edit("local function hold", "-- a comment\nlocal function hold")
    equal(source_of(lines) .. game:run(PICTURE), source_of(lines) .. picture)
    assert(game.host:hash() == hash, seed)
    collectgarbage()
  end
end)
