-- Random edits of random layouts, between random play, against a model of the rule: an edited field
-- takes effect, and all else keeps its live state.
local support = require "support"

local SEEDS, ROUNDS = 12, 14

---@class ModelThing
---@field tag integer Known to the model alone; the engine must work out which is which.
---@field sort "Rock"|"Coin"|"box"
---@field given table As in the source.
---@field live table|false False once play has removed it.
---@field id integer?

local HEAD = [[
scene.config { api = 2 }
local Rock, Coin = kind { fixed = true }, kind { fixed = true, sensor = true }
local makers = { Rock = Rock, Coin = Coin }
function makers.box(t) return world.box { t.x, t.y, 30, 10, hp = t.hp, friction = t.friction } end
local function make(sort, fields) return makers[sort](fields) end
]]

local function fields_of(given)
  return ("{ x = %d, y = %d, hp = %d, friction = %d }"):format(given.x, given.y, given.hp, given.friction)
end

-- The same things, written in one of three ways.
local function source_of(things, style, padding)
  local lines = {}
  for i, thing in ipairs(things) do
    local forms = {
      "  all[#all + 1] = makers.%s %s",
      "  table.insert(all, make(%q, %s))",
      "  { %q, %s },",
    }
    lines[i] = forms[style]:format(thing.sort, fields_of(thing.given))
  end
  local body = table.concat(lines, "\n")
  if style == 3 then
    body = "for i, row in ipairs {\n" .. body .. "\n} do all[i] = make(row[1], row[2]) end"
  end
  return HEAD .. ("\n"):rep(padding) .. "function scene.layout()\nall = {}\n" .. body .. "\nend\n"
end

local function copy(of) return { x = of.x, y = of.y, hp = of.hp, friction = of.friction } end

local function run(seed)
  math.randomseed(seed)
  local things, tags = {}, 0
  local function any() return things[math.random(#things)] end

  -- Scattered, so that no two share a spot and no three make a row by chance.
  local function insert()
    tags = tags + 1
    local given = { x = math.random(1e6), y = math.random(1e6), hp = math.random(2), friction = 1 }
    local sort = ({ "Rock", "Coin", "box" })[math.random(3)]
    table.insert(
      things,
      math.random(#things + 1),
      { tag = tags, sort = sort, given = given, live = copy(given) }
    )
  end
  local function set(thing, name, value)
    if thing.live and thing.given[name] ~= value then thing.live[name] = value end
    thing.given[name] = value
  end
  local function move(thing)
    set(thing, "x", thing.given.x + math.random(50))
    if thing.live then thing.live.y = thing.given.y end
  end

  local EDITS = {
    function()
      for _ = 1, math.random(3) do
        insert()
      end
    end,
    function() table.remove(things, math.random(#things)) end,
    function()
      for _ = 1, math.random(4) do
        move(any())
      end
    end,
    function() set(any(), "hp", math.random(10, 99)) end,
    function()
      for _, thing in ipairs(things) do
        set(thing, "friction", thing.given.friction + 1)
      end
    end,
    function()
      for i = #things, 2, -1 do
        local j = math.random(i)
        things[i], things[j] = things[j], things[i]
      end
    end,
    function()
      move(any())
      insert()
    end,
  }

  for _ = 1, ROUNDS + 6 do
    insert()
  end
  local game = support.start(source_of(things, 1, 0))

  local function check(round)
    local listed = game:eval [[local rows = {}
      for i, t in ipairs(all) do
        rows[i] = { t.id, t.alive and { x = t.x, y = t.y, hp = t.hp, friction = t.friction } }
      end
      return rows]]
    local place, bodies = ("seed %d, round %d"):format(seed, round), 0
    assert_equal(#listed, #things, place)
    for i, thing in ipairs(things) do
      thing.id = thing.id or listed[i][1]
      assert_equal(listed[i], { thing.id, thing.live }, place)
      if thing.live and thing.sort ~= "box" then bodies = bodies + 1 end
    end
    assert_equal(game:eval "world.count()", bodies, place)
  end

  local function play()
    local i = math.random(#things)
    local live = things[i].live
    if not live then return end
    if math.random(4) == 1 then
      things[i].live = false
      game:eval(("all[%d]:remove()"):format(i))
    else
      live.y, live.hp = live.y + 7, live.hp + 100
      game:eval(("local t = all[%d]; t.y, t.hp = t.y + 7, t.hp + 100"):format(i))
    end
  end

  check(0)
  for round = 1, ROUNDS do
    play()
    play()
    game:step(1)
    EDITS[math.random(#EDITS)]()
    game:write("main.lua", source_of(things, math.random(3), round))
    check(round)
  end
  return game
end

test("random edits change what the model says, and nothing else", function()
  for seed = 1, SEEDS do
    run(seed)
  end
end)
