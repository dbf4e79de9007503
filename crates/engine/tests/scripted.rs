//! Whole meetings from a script, one point of the protocol in each.

mod support;

use std::time::Duration;

use support::{Spend, drive, meeting, members};
use tourmeet_core::{Action, Body, Cause, Event, Fault, Reply, SeatId, TaskKind, TranscriptOrder};
use tourmeet_engine::{Need, NotAsked, Protocol, Rules};

fn protocol(settings: &str) -> Protocol {
    serde_json::from_str(&format!("{{{settings}}}")).expect("valid settings")
}

/// `50` is a proposal of 50, `#7` a score, `?B` a question, `>B` an invitation, `=2` a pick, `!` a
/// bad reply.
fn reply(word: &str) -> Reply<Spend> {
    let seat = || SeatId::from_index(usize::from(word.as_bytes()[1] - b'A'));
    let action = match word {
        "!" => return Reply::Invalid(Fault::new(Cause::Malformed, "Not JSON.")),
        "answer" => return Reply::Answer("Yes.".into()),
        "propose" => Action::Propose,
        "yes" => Action::Accept,
        "no" => Action::Reject,
        "sat" => Action::Satisfied,
        "pass" => Action::Pass,
        "reflect" => Action::Reflect,
        "search" => Action::Search { query: "lunch".into() },
        _ if word.starts_with('=') => {
            return Reply::Pick(word[1..].parse().expect("a number"), String::new());
        }
        _ if word.starts_with('>') => return Reply::Invite(seat(), String::new()),
        _ if word.starts_with('?') => Action::Ask { target: seat() },
        _ if word.starts_with('#') => Action::Score { score: word[1..].parse().expect("a score") },
        _ => return Reply::Propose(Spend(word.parse().expect("a known word"))),
    };
    Reply::Act(action, "Well.".into())
}

fn describe(event: &Event<Spend>) -> Option<String> {
    let name = |seat: &SeatId| char::from(b'A' + seat.index() as u8);
    Some(match &event.body {
        Body::Acted { seat, action, .. } => format!("{}:{}", name(seat), action.kind()),
        Body::Answered { seat, .. } => format!("{}:answer", name(seat)),
        Body::Invited { by, chosen, fallback: false, .. } => {
            format!("{}>{}", name(by), name(chosen))
        }
        Body::Invited { chosen, .. } => format!("wait>{}", name(chosen)),
        Body::Refused { fault, .. } => format!("({})", fault.cause),
        Body::Failed { seat, .. } => format!("{}:failed", name(seat)),
        Body::VoteClosed { adopted, .. } => if *adopted { "ADOPTED" } else { "REJECTED" }.into(),
        Body::Deadlock { remedy, .. } => format!("[{remedy}]"),
        Body::ChangeOffered { .. } => "[change]".into(),
        Body::Arbitrated { number, .. } => format!("={number}"),
        Body::Ended { reason } => format!("{reason}@{}", event.turn),
        _ => return None,
    })
}

/// A facilitates.
#[track_caller]
fn check(people: usize, settings: &str, script: &str, expected: &str) {
    let mut words = script.split_whitespace();
    let meeting = meeting(&protocol(settings), &members(people, 0), 0);
    let log = drive(meeting, Vec::new(), |_, _| 0, |_, _| words.next().map(reply));
    let told: Vec<String> = log.iter().filter_map(describe).collect();
    assert_eq!(told, expected.split_whitespace().collect::<Vec<_>>());
}

#[test]
fn three_people_need_six_turns_and_the_proposer_counts() {
    check(
        3,
        "",
        "propose 50 yes no sat sat sat",
        "A:propose B:accept C:reject ADOPTED B:satisfied C:satisfied A:satisfied consensus@6",
    );
    let others_only =
        r#""voting_rule": {"name": "majority", "options": {"proposer_counts": "no"}}"#;
    check(3, others_only, "propose 50 yes no", "A:propose B:accept C:reject REJECTED");
}

#[test]
fn an_invalid_reply_is_asked_for_again_and_then_the_turn_is_spent() {
    check(
        2,
        "",
        "sat pass propose 101 ! 150 101 propose 50 yes propose 50 60",
        "(illegal_action) (illegal_action) A:propose (constraint) (malformed) (constraint)
         (constraint) A:failed B:propose A:accept ADOPTED A:propose (same_plan)",
    );
}

