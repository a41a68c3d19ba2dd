-- 100,000 tables that the top level makes, so that every reload makes and compares them again.
local cells = {}
for i = 1, 100000 do
  cells[i] = { x = i, y = -i, name = "cell" }
end

function scene.update() cells[1].x = cells[1].x + 1 end
