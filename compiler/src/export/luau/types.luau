export type Timing = {
	cooldown: number,
	duration: number,
	frequency: number,
	angularFrequency: number,
	-- After any move of the category starts, all of its moves wait this long.
	sharedCooldown: number,
}

export type Move = {
	moveset: string,
	kind: Kind,
	category: Category,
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
}
