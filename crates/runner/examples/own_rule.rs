//! A voting rule of your own: a proposal needs two thirds of the group.
#![allow(clippy::print_stdout)]

use tourmeet_runner::rules::{Count, RuleError, Verdict, VotingRule, register_voting_rule};
use tourmeet_runner::{Body, Config, Example, LoadOptions, Record, RunOptions, Store, Study};

struct TwoThirds;

impl VotingRule for TwoThirds {
    fn describe(&self) -> String {
        "A proposal is adopted if two thirds of the group, counting its proposer, accept it.".into()
    }

    fn decide(&self, count: &Count) -> Result<Verdict, RuleError> {
        // The proposer casts no ballot, and the mediator is not one of the group.
        let support = count.accepts() + (count.people - count.others());
        let tally = format!("{support} of {} in favour; two thirds are needed", count.people);
        Ok(Verdict::new(3 * support >= 2 * count.people, tally))
    }
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    register_voting_rule("two_thirds", TwoThirds)?;
    let config = Config::load(None)?;
    let mut options = LoadOptions::default();
    options.set.push("settings.voting_rule=two_thirds".into());
    let plan = Study::example(Example::Lisbon, &options, &config)?.plan(None, None);
    let store = Store::open("tourmeet.db".as_ref()).await?;
    plan.run(&store, config.into(), &RunOptions::default(), std::sync::Arc::new(())).await?;
    for id in plan.meeting_ids() {
        let record = Record::load(&store, &id).await?;
        for event in &record.events {
            if let Body::VoteClosed { number, tally, .. } = &event.body {
                println!("Proposal {number}: {tally}");
            }
        }
        println!("{} after {} turns", record.row.outcome(), record.row.turns);
    }
    Ok(store.close().await?)
}
