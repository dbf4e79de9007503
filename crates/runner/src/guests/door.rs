//! The guest's side of a running meeting.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde_json::Value;
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;
use tourmeet_core::{Fault, Outcome, Reply, SeatId, Seed};
use tourmeet_document::text_within;
use tourmeet_llm::Meter;

use super::command::{Command, Draft, Responder};
use super::moves::Move;
use super::refusal::Refusal;
use crate::{Config, Offer, Problem, Problems, Scenario, seating};

const MOST_WAITING_COMMANDS: usize = 32;
const DRAFT_ATTEMPTS: u32 = 3;
const MOST_WISHES: usize = 50;

/// A handle through which people and programs take part in one running meeting. Each method returns
/// once its result is stored.
#[derive(Clone)]
pub struct Door {
    scenario: Arc<Scenario>,
    seed: Seed,
    meter: Arc<Meter>,
    commands: mpsc::Sender<Command<Offer>>,
    /// What cancels the drafts that are being written for each seat.
    drafts: Arc<Mutex<BTreeMap<SeatId, CancellationToken>>>,
}

impl Door {
    pub(crate) fn new(
        scenario: Arc<Scenario>,
        seed: Seed,
        meter: Arc<Meter>,
    ) -> (Self, mpsc::Receiver<Command<Offer>>) {
        let (commands, receiver) = mpsc::channel(MOST_WAITING_COMMANDS);
        (Self { scenario, seed, meter, commands, drafts: Arc::default() }, receiver)
    }

    /// Answers the cue whose id is `cue`. A refused move changes nothing, except that an invalid
    /// plan from a `remote` seat uses up one of its attempts.
    pub async fn play(&self, seat: SeatId, cue: &str, the_move: &Move) -> Result<(), Refusal> {
        let to_amend = match self.scenario.constraints.days.filter(|_| !the_move.plan.is_null()) {
            Some(_) => self.send(|answer| Command::PlanToAmend { answer }).await?,
            None => None,
        };
        let (reply, plan) = the_move.read(&self.scenario, seat, to_amend.as_ref())?;
        self.send(|answer| Command::Move { seat, cue: cue.into(), reply, plan, answer }).await
    }

    /// Says something to the whole group without a seat. It is heard once the model calls under way
    /// have come back.
    pub async fn advise(&self, from: &str, message: &str) -> Result<(), Refusal> {
        let (from, message) = advice(from, message)?;
        self.send(|answer| Command::Advice { from, message, answer }).await
    }

    /// Like [`Self::advise`], but without waiting. If it is called while an observer is being told
    /// of an event, the advice is heard before anyone acts on that event.
    #[doc(hidden)]
    pub fn leave_advice(&self, from: &str, message: &str) -> Result<(), Refusal> {
        let (from, message) = advice(from, message)?;
        let (answer, _) = oneshot::channel();
        let command = Command::Advice { from, message, answer };
        self.commands.try_send(command).map_err(|_| Refusal::NotAwaited)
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
        let cancellation = self.drafts().entry(seat).or_default().clone();
        let model = config.models.connect_until(&name, self.meter.clone(), cancellation);
        let model = model.map_err(unusable)?;
        let wishes = wishes.iter().rev().take(MOST_WISHES).rev();
        let wishes =
            wishes.map(|wish| Move::checked_text("wishes", wish, 0)).collect::<Result<_, _>>()?;
        let draft = self.scenario.read_plan(draft).ok();
        let drafter = seating::drafter(&self.scenario, self.seed, person, model, wishes, draft);
        let drafter = drafter.map_err(Refusal::Model)?;
        let matter = self.scenario.matter();
        let mut fault: Option<Fault> = None;
        let mut written = None;
        for attempt in 1..=DRAFT_ATTEMPTS {
            let cue = cue.into();
            let drafter = drafter.clone();
            let last_fault = fault.clone();
            let draft = |answer| {
                Command::Draft(Draft { seat, cue, drafter, attempt, fault: last_fault, answer })
            };
            match self.send(draft).await? {
                Outcome::Reply(Reply::Propose(plan)) => {
                    fault = Fault::of_proposal(&plan, None, &matter);
                    written = Some(plan);
                }
                Outcome::Reply(Reply::Invalid(invalid)) => fault = Some(invalid),
                Outcome::Error(error) => return written.ok_or(Refusal::Model(error.message)),
                Outcome::Reply(_) | Outcome::Note(_) => {}
            }
            if fault.is_none() {
                break;
            }
        }
        let why = fault.map(|fault| fault.message).unwrap_or_default();
        written.ok_or_else(|| Refusal::Model(format!("{name} wrote no plan. {why}")))
    }

    /// Gives up the drafts that are being written for one seat, or for all. Their calls are logged.
    #[doc(hidden)]
    pub fn cancel_drafts(&self, seat: Option<SeatId>) {
        let is_meant = |own: &SeatId, _: &mut _| seat.is_none_or(|seat| seat == *own);
        self.drafts().extract_if(.., is_meant).for_each(|(_, drafts)| drafts.cancel());
    }

    /// Stops asking a guest for their rating. They are asked again if the meeting is resumed.
    #[doc(hidden)]
    pub async fn skip_rating(&self, seat: SeatId) -> Result<(), Refusal> {
        self.send(|answer| Command::SkipRating { seat, answer }).await
    }

    fn drafts(&self) -> MutexGuard<'_, BTreeMap<SeatId, CancellationToken>> {
        self.drafts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn send<T>(
        &self,
        command: impl FnOnce(Responder<T>) -> Command<Offer>,
    ) -> Result<T, Refusal> {
        let (answer, answered) = oneshot::channel();
        self.commands.send(command(answer)).await.map_err(|_| Refusal::NotAwaited)?;
        answered.await.unwrap_or(Err(Refusal::NotAwaited))
    }
}

fn advice(from: &str, message: &str) -> Result<(String, String), Problems> {
    Ok((text_within("from", from, 1..=80)?, Move::checked_text("message", message, 1)?))
}
