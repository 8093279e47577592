//! The queries that serve API requests. A read is one statement, which also leaves out what the caller may not see.

mod blueprints;
mod bulk_holds;
mod coalesce;
mod costs;
mod feed;
mod history;
mod housekeeping;
mod idempotency;
mod instance_view;
mod instances;
mod listing;
mod locks;
mod owners;
mod projects;
mod rollout_items;
mod rollouts;

pub use bulk_holds::BulkHold;
pub(super) use coalesce::ReadCoalescer;
pub use costs::{CostFilter, CostSum};
pub use feed::{EventFilter, FeedPage, HeaderPage, StoredEvent};
use futures::TryStreamExt;
pub use history::{OperationFilter, Revision};
pub use idempotency::IdempotencyLookup;
pub use instance_view::{Document, InstanceView};
pub use instances::InstanceKey;
pub use listing::InstanceFilter;
pub use owners::OwnedResource;
pub(super) use projects::project_from;
pub use rollout_items::Items;
pub use rollouts::RolloutFilter;
use serde_json::Value;
use sqlx::{Postgres, QueryBuilder, Row, postgres::PgRow};

use super::{Db, Result, StoreError};
use crate::model::principal::Caller;

/// A statement that is put together at run time.
type Sql = QueryBuilder<Postgres>;

/// A page ends early at this size, as a single row can hold a template of megabytes.
const PAGE_BYTES: usize = 16 << 20;

/// Which projects and environments a query may return rows from.
#[derive(Debug, Clone, Copy)]
pub enum Visibility<'a> {
    /// All of them, as for a platform admin or a global viewer.
    Everything,
    /// Those in which this caller has a role.
    Member(&'a Caller),
}

impl<'a> From<&'a Caller> for Visibility<'a> {
    fn from(caller: &'a Caller) -> Self {
        if caller.is_admin || caller.is_global_viewer { Self::Everything } else { Self::Member(caller) }
    }
}

impl Visibility<'_> {
    /// Appends the condition that a row is visible, given the columns that hold its project and environment.
    /// Where the environment is NULL, any role in the project will do.
    fn push_condition(self, sql: &mut Sql, project_id: &str, environment: &str) {
        let Self::Member(caller) = self else {
            sql.push("true");
            return;
        };
        sql.push("EXISTS (SELECT FROM project_viewers v WHERE v.principal = ANY(")
            .push_bind(principals(caller))
            .push(format_args!(
                ") AND v.project_id = {project_id} AND (v.environment = {environment}) IS NOT FALSE)"
            ));
    }
}

fn principals(caller: &Caller) -> Vec<&str> {
    caller.principals().map(|principal| principal.as_str()).collect()
}

/// One page of a list, and whether another follows.
#[derive(Debug)]
pub struct Page<T> {
    pub items: Vec<T>,
    pub more: bool,
    /// The names of the rows that belong on this page, and cannot be read.
    pub unreadable: Vec<String>,
    /// The key of the page's last row, if that is one of those. The next page starts after it.
    pub last_unreadable_key: Option<Value>,
}

impl<T> Page<T> {
    pub fn new(items: Vec<T>, more: bool) -> Self {
        Self { items, more, unreadable: Vec::new(), last_unreadable_key: None }
    }
}

impl Page<PgRow> {
    /// For rows that `read` makes something of however damaged they are.
    fn try_map<T>(self, read: impl Fn(&PgRow) -> Result<T>) -> Result<Page<T>> {
        Ok(Page::new(self.items.iter().map(read).collect::<Result<_>>()?, self.more))
    }

    /// Leaves out, and names, the rows that cannot be read. `key` gives a row's place in the list.
    fn readable<T>(
        self,
        read: impl Fn(&PgRow) -> Result<T>,
        key: impl Fn(&PgRow) -> sqlx::Result<Value>,
    ) -> Result<Page<T>> {
        let mut page = Page::new(Vec::new(), self.more);
        for row in &self.items {
            page.last_unreadable_key = None;
            match read(row) {
                Ok(item) => page.items.push(item),
                Err(StoreError::Unreadable(unreadable)) => {
                    unreadable.log();
                    page.unreadable.push(unreadable.row);
                    page.last_unreadable_key = Some(key(row)?);
                }
                Err(error) => return Err(error),
            }
        }
        Ok(page)
    }
}

/// Appends `AND column = value` if there is a value.
fn push_equals(sql: &mut Sql, column: &str, value: Option<&str>) {
    if let Some(value) = value {
        sql.push(format_args!(" AND {column} = ")).push_bind(value);
    }
}

/// Asks for one row more than `limit`, which tells whether the list goes on.
fn push_limit(sql: &mut Sql, limit: u32) {
    sql.push(" LIMIT ").push_bind(i64::from(limit) + 1);
}

impl Db {
    async fn fetch_page(&mut self, mut sql: Sql, limit: u32) -> Result<Page<PgRow>> {
        let mut rows = sql.build().fetch(self.conn());
        let (mut page, mut bytes) = (Page::new(Vec::new(), false), 0);
        while let Some(row) = rows.try_next().await? {
            page.more = page.items.len() >= limit as usize || bytes > PAGE_BYTES;
            if !page.more {
                bytes += size_of_row(&row);
                page.items.push(row);
            }
        }
        Ok(page)
    }

    pub async fn ping(&mut self) -> Result<()> {
        sqlx::query("SELECT 1").execute(self.conn()).await?;
        Ok(())
    }
}

fn size_of_row(row: &PgRow) -> usize {
    (0..row.len()).filter_map(|column| Some(row.try_get_raw(column).ok()?.as_bytes().ok()?.len())).sum()
}
