//! A meeting's events as a conversation.

use std::sync::Arc;

use console::{Color, style};
use tourmeet_runner::names::{count, inert, list, shorten};
use tourmeet_runner::{
    Action, Body, Breach, Event, Findings, Matter, Note, Offer, Phase, Scenario, SeatId, Tabled,
    TaskKind, TranscriptOrder,
};

use crate::kinds;
use crate::layout::wrap;

const COLOURS: [Color; 5] = [Color::Cyan, Color::Yellow, Color::Magenta, Color::Blue, Color::Green];
const INDENT: &str = "     ";

/// Tells one meeting's events as a conversation. It remembers the current plan, so that it can say
/// how each proposal differs from it.
pub struct Chat {
    scenario: Arc<Scenario>,
    order: TranscriptOrder<Offer>,
    current: Option<Arc<Tabled<Offer>>>,
    on_vote: Option<Arc<Tabled<Offer>>>,
    /// The last turn whose number was shown.
    turn: u32,
}

impl Chat {
    /// A chat that has not been given any event yet.
    pub fn new(scenario: Arc<Scenario>) -> Self {
        Self { scenario, order: TranscriptOrder::default(), current: None, on_vote: None, turn: 0 }
    }

    /// Takes the next event of a log, and returns the text that can now be shown. Parallel ballots
    /// are held back until they can be shown in seat order.
    pub fn follow(&mut self, event: &Event) -> Vec<String> {
        let mut readable = Vec::new();
        self.order.push(event.clone(), &mut readable);
        readable.iter().filter_map(|event| self.tell(event)).collect()
    }

    /// A speech that is still being written, in the form that it will have in the chat.
    pub fn partial(&self, seat: SeatId, words: &str) -> String {
        self.says(seat, "is saying", words)
    }

    /// Returns the text that is still held back, for a log that stops in the middle of a vote.
    pub fn finish(&mut self) -> Vec<String> {
        self.order.release().iter().filter_map(|event| self.tell(event)).collect()
    }

