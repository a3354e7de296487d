"""Prints the keywords, options and settings of the installed ansible-core as JSON, by place."""

import importlib
import json
from typing import Any

import yaml
from ansible import constants
from ansible.playbook import block, handler, loop_control, play, playbook_include, role_include, task_include
from ansible.playbook.role import include, metadata
from ansible.plugins.action import include_vars

# These stand for free-form arguments, or are internal names of other keywords.
PLACEHOLDERS = {"free-form", "free_form", "_raw_params", "key_value", "async_val", "loop_with"}


def attributes(*classes: Any) -> set[str]:
    return {name for c in classes for name in c.fattributes}


def documented(module: str) -> Any:
    return yaml.safe_load(importlib.import_module("ansible.modules." + module).DOCUMENTATION)["options"]


def options(*modules: str) -> set[str]:
    return {
        name for m in modules for key, option in documented(m).items() for name in [key, *option.get("aliases", [])]
    }


loader = include_vars.ActionModule
names = {
    "plays": attributes(play.Play, playbook_include.PlaybookInclude),
    "roles": attributes(include.RoleInclude, metadata.RoleMetadata) - {"name"},
    "blocks, tasks and handlers": attributes(block.Block, handler.Handler),
    "loop_control": attributes(loop_control.LoopControl),
    "include_role and import_role": options("include_role", "import_role") | role_include.IncludeRole.VALID_ARGS,
    "include_tasks and import_tasks": options("include_tasks", "import_tasks") | task_include.TaskInclude.VALID_ARGS,
    "include_vars": options("include_vars")
    | {*loader.VALID_DIR_ARGUMENTS, *loader.VALID_FILE_ARGUMENTS, *loader.VALID_ALL},
    "set_fact": options("set_fact"),
    "add_host": options("add_host"),
    "group_by": options("group_by"),
    "meta": set(documented("meta")["free_form"]["choices"]),
    "ansible.cfg": {
        f"{entry['section']}.{entry['key']}".removeprefix("defaults.")
        for setting in constants.config.get_configuration_definitions().values()
        for entry in setting.get("ini") or []
    },
}
print(json.dumps({place: sorted(found - PLACEHOLDERS) for place, found in names.items()}))
