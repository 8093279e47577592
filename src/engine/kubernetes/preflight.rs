//! Checks that a manifest may be written, and predicts which Azure resource it stands for. Nothing is
//! changed.

use serde_json::Value;

use super::{
    awaited, cluster_api,
    controller::{
        Controller,
        azure_types::{self, Parent},
        capz, crossplane,
    },
    fields::{Fields, is_object_name},
    instance_client::InstanceClient,
    ownership,
    rules::{self, PreparedManifest},
};
use crate::model::{
    AffectedResource, AzureId, DesiredObject, Fault, FaultCode, ObjectKey, ObjectRef, Preflight,
};

pub async fn preflight(client: &InstanceClient<'_>, desired: &DesiredObject) -> Result<Preflight, Fault> {
    if let Some(cause) = awaited::missing(client, desired).await? {
        return Ok(Preflight { awaits: Some(cause), ..Preflight::default() });
    }
    let prepared = rules::prepare(client, desired).await?;
    let PreparedManifest { resource, controller, body, .. } = &prepared;
    let (awaits, (), live, prediction) = tokio::try_join!(
        rules::secrets::check_manifest(client, &prepared),
        rules::credentials::check(client, resource),
        client.get_cached(resource, body.name()),
        predict_id(client, &prepared),
    )?;
    if let Some(live) = &live {
        check_existing(client, &prepared, live)?;
    }
    rules::resource_groups::check(client, &prepared, prediction.id.as_ref(), live.as_ref())?;
    let uid = client.cluster_uid().await?;
    let namespace = if resource.namespaced { client.namespace() } else { "" };
    let managed = live.as_ref().filter(|live| !ownership::is_probe(live));
    let id = managed.and_then(|live| controller.azure_id(live)).or(prediction.id);
    let exists = managed.is_some_and(|live| client.inherits(live));
    let from_arm = match controller {
        Controller::Capz if live.is_none() => cluster_api::affected_resources(client, body).await?,
        _ => None,
    };
    let is_name_free = match &id {
        Some(id) if live.is_none() && *controller == Controller::Aso => is_free_group(client, id).await,
        _ => false,
    };
    Ok(Preflight {
        is_name_free,
        cluster_identity: Some(format!("kubernetes/{uid}/{namespace}/{}", desired.object.key().0)),
        is_partial: id.is_none() && *controller != Controller::Plain,
        writes: from_arm.unwrap_or_else(|| Vec::from_iter(id.map(|id| AffectedResource { id, exists }))),
        needs_probe: controller.has_policy() && managed.is_none(),
        owner: prediction.owner,
        awaits,
        ..Preflight::default()
    })
}

/// Whether ARM says that there is no such resource group, where ASO is sure to look for the same one.
///
/// The id of any other kind depends on its parents, and a credential that the environment does not name may be for
/// another subscription. A wrong guess would be a takeover, so those are left to a probe. So is a name that a person
/// chose: while ASO is down the object waits, and somebody might make that group by hand meanwhile.
async fn is_free_group(client: &InstanceClient<'_>, id: &AzureId) -> bool {
    let placement = client.placement;
    let is_subscription_checked =
        !placement.is_made() && (placement.aso_identity.is_some() || placement.aso_credential.is_some());
    let is_generated = id.name().contains(client.context.instance.suffix.as_str());
    match client.arm {
        Some(arm) if id.is_group() && is_generated && is_subscription_checked => {
            arm.is_free(client.context, id).await
        }
        _ => false,
    }
}

/// Refuses to write over somebody else's object, or to point an object at another Azure resource.
pub fn check_existing(
    client: &InstanceClient,
    prepared: &PreparedManifest,
    live: &Value,
) -> Result<(), Fault> {
    let object = format!("{} {}", prepared.resource.kind, live.name());
    if !client.owns(live) && !client.inherits(live) {
        let detail = format!("{object} already exists in the cluster, and is not this instance's");
        return Err(Fault::permanent(FaultCode::AlreadyExists, detail));
    }
    match prepared.controller.changed_identity(live, &prepared.body) {
        Some(field) if !ownership::is_probe(live) => Err(Fault::permanent(
            FaultCode::ImmutableField,
            format!(
                "{field} of {object} cannot change, as it would then stand for another Azure resource. \
                 To replace the resource, change metadata.name too"
            ),
        )),
        _ => Ok(()),
    }
}

/// Where an object's resource is in Azure, as far as can be known before its operator reports it.
#[derive(Default)]
pub struct IdPrediction {
    pub id: Option<AzureId>,
    /// The instance's own object that stands for the resource's parent, if there is one.
    owner: Option<ObjectKey>,
}

