"""Record what Ansible makes of each project, as its last file, want.json.

With ansible-core installed (these are from 2.20), run: python record.py *.txtar

The first line of a project names its inventory sources, and its file "patterns" holds one host pattern a line.
"""

import json
import pathlib
import re
import subprocess
import sys
import tempfile

from ansible.inventory.manager import InventoryManager
from ansible.parsing.dataloader import DataLoader
from ansible.plugins.loader import init_plugin_loader

MARKER = "-- want.json --\n"


def record(text: str, root: pathlib.Path) -> dict[str, dict[str, object]]:
    header, *parts = re.split(r"(?m)^-- (.+) --\n", text)
    files = dict(zip(parts[::2], parts[1::2], strict=True))
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(content)
    sources = [str(root / name) for name in header.splitlines()[0].split()]
    command = ["ansible-inventory", "--list", "--playbook-dir", str(root), *("-i" + source for source in sources)]
    variables = json.loads(subprocess.check_output(command, cwd=root))["_meta"]["hostvars"]
    inventory = InventoryManager(DataLoader(), sources)
    return {
        "Groups": inventory.get_groups_dict(),
        "Vars": {host: variables.get(host, {}) for host in inventory.hosts},
        "Patterns": {p: sorted(h.name for h in inventory.get_hosts(p)) for p in files.get("patterns", "").splitlines()},
    }


init_plugin_loader()
for path in map(pathlib.Path, sys.argv[1:]):
    project = path.read_text().split(MARKER)[0]
    with tempfile.TemporaryDirectory() as folder:
        want = record(project, pathlib.Path(folder))
    sections = (
        f'"{name}": {{' + ",".join(f"\n  {json.dumps(k)}: {json.dumps(v)}" for k, v in rows.items()) + "\n}"
        for name, rows in want.items()
    )
    path.write_text(project + MARKER + "{" + ", ".join(sections) + "}\n")
