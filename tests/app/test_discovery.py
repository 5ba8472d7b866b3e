"""Which files are read, and as what."""

import pytest
from support.project import review, step

GOOD = review({"docs": {"command": "docs-server", "tools": ["search"]}})


def checked(project, *arguments, **options):
    files = project("check", "--format", "json", *arguments, **options).json["files"]
    return {file["path"]: file["kind"] for file in files}


def test_yaml_is_known_by_content_in_hidden_folders_too(project):
    project.write(".config/x.YAML", GOOD)
    project.write("a/b.yml", {"steps": [step("A")]})
    project.write("a/c.yml", {"system_prompt": "x", "mcp_servers": {"a": {"command": "a"}}})
    project.write(
        "a/d.yml", {"projects": {"a/b": {"review": {"allowed_domains": ["example.com"]}}}}
    )
    assert checked(project) == {
        ".config/x.YAML": "review",
        "a/b.yml": "pipeline",
        "a/c.yml": "bundle",
        "a/d.yml": "review",
    }


def test_a_named_file_needs_no_suffix_and_stdin_needs_no_name(project):
    text = project.write("settings", GOOD).read_text()
    assert checked(project, "settings") == {"settings": "review"}
    assert checked(project, "-", stdin=text) == {"-": "review"}
    assert checked(project, "-", stdin='{"mcpServers": {}}') == {"-": "claude-code"}
    assert checked(project, "-", "--kind", "vscode", stdin="{}") == {"-": "vscode"}


@pytest.mark.parametrize(
    "text",
    [
        "steps:\n  - name: build\n    image: gcc\n    context: .\n",
        "steps:\n  - block: Release\n    prompt: Go on?\n",
        "pipeline:\n  build: {image: gcc}\n",
        "version: 1\nmcpServers:\n  docs: {type: sse}\n",
        "services:\n  mcp-server: {image: x}\n  mcp-server: {image: y}\n",
        "kind: ConfigMap\ndata:\n  a.yml: |\n    mcp_servers: {}\n---\nkind: Service\n",
        "{{- range .Values.mcp_servers }}\n- a\n{{- end }}\n",
        "a: !Ref b\nc: [\n",
        "",
    ],
)
def test_other_tools_yaml_is_skipped_even_when_named(project, text):
    project.write("other.yml", text)
    result = project("check", "other.yml")
    assert result.returncode == 0
    assert result.stdout.endswith("(1 skipped as not MCP settings).\n")


@pytest.mark.parametrize(
    "text",
    [
        "Review:\n  mcp_servers:\n    a: {command: a}\n",
        "review:\n  mcp-servers:\n    a: {command: a}\n",
        "review:\n  mcp_server:\n    a: {command: a}\n",
        "gitlab: {}\nmcp_servers:\n  a: {command: a}\n",
        "projects:\n  group:\n    app:\n      review:\n        mcp_servers: {a: {command: a}}\n",
        "setings:\n  mcp_servers:\n    a: {command: a}\n",
        "mcp_servers: {a: {command: a}}\nsteps: [{name: a, prompt: a}]\n",
        "pipeline:\n  name: a\n  steps:\n    - mcp_servers: {a: {command: a}}\n",
        "step:\n  - {name: a, prompt: a, mcp_servers: {a: {command: a}}}\n",
        "steps:\n  - for_each: {steps: [{mcp_servers: {a: {command: a}}}]}\n",
        "steps:\n  a: {prompt: a, mcp_servers: {a: {command: a}}}\n",
        "gitlab: {}\nprojects:\n  - review: {mcp_servers: {a: {command: a}}}\n",
        "system_prompt: a\nmcpServers: {a: {command: a}}\n",
    ],
)
def test_servers_under_a_near_miss_are_not_passed_over(project, text):
    project.write("settings.yml", text)
    assert [found.split()[0] for found in project.found()] == ["schema"]


