//! What engines report about the outside world.

use std::time::Duration;

use serde_json::Value;

use super::{
    azure_id::AzureId,
    desired::DesiredObject,
    drift::Drift,
    fault::Fault,
    health::{Health, StatusCause},
    registry::{EngineName, ObjectKey},
    secret::Secret,
    status::Part,
};

/// What a target said when it was asked for an object.
#[derive(Debug, Clone, PartialEq)]
pub enum Observation {
    /// The target itself said that there is no such object, and all that it composed is gone too.
    Absent,
    /// An object of that name exists, and is not this instance's.
    Foreign,
    Present(Box<LiveObject>),
}

impl Observation {
    pub fn live(&self) -> Option<&LiveObject> {
        match self {
            Self::Present(live) => Some(live),
            Self::Absent | Self::Foreign => None,
        }
    }
}

impl From<LiveObject> for Observation {
    fn from(live: LiveObject) -> Self {
        Self::Present(Box::new(live))
    }
}

/// The observed state of an object that exists and is the instance's.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct LiveObject {
    pub health: Health,
    /// Set if the object cannot observe what it manages in turn, so that `health` is only what it last saw.
    pub unreachable: Option<Fault>,
    /// What Sutler last wrote. A probe has none, nor has a resource that a deployment made.
    pub last_applied: Option<LastApplied>,
    /// The target refuses writes and deletes until work in progress ends.
    pub busy: bool,
    /// Somebody else has changed what Sutler wrote.
    pub drifted: bool,
    /// The `status.drift` of a child instance. Unlike `drifted`, it is only reported.
    pub drift: Vec<Drift>,
    /// Removing the object now would delete an Azure resource with it, whichever mode was asked for.
    pub destructive: bool,
    /// What expressions see: the object, or a deployment's `outputs` and `resourceIds`.
    pub value: Secret<Value>,
    /// The Azure resources that it manages. For a deployment, those that it has made so far: all of them
    /// once it is no longer busy, also after a failure.
    pub azure_ids: Vec<AzureId>,
    pub parts: Vec<Part>,
    /// The id by which other objects name this one as their owner, if its target has such ids.
    pub uid: Option<String>,
    /// The target deletes this object by itself once all of these owners are gone.
    pub owner_uids: Vec<String>,
    /// The cascades that it is part of, as far as the object itself shows them.
    pub cascades: Vec<Cascade>,
    /// Set where the API group does not tell, as for a Crossplane composite.
    pub engine: Option<EngineName>,
    /// When to observe it again, if no watch will report a change.
    pub poll_after: Option<Duration>,
    /// Replaces the engine state in the object's inventory entry. It is committed before the next write.
    pub engine_state: Option<Value>,
}

impl LiveObject {
    /// Whether `desired` is what Sutler last wrote.
    pub fn is_current(&self, desired: &DesiredObject) -> bool {
        self.last_applied.as_ref().is_some_and(|applied| applied.digest == desired.digest)
    }

    /// The Azure resources that the last write could not update, and that hold nothing which deleting them
    /// and making them again would lose.
    pub fn replaceable_ids(&self) -> Vec<&AzureId> {
        let code = match &self.health {
            Health::Failed(fault) => &fault.code,
            Health::Retrying(cause) => &cause.reason,
            _ => return Vec::new(),
        };
        if self.parts.is_empty() {
            return self.azure_ids.iter().filter(|id| is_replaceable(id, code.as_str())).collect();
        }
        let failed = self.parts.iter().filter_map(|part| part.azure_id.as_ref().zip(part.reason.as_deref()));
        failed.filter(|(id, code)| is_replaceable(id, code)).map(|(id, _)| id).collect()
    }
}

/// A role assignment outlives its identity, and cannot be given to the identity that takes that one's place.
fn is_replaceable(id: &AzureId, code: &str) -> bool {
    code == "RoleAssignmentUpdateNotPermitted"
        && id.resource_type().eq_ignore_ascii_case("Microsoft.Authorization/roleAssignments")
}

/// Two objects, of which the owner's controller deletes the dependent with its Azure resources, and cannot be
/// told not to. A dependent that is deleted by itself may never finish.
#[derive(Debug, Clone, PartialEq)]
pub struct Cascade {
    pub owner: ObjectKey,
    pub dependent: ObjectKey,
}

/// Identifies Sutler's last write to an object. It is read from the object's own annotations or tags.
#[derive(Debug, Clone, PartialEq)]
pub struct LastApplied {
    /// The instance's generation at the time.
    pub generation: i64,
    pub digest: String,
}

/// What writing an object would affect, found out without changing anything.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Preflight {
    /// Names an object in a cluster uniquely across instances, by cluster, namespace, kind and name.
    /// The instance claims it, as it claims an Azure id.
    pub cluster_identity: Option<String>,
    /// The Azure resources that it would write, as far as is known.
    pub writes: Vec<AffectedResource>,
    /// Those of `writes` that cannot be read, and are taken to exist because their parent does.
    pub presumed_to_exist: Vec<AzureId>,
    /// Those of `writes` that the last write made as part of their parent, as a network lists its subnets.
    pub written_with_parent: Vec<AzureId>,
    /// The existing children that it would overwrite as part of their parent.
    pub overwrites: Vec<AzureId>,
    /// The Azure resources that it would delete: the children that a parent no longer lists, and whatever a
    /// deployment in complete mode does not declare.
    pub deletes: Vec<AzureId>,
    /// The children that it would delete if it wrote their parent without them, where the target cannot tell.
    pub may_delete: Vec<AzureId>,
    /// It may write other resources too, whose names are known only when it runs.
    pub is_partial: bool,
    /// The target has predicted those others, and knows of none that `writes` lacks.
    pub is_predicted: bool,
    /// Existing resources that could be among those others. If one is written, Sutler did not create it.
    pub existing_neighbors: Vec<AzureId>,
    /// Something that a guard must check does not exist yet, so the write waits for it.
    pub awaits: Option<StatusCause>,
    /// Its controller would take over an existing Azure resource, so it takes a probe to tell whether there is one.
    pub needs_probe: bool,
    /// Azure itself has just said that the resource does not exist, which is all that the probe would find.
    pub is_name_free: bool,
    /// The object that manages its parent in Azure. Under a parent that was just made, no probe is needed.
    pub owner: Option<ObjectKey>,
}

impl Preflight {
    /// Whether the write is known to affect Azure resources that no guard can check beforehand.
    pub fn has_unknown_writes(&self) -> bool {
        self.is_partial && !self.is_predicted
    }
}

/// An Azure resource that a write would create or change.
#[derive(Debug, Clone, PartialEq)]
pub struct AffectedResource {
    pub id: AzureId,
    pub exists: bool,
}
