"""Says what ansible-core makes of Jinja texts from repositories that are not trusted. comparison_test.go runs it.

Each line of input is a scope: {"Variables": a Python literal, "Questions": [{"Kind", "Source", "Evaluate"}]}.
Each line of output answers one question: {"Outcome", "Detail"}.

A text is evaluated only if its syntax tree names nothing but the pure filters and tests below, and then in Ansible's
sandbox with no lookup plugin. Variables are not marked as trusted, so Ansible never takes them for templates.
"""

import ast
import json
import sys
from collections.abc import Iterator
from typing import Any, NoReturn

from ansible._internal._templating._engine import TemplateEngine, TemplateOptions
from ansible._internal._templating._jinja_bits import TemplateOverrides, _TemplateCompileContext
from ansible.errors import AnsibleError, AnsibleUndefinedVariable, AnsibleValueOmittedError
from ansible.parsing.dataloader import DataLoader
from ansible.plugins.loader import init_plugin_loader, lookup_loader
from ansible.template import trust_as_template
from jinja2 import TemplateSyntaxError, nodes
from jinja2.parser import Parser

PURE_FILTERS = """
    abs b64decode b64encode basename batch bool capitalize center checksum combinations combine comment commonpath count
    d default dict2items dictsort difference dirname e escape extract first flatten float forceescape format from_json
    from_yaml groupby hash human_readable human_to_bytes indent int intersect items items2dict join last length list log
    lower mandatory map max md5 min normpath path_join permutations pow product quote regex_escape regex_findall
    regex_replace regex_search reject rejectattr rekey_on_member replace reverse root round safe select selectattr sha1
    slice sort split splitext string subelements sum symmetric_difference ternary title to_json to_nice_json
    to_nice_yaml to_uuid to_yaml tojson trim truncate type_debug union unique upper urldecode urlencode urlsplit
    win_basename win_dirname wordcount wordwrap zip zip_longest
"""
PURE_TESTS = """
    != < <= == > >= abs all any boolean change changed contains defined divisibleby eq equalto even failed failure false
    falsy float ge greaterthan gt in integer issubset issuperset iterable le lessthan lower lt mapping match ne none
    number odd reachable regex sameas search sequence skip skipped string subset succeeded success successful superset
    true truthy undefined unreachable upper version version_compare
"""
FILTERS, TESTS = set(PURE_FILTERS.split()), set(PURE_TESTS.split())
IMPURE_GLOBALS = {"lookup", "query", "q", "now", "lipsum"}
# These filters call the filter or test that the argument at this position names.
INDIRECT = {
    "map": (0, FILTERS),
    "select": (0, TESTS),
    "reject": (0, TESTS),
    "selectattr": (1, TESTS),
    "rejectattr": (1, TESTS),
}


def short(name: str) -> str:
    return name.removeprefix("ansible.builtin.")


def calls_pure(node: nodes.Filter) -> bool:
    if short(node.name) not in INDIRECT:
        return short(node.name) in FILTERS
    position, allowed = INDIRECT[short(node.name)]
    if node.dyn_args or len(node.args) <= position:
        return not node.dyn_args
    callee = node.args[position]
    return isinstance(callee, nodes.Const) and short(str(callee.value)) in allowed - INDIRECT.keys()


def objections(tree: nodes.Node) -> Iterator[str]:
    for node in tree.find_all(nodes.Node):
        match node:
            case nodes.Filter() if not calls_pure(node):
                yield f"filter {node.name}"
            case nodes.Test() if short(node.name) not in TESTS:
                yield f"test {node.name}"
            case nodes.Name() if node.name in IMPURE_GLOBALS:
                yield node.name
            case nodes.Getattr() if node.attr.startswith("_"):
                yield f"attribute {node.attr}"
            case nodes.Include() | nodes.Import() | nodes.FromImport() | nodes.Extends():
                yield "another file"


def parse(engine: TemplateEngine, kind: str, source: str) -> nodes.Node:
    with _TemplateCompileContext(escape_backslashes=kind == "value"):
        if kind != "condition":
            source, environment = engine._create_overlay(source, TemplateOverrides.DEFAULT)
            tree: nodes.Node = environment.parse(source)
            return tree
        parser = Parser(engine.environment, source, state="variable")
        expression = parser.parse_expression()
        if not parser.stream.eos:
            parser.fail("text after the expression")
        return nodes.Output([expression])


def evaluate(engine: TemplateEngine, kind: str, source: str) -> Any:
    trusted = trust_as_template(source)
    if kind == "condition":
        return engine.evaluate_expression(trusted, escape_backslashes=False)
    value = engine.template(trusted, options=TemplateOptions(escape_backslashes=kind == "value"))
    if kind == "file":
        return "" if value is None else str(value)
    return value


def plain(value: Any) -> Any:
    """Makes lists of tuples, as passing a value to a module does."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return str(value) if isinstance(value, str) else value


def answer(variables: dict[str, Any], question: dict[str, Any]) -> tuple[str, str]:
    kind, source = question["Kind"], question["Source"]
    try:
        tree = parse(PARSER, kind, source)
    except (TemplateSyntaxError, AnsibleError) as error:
        return "invalid", str(error)
    if not question["Evaluate"]:
        return "parsed", ""
    if objection := next(objections(tree), None):
        return "refused", objection
    # A template may change its variables, so each gets a copy.
    read = {node.name for node in tree.find_all(nodes.Name)}
    engine = TemplateEngine(DataLoader(), {name: plain(value) for name, value in variables.items() if name in read})
    try:
        return "value", repr([plain(evaluate(engine, kind, source))])
    except AnsibleValueOmittedError:
        return "value", "omit"
    except AnsibleUndefinedVariable as error:
        return "undefined", str(error)
    except AnsibleError as error:
        # "a if b" with a false b prints as nothing, but ansible-core 2.20 cannot pass that alone to a module.
        if "Type 'Undefined' is unsupported" in str(error):
            return "blank", ""
        return "error", str(error)


def no_lookup(*_args: object, **_options: object) -> NoReturn:
    raise AnsibleError("lookups are disabled")


init_plugin_loader()
lookup_loader.get = no_lookup
PARSER = TemplateEngine(DataLoader(), {})
for line in sys.stdin:
    scope = json.loads(line)
    scope_variables = ast.literal_eval(scope["Variables"])
    for asked in scope["Questions"]:
        outcome, detail = answer(scope_variables, asked)
        print(json.dumps({"Outcome": outcome, "Detail": detail}))
