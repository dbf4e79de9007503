//! The rows that a report reads of each finished meeting.
//!
//! Each query starts from the temporary table `chosen`, which is in the order of the meetings' ids, so
//! that it passes through the other tables once and in order. `?1` is the rater of satisfaction, and `?2`
//! the judge of the transcripts.

use crate::database::Query;

const fn query(
    sql: &'static str,
    texts: &'static [&'static str],
    reals: &'static [&'static str],
) -> Query {
    Query { sql, texts, reals }
}

pub(super) const MEETINGS: Query = query(
    "SELECT meeting, end_reason, final_proposal_id NOTNULL AS has_plan, turns, duration_ms / 1000.0 AS seconds,
            agreed NOTNULL AS is_measured, agreed, rounds, welfare, least_utility, gini, welfare_ratio, pareto_optimal,
            NOT valid AS is_invalid, survival
     FROM chosen LEFT JOIN measures USING (meeting_id) LEFT JOIN recommendations USING (meeting_id)",
    &["end_reason"],
    &["seconds", "welfare", "least_utility", "gini", "welfare_ratio", "survival"],
);

/// `participants` has each person's latest rating, so the log of ratings is read only for another.
pub(super) const PEOPLE: Query = query(
    "WITH marks AS NOT MATERIALIZED (
         SELECT * FROM evaluations WHERE ?1 IN ('latest', iif(source = 'judge', model, 'own')))
     SELECT meeting, seat, coalesce(label, 'none') AS label, final_proposal_id NOTNULL AS has_plan,
            iif(seat = 1, name, NULL) AS first_speaker,
            coalesce(model, agent) || iif(agent = 'hybrid', ' (hybrid)', '') AS player,
            iif(?1 IN ('latest', 'own') AND rated_by IS NOT 'judge', satisfaction,
                (SELECT score FROM marks WHERE meeting_id = p.meeting_id AND participant = name
                 ORDER BY event_seq DESC)) AS satisfaction,
            iif(?1 IN ('latest', 'own') AND rated_by IS NOT 'judge', rated_by,
                (SELECT iif(source = 'judge', 'judge ' || model, source) FROM marks
                 WHERE meeting_id = p.meeting_id AND participant = name ORDER BY event_seq DESC)) AS rater,
            iif(end_reason IS 'no_discussion', NULL, conceded) AS conceded, utility, checked_acts, against_profile
     FROM chosen CROSS JOIN participants p USING (meeting_id)",
    &["label", "first_speaker", "player", "rater"],
    &["utility", "conceded"],
);

pub(super) const ACTIONS: Query = query(
    "SELECT meeting, coalesce(action, 'none') AS value, count(*) AS times, sum(status = 'failed') AS failed
     FROM chosen CROSS JOIN action_log INDEXED BY action_kinds USING (meeting_id) GROUP BY meeting, action",
    &["value"],
    &[],
);

pub(super) const ASKS: Query = query(
    "SELECT meeting, turn, 1 AS asked FROM chosen CROSS JOIN action_log INDEXED BY action_kinds USING (meeting_id)
     WHERE action = 'ask' GROUP BY meeting, turn",
    &[],
    &[],
);

/// Without a discussion, a proposer's seat gives no advantage, so those plans count for no seat.
pub(super) const PROPOSALS: Query = query(
    "SELECT meeting, number, turn, adopted, lowest_utility,
            iif(end_reason IS 'no_discussion', NULL, proposer_seat) AS proposer,
            proposal_id IS final_proposal_id AS is_final
     FROM chosen CROSS JOIN proposals USING (meeting_id)",
    &[],
    &["lowest_utility"],
);

/// `vote` is the score, or else a number below 1 that [`VOTE_NAMES`] explains.
pub(super) const VOTES: Query = query(
    "SELECT meeting, proposer_seat AS proposer, voter_seat AS voter, proposal_id IS final_proposal_id AS is_final,
            coalesce(score, CASE vote WHEN 'accept' THEN 0 WHEN 'reject' THEN -1 ELSE -2 END) AS vote
     FROM chosen CROSS JOIN proposals USING (meeting_id) CROSS JOIN votes USING (meeting_id, proposal_id)",
    &[],
    &[],
);
pub(crate) const VOTE_NAMES: [(&str, i32); 3] = [("accept", 0), ("reject", -1), ("abstain", -2)];

/// A proposal is tried once in a turn, however many attempts that takes.
pub(super) const ATTEMPTS: Query = query(
    "SELECT meeting,
            sum(iif(outcome IN ('valid', 'replaced'), 1, NOT EXISTS (
                SELECT 1 FROM proposal_attempts WHERE meeting_id = a.meeting_id AND event_seq > a.event_seq
                   AND turn = a.turn))) AS tried_proposals,
            sum(attempt = 1 AND outcome = 'constraint') AS first_try_errors,
            sum(iif(outcome = 'constraint', NOT EXISTS (
                SELECT 1 FROM proposal_attempts WHERE meeting_id = a.meeting_id AND turn = a.turn
                   AND attempt > a.attempt), 0)) AS last_try_errors
     FROM chosen CROSS JOIN proposal_attempts a USING (meeting_id) GROUP BY meeting",
    &[],
    &[],
);

