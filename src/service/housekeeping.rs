//! Schedules, expiry and the pruning of history.
//!
//! Each step checks again under the instance's lock, so any number of replicas may run it at once.

use std::time::Duration;

use tokio::time::Instant;

use super::{
    accept::{RequestedChange, accept},
    deletion::deletion_blocker,
    error::Result,
    state::{Service, lock_cache},
};
use crate::{
    model::{Consent, EventData, InstanceId, NewEvent, OperationKind, Origin, Phase, ProblemCode},
    store::{self, Db},
};

const PRUNE_INTERVAL: Duration = Duration::from_secs(600);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(30);

impl Service {
    /// Fires schedules, warns of expiry, deletes what has expired, and prunes history. Workers call it every few seconds.
    pub async fn housekeep(&self) -> Result<()> {
        self.fire_schedules(store::now()).await?;
        let expiring =
            self.store().connect().await?.instances_to_warn(store::now(), &self.set_aside()).await?;
        for id in expiring {
            self.contain(id, self.warn_of_expiry(id).await)?;
        }
        let expired =
            self.store().connect().await?.instances_to_expire(store::now(), &self.set_aside()).await?;
        for id in expired {
            self.contain(id, self.expire(id).await)?;
        }
        let mut db = self.store().connect().await?;
        db.sequence_events().await?;
        db.fold_instance_counts().await?;
        if self.is_time_to_prune() {
            db.prune(store::now() - self.config().retention.0).await?;
            drop(db);
            let mut db = self.store().begin().await?;
            db.remove_stale_references().await?;
            db.commit().await?;
        }
        Ok(())
    }

    /// Keeps one instance's failure from stopping the rest, unless the database is down for all of them.
    pub(super) fn contain(&self, id: InstanceId, result: Result<()>) -> Result<()> {
        match result {
            Err(error) if error.code() != ProblemCode::Unavailable => {
                tracing::error!(%error, instance = %id, "cannot see to an instance's schedules or expiry");
                lock_cache(&self.0.expiry_failures).insert(id, Instant::now());
                Ok(())
            }
            other => other,
        }
    }

    /// The instances that have just failed. Each round takes the most overdue, so they could otherwise fill it.
    pub(super) fn set_aside(&self) -> Vec<InstanceId> {
        let mut failures = lock_cache(&self.0.expiry_failures);
        failures.retain(|_, failed_at| failed_at.elapsed() < PAUSE_AFTER_FAILURE);
        failures.keys().copied().collect()
    }

    async fn warn_of_expiry(&self, id: InstanceId) -> Result<()> {
        let mut db = self.store().begin().await?;
        if let Some(instance) = db.lock_instance(id).await?
            && db.record_expiry_warning(id, store::now()).await?
        {
            let event = NewEvent::new(&Origin::sutler(), EventData::InstanceExpiring((&instance).into()));
            db.append_event(event.about(&instance)).await?;
        }
        Ok(db.commit().await?)
    }

    /// The expiry was part of the request, so the deletion needs no approval of its own.
    async fn expire(&self, id: InstanceId) -> Result<()> {
        let mut db = self.store().begin().await?;
        let Some(mut instance) = db.lock_instance(id).await? else { return Ok(()) };
        let due = instance.spec.expires_at.is_some_and(|time| time <= store::now())
            && instance.hold.is_none()
            && instance.deleted_at.is_none()
            && instance.status.phase != Phase::Deleting;
        if due
            && !has_held_descendant(&mut db, id).await?
            && deletion_blocker(&mut db, &instance).await?.is_none()
        {
            let origin = Origin::sutler();
            let event = NewEvent::new(&origin, EventData::InstanceExpired((&instance).into()));
            db.append_event(event.about(&instance)).await?;
            let change = RequestedChange::deletion(&instance, OperationKind::Delete, Consent::default());
            accept(&mut db, &origin, &mut instance, change).await?;
        }
        Ok(db.commit().await?)
    }

    fn is_time_to_prune(&self) -> bool {
        let interval = PRUNE_INTERVAL.min(self.config().retention.0 / 2);
        let mut last = lock_cache(&self.0.last_pruned);
        let due = last.is_none_or(|last| last.elapsed() >= interval);
        if due {
            *last = Some(Instant::now());
        }
        due
    }
}

/// A held child does not expire, so neither does its root.
async fn has_held_descendant(db: &mut Db, id: InstanceId) -> Result<bool> {
    for descendant in db.descendants(id).await? {
        if db.instance(descendant).await?.is_some_and(|instance| instance.hold.is_some()) {
            return Ok(true);
        }
    }
    Ok(false)
}
