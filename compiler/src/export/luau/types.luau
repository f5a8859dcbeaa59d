export type Timing = {
	cooldown: number,
	duration: number,
	frequency: number,
	angularFrequency: number,
}

export type Move = {
	moveset: string,
	kind: Kind,
	category: Category,
	cooldown: number,
	duration: number,
	frequency: number,
	angularFrequency: number,
	-- The three parts of the duration. The move can touch the ball while it is active.
	windup: number,
	active: number,
	recovery: number,
}
