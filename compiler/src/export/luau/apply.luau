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

-- A key as it is compared: `AnimationId` is `animation_id`.
local function squashed(key: string): string
	return (string.gsub(string.lower(key), "_", ""))
end

local GROUPS: { [string]: boolean } = { timing = true, timings = true, stats = true }

-- Sets the keys that a definition has in its own spelling, such as `Cooldown` or `Power.min`.
-- A table inside it may be another move's too, so it is copied before it is changed.
local function respelt(target: any, values: { [string]: any }, prefix: string, depth: number): any
	local result: any = target
	for key, old in pairs(target) do
		if type(key) ~= "string" then
			continue
		end
		local name = prefix .. squashed(key)
		local new: any = values[name]
		if new == nil and type(old) == "table" and depth < 4 and getmetatable(old) == nil then
			new = respelt(old, values, if GROUPS[name] then "" else name, depth + 1)
		end
		if type(new) == type(old) and not rawequal(new, old) then
			result = with(if depth > 0 and rawequal(result, target) then table.clone(target) else result, key, new)
		end
	end
	return result
end

local function applied(definition: any, move: Move?): any
	local timing: any = move or categories.light
	local values: { [string]: any } = if move then table.clone(move.fields :: any) else {}
	for _, key in { "cooldown", "duration", "frequency", "angularFrequency" } do
		values[key] = timing[key]
	end
	values.sharedCooldown = if setsSharedCooldown then timing.sharedCooldown else nil

	local spellings: { [string]: any } = { cd = timing.cooldown, freq = timing.frequency }
	for _, key in { "cooldown", "duration" } do
		spellings[key .. "seconds"] = timing[key]
		spellings[key .. "ms"] = math.round(timing[key] * 1e6) / 1e3
	end
	for key, value in values do
		spellings[squashed(key)] = value
	end
	definition = respelt(definition, spellings, "", 0)
	for key, value in values do
		definition = with(definition, key, value)
	end
	return definition
end

local function holdsMoves(candidate: any): boolean
	for key, definition in candidate do
		if type(definition) == "table" and find(tostring(key)) then
			return true
		end
	end
	return false
end

-- A definition has values of its own, where a moveset may have nothing but definitions.
local function isMoveset(candidate: any): boolean
	local hasOnlyTables = next(candidate) ~= nil
	for key, value in candidate do
		hasOnlyTables = hasOnlyTables and type(value) == "table" and not GROUPS[squashed(tostring(key))]
	end
	return hasOnlyTables or holdsMoves(candidate)
end

local function appliedToMoveset(moveset: any, unknown: { string }): any
	local result: any = moveset
	for key, definition in moveset do
		if type(definition) == "table" then
			local move = find(tostring(key))
			if move == nil then
				table.insert(unknown, tostring(key))
			end
			result = with(result, key, applied(definition, move))
		end
	end
	return result
end

-- Sets the timing and the fields of every move in a game's own table, which is
-- { [move name]: definition } or a table of those by moveset. Returns that table, or a copy if it is
-- frozen, and the names that the playbook lacks, which get the light category's timing.
local function apply<T>(playbook: T): (T, { string })
	local result: any = playbook
	local unknown: { string } = {}
	-- A moveset is often named after one of its moves.
	local isOneMoveset = holdsMoves(playbook)
	for _, inner in playbook :: any do
		isOneMoveset = isOneMoveset and not (type(inner) == "table" and isMoveset(inner))
	end
	if isOneMoveset then
		result = appliedToMoveset(playbook, unknown)
	else
		for title, moveset in playbook :: any do
			if type(moveset) == "table" then
				result = with(result, title, appliedToMoveset(moveset, unknown))
			end
		end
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
