//! Leasing jobs while there are free slots, and keeping their leases alive.

use std::{
    panic::AssertUnwindSafe,
    sync::Arc,
    time::{Duration, Instant},
};

use futures::FutureExt;
use tokio::sync::broadcast;
use tokio_util::sync::CancellationToken;

use super::{error::StepError, failure, planning, schedule, slots::Slots, state::Worker, step};
use crate::{
    store::{Job, Lease, LeaseRequest, LeasedJobs, Next, Signal, StoreError},
    telemetry::metrics,
};

/// The longest that a lost signal can delay a job.
const POLL_INTERVAL: Duration = Duration::from_secs(1);

pub(super) async fn run(worker: &Arc<Worker>, shutdown: &CancellationToken) {
    let mut slots = Slots::new(&worker.service.config().worker);
    let mut signals = worker.store.subscribe();
    while !shutdown.is_cancelled() {
        slots.free_ended();
        // The query below answers every signal so far.
        signals = signals.resubscribe();
        let pause = fill_slots(worker, &mut slots).await.unwrap_or_else(|error| {
            tracing::warn!(%error, "cannot lease jobs");
            POLL_INTERVAL
        });
        let has_room = slots.free() > 0;
        tokio::select! {
            () = shutdown.cancelled() => {}
            Some(()) = slots.free_next() => {}
            () = work_signalled(&mut signals), if has_room => {}
            () = tokio::time::sleep(pause), if has_room => {}
        }
    }
    while slots.free_next().await.is_some() {}
}

/// Starts steps in the free slots. Returns how long it is not worth asking the queue again.
async fn fill_slots(worker: &Arc<Worker>, slots: &mut Slots) -> Result<Duration, StoreError> {
    let (settings, now) = (&worker.service.config().worker, Instant::now());
    let request = LeaseRequest {
        slots: slots.free(),
        per_project: settings.concurrency_per_project,
        running: &slots.counted(now),
        lease: settings.lease.0,
    };
    let LeasedJobs { leases, again_in } = worker.store.connect().await?.lease_jobs(request).await?;
    for lease in leases {
        slots.start(lease.project, work(worker.clone(), lease));
    }
    Ok([again_in, slots.count_drops_in(now)].into_iter().flatten().fold(POLL_INTERVAL, Duration::min))
}

async fn work_signalled(signals: &mut broadcast::Receiver<Signal>) {
    while signals.recv().await.is_ok_and(|signal| signal != Signal::Work) {}
}

async fn work(worker: Arc<Worker>, lease: Lease) {
    let started = Instant::now();
    let result = tokio::select! {
        result = AssertUnwindSafe(take_step(&worker, &lease)).catch_unwind() => result.unwrap_or(Err(StepError::Panicked)),
        () = keep_leased(&worker, &lease) => Err(StepError::LeaseLost),
    };
    let next = match &result {
        Ok(next) => *next,
        Err(StepError::Outdated | StepError::LeaseLost) => Next::Wait(Duration::ZERO),
        Err(error) => {
            tracing::error!(%error, job = ?lease.job, "a step failed, and will be taken again");
            show_failure(&worker, &lease, error).await.unwrap_or_else(|| {
                let failures = lease.consecutive_failures.saturating_add(3);
                Next::Retry(schedule::backoff(failures, schedule::MAX_WAIT_INACTIVE))
            })
        }
    };
    if let Err(error) = async { worker.store.connect().await?.release(&lease, next).await }.await {
        tracing::warn!(%error, job = ?lease.job, "cannot give a job back; it falls due when its lease ends");
    }
    let outcome = match (result, next) {
        (Err(error), _) if !matches!(error, StepError::Outdated | StepError::LeaseLost) => "fail",
        (_, Next::Done) => "done",
        (_, Next::Wait(_)) => "wait",
        (_, Next::Retry(_)) => "retry",
    };
    metrics::step_taken(outcome, started.elapsed());
}

/// Waits until there is memory for the job's input, and then takes its step.
async fn take_step(worker: &Worker, lease: &Lease) -> Result<Next, StepError> {
    let owner = match lease.job {
        Job::Instance(id) => id.0,
        Job::Plan(id) => id.0,
    };
    let size = worker.store.connect().await?.stored_size(owner).await?;
    let memory = worker.service.memory().reserve_for_step(size.into()).await;
    let step = async {
        match lease.job {
            Job::Instance(id) => step::run(worker, lease, id).await,
            Job::Plan(id) => planning::run(worker, lease, id).await,
        }
    };
    memory.run(Box::pin(step)).await
}

/// Puts the error in the instance's status. Returns when the next step is due, if an operation is waiting for it.
async fn show_failure(worker: &Worker, lease: &Lease, error: &StepError) -> Option<Next> {
    let (Job::Instance(id), Some(fault)) = (lease.job, error.fault()) else { return None };
    failure::record(worker, lease, id, &fault).await.unwrap_or_else(|error| {
        tracing::warn!(%error, instance = %id, "cannot put a step's failure in the status");
        None
    })
}

/// Returns only if the lease is lost.
async fn keep_leased(worker: &Worker, lease: &Lease) {
    loop {
        tokio::time::sleep(worker.service.config().worker.lease.0 / 3).await;
        if let Ok(false) = async { worker.store.connect().await?.renew(lease).await }.await {
            return;
        }
    }
}
