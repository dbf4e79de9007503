//! What each participant's profile would do in a meeting, whoever plays that seat.

use std::sync::Arc;

use tourmeet_bargaining::{RuleMediator, RuleSeat};
use tourmeet_core::Seed;
use tourmeet_engine::Meeting;
use tourmeet_scenario::{Participant, Scenario};
use tourmeet_subject::Offer;
use tourmeet_utility::{Utilities, Utility};

/// What each seat's profile would do, whoever sits there. It is made once for a meeting, because
/// each profile has to search for its favourite proposal.
pub struct Profiles<'a> {
    /// The meeting's scenario.
    pub scenario: &'a Scenario,
    /// The meeting's root seed, from which each profile derives its own.
    pub seed: Seed,
    utilities: Arc<Utilities>,
    by_rule: Vec<Option<RuleSeat>>,
}

impl<'a> Profiles<'a> {
    /// Builds the utilities of `scenario` afresh.
    pub fn new(scenario: &'a Scenario, seed: Seed) -> Self {
        Self::sharing(Arc::new(scenario.utilities()), scenario, seed)
    }

    /// Uses utilities that were already built, as the repeats of one scenario can.
    pub fn sharing(utilities: Arc<Utilities>, scenario: &'a Scenario, seed: Seed) -> Self {
        let rule_seat = |(person, utility): (&Participant, &Option<Utility>)| {
            Some(RuleSeat::new(
                utility.clone()?,
                person.persona.explanation_style,
                person.own_seed(seed),
            ))
        };
        let by_rule = scenario.participants.iter().zip(&utilities.0).map(rule_seat).collect();
        Self { scenario, seed, utilities, by_rule }
    }

    /// Searches for the rule-based seats' favourite proposals now. Otherwise each is searched for
    /// when it is first needed.
    pub fn find_favourites(&self) {
        let seats = self.by_rule.iter().zip(&self.scenario.participants);
        for (rules, _) in seats.filter(|(_, person)| person.agent.uses_rules()) {
            rules.as_ref().map(RuleSeat::best);
        }
    }
}

/// A new meeting, together with its participants' profiles.
pub struct ProfiledMeeting {
    /// The engine, with its mediator and its arbiter.
    pub meeting: Meeting<Offer>,
    /// Each seat's utility, if it has a profile.
    pub utilities: Arc<Utilities>,
    /// The rule-based player of each seat that has a profile.
    pub by_rule: Vec<Option<RuleSeat>>,
    /// The sentence that tells the participants how a proposal is adopted.
    pub voting: String,
}

impl ProfiledMeeting {
    /// The error says why the scenario's protocol cannot be used.
    pub fn new(profiles: &Profiles) -> Result<Self, String> {
        let Profiles { scenario, seed, .. } = *profiles;
        let utilities = profiles.utilities.clone();
        let by_rule = profiles.by_rule.clone();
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
            .with_arbiter(utilities.clone());
        Ok(Self { meeting, utilities, by_rule, voting })
    }
}
