-- corolint for Neovim 0.7 or later. Paste this into init.lua.
local corolint
vim.api.nvim_create_autocmd({ "BufReadPost", "BufNewFile" }, {
  pattern = { "*.c", "*.h", "*.cc", "*.cpp", "*.cxx", "*.hh", "*.hpp", "*.ino", "*.sc" },
  callback = function(event)
    local config = { name = "corolint", cmd = { "corolint", "lsp" }, root_dir = vim.fn.getcwd() }
    if vim.lsp.start then
      vim.lsp.start(config, { bufnr = event.buf })
    else
      corolint = corolint or vim.lsp.start_client(config)
      vim.lsp.buf_attach_client(event.buf, corolint)
    end
  end,
})
