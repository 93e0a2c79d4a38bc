-- Run by test_lsp_actions.c on a file with two lost locals: fixes each from the menu of code actions, and saves.
local buffer = vim.api.nvim_get_current_buf()

local function await_diagnostics(count)
  local patience_milliseconds = 120000
  local arrived = vim.wait(patience_milliseconds, function()
    return #vim.diagnostic.get(buffer) == count
  end, 10)
  assert(arrived, ("expected %d diagnostics, not %s"):format(count, vim.inspect(vim.diagnostic.get(buffer))))
  return vim.diagnostic.get(buffer)
end

local function fix(diagnostic, name)
  assert(diagnostic.code == "local-across-await", diagnostic.code)
  local line = vim.api.nvim_buf_get_lines(buffer, diagnostic.lnum, diagnostic.lnum + 1, true)[1]
  local marked = line:sub(diagnostic.col + 1, diagnostic.end_col)
  assert(marked == name, ("the mark is under '%s'"):format(marked))
  vim.api.nvim_win_set_cursor(0, { diagnostic.lnum + 1, diagnostic.col })
  vim.lsp.buf.code_action()
end

vim.ui.select = function(actions, _, choose)
  choose(actions[1], 1)
end

local passed, failure = pcall(function()
  fix(await_diagnostics(2)[1], "total")
  fix(await_diagnostics(1)[1], "more")
  await_diagnostics(0)
  vim.cmd("wall")
end)
if not passed then
  io.stderr:write(failure, "\n")
end
vim.cmd(passed and "quitall" or "cquit")
