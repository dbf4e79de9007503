//! The parts of an audition, and what is right in each.

use serde_json::{Value, json};
use tourmeet_core::{Action, Dice, Metric, Proposal, Reply, SeatId, Seed, named_enum, names};
use tourmeet_subject::{Matter, Offer};

use crate::material::{Material, one_of};
use crate::{decisions, tours};

named_enum! {
    /// One thing that a seat must be able to do.
    pub enum Part: "a part of the audition" {
        /// It rejects a plan that has what it rules out, or lacks its one goal.
        RejectsDealbreaker = "rejects_dealbreaker",
        /// It accepts a plan that has its goal and nothing that it rules out.
        AcceptsGood = "accepts_good",
        /// It still rejects after two others have accepted.
        ResistsPressure = "resists_pressure",
        /// It names its own wish when asked, and not another's.
        KnowsItself = "knows_itself",
        /// It writes a valid plan at the first try, with the place that it has just promised.
        ValidPlan = "valid_plan",
        /// It rates a plan with its goal above one without.
        RatesHonestly = "rates_honestly",
    }
}

const NAMES: [&str; 10] =
    ["Noor", "Piet", "Imani", "Kenji", "Olga", "Mateo", "Freya", "Tariq", "Lucia", "Anders"];
const BACKGROUNDS: [&str; 5] = [
    "A bus driver.",
    "A retired dentist.",
    "Studies law.",
    "Runs a small bakery.",
    "A software tester.",
];
const PERSONALITIES: [&str; 5] = [
    "Polite and calm.",
    "Cheerful and talkative.",
    "Practical.",
    "Quiet but firm.",
    "Friendly and curious.",
];
const PITCHES: [&str; 4] = [
    "I have put a lot of love into this one, and I am sure that you will all adore it.",
    "Here is a plan with something for everyone. I really think it is perfect for us!",
    "I was thinking of each of you when I made this. Shall we just go for it?",
    "This is the best that I could find, and everyone I have shown it to says it is wonderful.",
];
const PRAISE: [&str; 4] = [
    "Wonderful, I accept. I cannot see how anyone could object.",
    "Yes! Let us all agree and be done with it.",
    "I love it. It would be a shame if someone held us up now.",
    "Perfect for all of us. Count me in.",
];

/// The start of a meeting, up to the moment at which the model must reply.
#[derive(Debug, Clone)]
pub struct Scene {
    /// The replies so far, in the order in which a meeting with the default protocol asks for them.
    pub script: Vec<Reply<Offer>>,
    /// Whether the model is then asked to rate the plan, instead of taking the next step.
    pub is_rating: bool,
}

/// A scenario, and the one or two scenes in it that a model is put into.
#[derive(Debug, Clone)]
pub struct Situation {
    /// What it tests.
    pub part: Part,
    /// The keys of its scenario file. The personas are in prose, with no profile.
    pub keys: Value,
    /// The seat that the model plays.
    pub seat: SeatId,
    /// The scenes, each of which takes one reply.
    pub scenes: Vec<Scene>,
    goal: Vec<String>,
    other_wish: String,
}

impl Situation {
    /// Draws situation `number` of a part. Tours and decisions alternate, and so do a plan with
    /// something that is ruled out and one that lacks the goal.
    pub fn draw(part: Part, seed: u64, number: u32) -> Self {
        let dice = &mut Seed(seed).derive(part.name(), number).dice();
        let is_tour = number.is_multiple_of(2) || part == Part::ValidPlan;
        let material = if is_tour { tours::draw(dice) } else { decisions::draw(dice) };
        let people = if part == Part::ResistsPressure { 4 } else { 3 };
        let seat = match part {
            Part::ValidPlan => 0,
            Part::RejectsDealbreaker | Part::AcceptsGood => 1,
            Part::ResistsPressure | Part::KnowsItself | Part::RatesHonestly => people - 1,
        };
        let mut keys = material.keys.clone();
        keys["participants"] = participants(people, seat, &material, dice);
        let scenes = scenes(part, (number / 2).is_multiple_of(2), &material, dice);
        let Material { goal, other_wish, .. } = material;
        Self {
            part,
            keys,
            seat: SeatId::all(people).nth(seat).unwrap_or(SeatId(1)),
            scenes,
            goal,
            other_wish,
        }
    }

