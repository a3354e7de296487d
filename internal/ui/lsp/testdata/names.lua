-- Run by `nvim -l` in the project of names.txtar. The argument is the driftvet binary.
local tasks = 'roles/app/tasks/main.yml'
local root = vim.fn.getcwd()

local function eventually(what, holds)
  assert(vim.wait(60000, holds, 10), what)
end

-- Puts the cursor where a Vim pattern matches.
local function point(file, pattern)
  vim.cmd('hide edit ' .. file)
  -- Neovim would hold back an edit to one buffer while it asks about another.
  assert(vim.lsp.start({ name = 'driftvet', cmd = { arg[1], 'lsp' }, root_dir = root, flags = { debounce_text_changes = 0 } }))
  eventually('the server attaches', function()
    return #vim.lsp.get_clients({ bufnr = 0 }) > 0
  end)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern, 'c') > 0, pattern)
end

-- Presses K, and looks for each text in the window that opens.
local function hover(file, pattern, ...)
  point(file, pattern)
  vim.cmd.normal('K')
  eventually('a hover opens at ' .. pattern, function()
    return #vim.api.nvim_list_wins() == 2
  end)
  local window = vim.api.nvim_list_wins()[2]
  local text = table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true), '\n')
  vim.api.nvim_win_close(window, true)
  for _, want in ipairs({ ... }) do
    assert(text:find(want, 1, true), ('the hover at %s lacks %s:\n%s'):format(pattern, want, text))
  end
end

local function place(buffer, line)
  return vim.fn.fnamemodify(vim.api.nvim_buf_get_name(buffer), ':.') .. ':' .. line
end

local function jump(file, pattern, want)
  point(file, pattern)
  vim.cmd.normal(vim.keycode('<C-]>'))
  eventually(pattern .. ' leads to ' .. want, function()
    return place(0, vim.fn.line('.')) == want
  end)
end

hover(tasks, '😀 {{ \\zsapp_port', '`8080` `on group web', 'group_vars/web.yml:1', '`80` `on group cache, group db')
hover(tasks, '\\zsonly_web', '`true`', 'undefined')
hover(tasks, 'template:', '/srv/deploy/app.conf', 'No other owner')
hover('roles/app/templates/app.conf.j2', '{{ \\zsapp_port', '`8080`')
hover('roles/app/defaults/main.yml', '^app_user', '"deploy"', 'wins in none')
hover('group_vars/all.yml', 'db_password', 'hidden')
hover('live/main.tf', 'local.\\zsname', '"app-1"', '"app-3"')

jump('roles/app/defaults/main.yml', '{{ \\zsapp_user', 'group_vars/all.yml:1')
jump(tasks, 'when: \\zsprobed.rc == 3', tasks .. ':6')
jump('site.yml', 'role: \\zsapp', tasks .. ':1')
jump(tasks, 'app.conf.j2', 'roles/app/templates/app.conf.j2:1')
jump(tasks, 'own_module', 'library/own_module.py:1')
jump('live/main.tf', 'modules/store', 'modules/store/main.tf:1')

-- Several definitions fill the quickfix list.
point(tasks, 'Restart app')
vim.lsp.buf.definition()
eventually('the handlers are listed', function()
  return #vim.fn.getqflist() == 2
end)
local handler = vim.fn.getqflist()[1]
assert(place(handler.bufnr, handler.lnum) == 'roles/app/handlers/main.yml:1', vim.inspect(handler))
vim.cmd.cclose()

point('group_vars/web.yml', 'app_port')
vim.api.nvim_buf_set_lines(0, 0, 1, true, { '# unsaved', 'app_port: 9090' })
hover(tasks, 'when: \\zsapp_port', '`9090`', 'group_vars/web.yml:2')
io.stdout:write('done')
