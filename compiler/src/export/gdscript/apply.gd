## A move's values, by its name in any letter case. An unknown name gets the light category's.
static func timing(move_name: String) -> Dictionary:
	if MOVES.has(move_name):
		return MOVES[move_name]
	for known: String in MOVES:
		if known.nocasecmp_to(move_name) == 0:
			return MOVES[known]
	return CATEGORIES["light"]


## Sets the timing of every move in a game's own { moveset: { move name: definition } }.
## A definition is a Dictionary, or an Object such as a Resource with properties of these names.
static func apply(playbook: Dictionary) -> void:
	# A game may have a field of this name of its own, so it is set only if the playbook uses it.
	var keys: Array = ["cooldown", "duration", "frequency", "angular_frequency"]
	for category: Dictionary in CATEGORIES.values():
		if category["shared_cooldown"] > 0.0:
			keys.append("shared_cooldown")
			break
	for moveset: Dictionary in playbook.values():
		for move_name: Variant in moveset:
			var values: Dictionary = timing(str(move_name))
			var definition: Variant = moveset[move_name]
			for key: String in keys:
				if definition is Dictionary or (definition is Object and key in definition):
					definition[key] = values[key]
