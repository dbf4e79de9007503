//! Every write that a commit of a meeting can make.
//!
//! A commit runs them in the order of this list, so a row is inserted before the rows that refer to
//! it, and before the updates that change it.

use crate::cell::Cell;

/// How a statement takes its rows.
enum Sql {
    /// The start of an insert. The names of the columns and the rows are appended to it.
    Insert(&'static str),
    /// A whole statement, which reads the rows from a table named `incoming`.
    FromIncoming(&'static str),
}

/// The values of one row, in the order of its statement's columns.
pub(crate) struct Row {
    pub statement: Statement,
    pub cells: Vec<Cell>,
}

/// Defines [`Statement`], and for each statement a struct in [`values`] with a field for each
/// column. A row that leaves out or misspells a column therefore does not compile.
macro_rules! statements {
    ($($(#[$note:meta])* $name:ident($($column:ident),+) = $form:ident($sql:literal),)+) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum Statement { $($(#[$note])* $name),+ }

        impl Statement {
            #[cfg(test)]
            pub(crate) const ALL: &[Self] = &[$(Self::$name),+];

            fn definition(self) -> (Sql, &'static [&'static str]) {
                match self { $(Self::$name => (Sql::$form($sql), &[$(stringify!($column)),+])),+ }
            }
        }

        pub(crate) mod values {
            use super::{Cell, Row, Statement};
            $(
                pub(crate) struct $name { $(pub $column: Cell),+ }

                impl From<$name> for Row {
                    fn from(values: $name) -> Self {
                        Self { statement: Statement::$name, cells: vec![$(values.$column),+] }
                    }
                }
            )+
        }
    };
}

impl Statement {
    /// The statement's text, with parameters for this many rows.
    pub(crate) fn sql(self, rows: usize) -> String {
        let (sql, columns) = self.definition();
        let one_row = format!("({})", vec!["?"; columns.len()].join(","));
        let values = vec![&*one_row; rows].join(",");
        let columns = columns.join(", ");
        match sql {
            Sql::Insert(start) => format!("{start} ({columns}) VALUES {values}"),
            Sql::FromIncoming(rest) => {
                format!("WITH incoming ({columns}) AS (VALUES {values}) {rest}")
            }
        }
    }
}

statements! {
    Release(meeting_id) = FromIncoming("DELETE FROM claims WHERE meeting_id IN incoming"),
    Setup(setup_id, definition) = Insert("INSERT OR IGNORE INTO setups"),
    SetupKeys(setup_id, pairing_id, seen_id) = Insert("INSERT OR IGNORE INTO setup_keys"),
    Meeting(
        meeting_id, scenario_id, setup_id, title, seed, repeat, rotation, root_seed, parent_id,
        fork_turn, started_at, version, prompt_hash
    ) = Insert("INSERT INTO meetings"),
    Participant(meeting_id, seat, name, role, agent, model, label) = Insert("INSERT INTO participants"),
    Claim(meeting_id, owner) = Insert("REPLACE INTO claims"),
    Reopen(meeting_id) = FromIncoming(
        "UPDATE meetings SET status = 'running', error = NULL
         WHERE meeting_id IN incoming AND status = 'failed'"
    ),
    /// Writes nothing if these versions are already in force, or if the meeting has finished and is
    /// only being rated.
    Versions(meeting_id, first_seq, program, engine, checker, rules, prompts) = FromIncoming(
        "REPLACE INTO versions (meeting_id, first_seq, program, engine, checker, rules, prompts)
         SELECT meeting_id, first_seq, program, engine, checker, rules, prompts FROM incoming AS i
         WHERE (SELECT status FROM meetings WHERE meeting_id = i.meeting_id) != 'finished'
           AND (i.engine, i.checker, i.rules, i.prompts) IS NOT (
               SELECT v.engine, v.checker, v.rules, v.prompts FROM versions AS v
               WHERE v.meeting_id = i.meeting_id ORDER BY v.first_seq DESC LIMIT 1)"
    ),
    Event(meeting_id, seq, turn, kind, at, elapsed_ms, format, data) = Insert("INSERT INTO events"),
    Action(
        meeting_id, turn, event_seq, phase, speaker, action, target, status, message, query, error
    ) = Insert("INSERT INTO action_log"),
    Call(
        meeting_id, seq, turn, speaker, model, purpose, attempt, outcome, input_tokens,
        cached_tokens, cache_write_tokens, output_tokens, reasoning_tokens, cost, latency_ms, seed,
        guessed_tokens, guessed_cost, served_model, fingerprint
    ) = Insert("INSERT INTO model_calls"),
    Commitment(meeting_id, event_seq, turn, speaker, given, accepts) = Insert("INSERT INTO commitments"),
    Override(
        meeting_id, event_seq, turn, speaker, task, reason, original_action, original_score,
        original_message
    ) = Insert("INSERT INTO overrides"),
    Deadlock(meeting_id, event_seq, turn, remedy, message) = Insert("INSERT INTO deadlocks"),
    Attempt(
        meeting_id, event_seq, turn, proposer, attempt, outcome, proposal_id
    ) = Insert("INSERT INTO proposal_attempts"),
    Violation(meeting_id, event_seq, position, code, stop, message) = Insert("INSERT INTO violations"),
    Proposal(
        meeting_id, proposal_id, number, turn, proposer, total_cost, currency, event_seq,
        proposer_seat, base
    ) = Insert("INSERT INTO proposals"),
    Stop(
        meeting_id, proposal_id, position, name, description, start_time, day, stay_duration, cost,
        transport_mode, transport_cost, travel_time_from_previous, currency, place, price_unknown,
        trip_day, split
    ) = Insert("INSERT INTO stops"),
    StopPerson(meeting_id, proposal_id, position, name, cost) = Insert("INSERT INTO stop_people"),
    Choice(meeting_id, proposal_id, position, issue, option) = Insert("INSERT INTO choices"),
    Vote(meeting_id, proposal_id, voter, vote, score, source, voter_seat) = Insert("INSERT INTO votes"),
    Evaluation(
        meeting_id, event_seq, metric, participant, score, reason, source, model
    ) = Insert("INSERT INTO evaluations"),
    Answer(
        meeting_id, question, participant, source, model, asked, text, form, lowest, highest,
        choices, answer, score, reason, event_seq
    ) = Insert("REPLACE INTO answers"),
    PrivateBallot(
        meeting_id, proposal_id, voter, vote, score, message, event_seq
    ) = Insert("INSERT INTO private_ballots"),
    Recommendation(
        meeting_id, recommender, valid, error, event_seq
    ) = Insert("INSERT INTO recommendations"),
    RecommendationViolation(
        meeting_id, position, code, stop, message
    ) = Insert("INSERT INTO recommendation_violations"),
    RewordedRating(meeting_id, event_seq, template_hash) = Insert("INSERT INTO reworded_ratings"),
    Measures(
        meeting_id, agreed, rounds, welfare, least_utility, gini, most_conceded, best_welfare,
        welfare_ratio, pareto_optimal, exact
    ) = Insert("INSERT INTO measures"),
    Utility(meeting_id, proposal_id, name, utility, vetoed) = Insert("INSERT INTO utilities"),
    /// A `propose` action is pending until its proposal turns out to be valid or not.
    ProposeStatus(meeting_id, turn, status, error) = FromIncoming(
        "UPDATE action_log AS a SET status = i.status, error = i.error FROM incoming AS i
         WHERE a.meeting_id = i.meeting_id AND a.turn = i.turn AND a.status = 'pending'"
    ),
    Tally(meeting_id, proposal_id, adopted, tally) = FromIncoming(
        "UPDATE proposals AS p SET adopted = i.adopted, tally = i.tally FROM incoming AS i
         WHERE p.meeting_id = i.meeting_id AND p.proposal_id = i.proposal_id"
    ),
    EarlierBallots(meeting_id, proposal_id, voter, earlier_mean) = FromIncoming(
        "UPDATE private_ballots AS b SET earlier_mean = i.earlier_mean FROM incoming AS i
         WHERE b.meeting_id = i.meeting_id AND b.proposal_id = i.proposal_id AND b.voter = i.voter"
    ),
    /// Marks a hybrid seat's proposal as replaced, if its profile overrode its model in that turn.
    OverriddenProposal(meeting_id, event_seq) = FromIncoming(
        "UPDATE proposal_attempts AS a SET outcome = 'replaced' FROM incoming AS i
         WHERE a.meeting_id = i.meeting_id AND a.event_seq = i.event_seq AND EXISTS (
             SELECT 1 FROM overrides AS o WHERE o.meeting_id = i.meeting_id AND o.event_seq < i.event_seq
                AND o.speaker = a.proposer AND o.turn >= a.turn AND o.task = 'proposal')"
    ),
    /// Marks a hybrid seat's ballot as its profile's, if the profile overrode the model in that vote.
    OverriddenVote(meeting_id, proposal_id, voter, first_turn, closing_seq) = FromIncoming(
        "UPDATE votes AS v SET source = 'override' FROM incoming AS i
         WHERE v.meeting_id = i.meeting_id AND v.proposal_id = i.proposal_id AND v.voter = i.voter AND EXISTS (
             SELECT 1 FROM overrides AS o WHERE o.meeting_id = i.meeting_id AND o.speaker = i.voter
                AND o.turn >= i.first_turn AND o.event_seq < i.closing_seq AND o.task = 'action')"
    ),
    /// A fork may change who plays a seat, so the ballots that it inherits keep their parent's source.
    InheritedSource(meeting_id, parent_id) = FromIncoming(
        "UPDATE votes SET source = old.source FROM incoming AS i, votes AS old
         WHERE votes.meeting_id = i.meeting_id AND old.meeting_id = i.parent_id AND old.voter = votes.voter
           AND old.proposal_id = replace(votes.proposal_id, i.meeting_id, i.parent_id)"
    ),
    Satisfaction(meeting_id, seat, satisfaction, rated_by) = FromIncoming(
        "UPDATE participants AS p SET satisfaction = i.satisfaction, rated_by = i.rated_by FROM incoming AS i
         WHERE p.meeting_id = i.meeting_id AND p.seat = i.seat"
    ),
    PersonMeasures(
        meeting_id, name, utility, opening_utility, conceded, reservation, checked_acts,
        against_profile
    ) = FromIncoming(
        "UPDATE participants AS p SET utility = i.utility, opening_utility = i.opening_utility,
             conceded = i.conceded, reservation = i.reservation, checked_acts = i.checked_acts,
             against_profile = i.against_profile
         FROM incoming AS i WHERE p.meeting_id = i.meeting_id AND p.name = i.name"
    ),
    LowestUtility(meeting_id) = FromIncoming(
        "UPDATE proposals AS p SET lowest_utility = (SELECT min(utility) FROM utilities
             WHERE meeting_id = p.meeting_id AND proposal_id = p.proposal_id)
         WHERE meeting_id IN incoming"
    ),
    /// The duration stops growing once the meeting has ended, so that it leaves out the ratings.
    Progress(meeting_id, duration_ms, turns, final_proposal_id) = FromIncoming(
        "UPDATE meetings AS m SET duration_ms = iif(m.ended_at ISNULL, i.duration_ms, m.duration_ms),
             turns = coalesce(i.turns, m.turns),
             final_proposal_id = coalesce(i.final_proposal_id, m.final_proposal_id)
         FROM incoming AS i WHERE m.meeting_id = i.meeting_id"
    ),
    /// A valid recommendation is always the first proposal.
    Survival(meeting_id) = FromIncoming(
        "UPDATE recommendations AS r SET survival = coalesce(
             (SELECT avg(EXISTS (SELECT 1 FROM stops AS kept
                                 WHERE kept.meeting_id = m.meeting_id AND kept.proposal_id = m.final_proposal_id
                                   AND coalesce(kept.place, kept.name) = coalesce(s.place, s.name)))
              FROM stops AS s WHERE s.meeting_id = m.meeting_id AND s.proposal_id = m.meeting_id || '-1'),
             (SELECT avg(kept.option = c.option) FROM choices AS c JOIN choices AS kept USING (meeting_id, position)
              WHERE c.meeting_id = m.meeting_id AND c.proposal_id = m.meeting_id || '-1'
                AND kept.proposal_id = m.final_proposal_id))
         FROM incoming AS i CROSS JOIN meetings AS m ON m.meeting_id = i.meeting_id
         WHERE r.meeting_id = i.meeting_id AND r.valid"
    ),
    Halt(meeting_id, error) = FromIncoming(
        "UPDATE meetings AS m SET status = 'failed', error = i.error FROM incoming AS i
         WHERE m.meeting_id = i.meeting_id"
    ),
    End(meeting_id, end_reason, ended_at) = FromIncoming(
        "UPDATE meetings AS m SET status = 'finished', end_reason = i.end_reason, ended_at = i.ended_at
         FROM incoming AS i WHERE m.meeting_id = i.meeting_id"
    ),
}
