//! The worker: it leases jobs from the queue, and carries out what the planner decides through the engines.
//!
//! A step is short. It reads, decides, makes its calls and stores how things stand. Whatever must be
//! waited for is waited for in the queue, holding no slot, connection or transaction.

mod action;
mod action_call;
pub mod budget;
pub mod checks;
mod child_engine;
mod child_status;
mod cost;
mod dispatch;
mod drift;
mod dry_run;
mod error;
mod executor;
mod failure;
mod fenced_store;
mod finish;
mod instance_ref;
mod left_behind;
mod placement;
mod plan_cost;
mod planning;
mod prices;
mod render;
pub mod restore;
mod restore_tree;
mod rollouts;
mod schedule;
mod slots;
mod state;
mod step;
mod step_engines;
mod step_secrets;
mod webhooks;

use std::{sync::Arc, time::Duration};

pub use error::WorkerError;
use futures::future::OptionFuture;
use prices::PriceFetcher;
use state::Worker;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use crate::{engine::Engines, model::InstanceId, service::Service, store::Store};

/// Works until `shutdown`, then lets the steps that have begun end.
pub async fn run(service: Service, shutdown: CancellationToken) -> Result<(), WorkerError> {
    let store = service.store().clone();
    let webhooks = webhooks::Webhooks::new(&service)?;
    let (request_reconcile, reconcile_requests) = mpsc::unbounded_channel();
    let budget = Arc::new(budget::SharedBudget::new(store.clone()));
    let engines =
        Engines::new(service.config(), store.installation(), budget, request_reconcile, shutdown.clone())?;
    let prices = PriceFetcher::new(&service)?;
    let worker = Arc::new(Worker { service: service.clone(), store, engines: engines.clone() });
    tokio::join!(
        dispatch::run(&worker, &shutdown),
        shutdown.run_until_cancelled(enqueue_changed(&worker.store, reconcile_requests)),
        shutdown.run_until_cancelled(housekeep(&service)),
        shutdown.run_until_cancelled(Box::pin(rollouts::drive(&service))),
        shutdown.run_until_cancelled(OptionFuture::from(prices.map(PriceFetcher::run))),
        webhooks.run(shutdown.clone()),
        checks::serve(service.clone(), engines, shutdown.clone()),
    );
    worker.engines.finish().await;
    Ok(())
}

/// Puts the instances whose objects have changed in the queue. None is dropped while Postgres is down.
///
/// The latest go first, so that no change waits behind the whole fleet, which a watch reports as it starts.
async fn enqueue_changed(store: &Store, mut changed: mpsc::UnboundedReceiver<InstanceId>) {
    const BATCH: usize = 500;
    let mut waiting = Vec::new();
    while !waiting.is_empty() || changed.recv_many(&mut waiting, BATCH).await > 0 {
        waiting.extend(std::iter::from_fn(|| changed.try_recv().ok()));
        let latest = waiting.split_off(waiting.len().saturating_sub(BATCH));
        while let Err(error) = async { store.connect().await?.wake(&latest).await }.await {
            tracing::warn!(%error, "cannot queue the instances whose objects have changed");
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
    }
}

async fn housekeep(service: &Service) {
    loop {
        if let Err(error) = service.housekeep().await {
            tracing::warn!(%error, "cannot see to schedules, expiry and retention");
        }
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
}
