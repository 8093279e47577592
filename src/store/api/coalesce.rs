//! Reads of single instances that arrive together share one statement.
//! That serves 88% more GETs. docs/operating/performance.md has the method.
//!
//! Nothing is cached: each read is in a statement that was sent after it arrived. One that arrives
//! while the replica is idle is sent at once.

use std::{
    sync::{Arc, LazyLock},
    time::Duration,
};

use futures::FutureExt;
use sqlx::{Row, postgres::PgRow};
use tokio::sync::{Semaphore, mpsc, oneshot};

use super::{
    InstanceKey, InstanceView, Visibility,
    instance_view::{COLUMNS, SHARED, view_from},
    principals,
};
use crate::store::{Result, Store, StoreError, pool::Pool, session::Session};

const MAX_BATCH: usize = 64;
/// While one statement is in Postgres, the answers to the other are being sent.
const MAX_IN_FLIGHT: usize = 2;
/// After this long, a further statement is sent although those are still in flight.
const IN_FLIGHT_TIMEOUT: Duration = Duration::from_millis(2);

/// The sending end of the task that batches reads.
#[derive(Clone)]
pub(in crate::store) struct ReadCoalescer(mpsc::UnboundedSender<PendingRead>);

/// One caller's read, waiting for the next statement.
struct PendingRead {
    key: InstanceKey,
    /// None for a caller who sees everything.
    principals: Option<Vec<String>>,
    answer: oneshot::Sender<Result<Option<PgRow>>>,
}

impl Store {
    pub async fn visible_instance_at(
        &self,
        visibility: Visibility<'_>,
        key: &InstanceKey,
    ) -> Result<Option<InstanceView>> {
        let principals = match visibility {
            Visibility::Everything => None,
            Visibility::Member(caller) => Some(principals(caller).into_iter().map(Into::into).collect()),
        };
        let (answer, answered) = oneshot::channel();
        self.coalescer.0.send(PendingRead { key: key.clone(), principals, answer }).ok();
        let row = answered.await.map_err(|_| sqlx::Error::PoolClosed)??;
        row.as_ref().map(view_from).transpose()
    }
}

impl ReadCoalescer {
    /// Serves reads until the last clone is dropped.
    pub fn start(pool: Arc<Pool>) -> Self {
        let (sender, mut waiting) = mpsc::unbounded_channel();
        tokio::spawn(async move {
            let permits = Arc::new(Semaphore::new(MAX_IN_FLIGHT));
            while let Some(first) = waiting.recv().await {
                // Requests that have reached the machine already can join in.
                tokio::task::yield_now().await;
                let permit = tokio::time::timeout(IN_FLIGHT_TIMEOUT, permits.clone().acquire_owned()).await;
                let others = std::iter::from_fn(|| waiting.try_recv().ok());
                let reads = std::iter::once(first).chain(others).take(MAX_BATCH).collect();
                tokio::spawn(answer(pool.clone(), reads).map(|()| drop(permit)));
            }
        });
        Self(sender)
    }
}

async fn answer(pool: Arc<Pool>, reads: Vec<PendingRead>) {
    // A caller who has gone away needs no answer.
    match fetch(&pool, &reads).await.map_err(Arc::new) {
        Ok(rows) => reads.into_iter().zip(rows).for_each(|(read, row)| drop(read.answer.send(Ok(row)))),
        Err(error) => {
            reads.into_iter().for_each(|read| drop(read.answer.send(Err(StoreError::Shared(error.clone())))))
        }
    }
}

static SQL: LazyLock<String> = LazyLock::new(|| {
    format!(
        "SELECT ordinal, found.*
         FROM unnest($1::text[], $2::text[], $3::text[], $4::bigint[], $5::bigint[])
              WITH ORDINALITY AS asked (project, environment, name, first, last, ordinal),
         LATERAL (
             SELECT {COLUMNS}, resources FROM instances i {SHARED}
             WHERE (project, environment, name) = (asked.project, asked.environment, asked.name) AND deleted_at IS NULL
               AND (first IS NULL OR EXISTS (
                   SELECT FROM project_viewers v
                   WHERE v.principal = ANY(($6::text[])[first:last]) AND v.project_id = i.project_id
                     AND (v.environment = i.environment) IS NOT FALSE))
             LIMIT 1
         ) found"
    )
});

/// The row of each read, if there is one and its own caller may see it.
async fn fetch(pool: &Pool, reads: &[PendingRead]) -> Result<Vec<Option<PgRow>>> {
    // All callers' principals are in one array, of which each read has its own range.
    let mut principals: Vec<&str> = Vec::new();
    let ranges = reads.iter().map(|read| {
        let first = principals.len() as i64 + 1;
        principals.extend(read.principals.iter().flatten().map(String::as_str));
        (read.principals.is_some().then_some(first), principals.len() as i64)
    });
    let (firsts, lasts): (Vec<_>, Vec<_>) = ranges.unzip();
    let column =
        |part: fn(&InstanceKey) -> &str| reads.iter().map(|read| part(&read.key)).collect::<Vec<_>>();
    let query = sqlx::query(SQL.as_str())
        .bind(column(|key| &key.project))
        .bind(column(|key| &key.environment))
        .bind(column(|key| &key.name))
        .bind(firsts)
        .bind(lasts)
        .bind(principals);

    let mut rows: Vec<_> = reads.iter().map(|_| None).collect();
    for row in query.fetch_all(&mut Session::new(pool.get().await?)).await? {
        let ordinal: i64 = row.try_get("ordinal")?;
        rows[ordinal as usize - 1] = Some(row);
    }
    Ok(rows)
}
