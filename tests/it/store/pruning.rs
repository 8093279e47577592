//! Pruning looks only at what has aged since its last round, and still leaves nothing behind.

use sutler::store::{self, Store};

use super::open;
use crate::{
    api::fixtures::{postgres, request, saying, with_worker},
    support::Sutler,
};

/// Prunes all history up to now, and counts the operations and the revisions that are left.
async fn prune(store: &Store, sutler: &Sutler) -> (i64, i64) {
    store.connect().await.unwrap().prune(store::now()).await.unwrap();
    let left = sqlx::query_as("SELECT (SELECT count(*) FROM operations), (SELECT count(*) FROM revisions)");
    left.fetch_one(&mut postgres(sutler).await).await.unwrap()
}

#[tokio::test]
async fn an_operation_that_was_kept_as_the_latest_goes_with_its_successor_or_its_instance() {
    let sutler = with_worker().start().await;
    let (store, orders) = (open(&sutler.database_url).await, sutler.instance("dev", "orders"));
    orders.provision(request()).await;
    assert_eq!(prune(&store, &sutler).await, (1, 1));
    orders.provision(saying("bye")).await;
    assert_eq!(prune(&store, &sutler).await, (1, 2));
    orders.destroy().await;
    assert_eq!(prune(&store, &sutler).await, (0, 0));
}
