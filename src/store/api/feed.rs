//! Reading events in the order of their positions, which only committed events have, and which have no gaps.

use std::collections::HashSet;

use serde_json::Value;
use sqlx::{Row, postgres::PgRow};
use uuid::Uuid;

use super::{Page, Sql, Visibility, push_equals, push_limit};
use crate::{
    model::{InstanceId, OperationId, Timestamp},
    store::{Db, Result, Table, actor_name, json},
};

/// A committed event, with its position in the feed.
#[derive(Debug, Clone)]
pub struct StoredEvent {
    pub position: i64,
    pub kind: String,
    pub time: Timestamp,
    pub actor: String,
    pub actor_name: Option<String>,
    pub via: Option<String>,
    pub request_id: Option<String>,
    pub project: Option<String>,
    pub environment: Option<String>,
    pub instance_id: Option<Uuid>,
    pub resource_version: Option<i64>,
    pub operation_id: Option<Uuid>,
    pub data: Value,
}

/// The conditions of a read of the feed. An event must meet all that are given.
#[derive(Debug, Clone, Default)]
pub struct EventFilter {
    pub project: Option<String>,
    pub environment: Option<String>,
    pub kind: Option<String>,
    pub instance: Option<InstanceId>,
    pub operation: Option<OperationId>,
}

/// A page of events, and the range of positions that the feed held when it was read.
#[derive(Debug)]
pub struct FeedPage {
    pub events: Page<StoredEvent>,
    /// The last position given out.
    pub head: i64,
    pub pruned_through: i64,
}

/// As much of an event as it takes to tell which readers may want it.
#[derive(Debug)]
pub struct EventHeader {
    pub position: i64,
    kind: String,
    project: Option<String>,
    environment: Option<String>,
    instance: Option<InstanceId>,
    operation: Option<OperationId>,
    /// Whoever has a role anywhere in its project. None if it has no project.
    members: Option<HashSet<String>>,
}

/// A page of headers, and the range of positions that the feed held when it was read.
#[derive(Debug)]
pub struct HeaderPage {
    pub headers: Page<EventHeader>,
    pub head: i64,
    pub pruned_through: i64,
}

impl EventHeader {
    /// It is true of every event that [`Db::read_feed`] would return, and of some that it would not.
    pub fn may_concern(&self, visibility: Visibility<'_>, filter: &EventFilter) -> bool {
        fn meets<T: PartialEq>(wanted: &Option<T>, found: Option<&T>) -> bool {
            wanted.is_none() || wanted.as_ref() == found
        }
        let EventFilter { project, environment, kind, instance, operation } = filter;
        meets(instance, self.instance.as_ref())
            && meets(operation, self.operation.as_ref())
            && meets(project, self.project.as_ref())
            && meets(environment, self.environment.as_ref())
            && meets(kind, Some(&self.kind))
            && match (visibility, &self.members) {
                (Visibility::Member(caller), Some(members)) => {
                    caller.principals().any(|principal| members.contains(principal.as_str()))
                }
                _ => true,
            }
    }
}

impl Db {
    /// Gives positions to the events that have committed, and returns the last position given out.
    /// It must not be part of a transaction.
    pub async fn sequence_events(&mut self) -> Result<i64> {
        Ok(sqlx::query_scalar("SELECT sequence_events()").fetch_one(self.conn()).await?)
    }

    /// The events past position `after`. It must not be part of a transaction.
    pub async fn read_feed(
        &mut self,
        visibility: Visibility<'_>,
        filter: &EventFilter,
        after: i64,
        limit: u32,
    ) -> Result<FeedPage> {
        self.sequence_events().await?;
        let mut sql = Sql::new("WITH moment AS MATERIALIZED (SELECT head, pruned_through FROM feed)");
        sql.push(" SELECT * FROM moment LEFT JOIN (SELECT * FROM events e WHERE position > ")
            .push_bind(after);
        // Events about the catalog are for everybody. Those about webhooks are for whoever sees every project.
        sql.push(" AND ((project_id IS NULL AND type NOT LIKE 'webhook.%') OR ");
        visibility.push_condition(&mut sql, "e.project_id", "e.environment");
        sql.push(")");
        filter.push(&mut sql);
        sql.push(" ORDER BY position");
        push_limit(&mut sql, limit);
        sql.push(") page ON true ORDER BY position");

        let (rows, head, pruned_through) = self.fetch_feed_page(sql, limit).await?;
        Ok(FeedPage { events: rows.try_map(event_from)?, head, pruned_through })
    }

