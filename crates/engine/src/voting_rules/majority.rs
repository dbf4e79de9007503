use super::{BuiltInVotingRule, Count, Entry, Verdict};

pub(super) const RULE: Entry = Entry {
    name: "majority",
    options: &["proposer_counts"],
    build: |options| Box::new(Majority { proposer_counts: options.flag("proposer_counts", true) }),
};

struct Majority {
    proposer_counts: bool,
}

impl BuiltInVotingRule for Majority {
    fn decide(&self, count: &Count) -> Verdict {
        let (support, of, who) = if self.proposer_counts && count.others() < count.people {
            (count.accepts() + 1, count.people, "in favour, with the proposer")
        } else {
            (count.accepts(), count.others(), "others in favour")
        };
        Verdict { adopted: support * 2 > of, tally: format!("{support} of {of} {who}") }
    }

    fn describe(&self) -> String {
        let who =
            if self.proposer_counts { "the group, counting its proposer," } else { "the others" };
        format!("A proposal is adopted if more than half of {who} accept it.")
    }
}
