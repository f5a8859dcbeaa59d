-- Uses Neovim as a person does. Tests run in a coroutine, so the editor goes on reading keys and
-- the server's messages while one waits.
local editor = {}

local PATIENCE_MS = 10000

---Waits until `probe` gives a value, and returns it.
---@generic T
---@param what string
---@param probe fun(): T?
---@return T
function editor.wait(what, probe)
  local thread = coroutine.running()
  local deadline = vim.uv.now() + PATIENCE_MS
  while vim.uv.now() < deadline do
    vim.defer_fn(function()
      coroutine.resume(thread)
    end, 10)
    coroutine.yield()
    local found = probe()
    if found then
      return found
    end
  end
  error("gave up waiting for " .. what, 2)
end

---@param actual any
---@param expected any
function editor.equal(actual, expected)
  if not vim.deep_equal(actual, expected) then
    error(("expected %s, got %s"):format(vim.inspect(expected), vim.inspect(actual)), 2)
  end
end

---Opens a file, and waits for the server to be attached to it.
---@param path string
function editor.open(path)
  vim.cmd.edit(vim.fn.fnameescape(path))
  editor.wait("the server", function()
    return vim.lsp.get_clients({ name = "setpiece", bufnr = 0 })[1]
  end)
end

---Puts the cursor at the start of the first `text`.
---@param text string
function editor.find(text)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search("\\V\\C" .. text, "cW") > 0, "the buffer has no " .. text)
end

---Presses keys, and waits for the cursor's line to become `line`.
---@param keys string
---@param line string
function editor.press(keys, line)
  assert(vim.api.nvim_get_current_line() ~= line, "the line is already " .. line)
  vim.api.nvim_input(keys)
  editor.wait_for_line(line)
end

---@param line string
function editor.wait_for_line(line)
  editor.wait("the line " .. line, function()
    return vim.api.nvim_get_current_line() == line
  end)
end

---Waits for a diagnostic with this code, in any buffer.
---@param code string
---@return vim.Diagnostic
function editor.diagnostic(code)
  return editor.wait(code, function()
    return vim.iter(vim.diagnostic.get()):find(function(it)
      return it.code == code
    end)
  end)
end

function editor.wait_until_clean()
  editor.wait("every diagnostic to clear", function()
    return #vim.diagnostic.get() == 0
  end)
end

---The text that a diagnostic underlines.
---@param it vim.Diagnostic
---@return string
function editor.underlined(it)
  return table.concat(vim.api.nvim_buf_get_text(it.bufnr, it.lnum, it.col, it.end_lnum, it.end_col, {}), "\n")
end

---Applies the code action with this title at the cursor.
---@param title string
function editor.fix(title)
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return action.title == title
    end,
  })
end

---The inlay hints on the cursor's line, as one text.
---@return string
function editor.hints()
  local labels = {}
  for _, it in ipairs(vim.lsp.inlay_hint.get({ bufnr = 0 })) do
    if it.inlay_hint.position.line == vim.fn.line(".") - 1 then
      table.insert(labels, it.inlay_hint.label)
    end
  end
  return table.concat(labels, " ")
end

---Closes every buffer and server, so that one test leaves nothing to the next.
function editor.reset()
  vim.api.nvim_input("<Esc>")
  editor.wait("normal mode", function()
    return vim.fn.mode() == "n"
  end)
  for _, client in ipairs(vim.lsp.get_clients()) do
    client:stop()
  end
  editor.wait("the server to exit", function()
    return #vim.lsp.get_clients() == 0
  end)
  vim.cmd("silent %bwipeout!")
  vim.diagnostic.reset()
end

return editor
