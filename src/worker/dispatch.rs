//! Claiming jobs while there are free slots, and keeping their leases alive.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use tokio::{
    sync::broadcast,
    task::{self, JoinError, JoinSet},
};
use tokio_util::sync::CancellationToken;

use super::{StepError, Worker, pace};
use crate::{
    model::ProjectId,
    store::{Claimed, Demand, Job, Lease, Next, Signal, StoreError},
    telemetry::metrics,
};

/// The longest that a lost signal can delay a job.
const POLL: Duration = Duration::from_secs(1);

/// The steps under way, and whose they are.
#[derive(Default)]
struct Steps {
    tasks: JoinSet<()>,
    projects: HashMap<task::Id, ProjectId>,
}

impl Steps {
    fn start(&mut self, worker: &Arc<Worker>, lease: Lease) {
        self.projects.insert(self.tasks.spawn(work(worker.clone(), lease)).id(), lease.project);
    }

    fn forget(&mut self, ended: Result<(task::Id, ()), JoinError>) {
        self.projects.remove(&ended.map_or_else(|panicked| panicked.id(), |(id, ())| id));
    }
}

pub(super) async fn run(worker: &Arc<Worker>, shutdown: &CancellationToken) {
    let slots = worker.service.config().worker.concurrency.max(1);
    let mut signals = worker.store.subscribe();
    let mut steps = Steps::default();
    while !shutdown.is_cancelled() {
        while let Some(ended) = steps.tasks.try_join_next_with_id() {
            steps.forget(ended);
        }
        // The claim below answers every signal so far.
        signals = signals.resubscribe();
        let pause = claim(worker, slots, &mut steps).await.unwrap_or_else(|error| {
            tracing::warn!(%error, "cannot claim work");
            POLL
        });
        let has_room = steps.tasks.len() < slots;
        tokio::select! {
            () = shutdown.cancelled() => {}
            Some(ended) = steps.tasks.join_next_with_id() => steps.forget(ended),
            () = work_signalled(&mut signals), if has_room => {}
            () = tokio::time::sleep(pause), if has_room => {}
        }
    }
    while steps.tasks.join_next().await.is_some() {}
}

/// Starts steps in the free slots. Returns how long nothing more will be due.
async fn claim(worker: &Arc<Worker>, slots: usize, steps: &mut Steps) -> Result<Duration, StoreError> {
    let settings = &worker.service.config().worker;
    let demand = Demand {
        slots: slots - steps.tasks.len(),
        per_project: settings.concurrency_per_project.max(1),
        running: &steps.projects.values().copied().collect::<Vec<_>>(),
        lease: settings.lease.0,
    };
    let Claimed { leases, again_in } = worker.store.connect().await?.claim_jobs(demand).await?;
    leases.into_iter().for_each(|lease| steps.start(worker, lease));
    Ok(again_in.map_or(POLL, |pause| pause.min(POLL)))
}

async fn work_signalled(signals: &mut broadcast::Receiver<Signal>) {
    while signals.recv().await.is_ok_and(|signal| signal != Signal::Work) {}
}

async fn work(worker: Arc<Worker>, lease: Lease) {
    let started = Instant::now();
    let step = async {
        match lease.job {
            Job::Instance(id) => worker.step(&lease, id).await,
            Job::Plan(id) => worker.plan(&lease, id).await,
        }
    };
    let result = tokio::select! {
        result = step => result,
        () = keep_leased(&worker, &lease) => Err(StepError::LeaseLost),
    };
    let next = match &result {
        Ok(next) => *next,
        Err(StepError::Outdated | StepError::LeaseLost) => Next::Wait(Duration::ZERO),
        Err(error) => {
            tracing::error!(%error, job = ?lease.job, "a step failed, and will be taken again");
            Next::Retry(pace::backoff(lease.setbacks.saturating_add(3), pace::PATIENT))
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

/// Returns only if the lease is lost.
async fn keep_leased(worker: &Worker, lease: &Lease) {
    loop {
        tokio::time::sleep(worker.service.config().worker.lease.0 / 3).await;
        if let Ok(false) = async { worker.store.connect().await?.renew(lease).await }.await {
            return;
        }
    }
}
