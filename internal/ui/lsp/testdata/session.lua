-- Run by `nvim -l` in a project whose roles app and base conflict. The argument is the driftvet binary.
local app, base = 'roles/app/tasks/main.yml', 'roles/base/tasks/main.yml'

local function shown(file)
  local codes = vim.tbl_map(function(d)
    return (d.lnum + 1) .. ' ' .. d.code
  end, vim.diagnostic.get(vim.fn.bufadd(file)))
  table.sort(codes)
  return table.concat(codes, ', ')
end

local function expect(in_app, in_base)
  local ok = vim.wait(60000, function()
    return shown(app) == in_app and shown(base) == in_base
  end, 10)
  assert(ok, ('app shows "%s" and base "%s", not "%s" and "%s"'):format(shown(app), shown(base), in_app, in_base))
end

local function apply(line, title)
  vim.api.nvim_win_set_cursor(0, { line, 4 })
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return action.title:find(title, 1, true) ~= nil
    end,
  })
end

vim.cmd.edit(app)
local client = assert(vim.lsp.start({ name = 'driftvet', cmd = { arg[1], 'lsp' }, root_dir = vim.fn.getcwd() }))
expect('4 ownership-conflict, 8 state-latest', '4 ownership-conflict')

apply(8, 'fix')
expect('4 ownership-conflict', '4 ownership-conflict')
apply(4, 'Ignore ownership-conflict')
expect('', '')
assert(vim.bo.modified, 'the edits must stay unsaved')

vim.api.nvim_buf_set_lines(0, 0, 1, true, {})
expect('4 ownership-conflict', '4 ownership-conflict')

local place = { textDocument = { uri = vim.uri_from_bufnr(0) }, position = { line = 2, character = 4 } }
local hover = vim.lsp.get_client_by_id(client):request_sync('textDocument/hover', place, 60000)
assert(hover.result.contents.value:find('role base', 1, true), vim.inspect(hover))

-- Another program settles the conflict on disk.
vim.fn.writefile(vim.api.nvim_buf_get_lines(0, 0, 4, true), base)
expect('', '')
io.stdout:write('done')
