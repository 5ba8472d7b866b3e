"""The manual says what the product does."""

import re
import subprocess

import pytest
import regenerate
import yaml
from support.project import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_generated_text_is_fresh():
    stale = [
        path.name for path, text in regenerate.pages().items() if path.read_text("utf-8") != text
    ]
    assert stale == [], "run `python scripts/regenerate.py`"


@pytest.mark.parametrize(
    "page",
    [page.name for page in PAGES if "<!-- exits:" in page.read_text("utf-8")],
)
def test_the_examples_run(repository, page):
    repository.install_mcplint()
    text = (ROOT / "docs" / page).read_text("utf-8")
    blocks = re.findall(r"(?s)<!-- (file|exits|prints):? (\S*) ?-->\n```\w+\n(.*?)```", text)
    assert [kind for kind, _, _ in blocks].count("exits") == text.count("```sh") > 0
    done = None
    for kind, value, body in blocks:
        if kind == "file":
            repository.write(value, body)
        elif kind == "prints":
            assert done.stdout.decode() == body
        else:
            done = subprocess.run(
                ["sh", "-ec", body], cwd=repository.root, env=repository.env, capture_output=True
            )
            assert done.returncode == int(value), (body, done.stdout, done.stderr)


def test_the_ci_page_names_real_inputs_and_variables():
    text = (ROOT / "docs/ci.md").read_text("utf-8")
    inputs = yaml.safe_load((ROOT / "action.yml").read_bytes())["inputs"]
    template = (ROOT / "templates/mcplint.gitlab-ci.yml").read_text("utf-8")
    assert all(f"`{name}`" in text for name in inputs)
    assert set(re.findall(r"MCPLINT_\w+", text)) == set(re.findall(r"MCPLINT_\w+", template))


def test_the_bundled_examples_are_clean(project):
    result = project("check", "--fail-on", "note", ROOT / "fixtures/examples")
    assert result.stdout == "Checked 4 files and 4 servers: no findings.\n"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [
                re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings
            ]
