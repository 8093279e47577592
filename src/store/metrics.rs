//! The counts that a Prometheus scrape reads from the database.

use strum::IntoEnumIterator;

use super::{Db, Result};
use crate::{
    model::{
        OperationStatus, Phase,
        rollout::{RolloutState, RolloutStatus},
    },
    telemetry::metrics::DatabaseMetrics,
};

impl Db {
    /// Sums up the rows that changes to instances have added to their counts, once those are more than a few.
    pub async fn fold_instance_counts(&mut self) -> Result<()> {
        sqlx::query(
            "WITH folded AS (DELETE FROM instance_counts WHERE (SELECT count(*) FROM instance_counts) > 100 RETURNING *)
             INSERT INTO instance_counts
             SELECT phase, sum(instances), sum(stale), sum(held) FROM folded GROUP BY phase",
        )
        .execute(self.conn())
        .await?;
        Ok(())
    }

    /// Every phase and open status is listed, also at zero, so that no series comes and goes.
    pub async fn database_metrics(&mut self, webhooks: &[String]) -> Result<DatabaseMetrics> {
        let (queue_depth, queue_age_seconds) = sqlx::query_as(
            "SELECT count(*), coalesce(extract(epoch FROM now() - min(run_at)), 0)::bigint
             FROM queue WHERE run_at <= now() AND kind <> ''",
        )
        .fetch_one(self.conn())
        .await?;
        let instances: Vec<(String, i64, i64, i64)> = sqlx::query_as(
            "SELECT phase, coalesce(sum(instances), 0)::bigint, coalesce(sum(stale), 0)::bigint,
                    coalesce(sum(held), 0)::bigint
             FROM unnest($1::text[]) AS listed (phase) LEFT JOIN instance_counts USING (phase) GROUP BY phase",
        )
        .bind(Phase::iter().map(<&str>::from).collect::<Vec<_>>())
        .fetch_all(self.conn())
        .await?;
        let drifted_instances =
            sqlx::query_scalar("SELECT count(*) FROM instance_drift").fetch_one(self.conn()).await?;
        let open = [OperationStatus::AwaitingApproval, OperationStatus::Queued, OperationStatus::Running];
        let operations_by_status = sqlx::query_as(
            "SELECT status, count(id) FROM unnest($1::text[]) AS listed (status)
             LEFT JOIN (SELECT id, status FROM operations WHERE ended_at IS NULL) unended USING (status) GROUP BY status",
        )
        .bind(open.map(<&str>::from))
        .fetch_all(self.conn())
        .await?;
        let rollouts_by_status = sqlx::query_as(
            "SELECT listed.status, count(id) FROM unnest($1::text[]) AS listed (status)
             LEFT JOIN rollouts ON rollouts.status = listed.status AND ended_at IS NULL GROUP BY listed.status",
        )
        .bind([RolloutStatus::Running, RolloutStatus::Paused].map(<&str>::from))
        .fetch_all(self.conn())
        .await?;
        let rollout_instances_by_state = sqlx::query_as(
            "SELECT state, count(id) FROM unnest($1::text[]) AS listed (state)
             LEFT JOIN (SELECT id, state FROM rollouts JOIN rollout_items ON rollout_id = id WHERE ended_at IS NULL) items
             USING (state) GROUP BY state",
        )
        .bind(RolloutState::iter().map(<&str>::from).collect::<Vec<_>>())
        .fetch_all(self.conn())
        .await?;
        let backlog_by_webhook = sqlx::query_as(
            "SELECT webhook, greatest((SELECT max(position) FROM events) - position, 0)
             FROM webhook_cursors WHERE webhook = ANY($1)",
        )
        .bind(webhooks)
        .fetch_all(self.conn())
        .await?;
        let set_aside_by_webhook = sqlx::query_as(
            "SELECT webhook, count(position) FROM unnest($1::text[]) AS listed (webhook)
             LEFT JOIN webhook_set_aside USING (webhook) GROUP BY webhook",
        )
        .bind(webhooks)
        .fetch_all(self.conn())
        .await?;
        Ok(DatabaseMetrics {
            queue_depth,
            queue_age_seconds,
            stale_instances: instances.iter().map(|(_, _, stale, _)| stale).sum(),
            held_instances: instances.iter().map(|(_, _, _, held)| held).sum(),
            instances_by_phase: instances.into_iter().map(|(phase, count, ..)| (phase, count)).collect(),
            drifted_instances,
            operations_by_status,
            rollouts_by_status,
            rollout_instances_by_state,
            backlog_by_webhook,
            set_aside_by_webhook,
        })
    }
}
