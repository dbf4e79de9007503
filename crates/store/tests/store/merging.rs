//! Copying a shard into another database.

use tourmeet_store::{ShardRow, Store};

use crate::database::{Database, claim};

#[tokio::test]
async fn columns_are_copied_by_name_whatever_their_order_in_the_shard() {
    let shard = Database::new();
    let store = shard.open().await;
    let row = ShardRow { plan: "p".into(), shard: 0, shards: 1, meetings: 1 };
    store.begin_shard(&row).await.unwrap();
    claim(&store, "a1").await.unwrap().release().await;
    store.close().await.unwrap();
    let move_title_to_the_end = "ALTER TABLE meetings DROP COLUMN title;
                                 ALTER TABLE meetings ADD COLUMN title TEXT DEFAULT 'Moved'";
    shard.sql(move_title_to_the_end).await;

    let target = Database::new();
    let shards = [shard.path.clone()];
    let (_, merged) = Store::merge(&shards, &target.path, None).await.unwrap();
    assert_eq!(merged[0].copied, 1);
    let copied = "SELECT title, seed, definition FROM meetings JOIN setups USING (setup_id)";
    assert_eq!(target.sql(copied).await, "Moved|0|{}");
}
