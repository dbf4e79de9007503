"""A voting rule of your own: a proposal needs two thirds of the group."""

import tourmeet


def two_thirds(count: tourmeet.Count) -> tuple[bool, str]:
    # The proposer casts no ballot, and the mediator is not one of the group.
    support = count.accepts + (count.proposer is not None)
    tally = f"{support} of {count.people} in favour; two thirds are needed"
    return 3 * support >= 2 * count.people, tally


tourmeet.register_voting_rule(
    "two_thirds",
    two_thirds,
    description="A proposal needs two thirds of the group, counting its proposer.",
)
tourmeet.demo(set={"settings.voting_rule": "two_thirds"}).run(show=True)