#[test]
fn the_last_step_must_end_the_turn_and_a_failed_answer_does_not() {
    check(
        2,
        r#""max_retries": 1"#,
        "?A ?B ! ! search reflect propose 50 ?A answer no",
        "(illegal_action) A:ask (malformed) (malformed) B:failed A:search (illegal_action)
         A:propose B:ask A:answer B:reject REJECTED",
    );
}

#[test]
fn a_pass_resets_the_streak_and_enough_of_them_stall() {
    check(
        2,
        r#""volunteer_mode": true, "max_retries": 0"#,
        "propose 50 yes sat pass sat pass ! pass pass",
        "A:propose B:accept ADOPTED B:satisfied A:pass B:satisfied A:pass (malformed) B:failed
         A:pass B:pass stalled@9",
    );
}

#[test]
fn nobody_counts_twice_under_an_unbalanced_rule() {
    check(
        3,
        r#""turn_rule": {"name": "inviting"}, "balanced_turns": false"#,
        "propose 50 yes yes >B sat >A sat >B sat >B >C sat",
        "A:propose B:accept C:accept ADOPTED A>B B:satisfied B>A A:satisfied A>B B:satisfied
         (illegal_action) B>C C:satisfied consensus@7",
    );
}

#[test]
fn a_failed_invitation_goes_to_the_longest_wait_and_one_candidate_needs_no_call() {
    check(
        3,
        r#""turn_rule": {"name": "inviting"}, "volunteer_mode": true, "max_retries": 0"#,
        "pass >C pass pass ! pass",
        "A:pass A>C C:pass B:pass (malformed) B:failed wait>A A:pass",
    );
}

#[test]
fn a_facilitator_speaks_between_attendees_and_votes_last() {
    check(
        4,
        r#""turn_rule": {"name": "facilitating"}, "vote_turn_rule": {"name": "facilitating"}"#,
        "propose 10 >D no >B no no >C propose 50 >D yes yes yes sat >B sat pass sat pass >C sat",
        "A:propose A>D D:reject A>B B:reject C:reject REJECTED A>C C:propose A>D D:accept B:accept
         A:accept ADOPTED A:satisfied A>B B:satisfied A:pass D:satisfied A:pass A>C C:satisfied
         consensus@14",
    );
}

#[test]
fn a_decider_votes_alone_and_not_on_their_own_plan() {
    check(
        3,
        r#""voting_rule": {"name": "Single Decider", "options": {"single_decider": "b"}}"#,
        "propose 10 no propose 20 propose 30 yes",
        "A:propose B:reject REJECTED B:propose ADOPTED C:propose B:accept ADOPTED",
    );
}

#[test]
fn plans_are_compared_over_those_who_scored_both() {
    check(
        3,
        r#""voting_rule": {"name": "most_pleasure"}, "max_retries": 0"#,
        "propose 10 ! ! #9  propose 20 ! #5 #5  propose 30 #4 #5 #10  propose 40 #5 #1 #5",
        "A:propose (malformed) B:failed (malformed) C:failed A:score REJECTED
         B:propose (malformed) C:failed A:score B:score ADOPTED
         C:propose A:score B:score C:score REJECTED A:propose B:score C:score A:score ADOPTED",
    );
}

