use super::{BuiltInVotingRule, Count, Entry, Verdict};

pub(super) const RULE: Entry =
    Entry { name: "unanimous", options: &[], build: |_| Box::new(Unanimous) };

struct Unanimous;

impl BuiltInVotingRule for Unanimous {
    fn decide(&self, count: &Count) -> Verdict {
        let accepts = count.accepts();
        let others = count.others();
        let tally = format!("{accepts} of {others} others in favour; all are needed");
        Verdict { adopted: accepts == others, tally }
    }

    fn describe(&self) -> String {
        "A proposal is adopted only if everyone else accepts it.".into()
    }
}
