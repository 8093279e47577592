//! Instances as callers read them.

use serde::{Deserialize, Serialize};
use sqlx::{Row, postgres::PgRow, types::Json};
use uuid::Uuid;

use super::{Audience, Slice, Sql, push_equals, push_limit};
use crate::{
    model::{Identity, Instance, InstanceId, Name, OperationId, Phase, StringMap},
    store::{Db, Result, instances::instance_from},
};

/// Every column but `resources` and `values`, which are large and which a list does not show.
const COLUMNS: &str = r#"id, project_id, project, environment, name, suffix, tags, placement, blueprint, variant,
    variant_reason, generation, version, parameters, labels, '{}'::json AS "values", deletion_protection,
    expires_at, resource_version, operation_id, hold, phase, observed_generation, ready_generation, message,
    stale, outputs, secret_outputs, secrets_version, created_at, updated_at, deleted_at,
    ARRAY(SELECT u.name::text FROM instance_references r JOIN instances u ON u.id = r.used_by
          WHERE r.used = i.id ORDER BY u.name) AS used_by,
    CASE WHEN operation_id IS NULL THEN
        (SELECT o.id FROM operations o WHERE o.instance_id = i.id AND o.status = 'AwaitingApproval' LIMIT 1)
    END AS proposed_by"#;

/// An instance without its `values`, with what other tables say of it.
#[derive(Debug)]
pub struct Shown {
    pub instance: Instance,
    pub used_by: Vec<String>,
    /// The proposal to create it, while that awaits approval.
    pub proposed_by: Option<OperationId>,
}

/// Where an instance is, and so its place in a list.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct InstanceKey {
    pub project: Name,
    pub environment: Name,
    pub name: Name,
}

impl InstanceKey {
    pub fn of(instance: &Instance) -> Self {
        let Identity { project, environment, name, .. } = instance.identity.clone();
        Self { project, environment, name }
    }
}

#[derive(Debug, Default)]
pub struct InstanceFilter {
    pub project: Option<String>,
    pub environment: Option<String>,
    pub blueprint: Option<String>,
    pub version: Option<String>,
    pub phase: Option<Phase>,
    /// Labels that it must have, each with any value if None.
    pub labels: Vec<(String, Option<String>)>,
}

#[derive(Debug)]
pub struct InstancePage {
    /// Without their resources.
    pub instances: Slice<Shown>,
    /// The instances reflect every event up to this position.
    pub feed_head: i64,
    /// They also reflect events that have no position yet.
    pub feed_behind: bool,
}

impl Db {
    pub async fn show_instance(&mut self, audience: Audience<'_>, id: InstanceId) -> Result<Option<Shown>> {
        let mut sql = select_visible(audience, "resources");
        sql.push(" AND id = ").push_bind(id.0);
        sql.build().fetch_optional(self.conn()).await?.as_ref().map(shown_from).transpose()
    }

    pub async fn show_instance_at(
        &mut self,
        audience: Audience<'_>,
        key: &InstanceKey,
    ) -> Result<Option<Shown>> {
        let mut sql = select_visible(audience, "resources");
        push_key(&mut sql, "=", key);
        sql.build().fetch_optional(self.conn()).await?.as_ref().map(shown_from).transpose()
    }

