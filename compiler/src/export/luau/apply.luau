-- Every script that requires this module shares these tables, so none may change them.
local function freeze(value: any)
	if type(value) == "table" then
		for _, inner in value :: any do
			freeze(inner)
		end
		table.freeze(value :: any)
	end
end
freeze(moves)
freeze(categories)
freeze(rules)

local byLowerName: { [string]: Move } = {}
for name, move in moves do
	byLowerName[string.lower(name)] = move
	for _, former in move.formerly do
		byLowerName[string.lower(former)] = move
	end
end

-- A game may have a field of this name of its own, so it is set only if the playbook uses it.
local setsSharedCooldown = false
for _, timing in categories do
	setsSharedCooldown = setsSharedCooldown or timing.sharedCooldown > 0
end

-- The move that has or has had this name, in any case of the letters A to Z.
local function find(name: string): Move?
	return byLowerName[string.lower(name)]
end

-- The table with one key set. A frozen table is copied first.
local function with(target: any, key: any, value: any): any
	if rawequal(rawget(target, key), value) then
		return target
	end
	local result: any = if table.isfrozen(target) then table.clone(target) else target
	result[key] = value
	return result
end

local function applied(definition: any, move: Move?): any
	local timing: any = move or categories.light
	for _, key in { "cooldown", "duration", "frequency", "angularFrequency" } do
		definition = with(definition, key, timing[key])
	end
	if setsSharedCooldown then
		definition = with(definition, "sharedCooldown", timing.sharedCooldown)
	end
	if move then
		for key, value in move.fields :: any do
			definition = with(definition, key, value)
		end
	end
	return definition
end

-- Sets the timing and the fields of every move in a game's own table,
-- { [moveset]: { [move name]: definition } }. Returns that table, or a copy if it is frozen, and the
-- names that the playbook lacks, which get the light category's timing.
local function apply<T>(playbook: T): (T, { string })
	local result: any = playbook
	local unknown: { string } = {}
	for title, moveset in playbook :: any do
		if type(moveset) ~= "table" then
			continue
		end
		local updated: any = moveset
		for key, definition in moveset :: any do
			if type(definition) ~= "table" then
				continue
			end
			local move = find(tostring(key))
			if move == nil then
				table.insert(unknown, tostring(key))
			end
			updated = with(updated, key, applied(definition, move))
		end
		result = with(result, title, updated)
	end
	table.sort(unknown)
	return result, unknown
end

return table.freeze({
	moves = moves,
	categories = categories,
	rules = rules,
	hash = hash,
	find = find,
	apply = apply,
})
