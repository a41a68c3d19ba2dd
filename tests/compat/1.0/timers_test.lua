local group = require("compat.suite").group()

group:recording("order", {
  scene = [[
    local function say(word) return function() print(scene.tick, word) end end
    function beat() print(scene.tick, "beat", scene.time) end
    function scene.init()
      for i = 1, 6 do timer.after(0.1, say("together " .. i)) end
      timer.after(0.095, say("a little earlier"))
      timer.after(0, function() timer.after(0, say("from a timer")) end)
      timer.every(0.25, beat)
      timer.every(0.4, say("unscaled"), { unscaled = true })
      local fast = timer.every(0.006, say("fast"))
      timer.after(0.05, function() fast:cancel() print(fast.active) end)
      local body = world.circle { vx = 50, lifetime = 0.7 }
      body:every(0.2, function(self) print(scene.tick, self.x) end)
      body:after(1, say("never"))
    end
    function scene.update() world.time_scale = input.down("p") and 0 or input.down("f") and 2.5 or 1 end]],
  play = function(game)
    game:step(30)
    game:press("p")
    game:step(30)
    game:release("p")
    game:press("f")
    game:edit("main.lua", '"beat"', '"pulse"')
    game:step(40)
  end,
})

group:recording("tasks", {
  scene = [[
    local function note(...) print(scene.tick, ...) end
    function scene.init()
      local first = timer.task(function()
        for i = 1, 4 do note("first", i) timer.wait(0.2) end
      end)
      timer.task(function()
        timer.wait(first)
        note("after the first")
        repeat timer.wait() until input.pressed("space")
        timer.wait(timer.tween(camera, 0.2, { zoom = 2 }))
        note("zoomed", camera.zoom)
      end)
      walker = world.circle {}
      walker:start_task(function(self)
        while true do self.vel = random.direction() * 40 note(self.pos) timer.wait(0.3) end
      end)
    end
    function scene.update() if input.pressed("x") then walker:remove() end end]],
  play = function(game)
    game:step(20)
    game:edit("main.lua", "print(scene.tick, ...)", "print('at', scene.tick, ...)")
    game:edit("main.lua", '"first"', '"an old body never says this"')
    game:step(40)
    game:tap("space")
    game:tap("x")
    game:step(40)
  end,
})

group:recording("tweens", {
  scene = [[
    local SECONDS = 0.5
    local eased = {}
    function scene.init()
      for family in ("quad cubic sine expo back elastic bounce"):gmatch("%S+") do
        for _, side in ipairs { "_in", "_out", "_in_out" } do
          eased[#eased + 1] = { value = 0 }
          timer.tween(eased[#eased], 1, { value = 1 }, family .. side)
        end
      end
      mark = { pos = vec(0, 0), tint = color.rgb(1, 0, 0), size = 1 }
      timer.tween(mark, 1, { pos = vec(100, -50), tint = "teal", size = 9 }, "linear")
      body = world.circle { solid = false }
      timer.tween(body, 0.8, { radius = 0, color = "gold" }, function(t) return t * t end)
    end
    function scene.update()
      if input.pressed("space") then timer.tween(mark, SECONDS, { size = -3 }) end
      if scene.tick % 13 ~= 0 then return end
      local values = {}
      for i, item in ipairs(eased) do values[i] = ("%.17g"):format(item.value) end
      print(table.concat(values, " "))
      print(mark.pos, mark.tint, mark.size, body.radius, body.color)
    end]],
  play = function(game)
    game:step(20)
    game:edit("main.lua", "SECONDS = 0.5", "SECONDS = 0.3")
    game:tap("space")
    game:step(45)
  end,
})

group:recording("one_tick", {
  scene = [[
    local Ball = kind { bounce = 1 }
    local function say(...) if scene.tick <= 3 then print(scene.tick, ...) end end
    function Ball:init() say("init", self.id) end
    function Ball:update(dt)
      say("update", self.id, dt, self.x)
      if scene.tick == 1 and self.vx > 0 then Ball { y = 500 } end
    end
    function Ball:hit() say("hit", self.id) end
    function Ball:leave() say("leave", self.id) end
    function Ball:draw() say("draw", self.id) end
    function scene.layout() say("layout") end
    function scene.init()
      Ball { vx = 600, z = 1 }
      Ball { x = 25 }
      clock = { t = 0 }
      timer.tween(clock, 1, { t = 60 }, "linear")
      timer.every(0, function() say("timer", clock.t, input.pressed("space")) end)
    end
    function scene.update() say("scene.update") end
    function scene.backdrop() say("backdrop") end
    function scene.draw() say("scene.draw") end
    function scene.hud() say("hud") end
    function scene.reloaded() say("reloaded") end]],
  play = function(game)
    game:step()
    game:tap("space")
    game:edit("main.lua", '"hud"', '"HUD"')
    game:step(2)
  end,
})
