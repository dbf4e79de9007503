//! Validating a protocol, and finding the rules that it names.

use std::sync::Arc;

use tourmeet_core::{ActionKind, Ballot, Member, Phase, SeatId};

use crate::count::Count;
use crate::protocol::{Anonymity, Arbitration, Procedure, Protocol, SettingProblem};
use crate::turn_rules::{self, TurnOrder};
use crate::voting_rules::{self, Voting};

/// A protocol that has been validated for one group of people.
pub struct Rules {
    pub(crate) protocol: Protocol,
    pub(crate) members: Arc<[Member]>,
    pub(crate) conversation_order: TurnOrder,
    pub(crate) vote_order: TurnOrder,
    pub(crate) voting: Voting,
}

impl Rules {
    /// Validates `protocol`, and reports every problem at once.
    pub fn new(mut protocol: Protocol, members: Vec<Member>) -> Result<Self, Vec<SettingProblem>> {
        let mut problems = Vec::new();
        if members.len() < 2 {
            problems.push(SettingProblem::new("participants", "must be at least two people"));
        }
        let mut turn_rule = |key, choice, phase| {
            let rule = turn_rules::resolve(choice, phase, &members);
            rule.map_err(|message| problems.push(SettingProblem::new(key, message))).ok()
        };
        let conversation_order =
            turn_rule("turn_rule", &mut protocol.turn_rule, Phase::Conversation);
        let mut vote_order =
            turn_rule("vote_turn_rule", &mut protocol.vote_turn_rule, Phase::Voting);
        let mut voting = voting_rules::resolve(&mut protocol.voting_rule, &members, &mut problems);
        // If voters took turns, the order of their ballots would show who cast each.
        if protocol.has_secret_ballots() {
            vote_order = turn_rules::resolve(&mut "parallel".into(), Phase::Voting, &members).ok();
        }
        // Each plan in turn replaces the best so far, if its mean score is at least as high.
        if protocol.procedure == Procedure::VoteOnly {
            voting = voting_rules::resolve(&mut "most_pleasure".into(), &members, &mut problems);
        }
        problems.extend(clashing_designs(&protocol));
        if protocol.end_on_adoption
            && protocol.has_discussion()
            && voting.as_ref().is_some_and(Voting::adopts_any_first)
        {
            let why = "would end on the first proposal, whatever its scores; set a `floor` too";
            problems.push(SettingProblem::new("end_on_adoption", why));
        }
        if (protocol.max_turns, protocol.max_rounds, protocol.time_limit) == (None, None, None) {
            let why = "is needed, unless `max_rounds` or `time_limit` ends the meeting";
            problems.push(SettingProblem::new("max_turns", why));
        }
        if protocol.arbitration == Some(Arbitration::Facilitator)
            && turn_rules::facilitator(&members).is_none()
        {
            let why = "`facilitator` needs one; give one participant the role `facilitator`";
            problems.push(SettingProblem::new("arbitration", why));
        }
        match (conversation_order, vote_order, voting) {
            (Some(conversation_order), Some(vote_order), Some(voting)) if problems.is_empty() => {
                Ok(Self {
                    protocol,
                    members: members.into(),
                    conversation_order,
                    vote_order,
                    voting,
                })
            }
            _ => Err(problems),
        }
    }

    /// The protocol with every name in its standard spelling, and without the options of rules that
    /// it does not use.
    pub fn protocol(&self) -> &Protocol {
        &self.protocol
    }

    /// How a proposal is adopted, as one sentence for participants.
    pub fn describe_voting(&self) -> String {
        match self.protocol.procedure {
            Procedure::VoteOnly => {
                "Each person writes one plan. Everyone scores every plan from 1 \
                to 10 in private, and the plan with the highest mean score is adopted."
                    .into()
            }
            Procedure::Dictator => "One person, drawn by lot, writes the plan.".into(),
            Procedure::Discussion | Procedure::Optimum if !self.protocol.has_discussion() => {
                "A plan is recommended to the group.".into()
            }
            Procedure::Discussion | Procedure::Optimum => {
                let secrecy = " Votes are anonymous: the others hear your vote and your words, but \
                    not whose they are.";
                let is_anonymous = self.protocol.anonymous != Anonymity::None;
                self.voting.describe() + if is_anonymous { secrecy } else { "" }
            }
        }
    }

    /// Whether a proposal would be adopted if exactly the people in `in_favour` were for it. It is none
    /// if that depends on more than who they are.
    pub fn would_adopt(&self, in_favour: &[bool]) -> Option<bool> {
        let Voting::BuiltIn(rule) = &self.voting else { return None };
        let ballot = |(seat, is_for): (SeatId, &bool)| {
            (seat, if *is_for { Ballot::Accept } else { Ballot::Reject })
        };
        let ballots = SeatId::all(in_favour.len()).zip(in_favour).map(ballot);
        let ballots: Vec<_> =
            ballots.filter(|(seat, _)| rule.votes(*seat, SeatId::MEDIATOR)).collect();
        let count = Count {
            people: in_favour.len(),
            proposer: SeatId::MEDIATOR,
            ballots: &ballots,
            current: None,
            members: &self.members,
        };
        rule.ballot().contains(&ActionKind::Accept).then(|| rule.decide(&count).adopted)
    }

    /// The names of the outside rules that a stored protocol uses and this program does not have.
    /// A meeting under these rules can be read and replayed, but cannot go on.
    pub fn missing(&self) -> Vec<&str> {
        let mut names: Vec<&str> = self.missing_with_reasons().map(|(name, _)| name).collect();
        names.dedup();
        names
    }

    pub(crate) fn missing_with_reasons(&self) -> impl Iterator<Item = (&str, String)> {
        let turn_rules = [&self.conversation_order, &self.vote_order]
            .into_iter()
            .filter_map(TurnOrder::as_outside)
            .filter_map(|rule| Some((rule.name.as_str(), rule.code().err()?)));
        let voting_rule = (self.voting.as_outside())
            .and_then(|rule| Some((rule.name.as_str(), rule.code().err()?)));
        turn_rules.chain(voting_rule)
    }
}

fn clashing_designs(protocol: &Protocol) -> Vec<SettingProblem> {
    let mut problems = Vec::new();
    if protocol.procedure != Procedure::Discussion && protocol.recommendation.is_some() {
        let why = "and `recommender` both say where the plan comes from; keep one, or make each a \
                   named level of one factor";
        problems.push(SettingProblem::new("procedure", why));
    }
    if protocol.anonymous != Anonymity::None && protocol.voting_rule.name == "single_decider" {
        let why = "can hide nothing when one person decides; use another `voting_rule`";
        problems.push(SettingProblem::new("anonymous", why));
    }
    if protocol.anonymous != Anonymity::None
        && protocol.voting_rule.options.contains_key("veto_holders")
    {
        let why =
            "cannot hide the ballot of someone whose veto decides; remove it or `veto_holders`";
        problems.push(SettingProblem::new("anonymous", why));
    }
    problems
}
