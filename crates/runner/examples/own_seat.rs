//! A program of your own at the table: it rejects any plan of more than five stops.
#![allow(clippy::print_stdout)]

use std::sync::{Arc, OnceLock};

use tourmeet_runner::{
    Config, Cue, Door, Example, LoadOptions, Move, Observer, Offer, Record, RunOptions, Store,
    Study,
};

#[derive(Default)]
struct EasilyTired(OnceLock<Door>);

impl Observer for EasilyTired {
    fn opened(&self, _: &Record, door: Door) {
        self.0.get_or_init(|| door);
    }

    fn cued(&self, record: &Record, cues: Vec<Cue>) {
        let stops = match record.proposals().last().map(|plan| &plan.proposal) {
            Some(Offer::Tour(itinerary)) => itinerary.stops.len(),
            Some(Offer::Decision(_)) | None => 0,
        };
        let ballot = if stops > 5 { "reject" } else { "accept" };
        for cue in cues {
            let mut liked = [ballot, "satisfied", "answer", "rate", "propose"].into_iter();
            let mut the_move = Move::default();
            the_move.action = liked.find(|one| cue.actions.contains(one)).unwrap_or("pass").into();
            the_move.message = "Five stops at most, please.".into();
            the_move.score = 7;
            the_move.plan = serde_json::json!({"stops": [{"name": "Time Out Market"}]});
            let door = self.0.get().expect("a meeting opens before it cues").clone();
            // The meeting waits for this call to return, so the move is played from another task.
            tokio::spawn(async move {
                if let Err(refusal) = door.play(cue.seat, &cue.id, &the_move).await {
                    // Without an exit, the meeting would go on waiting for a legal move.
                    println!("{refusal}");
                    std::process::exit(1);
                }
            });
        }
    }

    fn stopped(&self, record: &Record) {
        println!("{} after {} turns", record.row.outcome(), record.row.turns);
    }
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let config = Config::load(None)?;
    let mut options = LoadOptions::default();
    options.remotes.push("Bruno".into());
    let plan = Study::example(Example::Lisbon, &options, &config)?.plan(None, None);
    let store = Store::open("tourmeet.db".as_ref()).await?;
    let seat = Arc::new(EasilyTired::default());
    plan.run(&store, config.into(), &RunOptions::default(), seat).await?;
    Ok(store.close().await?)
}
