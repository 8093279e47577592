//! The queries behind the API. A read is one statement, which also leaves out what the caller may not see.

mod blueprints;
mod feed;
mod gather;
mod history;
mod housekeeping;
mod idempotency;
mod instances;
mod listing;
mod locks;
mod projects;
mod shown;

pub use feed::{EventFilter, FeedPage, StoredEvent};
use futures::TryStreamExt;
pub(super) use gather::Gatherer;
pub use history::{OperationFilter, Revision};
pub use idempotency::Remembered;
pub use instances::InstanceKey;
pub use listing::InstanceFilter;
pub use shown::Shown;
use sqlx::{Postgres, QueryBuilder, Row, postgres::PgRow};

use super::{Db, Result};
use crate::model::principal::Caller;

type Sql = QueryBuilder<Postgres>;

/// A page ends early at this size, as a single row can hold a template of megabytes.
const PAGE_BYTES: usize = 16 << 20;

/// Whose view of the projects a query takes.
#[derive(Debug, Clone, Copy)]
pub enum Audience<'a> {
    Everything,
    Member(&'a Caller),
}

impl<'a> From<&'a Caller> for Audience<'a> {
    fn from(caller: &'a Caller) -> Self {
        if caller.is_admin || caller.is_global_viewer { Self::Everything } else { Self::Member(caller) }
    }
}

impl Audience<'_> {
    /// Appends a condition on two columns. Where the environment is NULL, any role in the project will do.
    fn push_sees(self, sql: &mut Sql, project_id: &str, environment: &str) {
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

/// The start of a list, and whether it goes on.
#[derive(Debug)]
pub struct Slice<T> {
    pub items: Vec<T>,
    pub more: bool,
}

impl<T> Slice<T> {
    fn read<U>(self, read: impl Fn(&T) -> Result<U>) -> Result<Slice<U>> {
        Ok(Slice { items: self.items.iter().map(read).collect::<Result<_>>()?, more: self.more })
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
    async fn slice(&mut self, mut sql: Sql, limit: u32) -> Result<Slice<PgRow>> {
        let mut rows = sql.build().fetch(self.conn());
        let (mut slice, mut bytes) = (Slice { items: Vec::new(), more: false }, 0);
        while let Some(row) = rows.try_next().await? {
            slice.more = slice.items.len() >= limit as usize || bytes > PAGE_BYTES;
            if !slice.more {
                bytes += size_of_row(&row);
                slice.items.push(row);
            }
        }
        Ok(slice)
    }

    pub async fn ping(&mut self) -> Result<()> {
        sqlx::query("SELECT 1").execute(self.conn()).await?;
        Ok(())
    }
}

fn size_of_row(row: &PgRow) -> usize {
    (0..row.len()).filter_map(|column| Some(row.try_get_raw(column).ok()?.as_bytes().ok()?.len())).sum()
}
