"""The policies on tool results, as actions."""

from axibench.analyses.session.policies import FIELDS, Policies
from axibench.analyses.session.rereads import POINTER_TOKENS
from axibench.formats import AS_GIVEN
from axibench.model.findings.actions import Action, ActionKind
from axibench.model.findings.session import PolicyKind, Savings, TextPolicy

_KINDS = {
    TextPolicy.CAP: ActionKind.CAP,
    TextPolicy.REREADS: ActionKind.REREADS,
    TextPolicy.STEPS: ActionKind.TEXT_STEPS,
    TextPolicy.LOSSY_STEPS: ActionKind.LOSSY_TEXT_STEPS,
    TextPolicy.THROUGH: ActionKind.THROUGH,
}


def result_actions(savings: Savings, policies: Policies) -> list[Action]:
    """Against the results as given, whatever the baseline. None where no result has a price."""
    rows = {row.policy: row for row in savings.rows}
    given = rows[AS_GIVEN].usd
    if given is None:
        return []

    def action(kind: ActionKind, policy: str) -> Action:
        row = rows[policy]
        usd = given - (row.usd or 0.0) + savings.spared_misses[policy]
        return Action(kind, usd, is_lossy=row.kind is not PolicyKind.LOSSLESS)

    actions = {policy: action(_KINDS[policy], policy) for policy in policies.text_policies}
    actions[TextPolicy.CAP] = actions[TextPolicy.CAP]._replace(size=policies.cap)
    actions[TextPolicy.REREADS] = actions[TextPolicy.REREADS]._replace(size=POINTER_TOKENS)
    if rows[TextPolicy.LOSSY_STEPS].tokens == rows[TextPolicy.STEPS].tokens:
        del actions[TextPolicy.LOSSY_STEPS]  # they add nothing to the lossless ones
    found = list(actions.values())
    if (form := savings.cheapest_lossless) and form.policy != AS_GIVEN:
        found.append(action(ActionKind.FORMAT, form.policy)._replace(name=form.policy))
    if savings.reencoded_results:
        cut = savings.best_cut.policy if savings.best_cut else FIELDS
        found.append(action(ActionKind.FIELDS, cut)._replace(name=cut))
    return found
