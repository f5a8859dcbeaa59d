export type Category =
	@CATEGORIES@

export type Kind =
	@KINDS@

export type Timing = {
	-- The one of Setpiece's eight that it is, or extends.
	baseCategory: Category,
	cooldown: number,
	duration: number,
	frequency: number,
	angularFrequency: number,
	-- After any move of the category starts, all of its moves wait this long.
	sharedCooldown: number,
}

export type Rules = {
@RULES@
}

-- The team's own, from fields.toml.
export type Fields = {
@FIELDS@
}

export type Move = {
	name: string,
	moveset: string,
	kind: @KIND@,
	category: Category,
	baseCategory: Category,
	-- Whether only this game plays it, and Setpiece does not.
	external: boolean,
	formerly: { string },
	cooldown: number,
	duration: number,
	frequency: number,
	angularFrequency: number,
	-- After any move of the category starts, all of its moves wait this long.
	sharedCooldown: number,
	-- The three parts of the duration. The move can touch the ball while it is active.
	windup: number,
	active: number,
	recovery: number,
	-- The first two as shares of the duration, as each row's `at` is.
	windupShare: number,
	activeShare: number,
	fields: Fields,
@KEYS@
}
