# Neovim's Lua, for selene. What is inside `vim` is left to the type checker.
base: lua51
globals:
  vim:
    any: true
