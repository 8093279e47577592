//! The guards before a write: the policies, and the right to every Azure resource that it would affect.

use itertools::Itertools;

use super::{
    adoption::nothing_to_adopt,
    input::DesiredState,
    planned::PlannedObject,
    planner::Planner,
    state::{Flow, ResourceState},
};
use crate::model::{
    AffectedResource, AzureId, EntryState, FaultCode, Health, InventoryEntry, LiveObject, OperationKind,
    Preflight, TombstoneReason,
};

/// The inventory entries that must be committed before a write that has passed its guards.
pub(super) struct Admission<'a> {
    /// The entry of the object to write.
    pub entry: InventoryEntry,
    /// The entries of its members, and the tombstones that change with it.
    pub others: Vec<InventoryEntry>,
    pub cluster_identity: Option<&'a String>,
}

/// How an instance comes to have an Azure resource. One that it has adopted it deletes only if an admin says so.
#[derive(Clone, Copy, PartialEq)]
enum Ownership {
    Created,
    Adopted,
}

impl Ownership {
    fn of(entry: &InventoryEntry) -> Self {
        if entry.adopted { Self::Adopted } else { Self::Created }
    }
}

impl<'a> Planner<'a> {
    pub(super) fn admit(&mut self, desired: &DesiredState, planned: &PlannedObject) -> Flow<Admission<'a>> {
        let preflight = self.preflight(&planned.desired)?;
        if let Some(detail) =
            desired.policies.check_object(planned, preflight).iter().find_map(|it| it.violation())
        {
            return Flow::Break(ResourceState::refused(FaultCode::PolicyViolation, detail));
        }
        self.check_implied_deletes(planned, preflight)?;

