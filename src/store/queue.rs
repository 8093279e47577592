//! The queue: one row for each job, held by one worker at a time under a lease.
//!
//! A leased row's `run_at` is the end of its lease, so a dead worker's jobs simply fall due.

use std::time::Duration;

use sqlx::Row;
use uuid::Uuid;

use super::{Db, Result, Signal, Write};
use crate::model::{InstanceId, OperationId, ProjectId};

/// A unit of work for a worker.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Job {
    /// Reconcile an instance by one step.
    Instance(InstanceId),
    /// Compute the changes that a plan operation or a proposal would make.
    Plan(OperationId),
}

impl Job {
    fn row(self) -> (Uuid, &'static str) {
        match self {
            Self::Instance(id) => (id.0, "instance"),
            Self::Plan(id) => (id.0, "plan"),
        }
    }
}

/// Which of a project's due jobs go first. The statements here use these numbers.
#[derive(Clone, Copy)]
enum Priority {
    /// It has had a step, and its operation is still open. Taking these first lets a batch's instances turn Ready
    /// one after another, and not all at the end.
    Begun = 0,
    /// Somebody is waiting for its first step.
    Requested = 1,
    /// Its instance has no open operation, as in a drift check or in the step after a worker's restart.
    Background = 2,
}

impl Priority {
    /// The order in which one request for leases serves them. Each sometimes comes first, so none starves.
    fn draw_order() -> [i16; 3] {
        use Priority::{Background, Begun, Requested};
        // An instance takes several steps, so the share of first steps must be well below one in several.
        let order = match rand::random_range(0..16) {
            0 => [Background, Begun, Requested],
            1 => [Requested, Begun, Background],
            _ => [Begun, Requested, Background],
        };
        order.map(|priority| priority as i16)
    }
}

/// The right to work on a job, until it expires and another worker leases the job.
#[derive(Debug, Clone, Copy)]
pub struct Lease {
    pub job: Job,
    pub project: ProjectId,
    /// How many steps in a row have failed.
    pub consecutive_failures: u32,
    /// How long the job had been due.
    pub waited: Duration,
    token: Uuid,
    length: Duration,
}

/// How many jobs a worker asks for, and for how long.
#[derive(Debug, Clone, Copy)]
pub struct LeaseRequest<'a> {
    pub slots: usize,
    /// The most jobs of one project that it works on at a time.
    pub per_project: usize,
    /// The project of each job that counts towards that limit.
    pub running: &'a [ProjectId],
    pub lease: Duration,
}

/// The result of a [`LeaseRequest`].
#[derive(Debug)]
pub struct LeasedJobs {
    pub leases: Vec<Lease>,
    /// How long until it is worth asking again, unless a step ends or a signal comes. None is never.
    pub again_in: Option<Duration>,
}

/// What becomes of a job after a step.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Next {
    Done,
    Wait(Duration),
    /// As `Wait`, and counts a failure, which lengthens the next backoff.
    Retry(Duration),
}

impl Next {
    /// The same, with the job due again after `limit` at the latest.
    pub fn within(self, limit: Duration) -> Self {
        match self {
            Self::Done => Self::Done,
            Self::Wait(delay) => Self::Wait(delay.min(limit)),
            Self::Retry(delay) => Self::Retry(delay.min(limit)),
        }
    }
}

impl Db {
    /// Makes the job due. If a worker has it now, it runs again afterwards.
    pub async fn enqueue(&mut self, job: Job, project: ProjectId) -> Result<()> {
        let (id, kind) = job.row();
        let write = Write::to(
            "queue",
            "INSERT INTO queue (id, kind, project_id) VALUES ($1, $2, $3)
             ON CONFLICT (id) DO UPDATE SET
                 woken = true, setbacks = 0, priority = least(queue.priority, 1),
                 run_at = CASE WHEN queue.lease IS NULL THEN least(queue.run_at, now()) ELSE queue.run_at END",
        );
        self.write(write.bind(id).bind(kind).bind(project.0)).await?;
        self.signal(Signal::Work);
        Ok(())
    }

    /// Enqueues those of the instances that the database knows, deleted or not. Each keeps its priority.
    /// It locks many rows, so it must not be part of a transaction that holds other locks.
    pub async fn wake(&mut self, instances: &[InstanceId]) -> Result<()> {
        sqlx::query(
            "INSERT INTO queue (id, kind, project_id, priority)
             SELECT id, 'instance', project_id, 2 FROM instances WHERE id = ANY($1) ORDER BY id
             ON CONFLICT (id) DO UPDATE SET
                 woken = true,
                 run_at = CASE WHEN queue.lease IS NULL THEN least(queue.run_at, now()) ELSE queue.run_at END",
        )
        .bind(instances.iter().map(|id| id.0).collect::<Vec<_>>())
        .execute(self.conn())
        .await?;
        self.signal(Signal::Work);
        Ok(())
    }

