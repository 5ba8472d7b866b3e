"""fixtures/clients holds a good file of every client."""

from support.project import ROOT

from mcplint import api
from mcplint.clients.table import FORMATS, KINDS

FOLDER = ROOT / "fixtures/clients"


def test_each_client_has_a_file_with_servers():
    files = api.check(root=FOLDER)["files"]
    shown = {
        file["kind"] for file in files if file["servers"] or not FORMATS[file["kind"]].servers_key
    }
    missing = [kind for kind in KINDS if FORMATS[kind].paths and kind not in shown]
    assert missing == [], "add a file of each to fixtures/clients"


def test_the_files_are_clean():
    """Any server in the settings of VS Code gets a note, since it may not be read there."""
    found = [(each["path"], each["severity"]) for each in api.check(root=FOLDER)["findings"]]
    assert found == [(".vscode/settings.json", "note")]
