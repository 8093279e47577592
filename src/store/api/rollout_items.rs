//! The instances of rollouts. Items change only under their rollout's lock.

use std::collections::HashMap;

use itertools::Itertools;
use sqlx::{Row, postgres::PgRow};
use uuid::Uuid;

use super::{InstanceFilter, Sql, Visibility, push_limit};
use crate::{
    model::{
        InstanceId, OperationId, OperationStatus, Phase, ProjectId, RolloutId,
        rollout::{Item, ItemGroup, ItemObservation, ItemOutcome, RolloutCounts, SelectedInstance},
    },
    store::{Db, Result, json, parsed},
};

/// What [`selected_from`] reads, of `instances i`.
const INSTANCE_COLUMNS: &str = "
    i.id, i.project_id, i.project, i.environment, i.name, i.version,
    EXISTS (SELECT FROM child_instances WHERE child = i.id) AS is_child,
    (i.deleted_at IS NOT NULL OR i.phase = 'Deleting') AS is_gone";

/// Which of a rollout's items to read.
#[derive(Debug, Clone, Copy)]
pub enum Items {
    All,
    /// Those whose outcome may change without a step of the rollout.
    Watched,
    /// The one whose turn is next.
    Next,
}

impl Db {
    /// Returns one more than `limit`, if there are as many.
    pub async fn select_instances(
        &mut self,
        visibility: Visibility<'_>,
        filter: &InstanceFilter,
        limit: u32,
    ) -> Result<Vec<SelectedInstance>> {
        let mut sql = Sql::new(format!("SELECT {INSTANCE_COLUMNS} FROM "));
        filter.push(&mut sql, "");
        sql.push(" AND ");
        visibility.push_condition(&mut sql, "i.project_id", "i.environment");
        push_limit(&mut sql, limit);
        sql.build().fetch_all(self.conn()).await?.iter().map(selected_from).collect()
    }

    /// One of these instances that a rollout has yet to finish with, and that rollout.
    pub async fn rollout_in_progress(
        &mut self,
        instances: &[InstanceId],
    ) -> Result<Option<(InstanceId, RolloutId)>> {
        let query = sqlx::query_as(
            "SELECT instance_id, id FROM rollout_items JOIN rollouts ON id = rollout_id
             WHERE instance_id = ANY($1) AND state IN ('Pending', 'AwaitingApproval', 'Updating') AND ended_at IS NULL
             LIMIT 1",
        );
        let query = query.bind(instances.iter().map(|id| id.0).collect_vec());
        let found: Option<(Uuid, Uuid)> = query.fetch_optional(self.conn()).await?;
        Ok(found.map(|(instance, rollout)| (InstanceId(instance), RolloutId(rollout))))
    }

    /// Whether a rollback made the instance's `generation` in order to undo the generation `undone`.
    pub async fn is_rollback_of(
        &mut self,
        instance: InstanceId,
        generation: i64,
        undone: i64,
    ) -> Result<bool> {
        let query = sqlx::query_scalar(
            "SELECT EXISTS (SELECT FROM rollout_items WHERE instance_id = $1 AND generation = $2 AND undoes = $3)",
        );
        Ok(query.bind(instance.0).bind(generation).bind(undone).fetch_one(self.conn()).await?)
    }