    /// Leases jobs that are due. The projects with the fewest running go first, and share the slots equally,
    /// so one project's backlog delays no other. Within a project, priority decides.
    /// It must not be part of a transaction.
    pub async fn lease_jobs(&mut self, request: LeaseRequest<'_>) -> Result<LeasedJobs> {
        let count = |count: usize| i64::try_from(count).unwrap_or(i64::MAX);
        let rows = sqlx::query(include_str!("lease_jobs.sql"))
            .bind(count(request.slots))
            .bind(count(request.per_project))
            .bind(request.running.iter().map(|project| project.0).collect::<Vec<_>>())
            .bind(request.lease.as_secs_f64())
            .bind(Priority::draw_order())
            .fetch_all(self.conn())
            .await?;
        let mut leased = LeasedJobs { leases: Vec::new(), again_in: None };
        for row in rows {
            let seconds: Option<f64> = row.try_get("again_in")?;
            leased.again_in = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
            let Some(id) = row.try_get("id")? else { continue };
            leased.leases.push(Lease {
                job: match row.try_get("kind")? {
                    "plan" => Job::Plan(OperationId(id)),
                    _ => Job::Instance(InstanceId(id)),
                },
                project: ProjectId(row.try_get("project_id")?),
                consecutive_failures: row.try_get::<i32, _>("setbacks")?.unsigned_abs(),
                waited: Duration::try_from_secs_f64(row.try_get("waited")?).unwrap_or_default(),
                token: row.try_get("lease")?,
                length: request.lease,
            });
        }
        Ok(leased)
    }

    /// Extends the lease. Returns false if it has passed to another worker.
    /// In a transaction, it cannot pass to one until that ends.
    pub async fn renew(&mut self, lease: &Lease) -> Result<bool> {
        let renewed = sqlx::query(
            "UPDATE queue SET run_at = now() + make_interval(secs => $3) WHERE id = $1 AND lease = $2",
        )
        .bind(lease.job.row().0)
        .bind(lease.token)
        .bind(lease.length.as_secs_f64())
        .execute(self.conn())
        .await?;
        Ok(renewed.rows_affected() == 1)
    }

    /// Locks the leased instance. Returns its resource version, or None if the lease is lost.
    pub async fn fence(&mut self, lease: &Lease) -> Result<Option<i64>> {
        let version = sqlx::query_scalar(
            "WITH locked AS (SELECT id, resource_version FROM instances WHERE id = $1 FOR NO KEY UPDATE)
             UPDATE queue SET run_at = now() + make_interval(secs => $3) FROM locked
             WHERE queue.id = locked.id AND lease = $2
             RETURNING resource_version",
        );
        let version = version.bind(lease.job.row().0).bind(lease.token).bind(lease.length.as_secs_f64());
        Ok(version.fetch_optional(self.conn()).await?)
    }

    /// Gives the job back. Does nothing if the lease is lost. It must not be part of a transaction, since it
    /// does not wait for the disk: if a crash undoes it, the job falls due when its lease ends.
    pub async fn release(&mut self, lease: &Lease, next: Next) -> Result<()> {
        let id = lease.job.row().0;
        let (delay, failures) = match next {
            Next::Done => {
                let sql = "DELETE FROM queue WHERE id = $1 AND lease = $2 AND NOT woken";
                if sqlx::query(sql).bind(id).bind(lease.token).execute(self.conn()).await?.rows_affected()
                    == 1
                {
                    return Ok(());
                }
                (Duration::ZERO, 0)
            }
            Next::Wait(delay) => (delay, 0),
            Next::Retry(delay) => (delay, lease.consecutive_failures.saturating_add(1)),
        };
        // A request that commits while this waits for the row is not in its snapshot, but has set `woken`.
        sqlx::query(
            "UPDATE queue SET lease = NULL, setbacks = $4,
                 priority = CASE
                     WHEN kind = 'plan' OR EXISTS (
                         SELECT FROM operations WHERE instance_id = $1 AND status IN ('Queued', 'Running')) THEN 0
                     WHEN woken THEN priority
                     ELSE 2 END,
                 run_at = CASE WHEN woken THEN now() ELSE now() + make_interval(secs => $3) END
             WHERE id = $1 AND lease = $2 RETURNING set_config('synchronous_commit', 'off', true)",
        )
        .bind(id)
        .bind(lease.token)
        .bind(delay.as_secs_f64())
        .bind(i32::try_from(failures).unwrap_or(i32::MAX))
        .execute(self.conn())
        .await?;
        Ok(())
    }
}
