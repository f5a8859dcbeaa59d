-- Setpiece's language server, for Neovim 0.11 or later. Paste this into your init.lua.
vim.lsp.config("setpiece", {
  cmd = { "setpiece", "lsp" },
  filetypes = { "toml" },
  -- The repository comes first, so that a playbook and its variants share one server.
  root_markers = { ".git", "balance.toml", "variant.toml" },
  ---@param buffer integer
  on_attach = function(_, buffer)
    vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
  end,
})
vim.lsp.enable("setpiece")
