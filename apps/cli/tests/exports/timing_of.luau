-- Gives what a league's own module says of each name.
local module, names = ...

local found = {}
for _, name in names do
	found[name] = module.timingOf(name)
end
return found
