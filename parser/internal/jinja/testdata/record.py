"""Records what ansible-core makes of each template in ansible.txt. Run it with a Python that can import ansible.

A line is TEMPLATE, or "TEMPLATE => JSON" once recorded. A ⏎ in a template stands for a line feed.
"""

import json
import pathlib

from ansible.parsing.dataloader import DataLoader
from ansible.plugins.loader import init_plugin_loader
from ansible.template import Templar, trust_as_template

init_plugin_loader()
here = pathlib.Path(__file__).parent
variables = json.loads((here / "variables.json").read_text())
lines = []
for line in (here / "ansible.txt").read_text().splitlines():
    source = line.partition(" => ")[0]
    try:
        value = Templar(DataLoader(), variables).template(trust_as_template(source.replace("⏎", "\n")))
        lines.append(source + " => " + json.dumps(value))
    except Exception:
        lines.append(source + " => error")
(here / "ansible.txt").write_text("\n".join(lines) + "\n")
