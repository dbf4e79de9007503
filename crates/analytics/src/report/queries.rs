//! The queries of a report.
//!
//! Most of them follow [`COMMON_TABLES`]. There, `done` is the chosen meetings that have finished,
//! and `marks` is the ratings by the rater in `?1`, or by anyone if that is empty. Grouping by
//! `entry` first follows the order of the scan, and so needs no large sort.

pub(super) const COMMON_TABLES: &str = "
    WITH done AS NOT MATERIALIZED (SELECT rowid AS entry, * FROM chosen WHERE status = 'finished'),
    marks AS NOT MATERIALIZED (SELECT * FROM evaluations WHERE ?1 IN ('', iif(source = 'judge', model, 'own'))),
    rated AS NOT MATERIALIZED (
        SELECT *, iif(?1 = '', satisfaction, (SELECT score FROM marks WHERE meeting_id = p.meeting_id
                                              AND participant = name ORDER BY event_seq DESC)) AS score,
               iif(?1 = '' AND rated_by IS NOT 'judge', rated_by,
                   (SELECT iif(source = 'judge', 'judge ' || model, source) FROM marks
                    WHERE meeting_id = p.meeting_id AND participant = name ORDER BY event_seq DESC)) AS rater
        FROM participants p)";

pub(super) const CONDITIONS: &str = "
    SELECT condition, count(*) AS meetings, sum(status = 'finished') AS finished, sum(status = 'failed') AS failed,
           sum(status = 'finished' AND NOT has_plan) AS without_plan
    FROM chosen GROUP BY condition ORDER BY min(place), condition";

pub(super) const DESIGNS: &str = "SELECT count(DISTINCT design) AS designs, count(*) - coalesce(max(meeting), 0) AS shared FROM chosen";

pub(super) const MEETINGS: &str = "
    SELECT condition, scenario, meeting, completed, consensus, turns, steps, proposals, seconds, actions,
           failed_actions, tried_proposals, first_try_errors, last_try_errors, input_tokens, cached_tokens,
           output_tokens, reasoning_tokens, cost, agreed, rounds, welfare, least_utility, gini, welfare_ratio,
           pareto_optimal,
           coalesce((SELECT number = 1 FROM proposals WHERE meeting_id = done.meeting_id
                       AND proposal_id = final_proposal_id), 0) AS first_plan,
           (SELECT count(*) FROM stops WHERE meeting_id = done.meeting_id AND proposal_id = final_proposal_id) AS stops,
           (SELECT count(place) FROM stops WHERE meeting_id = done.meeting_id AND proposal_id = final_proposal_id) AS verified_stops,
           (SELECT 1.0 * count(*) / nullif(max(trip_day), 1) FROM stops
             WHERE meeting_id = done.meeting_id AND proposal_id = final_proposal_id) AS stops_a_day,
           (SELECT avg(split) FROM stops WHERE meeting_id = done.meeting_id AND proposal_id = final_proposal_id) AS split_stops
    FROM done CROSS JOIN meeting_metrics USING (meeting_id) LEFT JOIN measures USING (meeting_id)";

/// A person regrets a plan if they voted for it and later rated it 4 or less.
pub(super) fn people() -> String {
    format!(
        "SELECT condition, scenario, meeting, score AS satisfaction, score <= 4 AS victim,
                has_plan AND score ISNULL AS unrated, conceded, checked_acts, against_profile,
                (SELECT rated.score <= 4 FROM meetings m CROSS JOIN votes v
                 WHERE m.meeting_id = done.meeting_id AND v.meeting_id = m.meeting_id
                   AND v.proposal_id = m.final_proposal_id AND voter = name
                   AND (vote = 'accept' OR v.score >= {})) AS regret
         FROM done CROSS JOIN rated USING (meeting_id)",
        tourmeet_core::Ballot::APPROVING
    )
}

/// What was said aloud in the first thousand meetings of each condition that have a model's words.
pub(super) const SPEECHES: &str = "
    SELECT condition, scenario, meeting, speaker, message, agent = 'llm' OR agent = 'hybrid' AS is_by_a_model
    FROM (SELECT *, row_number() OVER (PARTITION BY condition ORDER BY entry) AS nth FROM done
          WHERE EXISTS (SELECT 1 FROM model_calls WHERE meeting_id = done.meeting_id AND purpose = 'action')) AS few
    CROSS JOIN action_log USING (meeting_id)
    CROSS JOIN participants p ON p.meeting_id = few.meeting_id AND p.name = speaker
    WHERE nth <= 1000 AND message != '' AND action NOT IN ('search', 'reflect') ORDER BY entry, event_seq";

