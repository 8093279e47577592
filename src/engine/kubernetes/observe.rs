//! Observing an object, always from the API server and never from a cache.
//!
//! An object is absent only once the cluster that the instance was placed on has said so, and all that the
//! object exported or composed is gone too.

use std::time::Duration;

use itertools::Itertools;
use serde_json::Value;

use super::{
    awaited,
    cluster::ApiResource,
    cluster_api, composite,
    controller::{Controller, aso, crossplane},
    fields::Fields,
    health::{POLL_INTERVAL, health},
    instance_client::InstanceClient,
    ownership,
    rules::{credentials, secrets},
    state::KubernetesState,
    stopped,
};
use crate::model::{
    Fault, FaultCode, FaultKind, Health, InventoryEntry, LiveObject, Observation, Secret, StatusCause,
};

pub async fn observe(client: &InstanceClient<'_>, entry: &InventoryEntry) -> Result<Observation, Fault> {
    let resource = match client.locate_object(&entry.object).await {
        Err(fault) if fault.code == FaultCode::KindNotServed && entry.azure_ids.is_empty() => {
            let is_gone = awaited::is_uninstalled(client, &entry.object).await?;
            return if is_gone { Ok(Observation::Absent) } else { Err(fault) };
        }
        located => located?,
    };
    client.cluster.watch(&resource).subscribe(client.context.instance.id);
    let live = client.get(&resource, entry.object.name()).await?;
    report(client, entry, &resource, live, KubernetesState::of(entry)).await
}

/// Turns the result of a read or a write into an observation.
pub async fn report(
    client: &InstanceClient<'_>,
    entry: &InventoryEntry,
    resource: &ApiResource,
    live: Option<Value>,
    engine_state: KubernetesState,
) -> Result<Observation, Fault> {
    match live {
        Some(object) if client.owns(&object) => {
            Ok(describe(client, entry, resource, object, engine_state).await?.into())
        }
        // The instance has no object yet, and its first write takes this one over.
        Some(object) if client.inherits(&object) => Ok(Observation::Absent),
        Some(_) => client.confirm_cluster(Duration::ZERO).await.map(|()| Observation::Foreign),
        None => observe_remains(client, entry, engine_state).await,
    }
}

async fn describe(
    client: &InstanceClient<'_>,
    entry: &InventoryEntry,
    resource: &ApiResource,
    mut object: Value,
    mut engine_state: KubernetesState,
) -> Result<LiveObject, Fault> {
    let controller = Controller::of(resource);
    let (health, poll_after) = health(resource, &object);
    let mut live = LiveObject {
        health,
        poll_after,
        last_applied: ownership::last_applied(&object),
        destructive: controller.is_destructive(&object),
        azure_ids: controller.azure_id(&object).map_or_else(|| entry.azure_ids.clone(), |id| vec![id]),
        uid: Some(object.uid().into()),
        owner_uids: object
            .list("/metadata/ownerReferences")
            .iter()
            .map(|owner| owner.text("/uid").into())
            .collect(),
        engine: Some(controller.engine()),
        ..LiveObject::default()
    };
    // Without a baseline, as when the writer died before it could record one, nothing shows that the object is
    // as it was written. Writing it again settles that, and gives a baseline.
    let is_intact =
        engine_state.baseline.as_ref().is_some_and(|it| it.is_about(&object) && it.holds_for(&object));
    live.drifted = live.last_applied.is_some() && !object.is_terminating() && !is_intact;
    record_exports(&mut engine_state, controller, &object);
    match controller {
        Controller::CrossplaneComposite => {
            let tree =
                composite::inspect(client, crossplane::composed(&object), &engine_state.composed).await?;
            engine_state.composed.clone_from(&tree.references);
            tree.explain(&mut live);
        }
        Controller::Aso => match aso::refused_deletion(&object) {
            // ASO may not try again for an hour. As a failure, it has the planner call `remove` again sooner.
            Some(refusal) if entry.removing || refusal.kind == FaultKind::Permanent => {
                live.health = Health::Failed(refusal);
            }
            _ => check_aso(client, resource, &object, &mut live).await?,
        },
        Controller::Capz => {
            live.cascades = cluster_api::cascades(&object, entry);
            cluster_api::explain_silent_pool(client, &object, &mut live).await?;
        }
        _ => {}
    }
    if let Some(fault) = stopped::fault(client, controller, &object, &live.health).await? {
        live.health = Health::Failed(fault);
    }
    if live.health == Health::Ready {
        match secrets::check_live_inputs(client, controller, &object).await {
            Err(fault) if fault.kind == FaultKind::Permanent => live.health = Health::Failed(fault),
            result => result?,
        }
    }
    if matches!(live.health, Health::Progressing(_)) {
        let unwatched = client.cluster.watch(resource).poll_interval();
        live.poll_after = live.poll_after.into_iter().chain(unwatched).min();
    }
    live.engine_state = engine_state.if_changed(entry);
    object.unset("/metadata", "managedFields");
    live.value = Secret::new(object);
    Ok(live)
}