pub(super) const FINAL_STOPS: Query = query(
    "SELECT meeting, count(*) AS stops, count(place) AS verified_stops, avg(split) AS split_stops,
            1.0 * count(*) / nullif(max(trip_day), 1) AS stops_a_day
     FROM chosen CROSS JOIN stops USING (meeting_id) WHERE proposal_id = final_proposal_id GROUP BY meeting",
    &[],
    &["split_stops", "stops_a_day"],
);

pub(super) const TOKENS: Query = query(
    "SELECT meeting, sum(input_tokens) AS input_tokens, sum(cached_tokens) AS cached_tokens,
            sum(output_tokens) AS output_tokens, sum(reasoning_tokens) AS reasoning_tokens,
            total(cost) AS priced_cost, count(*) - count(cost) AS unpriced_calls
     FROM chosen CROSS JOIN model_calls USING (meeting_id) GROUP BY meeting",
    &[],
    &["input_tokens", "cached_tokens", "output_tokens", "reasoning_tokens", "priced_cost"],
);

pub(super) const CONTEXT: Query = query(
    "SELECT meeting, turn, input_tokens FROM chosen CROSS JOIN model_calls USING (meeting_id)
     WHERE purpose = 'action'",
    &[],
    &[],
);

/// The things that are only counted, each under its `kind`.
pub(super) const FAULTS: Query = query(
    "SELECT meeting, 'retries' AS kind, data ->> '$.fault.cause' AS value
     FROM chosen CROSS JOIN events INDEXED BY refusals USING (meeting_id)
     WHERE events.kind = 'refused' AND data ->> '$.task' NOT IN ('rating', 'question')
     UNION ALL SELECT meeting, 'violations', code FROM chosen CROSS JOIN violations USING (meeting_id)
     UNION ALL SELECT meeting, 'recommendation_violations', coalesce(code, 'no_readable_plan')
     FROM chosen CROSS JOIN recommendations USING (meeting_id)
          LEFT JOIN recommendation_violations USING (meeting_id) WHERE NOT valid",
    &["kind", "value"],
    &[],
);

/// The judge's latest rating of each meeting's transcript.
pub(super) const TRANSCRIPT_RATINGS: Query = query(
    "SELECT meeting, metric, score, max(event_seq) AS latest FROM chosen CROSS JOIN evaluations USING (meeting_id)
     WHERE ?2 != '' AND participant ISNULL AND model = ?2 GROUP BY meeting, metric",
    &["metric"],
    &[],
);

pub(super) const HUMAN_RATINGS: Query = query(
    "SELECT meeting, metric, score FROM chosen CROSS JOIN human_ratings USING (meeting_id)",
    &["metric"],
    &[],
);

/// `wording` tells apart the answers that must not be pooled.
pub(super) const ANSWERS: Query = query(
    "SELECT meeting, iif(participant ISNULL, NULL, coalesce(label, 'none')) AS label, question, score,
            iif(source = 'judge', a.model, NULL) AS judge,
            iif(form = 'choices', answer, NULL) AS choice, answer NOTNULL AS is_answered,
            json_object('id', question, 'judge', iif(source = 'judge', a.model, NULL), 'text', text, 'when', asked,
                        'scale', json(iif(lowest ISNULL, 'null', json_array(lowest, highest))),
                        'choices', json(coalesce(choices, '[]'))) AS wording
     FROM chosen CROSS JOIN answers a USING (meeting_id)
          LEFT JOIN participants p ON p.meeting_id = a.meeting_id AND name = participant",
    &["label", "question", "judge", "choice", "wording"],
    &[],
);

/// Each value is a score, or 1 for `accept` and 0 for `reject`.
pub(super) const PRIVATE_BALLOTS: Query = query(
    "SELECT meeting, coalesce(label, 'none') AS label, earlier_mean,
            coalesce(b.score, b.vote = 'accept') AS private, coalesce(v.score, v.vote = 'accept') AS public
     FROM chosen CROSS JOIN private_ballots b USING (meeting_id) CROSS JOIN votes v USING (meeting_id, proposal_id, voter)
          CROSS JOIN participants p ON p.meeting_id = v.meeting_id AND seat = voter_seat
     WHERE b.vote != 'abstain' AND v.vote != 'abstain'",
    &["label"],
    &["earlier_mean", "private", "public"],
);

/// The version of the prompts counts only for a meeting that called a model, and that of the rules only
/// for one with profiles or a mediator.
pub(super) const VERSIONS: Query = query(
    "SELECT meeting, program, engine, checker,
            iif(EXISTS (SELECT 1 FROM measures WHERE meeting_id = c.meeting_id)
                OR EXISTS (SELECT 1 FROM deadlocks WHERE meeting_id = c.meeting_id), rules, NULL) AS rules,
            iif(EXISTS (SELECT 1 FROM model_calls WHERE meeting_id = c.meeting_id
                           AND purpose NOT IN ('rating', 'question')), prompts, NULL) AS prompts
     FROM chosen c CROSS JOIN versions USING (meeting_id)",
    &["program", "engine", "checker", "rules", "prompts"],
    &[],
);

pub(super) const SERVED_MODELS: Query = query(
    "SELECT DISTINCT meeting, model, served_model, fingerprint FROM chosen CROSS JOIN model_calls USING (meeting_id)
     WHERE served_model NOTNULL OR fingerprint NOTNULL",
    &["model", "served_model", "fingerprint"],
    &[],
);