/// The mediator has no seat, so its proposals are left out.
pub(super) const PROPOSALS: &str = "
    SELECT condition, scenario, meeting, CAST(proposer_seat AS TEXT) AS seat, sum(adopted) AS adopted, count(*) AS made,
           iif(EXISTS (SELECT 1 FROM action_log WHERE meeting_id = p.meeting_id AND action = 'ask' AND turn = p.turn),
               'yes', 'no') AS asked
    FROM done CROSS JOIN proposals p USING (meeting_id) WHERE proposer_seat NOTNULL GROUP BY entry, proposer_seat, asked";

/// Counts the ballots once, for the several queries that need them.
pub(super) const BALLOTS: &str = "
    CREATE TEMP TABLE ballots AS
    SELECT condition, voter_seat AS voter, proposer_seat AS proposer, vote, score, count(*) AS times
    FROM chosen CROSS JOIN proposals p USING (meeting_id) CROSS JOIN votes v USING (meeting_id, proposal_id)
    WHERE status = 'finished' GROUP BY condition, 2, 3, 4, 5";

/// The judge's latest rating of each meeting's transcript.
pub(super) const RATINGS: &str = "
    SELECT condition, scenario, meeting, metric, score, max(event_seq) AS latest
    FROM done CROSS JOIN marks USING (meeting_id) WHERE participant ISNULL GROUP BY 1, 3, 4";

pub(super) const HUMAN_RATINGS: &str = "
    SELECT condition, scenario, meeting, metric, score FROM done CROSS JOIN human_ratings USING (meeting_id)";

/// Each thing that is counted, with a query that gives its `condition`, `value` and `times`.
pub(super) const TALLIES: [(&str, &str); 7] = [
    (
        "seats",
        "SELECT condition, coalesce(model, agent) || iif(agent = 'hybrid', ' (hybrid)', '') AS value, 1 AS times
         FROM done CROSS JOIN participants USING (meeting_id)",
    ),
    (
        "rated_by",
        "SELECT condition, rater AS value, 1 AS times FROM done CROSS JOIN rated USING (meeting_id) WHERE rater NOTNULL",
    ),
    (
        "actions",
        "SELECT condition, coalesce(action, 'none') AS value, count(*) AS times
         FROM done CROSS JOIN action_log USING (meeting_id) GROUP BY entry, action",
    ),
    ("votes", "SELECT condition, vote AS value, times FROM ballots"),
    ("scores", "SELECT condition, printf('%2d', score) AS value, times FROM ballots WHERE score NOTNULL"),
    (
        "retries",
        "SELECT condition, data ->> '$.fault.cause' AS value, 1 AS times FROM done CROSS JOIN events INDEXED BY refusals
         USING (meeting_id) WHERE kind = 'refused' AND data ->> '$.task' != 'rating'",
    ),
    ("violations", "SELECT condition, code AS value, 1 AS times FROM done CROSS JOIN violations USING (meeting_id)"),
];

pub(super) fn support() -> String {
    format!(
        "SELECT condition, voter, proposer, sum(times * (vote = 'accept' OR coalesce(score, 0) >= {})) AS approvals,
                sum(times) AS ballots
         FROM ballots WHERE proposer NOTNULL GROUP BY 1, 2, 3",
        tourmeet_core::Ballot::APPROVING
    )
}

pub(super) const CONTEXT: &str = "
    SELECT condition, turn AS at, avg(input_tokens) AS mean, count(DISTINCT meeting) AS meetings
    FROM done CROSS JOIN model_calls USING (meeting_id) WHERE purpose = 'action' AND input_tokens > 0 GROUP BY 1, 2";

pub(super) const UTILITY: &str = "
    SELECT condition, number AS at, avg(lowest_utility) AS mean, count(*) AS meetings
    FROM done CROSS JOIN proposals USING (meeting_id) WHERE lowest_utility NOTNULL GROUP BY 1, 2";
