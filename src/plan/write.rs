//! Writing an object: admit it, record it, and only then request the write.

use backon::{BackoffBuilder, ExponentialBuilder};

use super::{
    action::{Action, Mutation},
    admission::Admission,
    disposal::Disposal,
    input::DesiredState,
    planned::PlannedObject,
    planner::Planner,
    state::{Flow, ResourceState},
};
use crate::model::{
    DesiredObject, EntryState, Fault, FaultKind, InventoryEntry, ObjectKey, Preflight, TombstoneReason,
    WriteMode,
};

/// How often one operation writes the same thing again after transient failures.
pub(super) const MAX_ATTEMPTS: usize = 6;

impl Planner<'_> {
    pub(super) fn write(
        &mut self,
        desired: &DesiredState,
        planned: &PlannedObject,
        mode: WriteMode,
    ) -> ResourceState {
        let prepared = self.prepare_write(desired, planned, mode);
        self.request_if_allowed(prepared)
    }

    fn prepare_write(
        &mut self,
        desired: &DesiredState,
        planned: &PlannedObject,
        mode: WriteMode,
    ) -> Flow<Action> {
        let key = planned.desired.key();
        let allowed = self.may_mutate(&key, Mutation::Write(mode));
        if matches!(allowed, Flow::Break(ResourceState::Failed(_))) {
            self.disown_uncreated(&key);
        }
        allowed?;
        let preflight = self.preflight(&planned.desired)?;
        if let Some(entry) = self.inventory.get(&key).filter(|entry| names_another_resource(entry, preflight))
        {
            // The entry goes first, so that the new name is probed like any other.
            let disposal = if entry.keep || entry.adopted { Disposal::Keep } else { Disposal::Disown };
            return Flow::Break(self.remove(entry, disposal));
        }
        if let Some(entry) = self.inventory.get(&key).filter(|entry| was_only_free_earlier(entry, preflight))
        {
            return Flow::Break(self.remove(entry, Disposal::Disown));
        }
        if let Some(cause) = &preflight.awaits {
            return Flow::Break(ResourceState::Polling(cause.clone()));
        }
        let Admission { entry, others, cluster_identity } = self.admit(desired, planned)?;
        self.check_possible_deletes(planned, preflight)?;
        self.record_admission(std::iter::once(entry.clone()).chain(others).collect(), cluster_identity)?;

        let mode = if entry.state == EntryState::Probing { WriteMode::Probe } else { mode };
        self.may_mutate(&key, Mutation::Write(mode))?;
        let desired =
            Box::new(DesiredObject { keep: entry.keep || entry.adopted, ..planned.desired.clone() });
        Flow::Continue(Action::Write { entry, desired, mode })
    }

    /// Writes an object again, with exponential backoff, if the failure that it reports may pass.
    pub(super) fn write_after_failure(
        &mut self,
        desired: &DesiredState,
        planned: &PlannedObject,
        entry: &InventoryEntry,
        fault: &Fault,
    ) -> ResourceState {
        let delays = ExponentialBuilder::new().with_min_delay(desired.redeploy_delay).without_max_delay();
        let delay = delays.with_max_times(MAX_ATTEMPTS).build().nth(entry.attempts as usize);
        let Some(delay) = delay.filter(|_| fault.kind == FaultKind::Transient && self.operation.is_active)
        else {
            self.disown_uncreated(&entry.key());
            return ResourceState::Failed(fault.clone());
        };
        let due = entry.retry_at.unwrap_or(self.now + delay.max(fault.retry_after.unwrap_or_default()));
        if let Flow::Break(state) = self.record(vec![InventoryEntry { retry_at: Some(due), ..entry.clone() }])
        {
            return state;
        }
        match (due - self.now).to_std() {
            Ok(wait) if !wait.is_zero() => ResourceState::BackingOff(fault.clone().after(wait)),
            _ => self.write(desired, planned, WriteMode::Reapply),
        }
    }

    /// Gives up the claims on what a write that has failed for good did not create. Otherwise a resource
    /// that somebody later makes by hand under that name would count as the instance's.
    pub(super) fn disown_uncreated(&mut self, key: &ObjectKey) {
        let (inventory, live) = (self.inventory, self.live(key));
        if live.is_some_and(|live| live.busy) {
            return;
        }
        let is_reported = |id| live.is_some_and(|live| live.azure_ids.contains(id));
        for entry in inventory.get(key).into_iter().chain(inventory.members_of(key)) {
            if entry.object.azure_resource().is_some_and(|id| !is_reported(id))
                && self.observe(entry).answer().is_some_and(|observation| observation.live().is_none())
            {
                self.make_tombstone(entry, TombstoneReason::Disowned);
            }
        }
    }
}

/// Whether the blueprint now points an object that manages nothing yet at an Azure resource that it was
/// not admitted for.
fn names_another_resource(entry: &InventoryEntry, preflight: &Preflight) -> bool {
    entry.state == EntryState::Owned
        && preflight.needs_probe
        && preflight.writes.iter().any(|resource| !entry.azure_ids.contains(&resource.id))
}

/// Whether an object was admitted on Azure's word that its name was free, was never written, and has that word no
/// longer. A cluster can refuse a write for days, in which somebody else may take the name, so it must be probed.
fn was_only_free_earlier(entry: &InventoryEntry, preflight: &Preflight) -> bool {
    entry.state == EntryState::Owned
        && entry.written_by.is_none()
        && preflight.needs_probe
        && preflight.owner.is_none()
        && !preflight.is_name_free
}
