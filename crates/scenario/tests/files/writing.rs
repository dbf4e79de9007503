//! Several runs adding to one file of generated scenarios.

use serde_json::json;
use tourmeet_scenario::update_generated;

#[test]
fn writers_at_the_same_time_lose_no_scenario() {
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("scenarios.json");
    std::thread::scope(|threads| {
        for _ in 0..4 {
            threads.spawn(|| {
                for _ in 0..6 {
                    update_generated(path, |all| all.push(json!({"written_by": "a test"})))
                        .unwrap();
                }
            });
        }
    });
    assert_eq!(update_generated(path, |_| {}).unwrap().len(), 24);
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
}
