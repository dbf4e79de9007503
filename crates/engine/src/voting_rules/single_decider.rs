use tourmeet_core::{Ballot, SeatId};

use super::{BuiltInVotingRule, Count, Entry, Verdict};

pub(super) const RULE: Entry = Entry {
    name: "single_decider",
    options: &["single_decider"],
    build: |options| {
        options.require("single_decider", "set it to the name of the person who decides");
        let seat = options.person("single_decider").unwrap_or(SeatId(1));
        let name = options.members.get(seat.index()).map(|member| member.name.clone());
        Box::new(SingleDecider { seat, name: name.unwrap_or_default() })
    },
};

struct SingleDecider {
    seat: SeatId,
    name: String,
}

impl BuiltInVotingRule for SingleDecider {
    fn decide(&self, count: &Count) -> Verdict {
        let (adopted, did) = match count.ballots.first() {
            _ if count.proposer == self.seat => (true, "proposed it"),
            Some((_, Ballot::Accept)) => (true, "accepted"),
            Some((_, Ballot::Reject)) => (false, "rejected it"),
            _ => (false, "abstained"),
        };
        Verdict { adopted, tally: format!("{}, who decides, {did}", self.name) }
    }

    fn describe(&self) -> String {
        format!("{} alone decides whether a proposal is adopted.", self.name)
    }

    fn votes(&self, seat: SeatId, proposer: SeatId) -> bool {
        seat == self.seat && seat != proposer
    }
}