        let (mut entry, mut others) = (self.entry_for(planned), Vec::new());
        let affected = self.affected_resources(&entry, preflight);
        entry.state = if affected.is_some() { EntryState::Owned } else { EntryState::Probing };
        let affected = affected.unwrap_or_default();
        self.load_claims(affected.iter().map(|resource| &resource.id).chain(&preflight.overwrites))?;
        if let Some(id) = preflight.overwrites.iter().find(|id| self.is_owned_by_another(id)) {
            return Flow::Break(owned_by_another(id));
        }
        for resource in affected {
            let is_adopted = self.check_ownership(&resource, preflight)? == Ownership::Adopted;
            if entry.object.has_members() {
                others.push(match self.inventory.get(&(&resource.id).into()) {
                    Some(member) => InventoryEntry { removing: false, ..member.clone() },
                    None => entry.member(&resource.id, is_adopted),
                });
            } else {
                entry.adopted |= is_adopted;
                entry.azure_ids = entry.azure_ids.into_iter().chain([resource.id]).unique().collect();
            }
        }
        others.extend(self.amended_tombstones(&entry, &others));
        // Should the deployment turn out to write one of these, its tombstone says that it was there before.
        for id in preflight.existing_neighbors.iter().filter(|id| self.is_somebody_elses(id)) {
            if others.iter().all(|other| other.object.azure_resource() != Some(id)) {
                others.push(entry.member(id, true).to_tombstone(TombstoneReason::Disowned));
            }
        }
        Flow::Continue(Admission { entry, others, cluster_identity: preflight.cluster_identity.as_ref() })
    }

    /// Whether the instance neither owns the resource nor has ever kept or deleted it.
    fn is_somebody_elses(&self, id: &AzureId) -> bool {
        self.inventory.get_or_tombstone(&id.into()).is_none_or(|entry| {
            entry.state == EntryState::Tombstone(TombstoneReason::Disowned)
                && entry.azure_ids.iter().all(|id| self.inventory.owner_of(id).is_none())
        })
    }

    /// The tombstones to write so that the record of what was kept stays true once these entries are in.
    fn amended_tombstones(&self, entry: &InventoryEntry, members: &[InventoryEntry]) -> Vec<InventoryEntry> {
        let incoming = || std::iter::once(entry).chain(members);
        let is_taken_back = |id: &AzureId| incoming().any(|entry| entry.azure_ids.contains(id));
        let mut amended = Vec::new();
        for kept in self.inventory.kept() {
            if incoming().any(|entry| entry.key() == kept.key()) {
                // The new entry replaces the tombstone, but may manage another Azure resource. Then the
                // resource that was kept needs a tombstone of its own.
                let still_kept = kept.azure_ids.iter().filter(|id| !is_taken_back(id));
                amended.extend(still_kept.filter(|id| self.inventory.get(&(*id).into()).is_none()).map(
                    |id| {
                        let tombstone = InventoryEntry::in_target(
                            kept.target.clone(),
                            id.into(),
                            &kept.resource,
                            kept.state,
                        );
                        InventoryEntry { adopted: kept.adopted, ..tombstone }
                    },
                ));
            } else if !kept.azure_ids.is_empty() && kept.azure_ids.iter().all(is_taken_back) {
                amended.push(kept.to_tombstone(TombstoneReason::Disowned));
            }
        }
        amended
    }

    fn entry_for(&self, planned: &PlannedObject) -> InventoryEntry {
        let desired = &planned.desired;
        let entry = self.inventory.get(&desired.key()).cloned().unwrap_or_else(|| {
            InventoryEntry::in_target(
                desired.target.clone(),
                desired.object.clone(),
                &planned.resource,
                EntryState::Probing,
            )
        });
        InventoryEntry {
            object: desired.object.clone(),
            made_by: None,
            depends_on: planned.depends_on.clone(),
            keep: desired.keep,
            removing: false,
            ..entry
        }
    }

    /// The Azure resources that the write would affect. None if it takes a probe to tell whether they exist.
    fn affected_resources(
        &self,
        entry: &InventoryEntry,
        preflight: &Preflight,
    ) -> Option<Vec<AffectedResource>> {
        if !preflight.needs_probe {
            return Some(preflight.writes.clone());
        }
        if entry.state == EntryState::Owned {
            return Some(Vec::new());
        }
        let foreseen = preflight.writes.iter().map(|resource| &resource.id);
        let (ids, exists) = match self.live(&entry.key()) {
            Some(LiveObject { health: Health::Probed { exists }, azure_ids, .. }) => {
                (azure_ids.iter().chain(foreseen).unique().cloned().collect_vec(), *exists)
            }
            None if preflight.is_name_free || self.has_new_parent(preflight) => {
                (foreseen.cloned().collect(), false)
            }
            _ => return None,
        };
        if exists && ids.is_empty() {
            // The controller has found something, and has yet to report its id.
            return None;
        }
        Some(ids.into_iter().map(|id| AffectedResource { id, exists }).collect())
    }

    /// No resource can exist yet under a parent that this very operation has created.
    fn has_new_parent(&self, preflight: &Preflight) -> bool {
        let parent = preflight.owner.as_ref().and_then(|key| self.inventory.get(key));
        self.operation.is_running(OperationKind::Create)
            && parent.is_some_and(|parent| parent.state == EntryState::Owned && !parent.adopted)
    }

    /// Goes on if the instance may write the resource.
    fn check_ownership(
        &self,
        AffectedResource { id, exists }: &AffectedResource,
        preflight: &Preflight,
    ) -> Flow<Ownership> {
        if let Some(owner) = self.inventory.owner_of(id) {
            return Flow::Continue(Ownership::of(owner));
        }
        if self.is_owned_by_another(id) {
            return Flow::Break(owned_by_another(id));
        }
        let adopt = &self.operation.consent.adopt;
        if !exists {
            return if adopt.contains(id) {
                Flow::Break(nothing_to_adopt(id))
            } else {
                Flow::Continue(Ownership::Created)
            };
        }
        if let Some(kept) = self.inventory.kept().find(|entry| entry.azure_ids.contains(id)) {
            return Flow::Continue(Ownership::of(kept));
        }
        // Some children exist as soon as their parent does, such as a storage account's blob service.
        let was_created_here =
            self.inventory.get_or_tombstone(&id.into()).is_some_and(|entry| !entry.adopted);
        let comes_with_parent = id.is_setting()
            || preflight.presumed_to_exist.contains(id)
            || preflight.written_with_parent.contains(id);
        if (comes_with_parent || was_created_here) && self.inventory.created_parent_of(id) {
            return Flow::Continue(Ownership::Created);
        }
        if adopt.iter().any(|adopted| adopted.covers(id)) {
            return Flow::Continue(Ownership::Adopted);
        }
        let detail = format!(
            "{id} already exists, and Sutler did not create it. \
             Choose another name, or have a platform admin send the request with adopt={id}"
        );
        Flow::Break(ResourceState::refused(FaultCode::AlreadyExists, detail))
    }
}

fn owned_by_another(id: &AzureId) -> ResourceState {
    ResourceState::refused(FaultCode::OwnedByAnotherInstance, format!("{id} belongs to another instance"))
}
