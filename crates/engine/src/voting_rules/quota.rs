use tourmeet_core::{Ballot, SeatId, names};

use super::{BuiltInVotingRule, Count, Entry, Verdict};

pub(super) const RULE: Entry = Entry {
    name: "quota",
    options: &["needed", "veto_holders"],
    build: |options| {
        options.require("needed", "set it to how many must be in favour, counting the proposer");
        let needed = options.head_count("needed").unwrap_or(options.members.len());
        let veto_holders = options.people("veto_holders");
        let named = |seat: SeatId| (seat, options.members[seat.index()].name.clone());
        Box::new(Quota { needed, veto_holders: veto_holders.into_iter().map(named).collect() })
    },
};

struct Quota {
    needed: usize,
    veto_holders: Vec<(SeatId, String)>,
}

impl BuiltInVotingRule for Quota {
    fn decide(&self, count: &Count) -> Verdict {
        let support = count.accepts() + usize::from(count.proposer.is_participant());
        let is_against = |(seat, _): &&(SeatId, String)| {
            *seat != count.proposer && !count.ballots.contains(&(*seat, Ballot::Accept))
        };
        let lacking =
            names::list(self.veto_holders.iter().filter(is_against).map(|(_, name)| name));
        let veto = if lacking.is_empty() {
            lacking.clone()
        } else {
            format!(", but not {lacking}, whose consent it needs")
        };
        Verdict {
            adopted: support >= self.needed && lacking.is_empty(),
            tally: format!(
                "{support} of {} in favour{veto}; the quota is {}",
                count.people, self.needed
            ),
        }
    }

    fn describe(&self) -> String {
        let holders = names::list(self.veto_holders.iter().map(|(_, name)| name));
        let among =
            if holders.is_empty() { holders } else { format!(", and those include {holders}") };
        format!(
            "A proposal is adopted if at least {} of the group, counting its proposer, are in favour{among}.",
            self.needed
        )
    }
}