/// Adds the object's exports to the engine state. An export that the spec no longer names lasts as long as
/// the object does, so earlier ones stay on record.
pub fn record_exports(engine_state: &mut KubernetesState, controller: Controller, object: &Value) {
    let earlier =
        if engine_state.uid == object.uid() { std::mem::take(&mut engine_state.exports) } else { Vec::new() };
    engine_state.exports = earlier.into_iter().chain(controller.exports(object)).unique().collect();
    engine_state.uid = if engine_state.exports.is_empty() { String::new() } else { object.uid().into() };
}

/// Adds what ASO's Ready condition does not say, such as that its credential is wrong or missing.
async fn check_aso(
    client: &InstanceClient<'_>,
    resource: &ApiResource,
    object: &Value,
    live: &mut LiveObject,
) -> Result<(), Fault> {
    let used = aso::claimed_id(object).filter(|_| !object.is_terminating());
    if let Some(used) = used.as_ref().and_then(|id| id.subscription())
        && let Err(mismatch) =
            credentials::check_subscription(client.subscription(), "The credential that ASO used", used)
    {
        live.health = Health::Failed(mismatch);
        return Ok(());
    }
    let (Health::Retrying(cause) | Health::Deleting(Some(cause))) = &live.health else { return Ok(()) };
    if cause.reason == aso::NOT_SENT {
        match credentials::check(client, resource).await {
            Err(fault) if fault.kind == FaultKind::Unreachable => return Err(fault),
            Err(fault) if object.is_terminating() => {
                live.health = Health::Deleting(Some(StatusCause::new(fault.code, fault.detail)));
            }
            Err(fault) => live.health = Health::Retrying(StatusCause::new(fault.code, fault.detail)),
            // The Secret that Sutler writes has gone. The next write or removal puts it back.
            Ok(()) if lacks_own_credential(client).await? => {
                (live.health, live.drifted) = (Health::Retrying(cause.clone()), !object.is_terminating());
            }
            Ok(()) => {}
        }
    }
    Ok(())
}

async fn lacks_own_credential(client: &InstanceClient<'_>) -> Result<bool, Fault> {
    match client.placement.aso_credential.as_deref().filter(|_| client.placement.aso_identity.is_some()) {
        Some(name) => Ok(client.get(&ApiResource::core("Secret"), name).await?.is_none()),
        None => Ok(false),
    }
}

/// The exports that an object has left behind, and that the garbage collector has yet to take.
pub async fn orphaned_exports(
    client: &InstanceClient<'_>,
    engine_state: &KubernetesState,
) -> Result<Vec<(ApiResource, Value)>, Fault> {
    let mut orphans = Vec::new();
    for export in &engine_state.exports {
        if let (resource, Some(object)) = client.get_referenced(export).await?
            && object.is_owned_by(&engine_state.uid)
        {
            orphans.push((resource, object));
        }
    }
    Ok(orphans)
}

/// Observes what is left of an object that is gone: its composed resources and its exports.
async fn observe_remains(
    client: &InstanceClient<'_>,
    entry: &InventoryEntry,
    mut engine_state: KubernetesState,
) -> Result<Observation, Fault> {
    let tree = composite::inspect(client, Vec::new(), &engine_state.composed).await?;
    let orphans = orphaned_exports(client, &engine_state).await?;
    client.confirm_cluster(Duration::ZERO).await?;
    let mut live = LiveObject {
        azure_ids: entry.azure_ids.clone(),
        poll_after: Some(POLL_INTERVAL),
        ..LiveObject::default()
    };
    if !tree.references.is_empty() {
        engine_state.composed.clone_from(&tree.references);
        live.health = Health::Deleting(None);
        tree.explain(&mut live);
    } else if let Some((resource, orphan)) = orphans.first() {
        let message = format!("{} {} has yet to go", resource.kind, orphan.name());
        live.health = Health::Progressing(StatusCause::new(FaultCode::ExportsRemain, message));
    } else {
        return Ok(Observation::Absent);
    }
    live.engine_state = engine_state.if_changed(entry);
    Ok(live.into())
}