pub async fn predict_id(
    client: &InstanceClient<'_>,
    prepared: &PreparedManifest,
) -> Result<IdPrediction, Fault> {
    match prepared.controller {
        Controller::Aso => predict_aso(client, prepared).await,
        Controller::CrossplaneManaged => predict_managed(client, prepared).await,
        Controller::Capz => Ok(IdPrediction { id: capz::azure_id(&prepared.body), owner: None }),
        _ => Ok(IdPrediction::default()),
    }
}

/// What an existing object in the namespace offers as a parent. It counts as an owner only if it is the
/// instance's own.
async fn from_object(
    client: &InstanceClient<'_>,
    controller: Controller,
    group: &str,
    kind: &str,
    name: &str,
) -> Result<IdPrediction, Fault> {
    let found = if is_object_name(name) { client.get_any_version(group, kind, name).await? } else { None };
    let Some(object) = found else { return Ok(IdPrediction::default()) };
    let address = ObjectRef::Kubernetes {
        api_version: object.text("/apiVersion").into(),
        kind: kind.into(),
        name: name.into(),
        namespace: client.own_namespace.map(Into::into),
    };
    Ok(IdPrediction {
        id: controller.azure_id(&object),
        owner: client.owns(&object).then(|| address.key_in(&client.context.target)),
    })
}

fn subscription(client: &InstanceClient) -> IdPrediction {
    IdPrediction {
        id: client.subscription().and_then(|id| AzureId::subscription_scope(id).ok()),
        owner: None,
    }
}

async fn predict_aso(
    client: &InstanceClient<'_>,
    PreparedManifest { resource, body, .. }: &PreparedManifest,
) -> Result<IdPrediction, Fault> {
    let Some(azure_type) = azure_types::of_aso(resource.group(), &resource.kind) else {
        return Ok(IdPrediction::default());
    };
    let owner = &body["spec"]["owner"];
    let from_owner = |group, kind| from_object(client, Controller::Aso, group, kind, owner.text("/name"));
    let parent = match azure_type.parent {
        Parent::Subscription => subscription(client),
        _ if owner.get("armId").is_some() => {
            IdPrediction { id: owner.text("/armId").parse().ok(), owner: None }
        }
        Parent::Group => from_owner("resources.azure.com", "ResourceGroup").await?,
        Parent::Kind(kind) => from_owner(resource.group(), kind).await?,
        Parent::Any => from_owner(owner.text("/group"), owner.text("/kind")).await?,
    };
    let id = parent.id.and_then(|parent| azure_type.id(&parent, body.text("/spec/azureName")));
    Ok(IdPrediction { id, owner: parent.owner })
}

async fn predict_managed(
    client: &InstanceClient<'_>,
    PreparedManifest { resource, body, .. }: &PreparedManifest,
) -> Result<IdPrediction, Fault> {
    let Some(azure_type) = azure_types::of_managed(resource.group(), &resource.kind) else {
        return Ok(IdPrediction::default());
    };
    let root = if resource.namespaced { "azure.m.upbound.io" } else { "azure.upbound.io" };
    let mut parent = subscription(client);
    if azure_type.parent != Parent::Subscription {
        parent = managed_parent(client, body, parent, root, "ResourceGroup", "resourceGroupName").await?;
    }
    if let Parent::Kind(kind) = azure_type.parent {
        parent = managed_parent(client, body, parent, resource.group(), kind, "virtualNetworkName").await?;
    }
    let id = parent.id.and_then(|parent| azure_type.id(&parent, crossplane::external_name(body)));
    Ok(IdPrediction { id, owner: parent.owner })
}

/// The parent of a Crossplane managed resource. The manifest gives it either by its name in Azure, as in
/// `resourceGroupName`, or by its object, as in `resourceGroupNameRef`.
async fn managed_parent(
    client: &InstanceClient<'_>,
    body: &Value,
    above: IdPrediction,
    group: &str,
    kind: &str,
    field: &str,
) -> Result<IdPrediction, Fault> {
    let fields = &body["spec"]["forProvider"];
    let Some(name) = fields[field].as_str() else {
        return from_object(
            client,
            Controller::CrossplaneManaged,
            group,
            kind,
            fields[format!("{field}Ref")].text("/name"),
        )
        .await;
    };
    let id = azure_types::of_managed(group, kind).zip(above.id).and_then(|(of, above)| of.id(&above, name));
    let namesake = from_object(client, Controller::CrossplaneManaged, group, kind, name).await?;
    Ok(IdPrediction { owner: namesake.owner.filter(|_| id.is_some() && namesake.id == id), id })
}