#[test]
fn limits_wait_for_a_vote_to_finish() {
    let vote = "A:propose B:accept C:reject ADOPTED";
    let script = "propose 50 yes no sat sat";
    check(3, r#""max_turns": 2"#, script, &format!("{vote} max_turns@3"));
    check(3, r#""time_limit": 2"#, script, &format!("{vote} time_limit@3"));
    check(3, r#""end_on_adoption": true"#, script, &format!("{vote} adopted@3"));
    check(3, r#""max_rounds": 1"#, script, &format!("{vote} B:satisfied C:satisfied max_rounds@5"));
    check(2, r#""end_on_adoption": true"#, script, "A:propose B:accept ADOPTED consensus@2");
}

#[test]
fn parallel_voters_see_only_their_own_steps_and_are_read_in_seat_order() {
    let meeting =
        meeting(&protocol(r#""vote_turn_rule": {"name": "parallel"}"#), &members(3, 0), 0);
    let mut words = "propose 50 ?B answer no reflect yes".split(' ');
    let mut seen = Vec::new();
    let last = |needs: usize, _| needs.saturating_sub(1);
    let log = drive(meeting, Vec::new(), last, |_, view| {
        seen.push(view.events().filter_map(describe).collect::<Vec<_>>().join(" "));
        words.next().map(reply)
    });
    assert_eq!(seen[3], "A:propose C:ask", "B answers from the opening and the question");
    assert_eq!(seen[6], "A:propose B:reflect", "B votes without knowing C's ballot");
    assert_eq!(seen[7], "A:propose B:reflect B:accept C:ask B:answer C:reject ADOPTED");

    let (mut order, mut transcript) = (TranscriptOrder::default(), Vec::new());
    log.into_iter().for_each(|event| order.push(event, &mut transcript));
    assert_eq!(transcript.iter().filter_map(describe).collect::<Vec<_>>().join(" "), seen[7]);
}

#[test]
fn search_results_and_private_reflection_stay_with_their_seat() {
    let meeting = meeting(&protocol(r#""private_reflection": true"#), &members(2, 0), 0);
    let mut words = "search reflect propose 50".split(' ');
    let mut seen = Vec::new();
    drive(
        meeting,
        Vec::new(),
        |_, _| 0,
        |request, view| {
            let kinds: Vec<&str> = view.events().map(|event| event.body.kind()).collect();
            seen.push((request.task.kind(), kinds.join(" ")));
            words.next().map(reply)
        },
    );
    assert_eq!(seen[3], (TaskKind::Proposal, "turn_started acted searched acted acted".into()));
    assert_eq!(seen[4].1, "turn_started acted vote_opened turn_started");
}

#[test]
fn a_reply_sent_twice_changes_nothing() {
    let mut meeting = meeting(&Protocol::default(), &members(2, 0), 0);
    meeting.advance(Duration::ZERO);
    let Need::Reply(request) = meeting.needs().remove(0) else { panic!("no request") };
    meeting.submit(&request, reply("reflect")).unwrap();
    let needs = meeting.needs();
    assert_eq!(meeting.submit(&request, reply("propose")), Err(NotAsked));
    assert_eq!(meeting.needs(), needs);
}

#[test]
fn bad_settings_are_reported_together() {
    let settings = r#""turn_rule": {"name": "parallel"}, "vote_turn_rule": {"name": "facilitating"},
        "end_on_adoption": true, "max_turns": null,
        "voting_rule": {"name": "least-misery", "options": {"single_decider": "Zoe"}}"#;
    let problems = Rules::new(protocol(settings), members(2, 9)).err().unwrap();
    let keys: Vec<&str> = problems.iter().map(|problem| problem.key.as_str()).collect();
    assert_eq!(
        keys,
        ["turn_rule", "vote_turn_rule", "single_decider", "end_on_adoption", "max_turns"]
    );
}

#[test]
fn near_copies_bring_each_remedy_in_turn_and_nobody_is_counted_in_for_the_mediator() {
    check(
        2,
        r#""deadlock_detection": true, "deadlock_window": 2, "end_on_adoption": true"#,
        "propose 50 no propose 51 no propose 50 no propose 52 no propose 50 no yes yes",
        "A:propose B:reject REJECTED B:propose A:reject REJECTED A:propose B:reject REJECTED [note]
         B:propose A:reject REJECTED [focus] A:propose B:reject REJECTED [compromise]
         A:accept B:accept ADOPTED consensus@12",
    );
    let copies = "propose 50 no ".repeat(4);
    check(2, "", &copies, &"A:propose B:reject REJECTED B:propose A:reject REJECTED ".repeat(2));
}

#[test]
fn one_stubborn_seat_is_a_deadlock_and_an_invalid_compromise_gets_no_vote() {
    let round = "A:propose B:reject REJECTED";
    check(
        2,
        r#""deadlock_detection": true, "deadlock_window": 2"#,
        &[10, 30, 50, 70, 20].map(|other| format!("propose 100 no propose {other} no ")).concat(),
        &["", "", "[note]", "[focus]", "[compromise]"]
            .map(|remedy| format!("{round} {remedy} B:propose A:reject REJECTED "))
            .concat(),
    );
}

#[test]
fn arbitration_takes_a_proposal_with_no_veto_and_is_never_consensus() {
    let (script, told) = (
        "propose 60 no propose 97 no propose 40 no",
        "A:propose B:reject REJECTED B:propose A:reject REJECTED A:propose B:reject REJECTED",
    );
    check(
        2,
        r#""arbitration": "welfare", "max_turns": 6"#,
        script,
        &format!("{told} =1 arbitrated@6"),
    );
    let settings = r#""arbitration": "facilitator", "max_turns": 6, "max_retries": 1"#;
    check(
        2,
        settings,
        &format!("{script} =2 =3"),
        &format!("{told} (illegal_action) =3 arbitrated@6"),
    );
    check(
        2,
        settings,
        &format!("{script} ! !"),
        &format!("{told} (malformed) (malformed) A:failed max_turns@6"),
    );
    check(
        2,
        r#""arbitration": "welfare", "max_turns": 2"#,
        "propose 13 no",
        "A:propose B:reject REJECTED max_turns@2",
    );
}

#[test]
fn under_least_conceded_whoever_has_moved_least_is_next() {
    check(
        3,
        r#""turn_rule": {"name": "least_conceded"}, "voting_rule": {"name": "unanimous"}"#,
        "propose 50 no no propose 55 no yes propose 58 no no propose 70",
        "A:propose B:reject C:reject REJECTED B:propose C:reject A:accept REJECTED
         C:propose A:reject B:reject REJECTED B:propose",
    );
}

#[test]
fn average_without_misery_takes_the_better_mean_unless_a_score_is_under_the_floor() {
    check(
        2,
        r#""voting_rule": {"name": "average_without_misery"}"#,
        "propose 10 #6 #6 propose 20 #10 #4 propose 30 #5 #8",
        "A:propose B:score A:score ADOPTED B:propose A:score B:score REJECTED
         A:propose B:score A:score ADOPTED",
    );
}

#[test]
fn nash_takes_the_better_product_and_not_the_better_sum() {
    check(
        2,
        r#""voting_rule": {"name": "nash"}"#,
        "propose 10 #4 #4 propose 20 #10 #1 propose 30 #2 #8",
        "A:propose B:score A:score ADOPTED B:propose A:score B:score REJECTED
         A:propose B:score A:score ADOPTED",
    );
}

#[test]
fn a_quota_counts_the_proposer_and_needs_every_veto_holder() {
    check(
        4,
        r#""voting_rule": {"name": "quota", "options": {"needed": "3", "veto_holders": "A, D"}}"#,
        "propose 50 yes yes no propose 51 no yes no propose 52 yes yes no",
        "A:propose B:accept C:accept D:reject REJECTED B:propose C:reject D:accept A:reject REJECTED
         C:propose D:accept A:accept B:reject ADOPTED",
    );
}

#[test]
fn a_change_to_an_agreement_needs_everyone_even_where_a_majority_adopted_it() {
    check(
        3,
        r#""improve_agreement": true, "end_on_adoption": true, "max_retries": 0"#,
        "propose 50 yes no  yes yes no  yes ! yes  yes yes yes",
        "A:propose B:accept C:reject ADOPTED [change] A:accept B:accept C:reject REJECTED
         [change] A:accept (malformed) B:failed C:accept REJECTED
         [change] A:accept B:accept C:accept ADOPTED adopted@12",
    );
}

#[test]
fn an_invalid_change_gets_no_vote_and_a_limit_keeps_the_agreement() {
    let settings = r#""improve_agreement": true, "end_on_adoption": true"#;
    check(2, settings, "propose 100 yes", "A:propose B:accept ADOPTED consensus@2");
    check(
        2,
        &format!(r#"{settings}, "max_turns": 3"#),
        "propose 50 yes no no",
        "A:propose B:accept ADOPTED [change] A:reject B:reject REJECTED consensus@4",
    );
}
