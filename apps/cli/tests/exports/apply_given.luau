-- Applies the module to each of a list of tables.
local module, games = ...

local results = {}
for _, game in games do
	local applied, unknown = module.apply(game)
	table.insert(results, { game = applied, unknown = table.concat(unknown, " ") })
end
return results
