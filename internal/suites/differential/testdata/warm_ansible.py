"""Runs ansible-playbook many times, and pays for Python's imports once.

Each line of input is a JSON object with a run's `Dir`, `Args` and `Log`; its exit code is the line of output. Every run
and every module call is a new fork, so none sees another's state. Ansible reads ansible.cfg on import, so all runs
share one.
"""

import contextlib
import gc
import importlib
import io
import json
import os
import re
import shlex
import signal
import sys
import traceback
from collections.abc import Callable
from multiprocessing.connection import Client, Connection, Listener
from typing import Any

MODULES = "blockinfile command copy file find lineinfile replace slurp stat".split()
ACTIONS = "add_host assert command copy debug fail group_by include_vars normal set_fact template".split()
# The command by which Ansible pipes a module to FOLDER.python, the interpreter that starts in a host's folder.
MODULE_CALL = re.compile(r"(.*?)(\S+)\.python && sleep 0")


def fork(work: Callable[..., object], *arguments: object) -> int:
    if child := os.fork():
        return child
    code = 0
    try:
        work(*arguments)
    except SystemExit as stop:
        code = int(stop.code or 0)
    except BaseException:
        traceback.print_exc()
        code = 250
    sys.stdout.flush()
    os._exit(code)


def run_module(caller: Connection) -> None:
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    assignments, folder, payload = caller.recv()
    os.environ.update(word.partition("=")[::2] for word in shlex.split(assignments))
    os.chdir(folder)
    output, code = io.StringIO(), 0
    with contextlib.redirect_stdout(output):
        try:
            exec(payload, {"__name__": "__main__"})
        except SystemExit as stop:
            code = int(stop.code or 0)
    caller.send((code, output.getvalue().encode(), b""))


def serve_modules(listener: Listener) -> None:
    """Stands in for a host's interpreter. It imports none of the controller, which would change how modules act."""
    for name in MODULES:
        importlib.import_module("ansible.modules." + name)
        del sys.modules["ansible.modules." + name]
    for name in "base64", "zipfile", "ansible.module_utils._internal._ansiballz._loader":
        importlib.import_module(name)
    gc.freeze()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while True:
        with listener.accept() as caller:
            fork(run_module, caller)


def load_controller(address: Any) -> None:
    """Loads the plugins that each of Ansible's workers would load again, and sends module calls to the server."""
    importlib.import_module("ansible.cli.playbook")
    from ansible.plugins import loader

    loader.init_plugin_loader()
    for name in ACTIONS:
        loader.action_loader.get(name, class_only=True)
        loader.action_loader.get("ansible.builtin." + name, class_only=True)
    for name in MODULES:
        for prefix in "", "ansible.builtin.", "ansible.legacy.":
            loader.module_loader.find_plugin(prefix + name)
    loader.filter_loader.get("bool")
    loader.test_loader.get("changed")
    loader.shell_loader.get("sh")
    loader.become_loader.get("sudo")
    loader.strategy_loader.get("linear", class_only=True)
    list(loader.callback_loader.all(class_only=True))
    local = loader.connection_loader.get("local", class_only=True)
    spawn = local.exec_command

    def exec_command(self: Any, cmd: str, in_data: bytes | None = None, sudoable: bool = True) -> Any:
        call = MODULE_CALL.fullmatch(shlex.split(cmd)[-1])
        # The server's `ansible` package is the installed one, which lacks a project's own modules.
        if not call or not in_data or b"module_fqn='ansible.legacy." in in_data:
            return spawn(self, cmd, in_data, sudoable)
        with Client(address) as server:
            server.send((*call.groups(), in_data))
            return server.recv()

    local.exec_command = exec_command
    gc.freeze()


def run_playbook(run: dict[str, Any]) -> None:
    from ansible.cli.playbook import main

    os.chdir(run["Dir"])
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(os.open(run["Log"], os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), 1)
    os.dup2(1, 2)
    main(["ansible-playbook", *run["Args"]])


with Listener() as modules:
    module_server = fork(serve_modules, modules)
    try:
        load_controller(modules.address)
        for line in sys.stdin:
            _, status = os.waitpid(fork(run_playbook, json.loads(line)), 0)
            print(os.waitstatus_to_exitcode(status), flush=True)
    finally:
        os.kill(module_server, signal.SIGTERM)
