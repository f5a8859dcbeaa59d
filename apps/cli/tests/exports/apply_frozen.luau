-- Applies the module to a read-only table that has a definition for each name.
local module, names = ...

local moveset = {}
for _, name in names do
	moveset[name] = table.freeze({})
end
local applied, unknown = module.apply(table.freeze({ All = table.freeze(moveset) }))
return { moves = applied.All, unknown = unknown }
