//! The total that several runs of one plan share.

use rust_decimal::Decimal;
use tourmeet_store::{Amount, SpendingFile, Store};

fn tokens(count: u64) -> Amount {
    (Decimal::ZERO, count)
}

/// Adds to the total and sets what this run holds. Returns the total before, and the others' holds.
fn spend(run: &SpendingFile, more: u64, held: u64) -> (u64, Vec<u64>) {
    let mut seen = (0, Vec::new());
    let change = |total: Amount, others: Vec<Amount>| {
        seen = (total.1, others.iter().map(|held| held.1).collect());
        (tokens(total.1 + more), tokens(held))
    };
    run.update(change).expect("a usable file");
    seen
}

#[tokio::test]
async fn runs_of_one_plan_see_each_others_spending_until_the_last_has_left() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(&folder.path().join("results.db")).await.unwrap();
    let [first, second, of_another_plan] =
        ["plan", "plan", "other"].map(|key| store.join_spending(key).unwrap());

    assert_eq!(spend(&first, 100, 30), (0, vec![0]));
    assert_eq!(spend(&second, 5, 0), (100, vec![30]));
    assert_eq!(spend(&of_another_plan, 0, 0), (0, vec![]));

    drop(first);
    assert_eq!(
        spend(&second, 0, 0),
        (105, vec![]),
        "what it spent counts, and what it held does not"
    );
    drop(second);
    assert_eq!(spend(&store.join_spending("plan").unwrap(), 0, 0), (0, vec![]));
}
