//! What each participant's profile would do in a meeting, whoever plays that seat.

use std::sync::Arc;

use tourmeet_agents::{RuleMediator, RuleSeat};
use tourmeet_core::Seed;
use tourmeet_engine::Meeting;
use tourmeet_scenario::{Participant, Scenario};
use tourmeet_subject::Offer;
use tourmeet_utility::{Utilities, Utility};

/// What each seat's profile would do, whoever sits there. It is made once for a meeting, since each
/// searches for its favourite.
pub struct Profiles<'a> {
    pub scenario: &'a Scenario,
    pub seed: Seed,
    worths: Arc<Utilities>,
    by_rule: Vec<Option<RuleSeat>>,
}

impl<'a> Profiles<'a> {
    pub fn new(scenario: &'a Scenario, seed: Seed) -> Self {
        Self::sharing(Arc::new(scenario.worths()), scenario, seed)
    }

    pub fn sharing(worths: Arc<Utilities>, scenario: &'a Scenario, seed: Seed) -> Self {
        let rule_seat = |(person, worth): (&Participant, &Option<Utility>)| {
            Some(RuleSeat::new(
                worth.clone()?,
                person.persona.explanation_style,
                person.own_seed(seed),
            ))
        };
        let by_rule = scenario.participants.iter().zip(&worths.0).map(rule_seat).collect();
        Self { scenario, seed, worths, by_rule }
    }

    /// Otherwise each is searched for when it is first needed.
    pub fn find_favourites(&self) {
        let seats = self.by_rule.iter().zip(&self.scenario.participants);
        for (rules, _) in seats.filter(|(_, person)| person.agent.uses_rules()) {
            rules.as_ref().map(RuleSeat::best);
        }
    }
}

/// An engine, and the profiles round it.
pub struct ProfiledMeeting {
    pub meeting: Meeting<Offer>,
    pub worths: Arc<Utilities>,
    pub by_rule: Vec<Option<RuleSeat>>,
    pub voting: String,
}

impl ProfiledMeeting {
    pub fn new(profiles: &Profiles) -> Result<Self, String> {
        let Profiles { scenario, seed, .. } = *profiles;
        let (worths, by_rule) = (profiles.worths.clone(), profiles.by_rule.clone());
        let mut members = scenario.members();
        for ((member, person), rules) in
            members.iter_mut().zip(&scenario.participants).zip(&by_rule)
        {
            member.may_pass |= person.agent.uses_rules()
                && rules.as_ref().is_some_and(|rules| rules.best().is_none());
        }
        let rules = scenario.engine_rules(members)?;
        let voting = rules.describe_voting();
        let meeting = Meeting::new(rules, scenario.matter().into(), seed)
            .with_mediator(Box::new(RuleMediator(scenario.matter())))
            .with_arbiter(worths.clone());
        Ok(Self { meeting, worths, by_rule, voting })
    }
}
