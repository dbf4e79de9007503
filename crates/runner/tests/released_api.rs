//! Every name that the first release of this library documented. Most of them now come from other
//! crates, where `cargo-semver-checks` cannot follow them, so this file fails to compile if one goes.

#[expect(unused_imports, reason = "the imports are the check")]
use tourmeet_runner::{
    Action, ActionKind, AgentKind, Alternative, Analysis, Ballot, Body, Breach, Call, Caps,
    Catalogue, ChatRequest, Config, Conflict, Constraints, Cue, Currency, Date, Decimal, Decision,
    Divergence, Door, EndReason, Estimate, Event, Example, ExperimentRow, Findings, FirstPrompt,
    GroupMeasures, Issue, Itinerary, JournalMode, Judging, LoadOptions, Matter, Measures,
    MeetingRow, Merged, Message, Meter, Metric, Minutes, ModelCall, Money, Move, Note, Observer,
    Offer, Optimum, Outcome, Participant, PersonMeasures, Persona, Phase, Place, Plan, Preview,
    Problem, Problems, Proposal, Rating, RatingSource, Record, Refusal, Replay, Role, RunError,
    RunOptions, RunSummary, Scenario, SearchResult, SeatId, Shard, Solution, Solved, Speech, Spent,
    Status, Stop, StopReason, Store, StoreError, Study, Tabled, TaskKind, Term, Time, Totals,
    Unreadable, Usage, Violation,
};

/// A private field can take an automatic trait away from a released type.
const _: () = {
    const fn may_cross_a_panic<T: std::panic::UnwindSafe + std::panic::RefUnwindSafe>() {}
    may_cross_a_panic::<Door>();
    may_cross_a_panic::<RunOptions>();
};
