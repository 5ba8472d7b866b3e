"""A rule can never decide, because another always does.

In Claude Code, a deny rule beats an ask rule, and that beats an allow rule, however specific it is.
In OpenCode the last rule that matches decides, so a final `"*": "allow"` undoes the denials before
it. A limit that is lost that way is an error.

Narrow the rule that wins, put it first where the order counts, or remove the one that loses.

```json bad .claude/settings.json
{"permissions": {"ask": ["Bash(git *)"], "allow": ["Bash(git log *)"]}}
```

```json good .claude/settings.json
{"permissions": {"ask": ["Bash(git push *)"], "allow": ["Bash(git log *)"]}}
```
"""

from collections.abc import Iterator

from mcplint.base.words import quote
from mcplint.lint.rule import Context, Rule
from mcplint.model.decisions import Rules, decision_of
from mcplint.model.faults import Fault, Related, Severity
from mcplint.model.grants import Effect, Grant
from mcplint.model.session import Session


def check_session(session: Session, context: Context) -> Iterator[Fault]:
    written = [rule for rule in session.grants if rule.is_a_rule and _is_an_entry(rule)]
    if not written or len({rule.effect for rule in (*written, *session.inherited)}) < 2:
        return
    for rule in written:
        if winner := _always_deciding(rule, session.rules):
            yield _fault(rule, winner)


def _is_an_entry(rule: Grant) -> bool:
    """Not one that a whole list or a mode comes to."""
    return not rule.is_implied and not rule.scope.startswith(("any other", "Bash(any other"))


def _always_deciding(rule: Grant, rules: Rules) -> Grant | None:
    winners = []
    for call in rule.calls:
        winner = rules.deciding(call)
        if winner is None or winner.effect is rule.effect or rules.ways_round(winner, call):
            return None
        winners.append(winner)
    return winners[0] if _is_an_entry(winners[0]) and rule.is_certain else None


def _fault(rule: Grant, winner: Grant) -> Fault:
    loses_a_limit = decision_of(winner) > decision_of(rule)
    severity: Severity = (
        "error" if loses_a_limit else "warning" if rule.effect is Effect.ALLOW else "note"
    )
    goes_by_order = winner.span.source is rule.span.source and loses_a_limit
    return Fault(
        rule.span,
        f"{quote(rule.scope)} never decides, since {quote(winner.scope)} always overrides it",
        "move this rule after that one, or narrow that one"
        if goes_by_order
        else "narrow that rule, or remove this one",
        severity,
        (Related(winner.span, f"this {winner.effect.value} rule wins"),),
    )


RULE = Rule(
    id="shadowed-grant",
    topic="tools",
    severity="warning",
    manual=__doc__,
    check_session=check_session,
)
