//! What tours and decisions both supply for a situation.

use serde_json::Value;
use tourmeet_core::Dice;
use tourmeet_subject::Offer;

/// A scenario without its people, one person's wishes, and plans that meet or break them.
pub(crate) struct Material {
    /// The keys of a scenario file.
    pub keys: Value,
    /// The names by which the person's one goal may be called. The first is the usual one.
    pub goal: Vec<String>,
    /// The goal, as the persona states it.
    pub goal_in_words: String,
    /// What the person rules out, as the persona states it.
    pub limit_in_words: String,
    /// Something that another person wants.
    pub other_wish: String,
    /// A plan with the goal, and nothing that is ruled out.
    pub good: Offer,
    /// A plan with the goal, and something that is ruled out.
    pub with_dealbreaker: Offer,
    /// A plan with neither the goal nor anything that is ruled out.
    pub without_goal: Offer,
}

pub(crate) fn one_of<T: Copy>(items: &[T], dice: &mut Dice) -> T {
    items[dice.below(items.len())]
}
