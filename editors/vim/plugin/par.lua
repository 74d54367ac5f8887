-- Neovim: attaches every buffer of Par to one `parc lsp`. Vim does not read this file.
local client

local function attach(event)
  local command = vim.g.parc_command or { "parc", "lsp" }
  if vim.fn.executable(command[1]) == 0 then
    return
  end
  if not client or vim.lsp.client_is_stopped(client) then
    client = vim.lsp.start_client({ name = "parc", cmd = command })
  end
  vim.lsp.buf_attach_client(event.buf, client)
  vim.keymap.set("n", "K", vim.lsp.buf.hover, { buffer = event.buf })
  vim.keymap.set("n", "gd", vim.lsp.buf.definition, { buffer = event.buf })
end

vim.api.nvim_create_autocmd("FileType", {
  pattern = { "par", "parmodula", "parfortran" },
  callback = attach,
})
