"""What import-linter and mypy cannot hold the code to."""

import re

from support.project import ROOT, review


def test_no_rule_switches_on_the_kind_of_a_file():
    compares = re.compile(r"(document|format)\.kind (==|!=|in) ")
    for path in ROOT.glob("rules/*.py"):
        assert not compares.search(path.read_text("utf-8")), path.name


def test_only_publish_makes_masked_text():
    making = re.compile(r"""\bMasked\(|\bcast\(\s*["']?[\w\[, ]*Masked|\bMasked as\b""")
    sources = [*ROOT.glob("mcplint/**/*.py"), *ROOT.glob("rules/**/*.py")]
    folders = {path.parent for path in sources if making.search(path.read_text("utf-8"))}
    assert folders == {ROOT / "mcplint/report/publish"}


def imported(project):
    stderr = project.process("check", env={"PYTHONVERBOSE": "1"}).stderr
    return set(re.findall(r"import '([\w.]+)'", stderr))


def test_a_clean_check_leaves_the_slow_imports_out(project):
    project.write("review.yml", review({"docs": {"command": "docs", "tools": ["a"]}}))
    modules = imported(project)
    assert "mcplint.clients.reviewer.settings" in modules
    assert modules.isdisjoint(
        {"jsonschema", "subprocess", "mcplint.runtime", "pathspec", "difflib"}
    )


def test_unrelated_files_are_not_parsed(project):
    project.write("ci.yml", "jobs:\n  a:\n    steps:\n      - with: {context: ., prompt: x}\n")
    project.write("package.json", {"mcpServers": {}})
    modules = imported(project)
    assert "mcplint.app.discovery" in modules
    assert modules.isdisjoint({"mcplint.syntax.yaml", "mcplint.syntax.json"})
