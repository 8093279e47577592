//! A scrape reads running totals, which must stay what counting the instances would give.

use super::open;
use crate::api::fixtures::{api_only, postgres, request};

#[tokio::test]
async fn the_totals_follow_every_change_and_survive_being_folded() {
    let sutler = api_only().start().await;
    for name in ["held", "stale", "stopped", "deleted"] {
        sutler.instance("dev", name).put(request()).await.assert(201);
    }
    let mut database = postgres(&sutler).await;
    let churn = "UPDATE instances SET phase = 'Failed'; UPDATE instances SET phase = 'Ready';".repeat(10);
    let changes = "UPDATE instances SET hold = 'for now', phase = 'Failed' WHERE name = 'held';
                   UPDATE instances SET stale = true WHERE name LIKE 'st%';
                   UPDATE instances SET message = 'cluster: Stopped: it is night' WHERE name = 'stopped';
                   UPDATE instances SET deleted_at = now() WHERE name = 'deleted'";
    sqlx::raw_sql(sqlx::AssertSqlSafe(churn + changes)).execute(&mut database).await.unwrap();

    let mut db = open(&sutler.database_url).await.connect().await.unwrap();
    for _ in 0..2 {
        let mut metrics = db.database_metrics(&[]).await.unwrap();
        metrics.instances_by_phase.retain(|(_, count)| *count != 0);
        metrics.instances_by_phase.sort();
        assert_eq!(metrics.instances_by_phase, [("Failed".to_owned(), 1), ("Ready".to_owned(), 2)]);
        assert_eq!((metrics.stale_instances, metrics.held_instances), (1, 1));
        db.fold_instance_counts().await.unwrap();
    }
    let rows = sqlx::query_scalar::<_, i64>("SELECT count(*) FROM instance_counts");
    assert_eq!(rows.fetch_one(&mut database).await.unwrap(), 3, "one row for each phase that was ever had");
}
