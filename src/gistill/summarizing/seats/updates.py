"""Of accounts that disagree, the later wins: it has a seat, and what it corrects is barred."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from gistill.summarizing.lines import LINE_COST
from gistill.summarizing.salience import Salience
from gistill.summarizing.seats.accounts import Account, accounts_of
from gistill.summarizing.seats.changes import CHANGE, change_of_plan, last_word, plan_of
from gistill.summarizing.seats.disputes import Dispute, disputes_in
from gistill.summarizing.seats.seating import Bar, Seat, Seating
from gistill.summarizing.source import Source

_RUNNERS_UP = 2
_FEWEST_THAT_MATTER = 40  # of the best sentences; the others would not be chosen, stale or not


def updates(source: Source, salience: Salience, lines: int) -> Seating:
    if len(accounts := accounts_of(source)) < 2:
        return Seating()
    latest = accounts[-1]
    related = [account for account in accounts[:-1] if latest.may_update(account)]
    seating = last_word([*related, latest]) if latest.is_mail else _change(latest, related)
    offers = salience.story
    worth = offers.gains(salience.nothing_said) * salience.standing / (np.array(offers.sizes) + LINE_COST)
    ranks = np.argsort(-worth).tolist()
    disputes = disputes_in(accounts, set(ranks[: max(_FEWEST_THAT_MATTER, 4 * lines)]))
    settled = _settled(disputes, {place: rank for rank, place in enumerate(ranks)}, lines)
    return seating + settled + plan_of(seating, [*related, latest])


def _change(latest: Account, earlier: Sequence[Account]) -> Seating:
    """A report that opens by calling off what no earlier one did."""
    changes = [statement for statement in latest.statements[:2] if CHANGE.search(statement.text)]
    if not (changes and earlier) or any(CHANGE.search(account.text) for account in earlier):
        return Seating()
    return change_of_plan(changes, latest.statements, earlier)


def _settled(disputes: Sequence[Dispute], ranks: dict[int, int], lines: int) -> Seating:
    """A correction has a seat if what it corrects was in the running for one."""
    barred: dict[int, Bar] = {dispute.earlier.place: "superseded" for dispute in disputes if dispute.is_stale}
    contenders = lines + _RUNNERS_UP if len(ranks) > _FEWEST_THAT_MATTER else len(ranks)
    successors: defaultdict[int, set[int]] = defaultdict(set)
    for earlier, later, _ in disputes:
        if later.place not in barred and ranks[earlier.place] < contenders:
            successors[earlier.place].add(later.place)
    groups = dict.fromkeys(tuple(sorted(successors[at])) for at in sorted(successors, key=ranks.__getitem__))
    return Seating([Seat("latest", list(group)) for group in groups][: max(2, lines // 2)], barred)
