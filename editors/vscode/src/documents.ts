const languages = [
  "ansible",
  "ansible-jinja",
  "github-actions-workflow",
  "ini",
  "jinja",
  "makefile",
  "opentofu",
  "opentofu-vars",
  "shellscript",
  "terraform",
  "terraform-vars",
  "yaml",
];

// These files have another language, or none, unless some other extension is installed.
const patterns = [
  "**/*.{yml,yaml,j2,tf,tofu,tfvars,tftpl,hcl}",
  "**/*.{tf,tofu,tfvars}.json",
  "**/{ansible.cfg,hosts,inventory,production,staging}",
  "**/{group_vars,host_vars,inventory,inventories,templates}/**",
];

/** The documents whose unsaved text the server gets. The server decides which of them belong to a project. */
export const documentSelector = [
  ...languages.map((language) => ({ scheme: "file", language })),
  ...patterns.map((pattern) => ({ scheme: "file", pattern })),
];
