---@meta
-- A map draws itself, makes walls of its solid tiles and spawns its objects. Columns and rows count from 1.

---@class MapOptions
---@field [integer] string The rows of a text map, from the top.
---@field tile? number For a text map: the side of a cell, in pixels. Default 32.
---@field legend? table<string, any> For a text map: what each character is. `"solid"`, `"one_way"`, a kind to spawn, or a look such as `{ "solid", color = "peru", sprite = rock }`.
---@field pos? Vec Its top left corner. Default zero.
---@field z? number Default -1, which is behind bodies and walls.
---@field pixel_art? boolean Keeps its pixels sharp. Default: true if cells are at most 32 pixels high.

---@class MapObject
---@field id integer | string The editor's.
---@field name string
---@field class string In a text map, its character.
---@field layer string
---@field pos Vec Its centre, in the world.
---@field size Vec
---@field angle number
---@field points Vec[]? Of a polygon or polyline, in the world.
---@field properties table

---@class Map
---@field pos Vec Read-only. Its top left corner.
---@field width number Read-only. In pixels.
---@field height number Read-only. In pixels.
---@field columns integer Read-only.
---@field rows integer Read-only.
---@field cell_size Vec Read-only. In pixels.
---@field properties table Read-only. The level's own, from its editor.
---@field solid Wall Read-only. All its solid tiles, as one wall whose `map` is this map. You can set its `friction`, `bounce`, `layer`, `hit` and `leave`.
---@field one_way Wall Read-only. The same for its one-way tiles.
---@field alive boolean Read-only. False once it is removed.
local Map = {}

---Builds a level from rows of text.
---@param options MapOptions
---@return Map
function world.map(options) end

---What is in a cell: a character in a text map, whose one layer is `"tiles"`. Nil if it is empty, or outside the map.
---@param layer string
---@param column integer
---@param row integer
---@return integer | string | nil
function Map:get(layer, column, row) end

---Changes a cell, and the walls with it. Nil empties it.
---@param layer string
---@param column integer
---@param row integer
---@param tile? integer | string
function Map:set(layer, column, row, tile) end

---The cell that holds a point. Name a layer if it has a grid or an offset of its own.
---@param pos Vec
---@param layer? string
---@return integer column
---@return integer row
---@overload fun(self: Map, x: number, y: number, layer?: string): integer, integer
function Map:cell(pos, layer) end

---The centre of a cell.
---@param column integer
---@param row integer
---@param layer? string
---@return Vec
function Map:center(column, row, layer) end

---Its objects, or those of one class, in the order of the file.
---@param class? string
---@return MapObject[]
function Map:objects(class) end

---Takes it out of the world, with the bodies that it spawned.
function Map:remove() end
