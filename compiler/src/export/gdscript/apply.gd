## The move that has or has had this name, in any letter case, or else an empty Dictionary.
static func find(move_name: String) -> Dictionary:
	if MOVES.has(move_name):
		return MOVES[move_name]
	for move: Dictionary in MOVES.values():
		for known: String in [move["name"]] + move["formerly"]:
			if known.nocasecmp_to(move_name) == 0:
				return move
	return {}


## A move's values, by its name in any letter case. An unknown name gets the light category's.
static func timing(move_name: String) -> Dictionary:
	var move: Dictionary = find(move_name)
	return CATEGORIES["light"] if move.is_empty() else move


## Sets the timing and the fields of every move in a game's own
## { moveset: { move name: definition } }. A definition is a Dictionary, or an Object such as a
## Resource with properties of these names.
##
## In what it returns, "movesets" is that table, or a copy if it is read-only as a constant is.
## "unknown" is the names that the playbook lacks, which get the light category's timing.
static func apply(playbook: Dictionary) -> Dictionary:
	var movesets: Dictionary = _writable(playbook)
	var unknown: Array[String] = []
	for title: Variant in movesets.keys():
		if not movesets[title] is Dictionary:
			continue
		var moveset: Dictionary = _writable(movesets[title])
		movesets[title] = moveset
		for move_name: Variant in moveset.keys():
			var definition: Variant = moveset[move_name]
			if definition is Dictionary:
				definition = _writable(definition)
				moveset[move_name] = definition
			elif not definition is Object:
				continue
			if find(str(move_name)).is_empty():
				unknown.append(str(move_name))
			var values: Dictionary = _applied(timing(str(move_name)))
			for key: String in values:
				if definition is Dictionary or key in definition:
					definition[key] = values[key]
	unknown.sort()
	return {"movesets": movesets, "unknown": unknown}


static func _writable(table: Dictionary) -> Dictionary:
	return table.duplicate() if table.is_read_only() else table


## Those of a move's or a category's values that apply sets.
static func _applied(source: Dictionary) -> Dictionary:
	var values: Dictionary = source.get("fields", {}).duplicate(true)
	for key: String in ["cooldown", "duration", "frequency", "angular_frequency"]:
		values[key] = source[key]
	# A game may have a field of this name of its own, so it is set only if the playbook uses it.
	for category: Dictionary in CATEGORIES.values():
		if category["shared_cooldown"] > 0.0:
			values["shared_cooldown"] = source["shared_cooldown"]
	return values
