//! How a person or an outside program takes part in a running meeting.

use std::sync::Arc;

use serde_json::Value;
use tokio::sync::{mpsc, oneshot};
use tourmeet_core::{Fault, Outcome, Reply, SeatId, Seed};
use tourmeet_document::text_within;
use tourmeet_llm::Meter;

use super::command::{Command, Draft, Responder};
use super::moves::Move;
use super::refusal::Refusal;
use crate::{Config, Offer, Problem, Problems, Scenario, seating};

const KNOCKS_WAITING: usize = 32;
const DRAFT_ATTEMPTS: u32 = 3;
const MOST_WISHES: usize = 50;

/// The way into one running meeting. Each method returns once its result is stored.
#[derive(Clone)]
pub struct Door {
    scenario: Arc<Scenario>,
    seed: Seed,
    meter: Arc<Meter>,
    knocks: mpsc::Sender<Command<Offer>>,
}

impl Door {
    pub(crate) fn new(
        scenario: Arc<Scenario>,
        seed: Seed,
        meter: Arc<Meter>,
    ) -> (Self, mpsc::Receiver<Command<Offer>>) {
        let (knocks, receiver) = mpsc::channel(KNOCKS_WAITING);
        (Self { scenario, seed, meter, knocks }, receiver)
    }

    /// A refused move changes nothing, but for a program's invalid plan, which uses up a try.
    pub async fn play(&self, seat: SeatId, cue: &str, the_move: &Move) -> Result<(), Refusal> {
        let (reply, plan) = the_move.read(&self.scenario, seat)?;
        self.knock(|answer| Command::Move { seat, cue: cue.into(), reply, plan, answer }).await
    }

    /// Everyone sees it, once the model calls under way have come back.
    pub async fn advise(&self, from: &str, message: &str) -> Result<(), Refusal> {
        let (from, message) = advice(from, message)?;
        self.knock(|answer| Command::Advice { from, message, answer }).await
    }

    /// The same, without waiting. Left while an observer is told of an event, it is heard before
    /// anyone acts on that.
    #[doc(hidden)]
    pub fn leave_advice(&self, from: &str, message: &str) -> Result<(), Refusal> {
        let ((from, message), (answer, _)) = (advice(from, message)?, oneshot::channel());
        let knock = Command::Advice { from, message, answer };
        self.knocks.try_send(knock).map_err(|_| Refusal::NotAwaited)
    }

    /// Has `model` write a plan to a guest's `wishes`, or revise `draft`. Its calls are logged. If
    /// it writes no valid plan, the last that it wrote is given, for the guest to mend.
    #[doc(hidden)]
    pub async fn draft(
        &self,
        (seat, cue): (SeatId, &str),
        model: &str,
        wishes: &[String],
        draft: &Value,
        config: &Config,
    ) -> Result<Offer, Refusal> {
        let person = self.scenario.participants.get(seat.index()).ok_or(Refusal::NotAwaited)?;
        let unusable = |why: String| Problems::from(Problem::at("move", "model", why));
        let name = config.models.name(model).map_err(|error| unusable(error.0))?;
        config.check_price(&name.to_string(), self.meter.caps()).map_err(unusable)?;
        let model = config.models.connect(&name, self.meter.clone()).map_err(unusable)?;
        let wishes = wishes.iter().rev().take(MOST_WISHES).rev();
        let wishes = wishes.map(|wish| Move::words("wishes", wish, 0)).collect::<Result<_, _>>()?;
        let draft = self.scenario.read_plan(draft).ok();
        let drafter = seating::drafter(&self.scenario, self.seed, person, model, wishes, draft);
        let (drafter, matter) = (drafter.map_err(Refusal::Model)?, self.scenario.matter());
        let (mut fault, mut written) = (None::<Fault>, None);
        for attempt in 1..=DRAFT_ATTEMPTS {
            let (cue, drafter, told) = (cue.into(), drafter.clone(), fault.clone());
            let draft =
                |answer| Command::Draft(Draft { seat, cue, drafter, attempt, fault: told, answer });
            match self.knock(draft).await? {
                Outcome::Reply(Reply::Propose(plan)) => {
                    fault = Fault::of_proposal(&plan, None, &matter);
                    written = Some(plan);
                }
                Outcome::Reply(Reply::Invalid(invalid)) => fault = Some(invalid),
                Outcome::Error(error) => return written.ok_or(Refusal::Model(error.message)),
                _ => {}
            }
            if fault.is_none() {
                break;
            }
        }
        let why = fault.map(|fault| fault.message).unwrap_or_default();
        written.ok_or_else(|| Refusal::Model(format!("{name} wrote no plan. {why}")))
    }

    async fn knock<T>(
        &self,
        knock: impl FnOnce(Responder<T>) -> Command<Offer>,
    ) -> Result<T, Refusal> {
        let (answer, answered) = oneshot::channel();
        self.knocks.send(knock(answer)).await.map_err(|_| Refusal::NotAwaited)?;
        answered.await.unwrap_or(Err(Refusal::NotAwaited))
    }
}

fn advice(from: &str, message: &str) -> Result<(String, String), Problems> {
    Ok((text_within("from", from, 1..=80)?, Move::words("message", message, 1)?))
}
