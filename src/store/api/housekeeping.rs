//! What falls due with time: expiry and retention. Any number of replicas may run these at once.
//!
//! A child shows its root's expiry, and goes only when that is deleted.

use sqlx::{Postgres, postgres::PgArguments, query::QueryScalar};
use uuid::Uuid;

use crate::{
    model::{InstanceId, Timestamp},
    store::{Db, Result},
};

/// How many rows one statement prunes, so that none holds its locks for long.
const BATCH: u32 = 5000;

impl Db {
    /// Instances that have had no warning, expire within a day, and are in the second half of their life.
    pub async fn instances_to_warn(
        &mut self,
        now: Timestamp,
        except: &[InstanceId],
    ) -> Result<Vec<InstanceId>> {
        // Seconds are compared, since subtracting an infinite time would fail the query for every instance.
        let query = sqlx::query_scalar(
            "SELECT id FROM instances
             WHERE deleted_at IS NULL AND expires_at <= $1 + interval '1 day' AND id <> ALL($2)
               AND extract(epoch FROM expires_at) + extract(epoch FROM created_at) <= 2 * extract(epoch FROM $1)
               AND warned_of_expiry IS DISTINCT FROM expires_at
               AND NOT deletion_protection AND phase <> 'Deleting' AND operation_id IS NOT NULL
               AND NOT EXISTS (SELECT FROM child_instances WHERE child = id)
             ORDER BY expires_at LIMIT 500",
        );
        self.instance_ids(query.bind(now).bind(uuids(except))).await
    }

    /// Returns false if the expiry has been warned of already, or has been moved to more than a day from `now`.
    pub async fn record_expiry_warning(&mut self, id: InstanceId, now: Timestamp) -> Result<bool> {
        let query = sqlx::query(
            "UPDATE instances SET warned_of_expiry = expires_at
             WHERE id = $1 AND expires_at <= $2 + interval '1 day' AND warned_of_expiry IS DISTINCT FROM expires_at",
        );
        Ok(query.bind(id.0).bind(now).execute(self.conn()).await?.rows_affected() == 1)
    }

    /// Instances past their expiry that have had a warning, and are not protected, on hold or referred to.
    pub async fn instances_to_expire(
        &mut self,
        now: Timestamp,
        except: &[InstanceId],
    ) -> Result<Vec<InstanceId>> {
        let query = sqlx::query_scalar(
            "SELECT id FROM instances
             WHERE deleted_at IS NULL AND expires_at <= $1 AND warned_of_expiry = expires_at AND id <> ALL($2)
               AND NOT deletion_protection AND hold IS NULL AND phase <> 'Deleting' AND operation_id IS NOT NULL
               AND NOT EXISTS (SELECT FROM child_instances WHERE child = id)
               AND NOT EXISTS (SELECT FROM instance_references WHERE used = id)
             ORDER BY expires_at LIMIT 500",
        );
        self.instance_ids(query.bind(now).bind(uuids(except))).await
    }

    async fn instance_ids(
        &mut self,
        query: QueryScalar<'_, Postgres, Uuid, PgArguments>,
    ) -> Result<Vec<InstanceId>> {
        Ok(query.fetch_all(self.conn()).await?.into_iter().map(InstanceId).collect())
    }

    /// Removes the events, ended operations and ended rollouts from before `cutoff`, and idempotency keys older than a day.
    /// It must not be part of a transaction.
    pub async fn prune(&mut self, cutoff: Timestamp) -> Result<()> {
        // Events go from the start of the feed only, so that what is left has no gap.
        const EVENTS: &str = "
            WITH pruned AS (
                UPDATE installation SET events_pruned_through = greatest(events_pruned_through, least(
                    events_pruned_through + $2,
                    (SELECT head FROM feed),
                    (SELECT position - 1 FROM events WHERE position IS NOT NULL AND time >= $1
                     ORDER BY position LIMIT 1)))
                RETURNING events_pruned_through
            )
            DELETE FROM events WHERE position <= (SELECT events_pruned_through FROM pruned)";
        // An instance's latest operation stays. It is looked at again when a later one ages, or the deletion does.
        const OPERATIONS: &str = "
            WITH mark AS (SELECT through FROM pruning WHERE history = 'operations' FOR UPDATE SKIP LOCKED),
            aged AS (
                SELECT id, instance_id, ended_at FROM operations
                WHERE ended_at > (TABLE mark) AND ended_at < $1 AND kind <> ''
                ORDER BY ended_at FETCH FIRST ($2) ROWS WITH TIES
            ), removed AS (
                DELETE FROM operations o
                WHERE id = ANY(ARRAY(
                        SELECT id FROM aged
                        UNION SELECT id FROM operations WHERE instance_id = ANY(ARRAY(SELECT instance_id FROM aged))))
                  AND ended_at < $1
                  AND id IS DISTINCT FROM (
                        SELECT CASE WHEN deleted_at IS NULL THEN operation_id END FROM instances WHERE id = o.instance_id)
            )
            UPDATE pruning SET through = (SELECT max(ended_at) FROM aged)
            WHERE history = 'operations' AND EXISTS (TABLE aged)";
        const OF_DELETED: &str = "
            WITH mark AS (SELECT through FROM pruning WHERE history = 'instances' FOR UPDATE SKIP LOCKED),
            aged AS (
                SELECT id, deleted_at FROM instances WHERE deleted_at > (TABLE mark) AND deleted_at < $1 AND name <> ''
                ORDER BY deleted_at FETCH FIRST ($2) ROWS WITH TIES
            ), removed_operations AS (
                DELETE FROM operations WHERE instance_id = ANY(ARRAY(SELECT id FROM aged)) AND ended_at < $1
            ), removed_revisions AS (
                DELETE FROM revisions WHERE instance_id = ANY(ARRAY(SELECT id FROM aged))
            )
            UPDATE pruning SET through = (SELECT max(deleted_at) FROM aged)
            WHERE history = 'instances' AND EXISTS (TABLE aged)";
        const ROLLOUTS: &str = "
            DELETE FROM rollouts WHERE id IN (SELECT id FROM rollouts WHERE ended_at < $1 LIMIT $2 FOR UPDATE SKIP LOCKED)";
        // Each goes on while it affects this many rows: a full batch, or the mark that it has moved.
        for (sql, least) in [(EVENTS, BATCH), (OPERATIONS, 1), (OF_DELETED, 1), (ROLLOUTS, BATCH)] {
            let batch = || sqlx::query(sql).bind(cutoff).bind(i64::from(BATCH));
            while batch().execute(self.conn()).await?.rows_affected() >= least.into() {}
        }
        sqlx::query("DELETE FROM idempotency_keys WHERE created_at < now() - interval '1 day'")
            .execute(self.conn())
            .await?;
        Ok(())
    }
}

fn uuids(ids: &[InstanceId]) -> Vec<Uuid> {
    ids.iter().map(|id| id.0).collect()
}
