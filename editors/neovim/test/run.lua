-- Edits new playbooks in a Neovim that was started with ../setpiece.lua and has `setpiece` on PATH.
-- .ci/editors runs it.
local editor = require("test.editor")
local equal = editor.equal

-- With no screen, the mode and completion's messages would be printed among the results.
vim.o.showmode = false
vim.opt.shortmess:append("c")

---Runs the program, which must succeed.
---@param ... string
local function setpiece(...)
  local result = vim.system({ "setpiece", ... }):wait(30000)
  assert(result.code == 0, result.stdout .. result.stderr)
end

---@param path string
---@return string
local function read(path)
  local file = assert(io.open(path, "rb"))
  local bytes = file:read("*a")
  file:close()
  return bytes
end

---@param path string
---@param bytes string
local function write(path, bytes)
  local file = assert(io.open(path, "wb"))
  file:write(bytes)
  file:close()
end

---@param text string
local function wait_for_hint(text)
  editor.wait("a hint with " .. text, function()
    return editor.hints():find(text, 1, true)
  end)
end

---@type { name: string, run: fun(club: string) }[]
local tests = {}

---@param name string
---@param run fun(club: string) Is given the folder of a new playbook.
local function test(name, run)
  table.insert(tests, { name = name, run = run })
end

test("a mistyped kind is marked before it is saved, and fixed", function(club)
  editor.open(club .. "/movesets/Shoot.toml")
  editor.find('volley"')
  editor.press("cwvoley<Esc>", 'kind = "voley"')
  local problem = editor.diagnostic("unknown-kind")
  equal({ problem.source, problem.severity }, { "setpiece", vim.diagnostic.severity.ERROR })
  equal(problem.lnum, vim.fn.line(".") - 1)

  editor.fix("Change to `volley`")
  editor.wait_for_line('kind = "volley"')
  editor.wait_until_clean()
end)

test("a reference is completed inside a formula", function(club)
  vim.o.completeopt = "menuone,noinsert"
  editor.open(club .. "/balance.toml")
  editor.find('"700ms"\\nRainbow')
  editor.press('ci"dribble.coo', 'DragBack = "dribble.coo"')
  vim.api.nvim_input("<C-x><C-o>")
  editor.wait("the menu", function()
    return vim.fn.pumvisible() == 1
  end)
  editor.press("<C-y><Esc>", 'DragBack = "dribble.cooldown"')
end)

test("a move's hint follows an unsaved edit of its category", function(club)
  editor.open(club .. "/movesets/Dribble.toml")
  editor.find("[moves.ChopLeft]")
  wait_for_hint("400")

  -- The moveset stays in view, so only the server can have Neovim ask for its hints again.
  vim.cmd.split()
  editor.open(club .. "/balance.toml")
  editor.find('"400ms"')
  editor.press('ci"450ms<Esc>', 'cooldown = "450ms"')
  wait_for_hint("27 ticks")
  vim.cmd.wincmd("p")
  wait_for_hint("450")
end)

test("a move is renamed across files, and the saved playbook passes", function(club)
  editor.open(club .. "/movesets/Shoot.toml")
  editor.find("Bicycle]")
  vim.lsp.buf.rename("Overhead")
  editor.wait_for_line("[moves.Overhead]")
  vim.cmd("silent wall")

  local balance = read(club .. "/balance.toml")
  for _, use in ipairs({ '"Overhead",', "\nOverhead = ", '"Overhead.cooldown"' }) do
    assert(balance:find(use, 1, true), "balance.toml has no " .. use)
  end
  equal(balance:find("Bicycle"), nil)
  assert(read(club .. "/movesets/Shoot.toml"):find('\nformerly = ["Bicycle"]\n', 1, true), "the old name is lost")
  setpiece("check", club, "--deny-warnings")
end)

test("CRLF, a byte order mark, emoji and accents move no position", function(club)
  -- On the first line, where a byte order mark could shift it, and on a later one.
  local lines = {
    'moves."⚽🥅 Volée" = { kind = "voley", input = "F1" }',
    'moves."Tête 😀" = { input = "F6", kind = "heder" }',
  }
  local before = "\239\187\191" .. table.concat(lines, "\r\n") .. "\r\n"
  local path = club .. "/movesets/Été.toml"
  write(path, before)
  editor.open(path)
  equal({ vim.bo.bomb, vim.bo.fileformat }, { true, "dos" })

  local after = before
  for row, kinds in ipairs({ { "voley", "volley" }, { "heder", "header" } }) do
    local wrong, right = unpack(kinds)
    local problem = editor.wait("an error on line " .. row, function()
      return vim.diagnostic.get(0, { lnum = row - 1, severity = vim.diagnostic.severity.ERROR })[1]
    end)
    equal(editor.underlined(problem), '"' .. wrong .. '"')
    editor.find(wrong)
    editor.fix("Change to `" .. right .. "`")
    editor.wait_for_line((lines[row]:gsub(wrong, right)))
    after = after:gsub(wrong, right)
  end
  vim.cmd("silent write")
  equal(read(path), after)
  setpiece("check", club)
end)

test("a file that is created and deleted on disk is noticed", function(club)
  editor.open(club .. "/movesets/Dribble.toml")
  -- A hint shows that the playbook has been read, so only watching the disk can find the new file.
  editor.find("[moves.ChopLeft]")
  wait_for_hint("400")
  equal(vim.diagnostic.get(), {})

  local path = club .. "/movesets/Extra.toml"
  write(path, '[moves.Extra]\nkind = "voley"\n')
  equal(vim.api.nvim_buf_get_name(editor.diagnostic("unknown-kind").bufnr), path)
  assert(os.remove(path))
  editor.wait_until_clean()
end)

---@param run fun(club: string)
local function in_new_playbook(run)
  editor.reset()
  -- Neovim removes its temporary folder as it exits.
  local club = vim.fn.tempname() .. " our club"
  setpiece("new", club)
  run(assert(vim.uv.fs_realpath(club)))
end

coroutine.wrap(function()
  local failed = false
  for _, it in ipairs(tests) do
    local passed, reason = pcall(in_new_playbook, it.run)
    io.write(passed and "ok    " or "FAIL  ", it.name, "\n")
    if not passed then
      failed = true
      local state = { line = vim.api.nvim_get_current_line(), diagnostics = vim.diagnostic.get() }
      io.write(tostring(reason), "\n", vim.inspect(state), "\n")
    end
  end
  vim.cmd(failed and "cquit" or "qall!")
end)()
