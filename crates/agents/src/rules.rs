//! A persona that follows its profile by rule. Every message gives the real reason for the act.

pub(crate) mod decision;
mod demand;
mod recall;
mod tour;

use std::sync::Arc;

use tourmeet_core::{
    Action, ActionKind, Ballot, Body, BoxFuture, Breach, Cause, Commitment, ExplanationStyle,
    Fault, Metric, Phase, Rating, RatingSource, Reply, Request, Response, Seat, SeatId, Seed,
    Speech, Task, View,
};
use tourmeet_subject::Offer;
use tourmeet_utility::Utility;

use demand::Demand;
use recall::Recall;
pub use tour::best_tour;

/// What a seat knows at one moment.
pub(crate) struct Moment<'a> {
    request: &'a Request,
    view: &'a View<Offer>,
    demand: Demand,
}

/// What differs between bargaining over a tour and over a decision.
trait Bargainer: Send + Sync {
    /// The utility of this seat's favourite; none if nothing is free of vetoes and above its floor.
    fn best(&self) -> Option<f64>;

    fn offer(&self, now: &Moment) -> Offer;

    fn present(&self, offer: &Offer, now: &Moment) -> Speech;

    /// For a ballot in favour or, if it is `current`, for `satisfied`.
    fn approve(&self, offer: &Offer, current: bool, now: &Moment) -> Speech;

    fn object_to(&self, offer: &Offer, now: &Moment) -> Speech;

    /// It cannot read a question, so it answers every one with what it is after.
    fn state_wishes(&self, now: &Moment) -> Speech;

    /// A question to ask before proposing.
    fn question(&self, _: &Moment) -> Option<(SeatId, Speech)> {
        None
    }
}

#[derive(Clone)]
pub struct RuleSeat {
    worth: Utility,
    bargainer: Arc<dyn Bargainer>,
}

const NOTHING_WILL_DO: &str =
    "I find nothing within the constraints that is both free of my vetoes and worth my while.";

impl RuleSeat {
    pub fn new(worth: Utility, style: ExplanationStyle, seed: Seed) -> Self {
        let bargainer: Arc<dyn Bargainer> = match &worth {
            Utility::Tour(taste) => Arc::new(tour::Tourist::new(taste.clone(), style, seed)),
            Utility::Decision(preference) => {
                Arc::new(decision::Negotiator::new(preference.clone(), seed))
            }
        };
        Self { worth, bargainer }
    }

    /// Whether any place is open, affordable and not vetoed, so that there is a day to plan.
    pub fn can_plan(worth: &Utility) -> bool {
        if let Utility::Tour(taste) = worth { tour::has_options(taste) } else { true }
    }

    /// The utility of its favourite. With none, it must be allowed to pass.
    pub fn best(&self) -> Option<f64> {
        self.bargainer.best()
    }

    /// Why this seat would not accept `offer` now, if it would not.
    pub fn breach(&self, offer: &Offer, request: &Request, view: &View<Offer>) -> Option<Breach> {
        self.breach_at(offer, &self.moment(request, view))
    }

    pub(crate) fn moment<'a>(&self, request: &'a Request, view: &'a View<Offer>) -> Moment<'a> {
        Moment { request, view, demand: Demand::of(&self.worth, self.best(), view) }
    }

    pub(crate) fn breach_at(&self, offer: &Offer, now: &Moment) -> Option<Breach> {
        let is_short =
            || (!now.demand.is_met_by(self.worth.of(offer))).then_some(Breach::BelowThreshold);
        self.worth.vetoes(offer).then_some(Breach::Veto).or_else(is_short)
    }

    /// The label of an option in a promise that this seat vetoes.
    pub(crate) fn veto_among(&self, promise: &Commitment) -> Option<String> {
        let Utility::Decision(preference) = &self.worth else { return None };
        let mut terms = promise.given.iter().chain(&promise.accepts);
        Some(preference.space.decision.label(*terms.find(|term| preference.rules_out(**term))?))
    }