    /// The headers of everybody's events past position `after`. It must not be part of a transaction.
    pub async fn read_headers(&mut self, after: i64, limit: u32) -> Result<HeaderPage> {
        self.sequence_events().await?;
        let mut sql = Sql::new(
            "WITH moment AS MATERIALIZED (SELECT head, pruned_through FROM feed)
             SELECT * FROM moment LEFT JOIN (
                 SELECT position, type, project, environment, instance_id, operation_id,
                        CASE WHEN project_id IS NOT NULL THEN ARRAY(
                            SELECT principal FROM project_viewers v WHERE v.project_id = e.project_id) END AS members
                 FROM events e WHERE position > ",
        );
        sql.push_bind(after).push(" ORDER BY position");
        push_limit(&mut sql, limit);
        sql.push(") page ON true ORDER BY position");
        let (rows, head, pruned_through) = self.fetch_feed_page(sql, limit).await?;
        Ok(HeaderPage { headers: rows.try_map(header_from)?, head, pruned_through })
    }

    /// Returns the rows, the head and the last pruned position. `sql` gives one row even if it finds no event.
    async fn fetch_feed_page(&mut self, sql: Sql, limit: u32) -> Result<(Page<PgRow>, i64, i64)> {
        let mut rows = self.fetch_page(sql, limit).await?;
        let first = rows.items.first().ok_or(sqlx::Error::RowNotFound)?;
        let (head, pruned_through) = (first.try_get("head")?, first.try_get("pruned_through")?);
        if first.try_get::<Option<i64>, _>("position")?.is_none() {
            rows.items.clear();
        }
        Ok((rows, head, pruned_through))
    }

    pub async fn cursor_key(&mut self) -> Result<[u8; 16]> {
        let key: Uuid =
            sqlx::query_scalar("SELECT cursor_key FROM installation").fetch_one(self.conn()).await?;
        Ok(key.into_bytes())
    }
}

impl EventFilter {
    fn push(&self, sql: &mut Sql) {
        push_equals(sql, "project", self.project.as_deref());
        push_equals(sql, "environment", self.environment.as_deref());
        push_equals(sql, "type", self.kind.as_deref());
        if let Some(instance) = self.instance {
            sql.push(" AND instance_id = ").push_bind(instance.0);
        }
        if let Some(operation) = self.operation {
            sql.push(" AND operation_id = ").push_bind(operation.0);
        }
    }
}

fn header_from(row: &PgRow) -> Result<EventHeader> {
    Ok(EventHeader {
        position: row.try_get("position")?,
        kind: row.try_get("type")?,
        project: row.try_get("project")?,
        environment: row.try_get("environment")?,
        instance: row.try_get::<Option<Uuid>, _>("instance_id")?.map(InstanceId),
        operation: row.try_get::<Option<Uuid>, _>("operation_id")?.map(OperationId),
        members: row.try_get::<Option<Vec<String>>, _>("members")?.map(HashSet::from_iter),
    })
}

/// An event that cannot be read keeps its place, so that the feed has no gap. Its data says what is wrong.
fn event_from(row: &PgRow) -> Result<StoredEvent> {
    let content: Result<_> = json(row, "data").and_then(|data| Ok((row.try_get("time")?, data)));
    let (time, mut data) = content.unwrap_or_else(|cause| {
        let unreadable = Table::Events.unreadable(row, cause);
        unreadable.log();
        (row.try_get("time").unwrap_or_default(), serde_json::json!({ "unreadable": unreadable.cause }))
    });
    Ok(StoredEvent {
        position: row.try_get("position")?,
        kind: row.try_get("type")?,
        time,
        actor: row.try_get("actor")?,
        actor_name: actor_name::take(&mut data),
        via: row.try_get("via")?,
        request_id: row.try_get("request_id")?,
        project: row.try_get("project")?,
        environment: row.try_get("environment")?,
        instance_id: row.try_get("instance_id")?,
        resource_version: row.try_get("resource_version")?,
        operation_id: row.try_get("operation_id")?,
        data,
    })
}