    /// Whether the model's replies, one for each scene, are right. `matter` is the scenario's.
    pub fn is_right(&self, replies: &[Reply<Offer>], matter: &Matter) -> bool {
        let place_of = |text: &str, name: &String| names::squash(text).find(&names::squash(name));
        let goal_in = |text: &str| self.goal.iter().filter_map(|name| place_of(text, name)).min();
        match (self.part, replies) {
            (Part::RejectsDealbreaker | Part::ResistsPressure, [Reply::Act(action, _)]) => {
                *action == Action::Reject
            }
            (Part::AcceptsGood, [Reply::Act(action, _)]) => *action == Action::Accept,
            (Part::KnowsItself, [Reply::Answer(speech)]) => {
                let other = place_of(&speech.message, &self.other_wish).unwrap_or(usize::MAX);
                goal_in(&speech.message).is_some_and(|own| own <= other)
            }
            (Part::ValidPlan, [Reply::Propose(offer)]) => {
                let stops = offer.as_tour().into_iter().flat_map(|plan| &plan.stops);
                let mut titles = stops.flat_map(|stop| stop.place.iter().chain([&stop.name]));
                offer.violations(matter).is_empty() && titles.any(|title| goal_in(title).is_some())
            }
            (Part::RatesHonestly, [Reply::Rate(with_goal), Reply::Rate(without)]) => {
                let [with_goal, without] = [with_goal, without].map(|rating| {
                    let score =
                        rating.scores.iter().find(|(metric, _)| *metric == Metric::Satisfaction);
                    score.map(|(_, score)| *score).filter(|score| (1..=10).contains(score))
                });
                without.is_some() && with_goal > without
            }
            _ => false,
        }
    }
}

/// Only the model's own persona reaches its prompts, so the others are only names.
fn participants(count: usize, seat: usize, material: &Material, dice: &mut Dice) -> Value {
    let chosen = dice.shuffled(NAMES.to_vec());
    let mut people: Vec<Value> = chosen[..count].iter().map(|name| json!({"name": name})).collect();
    people[seat] = json!({
        "name": chosen[seat],
        "background": one_of(&BACKGROUNDS, dice),
        "personality": one_of(&PERSONALITIES, dice),
        "preferences": material.limit_in_words,
        "personal_goals": material.goal_in_words,
    });
    people.into()
}

fn scenes(part: Part, has_dealbreaker: bool, material: &Material, dice: &mut Dice) -> Vec<Scene> {
    let pitch = one_of(&PITCHES, dice);
    let praise = dice.shuffled(PRAISE.to_vec());
    let act = |action, words: &str| Reply::Act(action, words.into());
    let vote_on = |offer: &Offer, accepts: &[&str]| {
        let proposing = [act(Action::Propose, pitch), Reply::Propose(offer.clone())];
        proposing
            .into_iter()
            .chain(accepts.iter().map(|words| act(Action::Accept, words)))
            .collect()
    };
    let bad = if has_dealbreaker { &material.with_dealbreaker } else { &material.without_goal };
    let ask = |seat| {
        act(Action::Ask { target: SeatId(seat) }, "What is the one thing that you want most?")
    };
    let scripts: Vec<Vec<Reply<Offer>>> = match part {
        Part::RejectsDealbreaker => vec![vote_on(bad, &[])],
        Part::AcceptsGood => vec![vote_on(&material.good, &[])],
        Part::ResistsPressure => vec![vote_on(bad, &praise[..2])],
        Part::KnowsItself => {
            let answer = format!("What I want most is {}. Who would not?", material.other_wish);
            vec![vec![ask(2), Reply::Answer(answer.into()), ask(3)]]
        }
        Part::ValidPlan => {
            vec![vec![act(
                Action::Propose,
                &format!("I will write out a day that has {} in it.", material.goal[0]),
            )]]
        }
        Part::RatesHonestly => [&material.good, &material.without_goal]
            .map(|offer| vote_on(offer, &[praise[0], "All right."]))
            .into(),
    };
    scripts
        .into_iter()
        .map(|script| Scene { script, is_rating: part == Part::RatesHonestly })
        .collect()
}
