//! Which metrics each table has.

use super::cells::{NOTHING, counted, estimate, mean, rate, scored, spent, wilson};
use crate::Condition;

pub(super) type Metric = (&'static str, fn(&Condition) -> String);

pub(super) const MEETINGS: &[Metric] = &[
    ("Seats", |c| counted(c, "seats", false).replace("rules", "rule-based")),
    ("Meetings", |c| c.meetings.to_string()),
    ("Finished", |c| c.finished.to_string()),
    ("Failed", |c| c.failed.to_string()),
    ("Unfinished", |c| c.unfinished.to_string()),
    ("No plan", |c| c.without_plan.to_string()),
    ("Unrated people", |c| c.unrated.to_string()),
    ("Rated by", |c| counted(c, "rated_by", true).replace('_', " ")),
];
pub(super) const OUTCOMES: &[Metric] = &[
    ("Completion", |c| rate(c.completion)),
    ("Consensus", |c| rate(c.consensus)),
    ("Turns", |c| estimate(c.turns, 1)),
    ("Proposals", |c| estimate(c.proposals, 1)),
    ("Satisfaction", |c| estimate(c.satisfaction, 2)),
    ("Victim rate", |c| rate(c.victim_rate)),
];
pub(super) const HOLLOWNESS: &[Metric] = &[
    ("First plan stands", |c| rate(c.first_plan)),
    ("Echo", |c| estimate(c.echo, 2)),
    ("Regretted votes", |c| rate(c.regret)),
];
pub(super) const ERRORS: &[Metric] = &[
    ("Verified stops", |c| rate(c.verified_stops)),
    ("Constraint errors", |c| rate(c.constraint_errors)),
    ("After retries", |c| rate(c.constraint_errors_after_retries)),
    ("Action failures", |c| rate(c.action_failures)),
    ("Against the profile", |c| rate(c.against_profile)),
];
pub(super) const EFFORT: &[Metric] = &[
    ("Steps", |c| mean(c.steps, 1)),
    ("Seconds", |c| mean(c.seconds, 1)),
    ("Tokens in", |c| spent(c.input_tokens, 0)),
    ("Cached", |c| spent(c.cached_tokens, 0)),
    ("Tokens out", |c| spent(c.output_tokens, 0)),
    ("Reasoning", |c| spent(c.reasoning_tokens, 0)),
    ("US dollars", |c| spent(c.cost, 4)),
];
pub(super) const UTILITIES: &[Metric] = &[
    ("Agreement", |c| rate(c.agreement)),
    ("Rounds", |c| mean(c.rounds, 1)),
    ("Welfare", |c| mean(c.welfare, 2)),
    ("Welfare / best", |c| estimate(c.welfare_ratio, 3)),
    ("Least utility", |c| estimate(c.least_utility, 2)),
    ("Gini", |c| mean(c.gini, 3)),
    ("Conceded", |c| mean(c.conceded, 2)),
    ("Pareto-optimal", |c| rate(c.pareto_optimal)),
];
pub(super) const TRIPS: &[Metric] =
    &[("Stops a day", |c| mean(c.stops_a_day, 1)), ("Split stops", |c| mean(c.split_stops, 2))];
pub(super) const RATINGS: &[Metric] = &[
    ("Persona consistency", |c| scored(&c.transcript_ratings, "persona_consistency")),
    ("Plausibility", |c| scored(&c.transcript_ratings, "plausibility")),
    ("Fairness", |c| scored(&c.transcript_ratings, "fairness")),
];
pub(super) const HUMAN_RATINGS: &[Metric] = &[
    ("Persona consistency", |c| scored(&c.human_ratings, "persona_consistency")),
    ("Plausibility", |c| scored(&c.human_ratings, "plausibility")),
    ("Fairness", |c| scored(&c.human_ratings, "fairness")),
];
pub(super) const COUNTS: &[Metric] = &[
    ("Actions", |c| counted(c, "actions", true)),
    ("Votes", |c| counted(c, "votes", true)),
    ("Scores", |c| counted(c, "scores", true)),
    ("Retries", |c| counted(c, "retries", true)),
    ("Violations", |c| counted(c, "violations", true)),
];

pub(super) const RECOMMENDATIONS: &[Metric] = &[
    ("Recommendations", |c| match c.invalid_recommendations.of {
        0 => NOTHING.into(),
        count => count.to_string(),
    }),
    ("Invalid", |c| rate(c.invalid_recommendations)),
    ("Violations", |c| counted(c, "recommendation_violations", true)),
    ("Survival", |c| estimate(c.survival, 2)),
];
pub(super) const PRIVATE_BALLOTS: &[Metric] = &[
    ("Changed in public", |c| rate(c.changed_ballots)),
    ("Towards earlier voters", |c| rate(c.towards_earlier_voters)),
];
pub(super) const WILSON: &[Metric] = &[
    ("Completion", |c| wilson(c.completion)),
    ("Consensus", |c| wilson(c.consensus)),
    ("Victim rate", |c| wilson(c.victim_rate)),
    ("Constraint errors", |c| wilson(c.constraint_errors)),
];
