-- The examples as they were released. The last hash of each is that of `--headless --ticks 600 --hash`.
local group = require("compat.suite").group()

for name in
  ([[
  billiards bouncing_circles galaxy gallery galton_board merge newtons_cradle penetration platformer
  rope_bridge serpent solar_system swarm
]]):gmatch("%S+")
do
  group:unplayed(name)
end