    pub(crate) fn objection(&self, offer: &Offer, now: &Moment) -> Speech {
        if self.best().is_some() {
            self.bargainer.object_to(offer, now)
        } else {
            NOTHING_WILL_DO.into()
        }
    }

    /// The proposal that it would make now, and the words to go with it.
    pub(crate) fn proposal(&self, now: &Moment) -> Option<(Offer, Speech)> {
        let offer = self.best().map(|_| self.bargainer.offer(now))?;
        let speech = self.bargainer.present(&offer, now);
        Some((offer, speech))
    }

    pub(crate) fn vote(
        &self,
        offer: &Offer,
        legal: &[ActionKind],
        now: &Moment,
    ) -> (Action, Speech) {
        let breach = self.breach_at(offer, now);
        let action = match (legal.contains(&ActionKind::Score), breach) {
            // Any higher score could pass for tolerable under some voting rule.
            (true, Some(_)) if !self.worth.tolerates(offer) => Action::Score { score: 1 },
            (true, _) => Action::Score { score: now.demand.score(self.worth.of(offer)) },
            (false, None) => Action::Accept,
            (false, Some(_)) => Action::Reject,
        };
        let speech = match (breach, self.best()) {
            (None, Some(_)) => self.bargainer.approve(offer, false, now),
            (None, None) => "That is better than anything I had found.".into(),
            (Some(_), _) => self.objection(offer, now),
        };
        (action, speech)
    }

    fn converse(&self, legal: &[ActionKind], now: &Moment) -> (Action, Speech) {
        let (me, view) = (now.request.seat, now.view);
        let current = view.current.as_ref().map(|current| &current.proposal);
        if let Some(plan) = current.filter(|plan| self.breach_at(plan, now).is_none()) {
            let speech = self.best().map(|_| self.bargainer.approve(plan, true, now));
            return (Action::Satisfied, speech.unwrap_or_else(|| "It will do.".into()));
        }
        let has_offered = |seat| Recall::of(view).has_offered(seat);
        if legal.contains(&ActionKind::Pass)
            && just_proposed(me, view)
            && !view.others().all(has_offered)
        {
            return (
                Action::Pass,
                "I have made my offer, and want to hear the rest of yours before I move.".into(),
            );
        }
        let may_ask =
            legal.contains(&ActionKind::Ask) && now.request.step == 0 && self.best().is_some();
        match may_ask.then(|| self.bargainer.question(now)).flatten() {
            Some((target, question)) => (Action::Ask { target }, question),
            None => {
                self.proposal(now).map_or((Action::Pass, NOTHING_WILL_DO.into()), |(_, speech)| {
                    (Action::Propose, speech)
                })
            }
        }
    }

    /// The proposal with most support; of equals, the best for this seat.
    fn pick(&self, among: &[u32], view: &View<Offer>) -> Reply<Offer> {
        let closings = view.events().filter_map(|event| match &event.body {
            Body::VoteClosed { ballots, .. } => {
                Some(ballots.iter().filter(|(_, ballot)| approval(*ballot) > 0.0).count())
            }
            _ => None,
        });
        let candidates =
            view.proposals().zip(closings).filter(|(tabled, _)| among.contains(&tabled.number));
        let ranked = candidates
            .map(|(tabled, support)| ((support, self.worth.of(&tabled.proposal)), tabled.number));
        let number =
            ranked.reduce(|a, b| if b.0 >= a.0 { b } else { a }).map_or(0, |(_, number)| number);
        Reply::Pick(
            number,
            "None had more votes in favour, and of its equals it suits me best.".into(),
        )
    }