def test_text_that_is_not_utf8_is_an_error_when_named_and_a_note_in_a_walk(project):
    project.write("a.yml", "title: Notes".encode("utf-16"))
    project.write("b.yml", "title: caf\xe9".encode("latin-1"))
    project.write("c.yml", "title: Notes".encode("utf-16-le"))
    walked = project("check")
    assert (walked.returncode, walked.stdout.count("note[syntax] the file is not UTF-8")) == (0, 1)
    assert "= also: b.yml:1:11\n   = also: c.yml:1:2" in walked.stdout
    named = project("check", "a.yml", "b.yml", "c.yml")
    assert (named.returncode, named.stdout.count("error[syntax] the file is not UTF-8")) == (1, 1)
    assert named.stdout.endswith("3 errors.\n")


def test_a_walk_honours_gitignore_as_git_does(repository):
    project = repository
    project.write(".gitignore", "/top.yml\nbuild/\n*.local.yml\nkept/**\n!kept/yes.yml\n!\n")
    project.write("sub/.gitignore", "!mine.local.yml\ndeep.yml\n")
    project.write(".git/info/exclude", "private.yml\n")
    names = "top sub/top build/a sub/build/a a.local sub/a.local sub/mine.local sub/x/deep deep"
    for name in [*names.split(), "kept/yes", "kept/no", "sub/private"]:
        project.write(f"{name}.yml", GOOD)
    seen = project.git("ls-files", "--others", "--exclude-standard", "*.yml").splitlines()
    assert list(checked(project)) == seen
    assert list(checked(project, cwd="sub")) == ["mine.local.yml", "top.yml"]
    assert list(checked(project, "build", "top.yml")) == ["build/a.yml", "top.yml"]


def test_a_tracked_file_is_checked_though_gitignore_matches_it(repository):
    for name in ("a/old/kept.yml", "a/old/excluded.yml", "a/old/deleted.yml"):
        repository.write(name, GOOD)
    repository.commit()
    (repository.root / "a/old/deleted.yml").unlink()
    repository.write("a/old/untracked.yml", GOOD)
    repository.write(".gitignore", "old/\n")
    repository.write("mcplint.toml", "exclude = ['excluded.yml']")
    assert list(checked(repository)) == list(checked(repository, "a")) == ["a/old/kept.yml"]


def test_a_file_is_checked_once_under_a_path_from_the_working_directory(project):
    path = project.write("a/review.yml", GOOD)
    project.write("b/.keep", "")
    assert list(checked(project, path, "../a", "../a/./review.yml", cwd="b")) == ["../a/review.yml"]


def test_a_missing_path_exits_2(project):
    result = project("check", "gone.yml")
    assert (result.returncode, result.stderr) == (2, "mcplint: gone.yml does not exist.\n")


def test_standard_input_can_stand_for_a_file(project):
    project.write("mcplint.toml", '[[ignore]]\nrule = "tilde-path"\npath = "old/.mcp.json"')
    project.write("new/.mcp.json", "saved, and broken")
    text = '{"mcpServers": {"notes": {"command": "~/notes"}}}'

    def found(name):
        return project.findings("-", "--stdin-filename", name, stdin=text)

    assert found("new/.mcp.json") == ["tilde-path new/.mcp.json:1"]
    assert found("old/.mcp.json") == []
    named = ["-", "--stdin-filename", ".cursor/mcp.json"]
    assert checked(project, *named, stdin=text) == {".cursor/mcp.json": "cursor"}


def test_a_fix_of_standard_input_is_shown_and_never_saved(project):
    text = '{"mcpServers": {"a": {"command": "docker", "args": ["run", "a:1"]}}}'
    project.write(".mcp.json", text)
    named = ["check", "-", "--stdin-filename", ".mcp.json"]
    assert '"run", "-i"' in project(*named, "--diff", stdin=text).stdout
    assert project(*named, "--fix", stdin=text).returncode == 2
    assert project.read(".mcp.json") == text


def test_a_name_for_standard_input_needs_standard_input(project):
    assert project("check", "--stdin-filename", ".mcp.json").returncode == 2
    assert project("check", "-", "--stdin-filename", ".").returncode == 2
