//! Every write of a meeting, in the order in which a commit makes them: a row before those that refer
//! to it, and inserts before the updates that need them.

macro_rules! statements {
    ($($(#[$note:meta])* $name:ident = $sql:literal,)+) => {
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum Statement { $($(#[$note])* $name),+ }

        impl Statement {
            /// `ROWS` stands for `VALUES (…), (…)`, whose columns SQLite calls `column1` and so on.
            pub(crate) fn sql(self) -> &'static str {
                match self { $(Self::$name => $sql),+ }
            }
        }
    };
}

statements! {
    Release = "DELETE FROM claims WHERE meeting_id IN (ROWS)",
    Setup = "INSERT OR IGNORE INTO setups ROWS",
    Meeting = "INSERT INTO meetings (meeting_id, scenario_id, setup_id, title, seed, repeat, rotation,
                   root_seed, parent_id, fork_turn, started_at, version, prompt_hash) ROWS",
    Participant = "INSERT INTO participants (meeting_id, seat, name, role, agent, model) ROWS",
    Claim = "REPLACE INTO claims ROWS",
    Reopen = "UPDATE meetings SET status = 'running', error = NULL
              WHERE meeting_id IN (ROWS) AND status = 'failed'",
    /// Unless they are the ones in force already, or only ratings are being added.
    Versions = "REPLACE INTO versions (meeting_id, first_seq, program, engine, checker, rules, prompts)
                SELECT * FROM (ROWS)
                WHERE (SELECT status FROM meetings WHERE meeting_id = column1) != 'finished'
                  AND (column4, column5, column6, column7) IS NOT (
                      SELECT engine, checker, rules, prompts FROM versions WHERE meeting_id = column1
                      ORDER BY first_seq DESC LIMIT 1)",
    Event = "INSERT INTO events ROWS",
    Action = "INSERT INTO action_log ROWS",
    Call = "INSERT INTO model_calls ROWS",
    Commitment = "INSERT INTO commitments ROWS",
    Override = "INSERT INTO overrides ROWS",
    Deadlock = "INSERT INTO deadlocks ROWS",
    Attempt = "INSERT INTO proposal_attempts ROWS",
    Violation = "INSERT INTO violations ROWS",
    Proposal = "INSERT INTO proposals (meeting_id, proposal_id, number, turn, proposer, total_cost,
                    currency, event_seq, proposer_seat) ROWS",
    Stop = "INSERT INTO stops ROWS",
    Choice = "INSERT INTO choices ROWS",
    Vote = "INSERT INTO votes ROWS",
    Evaluation = "INSERT INTO evaluations ROWS",
    RewordedRating = "INSERT INTO reworded_ratings (meeting_id, event_seq, template_hash) ROWS",
    Measures = "INSERT INTO measures ROWS",
    Utility = "INSERT INTO utilities ROWS",
    Settlement = "UPDATE action_log SET status = column3, error = column4 FROM (ROWS)
                  WHERE meeting_id = column1 AND turn = column2 AND status = 'pending'",
    Tally = "UPDATE proposals SET adopted = column3, tally = column4 FROM (ROWS)
             WHERE meeting_id = column1 AND proposal_id = column2",
    /// For a hybrid seat's proposal, if its profile has overridden its model in that turn.
    Replacement = "UPDATE proposal_attempts AS a SET outcome = 'replaced' FROM (ROWS)
                   WHERE meeting_id = column1 AND event_seq = column2 AND EXISTS (
                       SELECT 1 FROM overrides WHERE meeting_id = column1 AND event_seq < column2
                          AND speaker = a.proposer AND turn >= a.turn AND task = 'proposal')",
    /// The same for its ballot.
    OverriddenVote = "UPDATE votes SET source = 'override' FROM (ROWS)
                      WHERE meeting_id = column1 AND proposal_id = column2 AND voter = column3 AND EXISTS (
                          SELECT 1 FROM overrides WHERE meeting_id = column1 AND speaker = column3
                             AND turn >= column4 AND event_seq < column5 AND task = 'action')",
    /// A ballot from before a fork was cast by whatever sat in that seat then.
    InheritedSource = "UPDATE votes SET source = old.source FROM (ROWS), votes AS old
                       WHERE votes.meeting_id = column1 AND old.meeting_id = column2 AND old.voter = votes.voter
                         AND old.proposal_id = replace(votes.proposal_id, column1, column2)",
    Satisfaction = "UPDATE participants SET satisfaction = column3, rated_by = column4 FROM (ROWS)
                    WHERE meeting_id = column1 AND seat = column2",
    PersonMeasures = "UPDATE participants SET utility = column3, opening_utility = column4, conceded = column5,
                          reservation = column6, checked_acts = column7, against_profile = column8
                      FROM (ROWS) WHERE meeting_id = column1 AND name = column2",
    LowestUtility = "UPDATE proposals AS p SET lowest_utility = (SELECT min(utility) FROM utilities
                         WHERE meeting_id = p.meeting_id AND proposal_id = p.proposal_id)
                     WHERE meeting_id IN (ROWS)",
    /// Ratings come after the end, and are no part of the running time.
    Progress = "UPDATE meetings SET duration_ms = iif(ended_at ISNULL, column2, duration_ms),
                    turns = coalesce(column3, turns), final_proposal_id = coalesce(column4, final_proposal_id)
                FROM (ROWS) WHERE meeting_id = column1",
    Halt = "UPDATE meetings SET status = 'failed', error = column2 FROM (ROWS) WHERE meeting_id = column1",
    End = "UPDATE meetings SET status = 'finished', end_reason = column2, ended_at = column3
           FROM (ROWS) WHERE meeting_id = column1",
}