    /// For items that have not had their turn.
    pub async fn insert_rollout_items(&mut self, rollout: RolloutId, items: &[Item]) -> Result<()> {
        sqlx::query(
            "INSERT INTO rollout_items (
                 rollout_id, position, instance_id, project_id, environment, undoes, state, reason, message)
             SELECT $1, * FROM unnest(
                 $2::integer[], $3::uuid[], $4::uuid[], $5::text[], $6::bigint[], $7::text[], $8::text[], $9::text[])",
        )
        .bind(rollout.0)
        .bind(column(items, |item| item.position))
        .bind(column(items, |item| item.instance.id.0))
        .bind(column(items, |item| item.instance.project_id.0))
        .bind(column(items, |item| item.instance.environment.to_string()))
        .bind(column(items, |item| item.undoes))
        .bind(column(items, |item| item.outcome.state.to_string()))
        .bind(column(items, |item| item.outcome.reason.clone()))
        .bind(column(items, |item| item.outcome.message.clone()))
        .execute(self.conn())
        .await?;
        Ok(())
    }

    pub async fn save_rollout_items(&mut self, rollout: RolloutId, items: &[Item]) -> Result<()> {
        if items.is_empty() {
            return Ok(());
        }
        sqlx::query(
            "UPDATE rollout_items t
             SET (state, reason, message, is_excused, batch, operation_id, generation)
               = (n.state, n.reason, n.message, n.is_excused, n.batch, n.operation_id, n.generation)
             FROM unnest($2::integer[], $3::text[], $4::text[], $5::text[], $6::boolean[], $7::integer[], $8::uuid[],
                         $9::bigint[]) AS n (place, state, reason, message, is_excused, batch, operation_id, generation)
             WHERE rollout_id = $1 AND t.position = n.place",
        )
        .bind(rollout.0)
        .bind(column(items, |item| item.position))
        .bind(column(items, |item| item.outcome.state.to_string()))
        .bind(column(items, |item| item.outcome.reason.clone()))
        .bind(column(items, |item| item.outcome.message.clone()))
        .bind(column(items, |item| item.is_excused))
        .bind(column(items, |item| item.batch))
        .bind(column(items, |item| item.operation.map(|id| id.0)))
        .bind(column(items, |item| item.generation))
        .execute(self.conn())
        .await?;
        Ok(())
    }

    /// The items as they were last stored, in the order of their turns, each with how its instance stands now.
    pub async fn rollout_items(
        &mut self,
        rollout: RolloutId,
        which: Items,
    ) -> Result<Vec<(Item, ItemObservation)>> {
        let rest = match which {
            Items::All => "ORDER BY t.position",
            Items::Watched => "AND t.operation_id IS NOT NULL AND t.state NOT IN ('Succeeded', 'Skipped')",
            Items::Next => "AND t.state = 'Pending' ORDER BY t.position LIMIT 1",
        };
        let mut sql = Sql::new(format!(
            "SELECT {INSTANCE_COLUMNS},
                    t.position, t.undoes, t.state, t.reason, t.message, t.is_excused, t.batch, t.operation_id,
                    t.generation, o.status AS operation_status, o.generation AS operation_generation,
                    CASE WHEN i.generation = coalesce(t.generation, o.generation)
                         THEN (SELECT error FROM operations WHERE id = i.operation_id) ELSE o.error END AS error,
                    i.generation AS instance_generation, i.ready_generation, i.phase, i.message AS instance_message,
                    i.hold
             FROM rollout_items t JOIN instances i ON i.id = t.instance_id
             LEFT JOIN operations o ON o.id = t.operation_id WHERE t.rollout_id = "
        ));
        sql.push_bind(rollout.0).push(" ").push(rest);
        let rows = sql.build().fetch_all(self.conn()).await?;
        rows.iter().map(|row| Ok((item_from(row)?, observation_from(row)?))).collect()
    }

    pub async fn rollout_item_groups(&mut self, rollout: RolloutId) -> Result<Vec<ItemGroup>> {
        let query = sqlx::query(
            "SELECT state, batch, is_excused, count(*) FROM rollout_items WHERE rollout_id = $1 GROUP BY 1, 2, 3",
        );
        let group = |row: &PgRow| -> Result<ItemGroup> {
            Ok(ItemGroup {
                state: parsed(row, "state")?,
                batch: row.try_get("batch")?,
                is_excused: row.try_get("is_excused")?,
                count: count_from(row)?,
            })
        };
        query.bind(rollout.0).fetch_all(self.conn()).await?.iter().map(group).collect()
    }

    /// Counts the visible items of each rollout.
    pub async fn rollout_counts(
        &mut self,
        visibility: Visibility<'_>,
        rollouts: &[RolloutId],
    ) -> Result<HashMap<RolloutId, RolloutCounts>> {
        let mut sql =
            Sql::new("SELECT rollout_id, state, count(*) FROM rollout_items t WHERE rollout_id = ANY(");
        sql.push_bind(rollouts.iter().map(|id| id.0).collect_vec()).push(") AND ");
        visibility.push_condition(&mut sql, "t.project_id", "t.environment");
        sql.push(" GROUP BY 1, 2");
        let mut counts = HashMap::<_, RolloutCounts>::new();
        for row in sql.build().fetch_all(self.conn()).await? {
            let of_rollout = counts.entry(RolloutId(row.try_get("rollout_id")?)).or_default();
            of_rollout.record(parsed(&row, "state")?, count_from(&row)?);
        }
        Ok(counts)
    }

    /// The status of each change to an instance that has not ended. It locks nothing.
    pub async fn open_operation_statuses(&mut self, instance: InstanceId) -> Result<Vec<OperationStatus>> {
        let query = sqlx::query(
            "SELECT status FROM operations WHERE instance_id = $1 AND kind <> 'plan' AND ended_at IS NULL",
        );
        query.bind(instance.0).fetch_all(self.conn()).await?.iter().map(|row| parsed(row, "status")).collect()
    }
}

fn column<T>(items: &[Item], field: impl Fn(&Item) -> T) -> Vec<T> {
    items.iter().map(field).collect()
}

fn count_from(row: &PgRow) -> Result<u32> {
    Ok(row.try_get::<i64, _>("count")?.try_into().unwrap_or(u32::MAX))
}

fn selected_from(row: &PgRow) -> Result<SelectedInstance> {
    Ok(SelectedInstance {
        id: InstanceId(row.try_get("id")?),
        project_id: ProjectId(row.try_get("project_id")?),
        project: parsed(row, "project")?,
        environment: parsed(row, "environment")?,
        name: parsed(row, "name")?,
        version: row.try_get("version")?,
        is_child: row.try_get("is_child")?,
        is_gone: row.try_get("is_gone")?,
    })
}

fn item_from(row: &PgRow) -> Result<Item> {
    Ok(Item {
        position: row.try_get("position")?,
        instance: selected_from(row)?,
        undoes: row.try_get("undoes")?,
        outcome: ItemOutcome {
            state: parsed(row, "state")?,
            reason: row.try_get("reason")?,
            message: row.try_get("message")?,
        },
        is_excused: row.try_get("is_excused")?,
        batch: row.try_get("batch")?,
        operation: row.try_get::<Option<Uuid>, _>("operation_id")?.map(OperationId),
        generation: row.try_get("generation")?,
    })
}

/// What cannot be read of one instance must not make its whole rollout unreadable.
fn observation_from(row: &PgRow) -> Result<ItemObservation> {
    Ok(ItemObservation {
        operation_status: parsed(row, "operation_status").ok(),
        operation_generation: row.try_get("operation_generation")?,
        error: json(row, "error").unwrap_or_default(),
        generation: row.try_get("instance_generation")?,
        ready_generation: row.try_get("ready_generation")?,
        phase: parsed(row, "phase").unwrap_or(Phase::Failed),
        message: row.try_get("instance_message")?,
        hold: row.try_get("hold")?,
    })
}
