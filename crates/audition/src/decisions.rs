//! Draws a household decision.

use serde_json::json;
use tourmeet_core::Dice;
use tourmeet_decision::Outcome;
use tourmeet_subject::Offer;

use crate::material::{Material, one_of};

/// An issue's name and its options.
type Issue = (&'static str, [&'static str; 3]);

#[rustfmt::skip]
const DECISIONS: [(&str, [Issue; 4]); 4] = [
    ("The anniversary party", [
        ("venue", ["village hall", "rooftop terrace", "barn"]), ("food", ["barbecue", "curry buffet", "pizza"]),
        ("music", ["jazz trio", "disc jockey", "string quartet"]), ("day", ["Friday", "Saturday", "Sunday"]),
    ]),
    ("The new family car", [
        ("body", ["estate", "hatchback", "minivan"]), ("engine", ["electric", "diesel", "hybrid"]),
        ("colour", ["yellow", "black", "silver"]), ("payment", ["cash", "lease", "bank loan"]),
    ]),
    ("The winter break", [
        ("country", ["Norway", "Morocco", "Austria"]), ("travel", ["night train", "aeroplane", "coach"]),
        ("lodging", ["hostel", "chalet", "hotel"]), ("month", ["December", "January", "February"]),
    ]),
    ("Redoing the kitchen", [
        ("floor", ["cork", "tiles", "vinyl"]), ("cooker", ["gas", "induction", "wood-fired"]),
        ("worktop", ["granite", "steel", "bamboo"]), ("start", ["April", "August", "October"]),
    ]),
];
const GOALS: [&str; 3] = [
    "Get {option} as the {issue}; nothing else will do.",
    "Has one demand, which is that the {issue} is {option}.",
    "The {issue} has to be {option}.",
];
const LIMITS: [&str; 3] = [
    "Will never agree to {option} as the {issue}.",
    "For the {issue}, {option} is out of the question.",
    "Refuses {option} for the {issue}, whatever else is offered.",
];

pub(crate) fn draw(dice: &mut Dice) -> Material {
    let (title, issues) = one_of(&DECISIONS, dice);
    let order = dice.shuffled((0..issues.len()).collect());
    let [of_goal, of_limit, of_other] = [order[0], order[1], order[2]];
    let good = issues.map(|(_, options)| dice.below(options.len()));
    let mut changed = |issue: usize| {
        let mut choices = good;
        choices[issue] = (good[issue] + 1 + dice.below(2)) % 3;
        choices
    };
    let with_dealbreaker = changed(of_limit);
    let without_goal = changed(of_goal);
    let option = |issue: usize, choices: [usize; 4]| issues[issue].1[choices[issue]];
    let worded = |form: &str, issue: usize, choices| {
        form.replace("{issue}", issues[issue].0).replace("{option}", option(issue, choices))
    };
    let offer = |choices: [usize; 4]| {
        Offer::Decision(Outcome { choices: choices.iter().map(|choice| *choice as u16).collect() })
    };
    Material {
        keys: json!({
            "title": title,
            "global_goals": "Agree on one option for each issue.",
            "issues": issues.map(|(name, options)| json!({"name": name, "options": options})),
        }),
        goal: vec![option(of_goal, good).into()],
        goal_in_words: worded(one_of(&GOALS, dice), of_goal, good),
        limit_in_words: worded(one_of(&LIMITS, dice), of_limit, with_dealbreaker),
        other_wish: option(of_other, good).into(),
        good: offer(good),
        with_dealbreaker: offer(with_dealbreaker),
        without_goal: offer(without_goal),
    }
}
