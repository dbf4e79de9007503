//! What a report reads. `done` stands for the chosen meetings that have finished, and `marks` for
//! the ratings of the rater in `?1`, or of anyone if that is empty.

pub(super) const DONE: &str = "
    WITH done AS NOT MATERIALIZED (SELECT * FROM chosen WHERE status = 'finished'),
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

pub(super) const DESIGNS: &str = "SELECT count(DISTINCT design) AS designs FROM chosen";

pub(super) const MEETINGS: &str = "
    SELECT condition, scenario, meeting, completed, consensus, turns, steps, proposals, seconds, actions,
           failed_actions, tried_proposals, first_try_errors, last_try_errors, input_tokens, cached_tokens,
           output_tokens, reasoning_tokens, cost, agreed, rounds, welfare, least_utility, gini, welfare_ratio,
           pareto_optimal
    FROM done CROSS JOIN meeting_metrics USING (meeting_id) LEFT JOIN measures USING (meeting_id)";

pub(super) const PEOPLE: &str = "
    SELECT condition, scenario, meeting, score AS satisfaction, score <= 4 AS victim,
           has_plan AND score ISNULL AS unrated, conceded, checked_acts, against_profile
    FROM done CROSS JOIN rated USING (meeting_id)";

/// The mediator has no seat, so its proposals are left out.
pub(super) const PROPOSALS: &str = "
    SELECT condition, scenario, meeting, CAST(seat AS TEXT) AS seat, adopted,
           iif(EXISTS (SELECT 1 FROM action_log WHERE meeting_id = p.meeting_id AND turn = p.turn AND action = 'ask'),
               'yes', 'no') AS asked
    FROM done CROSS JOIN proposals p USING (meeting_id)
    CROSS JOIN participants who ON who.meeting_id = p.meeting_id AND name = proposer";

/// Of each meeting's latest rating.
pub(super) const RATINGS: &str = "
    SELECT condition, scenario, meeting, metric, score, max(event_seq) AS latest
    FROM done CROSS JOIN marks USING (meeting_id) WHERE participant ISNULL GROUP BY 1, 3, 4";

/// What is counted: its name, the value, and where it is found.
pub(super) const TALLIES: [(&str, &str, &str); 7] = [
    (
        "seats",
        "coalesce(model, agent) || iif(agent = 'hybrid', ' (hybrid)', '')",
        "participants USING (meeting_id)",
    ),
    ("rated_by", "rater", "rated USING (meeting_id) WHERE rater NOTNULL"),
    ("actions", "coalesce(action, 'none')", "action_log USING (meeting_id)"),
    ("votes", "vote", "votes USING (meeting_id)"),
    ("scores", "printf('%2d', score)", "votes USING (meeting_id) WHERE score NOTNULL"),
    (
        "retries",
        "data ->> '$.fault.cause'",
        "events INDEXED BY refusals USING (meeting_id) WHERE kind = 'refused' AND data ->> '$.task' != 'rating'",
    ),
    ("violations", "code", "violations USING (meeting_id)"),
];

pub(super) const SUPPORT: &str = "
    SELECT condition, them.seat AS voter, who.seat AS proposer,
           sum(vote = 'accept' OR coalesce(score, 0) >= 7) AS approvals, count(*) AS ballots
    FROM done CROSS JOIN proposals p USING (meeting_id)
    CROSS JOIN participants who ON who.meeting_id = p.meeting_id AND who.name = p.proposer
    CROSS JOIN votes v ON v.meeting_id = p.meeting_id AND v.proposal_id = p.proposal_id
    CROSS JOIN participants them ON them.meeting_id = p.meeting_id AND them.name = v.voter
    GROUP BY 1, 2, 3";

pub(super) const CONTEXT: &str = "
    SELECT condition, turn AS at, avg(input_tokens) AS mean, count(DISTINCT meeting) AS meetings
    FROM done CROSS JOIN model_calls USING (meeting_id) WHERE purpose = 'action' AND input_tokens > 0 GROUP BY 1, 2";

pub(super) const UTILITY: &str = "
    SELECT condition, number AS at, avg(least) AS mean, count(*) AS meetings
    FROM (SELECT condition, number, (SELECT min(utility) FROM utilities
                                     WHERE meeting_id = p.meeting_id AND proposal_id = p.proposal_id) AS least
          FROM done CROSS JOIN proposals p USING (meeting_id))
    WHERE least NOTNULL GROUP BY 1, 2";