    /// Utility from 0 to 1 is satisfaction from 1 to 10, and a veto is 1.
    fn rate(&self, view: &View<Offer>) -> Reply<Offer> {
        let plan = view
            .current
            .as_ref()
            .map(|current| &current.proposal)
            .filter(|plan| !self.worth.vetoes(plan));
        let utility = plan.map(|plan| self.worth.of(plan));
        let reason = utility.map_or("It has something in it that I rule out.".into(), |u| {
            format!("Its utility for me is {u:.2}.")
        });
        let scores =
            vec![(Metric::Satisfaction, (1.0 + 9.0 * utility.unwrap_or(0.0)).round() as u8)];
        Reply::Rate(Rating { source: RatingSource::Utility, model: None, scores, reason })
    }

    /// Needs no waiting, unlike [`Seat::respond`].
    pub fn reply(&self, request: &Request, view: &View<Offer>) -> Reply<Offer> {
        let now = self.moment(request, view);
        let (action, speech) = match (&request.task, &view.on_vote) {
            (Task::Act { legal }, Some(tabled)) => self.vote(&tabled.proposal, legal, &now),
            (Task::Act { legal }, None) => self.converse(legal, &now),
            (Task::Invite { eligible }, _) => return invite(eligible, request, view),
            (Task::Rate, _) => return self.rate(view),
            (Task::Arbitrate { among }, _) => return self.pick(among, view),
            (Task::Answer { .. }, _) if self.best().is_none() => {
                return Reply::Answer(NOTHING_WILL_DO.into());
            }
            (Task::Answer { .. }, _) => return Reply::Answer(self.bargainer.state_wishes(&now)),
            (Task::Propose, _) if self.best().is_none() => {
                return Reply::Invalid(Fault::new(Cause::Declined, NOTHING_WILL_DO));
            }
            (Task::Propose, _) => return Reply::Propose(self.bargainer.offer(&now)),
        };
        Reply::Act(action, speech)
    }
}

impl Seat<Offer> for RuleSeat {
    fn respond<'a>(
        &'a self,
        request: &'a Request,
        view: &'a View<Offer>,
    ) -> BoxFuture<'a, Response<Offer>> {
        Box::pin(async move { self.reply(request, view).into() })
    }

    fn is_derivable(&self) -> bool {
        true
    }
}

/// From -1 to 1.
pub(crate) fn approval(ballot: Ballot) -> f64 {
    match ballot {
        Ballot::Accept => 1.0,
        Ballot::Reject => -1.0,
        Ballot::Score(score) => {
            ((f64::from(score) + 0.5 - f64::from(Ballot::APPROVING)) / 3.5).max(-1.0)
        }
        Ballot::Abstain => 0.0,
    }
}

fn just_proposed(me: SeatId, view: &View<Offer>) -> bool {
    let mut moves = view.events().rev().filter_map(|event| match &event.body {
        Body::Acted { seat, action: action @ (Action::Propose | Action::Pass), .. }
            if *seat == me =>
        {
            Some(action)
        }
        _ => None,
    });
    moves.next() == Some(&Action::Propose)
}

/// The one who has been quiet longest, among those not yet satisfied.
fn invite(eligible: &[SeatId], request: &Request, view: &View<Offer>) -> Reply<Offer> {
    let last_turn = |seat: SeatId| {
        view.events().rev().find_map(|event| match event.body {
            Body::TurnStarted { seat: speaker, phase, .. } => {
                (speaker == seat && phase == request.phase).then_some(event.turn)
            }
            _ => None,
        })
    };
    let pending = |seat: &SeatId| view.unsatisfied.contains(seat);
    let chosen = eligible
        .iter()
        .copied()
        .min_by_key(|seat| (!pending(seat), last_turn(*seat)))
        .unwrap_or(request.seat);
    let why = match request.phase {
        Phase::Voting => "how do you vote?",
        _ if pending(&chosen) && view.current.is_some() => "you have yet to agree to the plan.",
        _ => "nobody has waited longer than you.",
    };
    Reply::Invite(chosen, format!("{}, {why}", view.name(chosen)))
}

fn add(speech: &mut Speech, sentence: &str) {
    if !speech.message.is_empty() {
        speech.message.push(' ');
    }
    speech.message.push_str(sentence);
}
