-- Every script that requires this module shares these tables, so none may change them.
local byLowerName: { [string]: Move } = {}
for name, move in moves do
	byLowerName[string.lower(name)] = move
	table.freeze(move)
end
-- A game may have a field of this name of its own, so it is set only if the playbook uses it.
local setsSharedCooldown = false
for _, timing in categories do
	setsSharedCooldown = setsSharedCooldown or timing.sharedCooldown > 0
	table.freeze(timing)
end
table.freeze(moves)
table.freeze(categories)

-- Sets the timing of every move in a game's own table, { [moveset]: { [move name]: definition } }.
-- Returns that table, and the names that the playbook lacks, which get the light category's timing.
local function apply<T>(playbook: T): (T, { string })
	local unknown: { string } = {}
	for _, moveset in playbook :: any do
		if type(moveset) ~= "table" then
			continue
		end
		for key, definition in moveset :: any do
			if type(definition) ~= "table" then
				continue
			end
			local name = tostring(key)
			local timing: any = byLowerName[string.lower(name)]
			if timing == nil then
				timing = categories.light
				table.insert(unknown, name)
			end
			local target: any = definition
			target.cooldown = timing.cooldown
			target.duration = timing.duration
			target.frequency = timing.frequency
			target.angularFrequency = timing.angularFrequency
			if setsSharedCooldown then
				target.sharedCooldown = timing.sharedCooldown
			end
		end
	end
	table.sort(unknown)
	return playbook, unknown
end

return table.freeze({ moves = moves, categories = categories, hash = hash, apply = apply })
