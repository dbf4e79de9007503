//! Builds a meeting, runs it and prints the plan.
#![allow(clippy::print_stdout)]

use tourmeet_runner::{Config, LoadOptions, Record, RunOptions, Store, Study};

const SCENARIO: &str = r#"
places = "lisbon"
constraints = { start = "09:00", end = "18:00", budget = "60 EUR" }
participants = [
    { name = "Ana", profile.likes = { art = 0.9 } },
    { name = "Ben", profile.likes = { food = 0.9 } },
]"#;

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let config = Config::load(None)?;
    let plan =
        Study::parse("day.toml", SCENARIO, &LoadOptions::default(), &config)?.plan(None, None);
    let store = Store::open("tourmeet.db".as_ref()).await?;
    plan.run(&store, config.into(), &RunOptions::default(), std::sync::Arc::new(())).await?;
    for id in plan.meeting_ids() {
        let record = Record::load(&store, &id).await?;
        println!("{} after {} turns", record.row.outcome(), record.row.turns);
        let itinerary = record.final_plan().and_then(|plan| plan.proposal.as_tour());
        for stop in itinerary.iter().flat_map(|itinerary| &itinerary.stops) {
            println!("{}  {}", stop.start_time, stop.name);
        }
    }
    Ok(store.close().await?)
}