    /// The instance that has the name now or, failing that, had it last in the project of that name.
    pub async fn latest_instance_at(&mut self, key: &InstanceKey) -> Result<Option<InstanceId>> {
        let query = sqlx::query_scalar(
            "SELECT coalesce(
                 (SELECT id FROM instances WHERE (project, environment, name) = ($1, $2, $3) AND deleted_at IS NULL),
                 (SELECT i.id FROM instances i JOIN projects p ON p.id = project_id AND p.deleted_at IS NULL
                  WHERE (project, environment, i.name) = ($1, $2, $3) AND i.deleted_at IS NOT NULL
                  ORDER BY i.deleted_at DESC LIMIT 1))",
        );
        let query = query.bind(key.project.as_str()).bind(key.environment.as_str()).bind(key.name.as_str());
        let id: Option<Uuid> = query.fetch_one(self.conn()).await?;
        Ok(id.map(InstanceId))
    }

    pub async fn list_instances(
        &mut self,
        audience: Audience<'_>,
        filter: &InstanceFilter,
        after: Option<&InstanceKey>,
        limit: u32,
    ) -> Result<InstancePage> {
        // One statement is one snapshot, so the feed's head is that of the very moment of the list.
        let mut sql =
            Sql::new("WITH moment AS MATERIALIZED (SELECT head, behind FROM feed) SELECT * FROM moment");
        sql.push(" LEFT JOIN (");
        push_select(&mut sql, audience, "'[]'::json AS resources");
        filter.push(&mut sql);
        if filter.project.is_none() {
            audience.push_among_own_projects(&mut sql);
        }
        if let Some(after) = after {
            push_key(&mut sql, ">", after);
        }
        sql.push(" ORDER BY project, environment, name");
        push_limit(&mut sql, limit);
        sql.push(") page ON true ORDER BY project, environment, name");

        let mut rows = self.slice(sql, limit).await?;
        let first = rows.items.first().ok_or(sqlx::Error::RowNotFound)?;
        let (feed_head, feed_behind) = (first.try_get("head")?, first.try_get("behind")?);
        if first.try_get::<Option<Uuid>, _>("id")?.is_none() {
            rows.items.clear();
        }
        Ok(InstancePage { instances: rows.read(shown_from)?, feed_head, feed_behind })
    }

    /// The names of the instances that refer to this one.
    pub async fn used_by(&mut self, id: InstanceId) -> Result<Vec<String>> {
        let query = sqlx::query_scalar(
            "SELECT name FROM instance_references JOIN instances ON id = used_by WHERE used = $1 ORDER BY name",
        );
        Ok(query.bind(id.0).fetch_all(self.conn()).await?)
    }

    /// How many instances a project has in an environment: in all, and of one blueprint.
    /// Nobody else can count them until the transaction ends.
    pub async fn count_for_quota(&mut self, key: &InstanceKey, blueprint: &str) -> Result<(i64, i64)> {
        self.lock_quota(&key.project, &key.environment).await?;
        let query = sqlx::query_as(
            "SELECT count(*), count(*) FILTER (WHERE blueprint = $3) FROM instances
             WHERE project = $1 AND environment = $2 AND deleted_at IS NULL",
        );
        let query = query.bind(key.project.as_str()).bind(key.environment.as_str()).bind(blueprint);
        Ok(query.fetch_one(self.conn()).await?)
    }

    /// Whether any other project has an instance in the subscription with this id.
    pub async fn has_neighbours(&mut self, project: &str, subscription: &str) -> Result<bool> {
        let query = sqlx::query_scalar(
            "SELECT EXISTS (SELECT FROM instances WHERE project <> $1 AND deleted_at IS NULL
                            AND lower(placement -> 'subscription' ->> 'id') = lower($2))",
        );
        Ok(query.bind(project).bind(subscription).fetch_one(self.conn()).await?)
    }

    pub async fn is_held_by_member(&mut self, id: InstanceId) -> Result<bool> {
        let query = sqlx::query_scalar("SELECT held_by_member FROM instances WHERE id = $1");
        Ok(query.bind(id.0).fetch_one(self.conn()).await?)
    }

    pub async fn set_held_by_member(&mut self, id: InstanceId, by_member: bool) -> Result<()> {
        let query = sqlx::query("UPDATE instances SET held_by_member = $2 WHERE id = $1");
        query.bind(id.0).bind(by_member).execute(self.conn()).await?;
        Ok(())
    }
}

impl InstanceFilter {
    fn push(&self, sql: &mut Sql) {
        push_equals(sql, "project", self.project.as_deref());
        push_equals(sql, "environment", self.environment.as_deref());
        push_equals(sql, "blueprint", self.blueprint.as_deref());
        push_equals(sql, "version", self.version.as_deref());
        push_equals(sql, "phase", self.phase.map(<&str>::from));
        for (key, value) in &self.labels {
            // The index on labels leaves out instances that have none.
            sql.push(" AND labels <> '{}' AND labels ");
            match value {
                Some(value) => {
                    sql.push("@> ").push_bind(Json(StringMap::from([(key.clone(), value.clone())])))
                }
                None => sql.push("? ").push_bind(key.as_str()),
            };
        }
    }
}

fn select_visible(audience: Audience<'_>, resources: &str) -> Sql {
    let mut sql = Sql::new("");
    push_select(&mut sql, audience, resources);
    sql
}

fn push_select(sql: &mut Sql, audience: Audience<'_>, resources: &str) {
    sql.push(format_args!("SELECT {COLUMNS}, {resources} FROM instances i WHERE deleted_at IS NULL AND "));
    audience.push_sees(sql, "i.project_id", "i.environment");
}

fn push_key(sql: &mut Sql, comparison: &str, key: &InstanceKey) {
    sql.push(format_args!(" AND (project, environment, name) {comparison} ("));
    let mut parts = sql.separated(", ");
    for part in [&key.project, &key.environment, &key.name] {
        parts.push_bind(part.as_str());
    }
    sql.push(")");
}

fn shown_from(row: &PgRow) -> Result<Shown> {
    Ok(Shown {
        instance: instance_from(row)?,
        used_by: row.try_get("used_by")?,
        proposed_by: row.try_get::<Option<Uuid>, _>("proposed_by")?.map(OperationId),
    })
}