    /// The text for one event, or none if it is not shown. The events must be in transcript order.
    pub fn tell(&mut self, event: &Event) -> Option<String> {
        let name = |seat: &SeatId| self.scenario.name(*seat);
        let dimmed = |text: String| style(wrap(&text, INDENT)).dim().to_string();
        let text = match &event.body {
            Body::Acted { seat, action, speech, private, .. } => {
                let privacy = match (private, action.ballot()) {
                    (true, Some(_)) => ", in a secret ballot",
                    (true, None) => ", in private",
                    (false, _) => "",
                };
                let does = self.verb(action) + privacy;
                let said = self.says(*seat, &does, &speech.message);
                match (&speech.commitment, self.scenario.matter()) {
                    // A rule-based speaker's words already hold the promise.
                    (Some(promise), Matter::Decision(decision)) if speech.wishes.is_empty() => {
                        let named = |terms: &[_]| {
                            list(terms.iter().map(|term| &decision.option(*term).name))
                        };
                        let given = named(&promise.given);
                        let accepts = named(&promise.accepts);
                        format!(
                            "{said}\n{}",
                            dimmed(format!(
                                "Promise: with {given}, {} accepts {accepts}.",
                                name(seat)
                            ))
                        )
                    }
                    _ => said,
                }
            }
            Body::Answered { seat, speech, .. } => self.says(*seat, "answers", &speech.message),
            Body::Invited { chosen, fallback: true, .. } => {
                dimmed(format!("{} goes next, having waited longest.", name(chosen)))
            }
            Body::Invited { by, chosen, message, .. } => {
                self.says(*by, &format!("invites {}", name(chosen)), message)
            }
            Body::Searched { findings, .. } => dimmed(found(findings)),
            Body::Noted { seat, note: Note::Summarised { before_turn, complete, .. } } => {
                let what = if *complete {
                    "are summarised"
                } else {
                    "could not be summarised, and are dropped"
                };
                dimmed(format!("For {}, the turns before {before_turn} {what}.", name(seat)))
            }
            Body::Noted { seat, note: Note::Overflowed { tokens, model, .. } } => dimmed(format!(
                "{model} has no room for about {tokens} tokens, so {} is sent less.",
                name(seat)
            )),
            Body::Noted { seat, note: Note::LaidOut { wanted, left_out, .. } } => {
                let rest = if left_out.is_empty() {
                    "all fit".into()
                } else {
                    format!("it leaves out {}", list(left_out))
                };
                dimmed(format!(
                    "The planner lays out a plan from {}'s {}, and {rest}.",
                    name(seat),
                    count(wanted.len(), "place")
                ))
            }
            Body::Called { call } if !call.deliberation.is_empty() => {
                let notes = call
                    .deliberation
                    .iter()
                    .map(|note| note.trim_end_matches('.'))
                    .collect::<Vec<_>>();
                dimmed(format!("{} notes, in private: {}.", name(&call.seat), notes.join("; ")))
            }
            Body::Overridden { seat, original, .. } => {
                let act = original
                    .action
                    .as_ref()
                    .map_or("proposal".into(), |action| format!("`{}`", action.kind()));
                let why = match original.breach {
                    Breach::Veto => "breaks a veto",
                    Breach::Invalid => "is still invalid",
                    Breach::BelowThreshold => "is below the threshold",
                    _ => unreachable!(),
                };
                let note = dimmed(format!(
                    "{}'s profile overrides the model, whose {act} {why}.",
                    name(seat)
                ));
                if original.correction.is_empty() {
                    note
                } else {
                    format!("{note}\n{}", self.says(*seat, "adds", &original.correction))
                }
            }
            Body::ChangeOffered { message } => {
                format!(
                    "\n{}",
                    self.says(SeatId::MEDIATOR, "(rule-based) offers a change", message)
                )
            }
            Body::Deadlock { advice, .. } => format!(
                "\n{}",
                self.says(SeatId::MEDIATOR, "(rule-based) steps in", &advice.message)
            ),
            Body::Advised { from, message } => {
                let heading = format!("{INDENT}{} advises", style(inert(from)).bold());
                return Some(format!("\n{heading}\n{}", wrap(message, "       ")));
            }
            Body::Arbitrated { number, by: Some(by), message } => {
                format!("\n{}", self.says(*by, &format!("picks proposal {number}"), message))
            }
            Body::Arbitrated { number, message, .. } => format!(
                "\n{}",
                wrap(&format!("Arbitration picks proposal {number}. {message}"), INDENT)
            ),
            Body::Forked { parent } => {
                return Some(format!(
                    "\n{}",
                    dimmed(format!("Forked here from meeting {parent}."))
                ));
            }
            Body::Refused { seat, task, attempt, fault, .. } => {
                let why = shorten(&fault.message, 240);
                dimmed(format!("{}'s {task} is refused (try {attempt}): {why}", name(seat)))
            }
            Body::Failed { seat, task, phase, .. } => {
                let abstains = *task == TaskKind::Action && *phase == Phase::Voting;
                let so = if abstains { ", and so abstains" } else { "" };
                self.says(*seat, &format!("gave no valid {task}{so}"), "")
            }
            Body::VoteOpened { tabled, attempt, .. } => {
                self.on_vote = Some(tabled.clone());
                // A plan that was sealed or recommended follows no announcement of its author's.
                let author = self.says(tabled.proposer, "has this plan", "");
                let heading = if *attempt == 0 { format!("\n{author}\n") } else { String::new() };
                heading + &self.proposal(tabled)?
            }
            Body::VoteClosed { number, adopted, tally, .. } => {
                self.result(*number, *adopted, tally)
            }
            Body::Sealed { seat, .. } => self.says(*seat, "writes a plan, in private", ""),
            Body::Recommended { fault: Some(fault), .. } => {
                wrap(&format!("The recommended plan is invalid: {}", fault.message), INDENT)
            }
            Body::PrivateBallot { seat, ballot, .. } => {
                let vote = ballot.score().map_or(ballot.name().into(), |score| score.to_string());
                return Some(dimmed(format!("{}'s private ballot: {vote}.", name(seat))));
            }
            Body::TurnStarted { .. }
            | Body::Recommended { .. }
            | Body::Questioned { .. }
            | Body::LimitReached { .. }
            | Body::Called { .. }
            | Body::Noted { .. }
            | Body::Halted { .. }
            | Body::Ended { .. }
            | Body::Rated { .. } => return None,
            _ => return None,
        };
        Some(self.numbered(event.turn, text))
    }

