---@meta
-- A map draws itself, makes walls of its solid tiles and spawns its objects. Columns and rows count from 1.

---@class MapOptions
---@field solid? string | integer | (string | integer)[] What stops bodies: layers, groups, IntGrid values, classes or tile numbers.
---@field one_way? string | integer | (string | integer)[] The same, for what stops only bodies that come from above.
---@field spawn? table<string, Kind> A kind for each class. A body gets its object's centre, its properties as fields, and `object`.
---@field level? string An LDtk level. Default: the first.
---@field front? string | string[] Layers to draw over the bodies.
---@field hidden? string | string[] Layers and classes not to draw.
---@field background? boolean False leaves out the map's background colour.
---@field pos? Vec Its top left corner. Default zero.
---@field z? number Default -1, which is behind bodies and walls. `front` layers are 2 higher.
---@field pixel_art? boolean Keeps its pixels sharp. Default: true if cells are at most 32 pixels high.

---A map of text. It takes `pos`, `z` and `pixel_art` too.
---@class TextMap
---@field [integer] string Its rows, from the top.
---@field tile? number The side of a cell, in pixels. Default 32.
---@field legend? table<string, any> By character: `"solid"`, `"one_way"`, a kind, or a look like `{ "solid", color = c, sprite = s }`.
---@field [string] any

---@class MapTile
---@field class string Its class in Tiled, or the name of its IntGrid value.
---@field properties table

---@class MapLayer
---@field name string
---@field has_cells boolean Whether `get` and `set` work on it.
---@field properties table

---@class MapObject
---@field id integer | string The editor's.
---@field name string
---@field class string In a text map, its character.
---@field layer string
---@field shape "point" | "rectangle" | "ellipse" | "polygon" | "polyline"
---@field tile integer? Of a tile object.
---@field text string? Of a text object.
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
---@field solid Wall Read-only. All its solid tiles, with a field `map`. You can set its `friction`, `bounce`, `layer` and callbacks.
---@field one_way Wall Read-only. The same for its one-way tiles.
---@field alive boolean Read-only. False once it is removed.
local Map = {}

---Builds a level from a file of Tiled's or LDtk's, or from rows of text. See [Maps](maps.md).
---@param path string
---@param options? MapOptions
---@return Map
---@overload fun(rows: TextMap): Map
function world.map(path, options) end

---What is in a cell: Tiled's global id without its flags, an IntGrid value, or a character in a text map, whose one
---layer is `"tiles"`. Nil if it is empty, or outside the map.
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

---About the tile in a cell; nil if there is none.
---@param layer string
---@param column integer
---@param row integer
---@return MapTile?
function Map:tile(layer, column, row) end

---Its layers, from the back to the front.
---@return MapLayer[]
function Map:layers() end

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

---Its objects, or those of one class, in the order of the file. In a text map any character is a class, which
---lists the cells that were written with it.
---@param class? string
---@return MapObject[]
function Map:objects(class) end

---The first object with that `id` or `name`, or nil. A property that refers to an object holds its `id`.
---@param id integer | string
---@return MapObject?
function Map:object(id) end

---Takes it out of the world, with the bodies that it spawned.
function Map:remove() end
