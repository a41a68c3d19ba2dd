-- The one look that all tools share.
local theme = {
  panel = 0x181c2aff,
  popup = 0x262c3eff,
  well = 0x0a0c14b0,
  border = 0xffffff22,
  raised = 0xffffff10,
  hover = 0xffffff22,
  text = 0xe8ebf4ff,
  dim = 0x959eb6ff,
  faint = 0x626b84ff,
  blue = 0x6cb6ffff,
  green = 0x7ee2a0ff,
  amber = 0xffc266ff,
  red = 0xff8080ff,
  violet = 0xc9a2ffff,
  teal = 0x62dbd6ff,

  small = { size = 11 },
  font = { size = 12.5 },
  large = { size = 15 },
  mono = { size = 12, is_mono = true },

  gap = 8,
  padding = 10,
  radius = 7,
  line = 18,
  row = 22,
  title = 30,
}

---@param tint integer
---@param share number Of its opacity.
---@return integer
function theme.fade(tint, share) return tint & ~0xff | math.floor((tint & 0xff) * share) end

return theme