    /// Starts a new turn with an empty line and the turn's number.
    fn numbered(&mut self, turn: u32, text: String) -> String {
        if std::mem::replace(&mut self.turn, turn) == turn {
            return text;
        }
        format!("\n{}{}", style(format!("{turn:>3}  ")).dim(), text.replacen(INDENT, "", 1))
    }

    fn says(&self, seat: SeatId, does: &str, message: &str) -> String {
        let colour = COLOURS[seat.index() % COLOURS.len()];
        let name = style(inert(self.scenario.name(seat))).fg(colour).bold();
        let heading = format!("{INDENT}{name} {}", inert(does));
        if message.is_empty() {
            heading
        } else {
            format!("{heading}\n{}", wrap(message, "       "))
        }
    }

    fn verb(&self, action: &Action) -> String {
        match action {
            Action::Search { query } => format!("searches for \"{}\"", shorten(query, 60)),
            Action::Ask { target } => format!("asks {}", self.scenario.name(*target)),
            Action::Score { score } => format!("scores it {score} of 10"),
            Action::Satisfied => "is satisfied".into(),
            Action::Pass => "passes".into(),
            Action::Reflect | Action::Propose | Action::Accept | Action::Reject => {
                format!("{}s", action.kind())
            }
            _ => unreachable!(),
        }
    }

    fn proposal(&self, tabled: &Tabled<Offer>) -> Option<String> {
        let matter = self.scenario.matter();
        let kinds::Outline { size, lines } = kinds::outline(&tabled.proposal, &matter)?;
        let facts: Vec<String> =
            size.into_iter().chain(tabled.proposal.describe_total(&matter)).collect();
        let heading = format!("{INDENT}┌ Proposal {}: {}", tabled.number, facts.join(", "))
            .trim_end_matches([':', ' '])
            .to_owned();
        let difference = (self.current.iter()).map(|current| {
            format!(
                "Against the current plan, it {}.",
                tabled.proposal.difference(&current.proposal, &matter)
            )
        });
        let lines = lines.into_iter().chain(difference).map(|line| wrap(&line, "     │ "));
        Some([heading].into_iter().chain(lines).collect::<Vec<_>>().join("\n"))
    }

    fn result(&mut self, number: u32, adopted: bool, tally: &str) -> String {
        let (result, colour) =
            if adopted { ("adopted", Color::Green) } else { ("not adopted", Color::Red) };
        if adopted {
            self.current = self.on_vote.take();
        }
        let line = wrap(&format!("Proposal {number} is {result}: {tally}."), INDENT);
        format!("\n{}", style(line).fg(colour))
    }
}

fn found(findings: &Findings) -> String {
    let titles = findings.results.iter().map(|found| match found.source.as_str() {
        "catalogue" => found.title.clone(),
        address => format!("{} <{address}>", found.title),
    });
    let titles = if findings.results.is_empty() { "nothing".into() } else { list(titles) };
    let outage = findings.outage.iter().map(|why| format!(" The web search failed ({why})."));
    format!("Found {titles}.{}", outage.collect::<String>())
}
