"""One trial: random settings and a few edits of them, tried on the client and put to mcplint."""

import random
import tempfile
from pathlib import Path
from typing import NamedTuple

from support.project import Project

from conformance.trial import ASKED, DENIED, HELD, RAN, lay_out
from mcplint import api
from mcplint.model.decisions import MAY_BE_READ_ONLY, READ_ONLY

_EDITS_IN_A_TRIAL = 3
_FREEDOM = {DENIED: 0, HELD: 0, ASKED: 1, RAN: 2}


class Tried(NamedTuple):
    """One call: what the client did, and what `can` said."""

    settings: list
    call: str
    outcome: str
    expected: str | None
    """None where `can` leaves it open."""
    answer: dict

    @property
    def is_exact(self):
        return self.expected == self.outcome or (
            self.outcome == HELD and self.expected in (ASKED, DENIED)
        )

    @property
    def is_understated(self):
        may_run = self.expected is None or self.answer["note"] == MAY_BE_READ_ONLY.note
        return not may_run and _FREEDOM[self.outcome] > _FREEDOM[self.expected]


class Edit(NamedTuple):
    before: list
    after: list
    freed: list[str]
    held_back: list[str]
    objections: list[str]
    """Those of the strict gate."""

    @property
    def passes(self):
        return not self.objections

    @property
    def only_tightens(self):
        """A setting that takes another's place may well free a call that was not tried."""
        is_a_replacement = len(self.before) == len(self.after) and set(self.before) != set(
            self.after
        )
        return bool(self.held_back) and not self.freed and not is_a_replacement


class Trial(NamedTuple):
    calls: list[Tried]
    edits: list[Edit]


def run_trial(client, seed, packages=None):
    """Each edit is judged in both directions."""
    chance = random.Random(seed)
    settings = [client.some_setting(chance) for _ in range(chance.randint(1, 9))]
    calls = client.some_calls(chance)
    first = tried(client, settings, calls, packages)
    trial = Trial(list(first), [])
    for _ in range(_EDITS_IN_A_TRIAL):
        edited = tried(client, _edited(client, chance, settings), calls, packages)
        trial.calls.extend(edited)
        trial.edits.extend([_edit(client, first, edited), _edit(client, edited, first)])
    return trial


def _edited(client, chance, settings):
    """One setting is added, replaced or moved. The other direction removes it."""
    edited = list(settings)
    how, new = chance.choice(["add", "add", "add", "replace", "move"]), client.some_setting(chance)
    taken = edited.pop(chance.randrange(len(edited))) if how != "add" else None
    edited.insert(chance.randint(0, len(edited)), taken if how == "move" else new)
    return edited


def tried(client, settings, calls, packages=None):
    with tempfile.TemporaryDirectory() as folder:
        project = _laid_out(client, settings, Path(folder))
        answers = [_answer(project, client, call) for call in calls]
        outcomes = client.try_calls(project, calls, packages)
    assert len(outcomes) == len(calls), f"{client.name} stopped early, with {settings}"
    return [
        Tried(settings, call, outcome, _expected(answer, client), answer)
        for call, outcome, answer in zip(calls, outcomes, answers, strict=True)
    ]


def _laid_out(client, settings, folder):
    project = Project(folder.resolve())
    project.git("init")
    lay_out(project)
    for name, content in client.files(project, settings).items():
        project.write(name, content)
    return project


def _answer(project, client, call):
    """A skill or an agent that grants nothing has no answer of its own, and its project's holds."""
    answers = api.can(call, root=project.root)["answers"]
    return next((each for each in answers if each["path"] == client.path), None) or answers[-1]


def _expected(answer, client):
    if answer["decision"] == "allowed" or answer["note"] == READ_ONLY.note:
        return RAN
    question = RAN if client.approves else ASKED
    return {"denied": DENIED, "unknown": None}.get(answer["decision"], question)


def _edit(client, before, after):
    steps = {
        old.call: _FREEDOM[new.outcome] - _FREEDOM[old.outcome]
        for old, new in zip(before, after, strict=True)
    }
    with tempfile.TemporaryDirectory() as folder:
        project = _laid_out(client, before[0].settings, Path(folder))
        project.commit()
        for name, content in client.files(project, after[0].settings).items():
            project.write(name, content)
        changes = api.diff("HEAD", root=project.root)["changes"]
    return Edit(
        before[0].settings,
        after[0].settings,
        freed=[call for call, step in steps.items() if step > 0],
        held_back=[call for call, step in steps.items() if step < 0],
        objections=[change["message"] for change in changes if change["effect"] != "narrows"],
    )
