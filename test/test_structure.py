"""Imports point one way, and the docs' table of settings is the code's."""

import ast
import graphlib
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SOURCES = sorted((ROOT / "latentstream_ros").rglob("*.py"))
LAYERS = [
    {"errors", "clock"},
    {"config", "paramfile", "plan"},
    {"camera"},
    {"messages"},
    {"models"},
    {"memory", "language"},
    {"query"},
    {"replay", "live", "calibrating"},
    {"bench"},
    {"nodes", "msg", "srv", "action"},
    {"cli"},
]
RANK = {name: rank for rank, names in enumerate(LAYERS) for name in names}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            base = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from ((base + alias.name).split(".") for alias in node.names)


@pytest.mark.parametrize("part", sorted(RANK.keys() - {"msg", "srv", "action"}))
def test_imports_point_down(part):
    files = [
        path for path in SOURCES if path.relative_to(ROOT).parts[1].removesuffix(".py") == part
    ]
    assert files
    for path in files:
        for top, *rest in imports(path):
            assert top != "rclpy" or part == "nodes", path
            if top == "latentstream_ros" and rest[0] != part:
                assert RANK[rest[0]] < RANK[part] or (
                    rest[0] in ("msg", "srv", "action") and part == "nodes"
                ), (path, rest)


def test_no_modules_import_each_other():
    """Imports within functions and under TYPE_CHECKING count too."""
    modules = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
        for path in SOURCES
    }
    graph = {}
    for module, path in modules.items():
        # The last part of an import is a module, or else a name within one.
        named = ((".".join(parts), ".".join(parts[:-1])) for parts in imports(path))
        graph[module] = {whole if whole in modules else parent for whole, parent in named}
    graphlib.TopologicalSorter(graph).prepare()


def test_every_part_has_a_layer():
    assert {path.relative_to(ROOT).parts[1].removesuffix(".py") for path in SOURCES} - {
        "__init__"
    } <= RANK.keys()


def test_the_parameter_page_is_current():
    page = subprocess.check_output([sys.executable, ROOT / "scripts/parameter_docs.py"], text=True)
    assert (ROOT / "docs/parameters.md").read_text() == page, "run make docs"
