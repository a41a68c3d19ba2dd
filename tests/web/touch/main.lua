-- Prints what its fingers do.
scene.config { api = 2, width = 780, height = 390, page_buttons = false, touch = { stick = true, "jump" } }

function scene.init() print("loaded") end

function scene.update()
  local fingers = input.touches()
  for _, finger in ipairs(fingers) do
    local x, y = math.round(finger.pos.x), math.round(finger.pos.y)
    if finger.pressed then print("down", finger.id, finger.control, x, y) end
    if finger.released then print("up", finger.id, finger.control, x, y) end
  end
  if input.pressed("jump") then print("jump", math.round(input.move().x), #fingers, input.down("mouse1")) end
end
