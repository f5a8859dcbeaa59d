-- Makes a game's own table of movesets from the JSON export's names, and applies the module to it.
local module, expected = ...

local game = { version = 3, Own = { ["No such move"] = { power = 9 }, sHOOT = {}, icon = "own.png" } }
for _, move in expected.moves do
	game[move.moveset] = game[move.moveset] or {}
	game[move.moveset][move.name] = { cooldown = -1, power = 9 }
end
local returned, unknown = module.apply(game)
assert(returned == game)
assert(not pcall(function()
	module.moves.Shoot.cooldown = 0
end))

return { game = game, unknown = unknown, hash = module.hash, moves = module.moves, categories = module.categories, rules = module.rules }
