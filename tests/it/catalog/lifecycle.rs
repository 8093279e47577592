//! Every built-in blueprint, in every variant, is created, updated and deleted to nothing. Those that are made of
//! the others have files of their own.

use futures::future::join_all;
use itertools::Itertools;
use serde_json::{Value, json};
use sutler::blueprint::Blueprint;

use super::fixtures::{building_blocks, built_in, kinds_of, serving, template};
use crate::support::{Sutler, eventually};

const PRINCIPAL: &str = "7b1d6c1e-52f0-4c3a-9d0e-3a5f8c2b9e41";

/// Parameters to create with, parameters to update to, and text that Azure holds only after the update.
pub fn change(blueprint: &str) -> (Value, Value, &'static str) {
    let network = |range| {
        let resource = json!({
            "type": "Microsoft.Network/virtualNetworks",
            "apiVersion": "2024-03-01",
            "name": "core",
            "location": "[resourceGroup().location]",
            "properties": { "addressSpace": { "addressPrefixes": [range] } },
        });
        json!({ "template": template(json!({ "resources": [resource] })) })
    };
    let (after, evidence) = match blueprint {
        "aks-capz" => (json!({ "kubernetesVersion": "v1.36.1" }), "1.36.1"),
        "aks-platform" => {
            (json!({ "bastion": true, "jumpBox": true, "adminGroups": [PRINCIPAL] }), "bastionHosts")
        }
        "arm-template" => return (network("10.1.0.0/16"), network("10.2.0.0/16"), "10.2.0.0/16"),
        "container-registry" => (json!({ "sku": "Premium" }), "Premium"),
        "key-vault" => {
            (json!({ "secretsOfficers": [PRINCIPAL], "allowedIpRanges": ["203.0.113.0/24"] }), PRINCIPAL)
        }
        "managed-redis" => (json!({ "evictionPolicy": "AllKeysLRU" }), "AllKeysLRU"),
        "network" => {
            (json!({ "extraSubnets": [{ "name": "apps", "addressPrefix": "10.0.8.0/24" }] }), "10.0.8.0/24")
        }
        "postgres" => (json!({ "size": "medium", "allowedIpAddresses": ["203.0.113.7"] }), "203.0.113.7"),
        "resource-group" => (json!({ "tags": { "team": "payments" } }), "payments"),
        "storage-account" => {
            (json!({ "accessTier": "Cool", "containers": ["uploads"] }), "containers/uploads")
        }
        "virtual-machine" => (json!({ "size": "Standard_D4s_v5" }), "Standard_D4s_v5"),
        "workload-identity" => (json!({ "namespace": "shop" }), "system:serviceaccount:shop:"),
        other => panic!("{other} has no test"),
    };
    (json!({}), after, evidence)
}

/// What Azure has in the resource group of an instance.
pub fn in_azure(sutler: &Sutler, instance: &str) -> String {
    let is_its = |resource: &&Value| {
        let group = resource["id"].as_str().unwrap().split('/').nth(4).unwrap_or_default();
        group.rsplit_once('-').is_some_and(|(name, _suffix)| name == format!("rg-{instance}"))
    };
    sutler.azure_resources().iter().filter(is_its).join("\n")
}

async fn create_update_delete(sutler: &Sutler, blueprint: &Blueprint, variant: &str) {
    let name = format!("{}-{variant}", blueprint.name());
    let instance = sutler.instance("dev", &name);
    let (before, after, evidence) = change(blueprint.name());
    let request =
        |parameters| json!({ "blueprint": blueprint.name(), "variant": variant, "parameters": parameters });

    let created = instance.provision(request(before)).await;
    let outputs = created["outputs"].as_object().unwrap();
    assert!(
        !outputs.is_empty() && outputs.values().all(|it| !it.is_null() && it != ""),
        "{name}: {outputs:?}"
    );
    let secrets = instance.read("secrets").await;
    for secret in secrets.as_object().unwrap().values().map(|secret| secret.as_str().unwrap()) {
        assert!(!secret.is_empty() && !created.to_string().contains(secret), "{name}");
    }
    let found = in_azure(sutler, &name);
    assert!(!found.is_empty() && !found.contains(evidence), "{name}: {found}");

    instance.provision(request(after)).await;
    // Crossplane and CAPZ report Ready while an update is still on its way.
    eventually(&format!("{name} to change"), async || in_azure(sutler, &name), |it| it.contains(evidence))
        .await;
    let compared = sutler.assert_no_drift(&name).await;
    assert!(compared > 0 || variant != "arm", "nothing of {name} was checked for drift");

    instance.destroy().await;
    assert_eq!(in_azure(sutler, &name), "");
}

#[tokio::test]
async fn every_variant_of_every_built_in_is_created_updated_and_deleted_to_nothing() {
    let blueprints = building_blocks();
    let sutler = serving(&blueprints).start().await;
    let variants =
        blueprints.iter().flat_map(|it| it.variants().iter().map(move |variant| (it, variant.name())));
    join_all(variants.map(|(blueprint, variant)| create_update_delete(&sutler, blueprint, variant))).await;

    assert_eq!(sutler.azure_resources().iter().map(|it| &it["id"]).join("\n"), "");
    let objects = sutler.objects().await;
    for kind in blueprints.iter().flat_map(kinds_of).unique() {
        let is_ours = |object: &Value| {
            let labels = object["metadata"]["labels"].to_string();
            object["metadata"]["namespace"].is_string() && labels.contains("sutler/instance")
        };
        assert_eq!(objects.list(kind).await.into_iter().filter(is_ours).join("\n"), "");
    }
}

#[tokio::test]
#[ignore = "takes a minute, so scripts/soak runs it"]
async fn a_database_joins_a_network_and_an_identity_gets_roles_on_its_neighbours() {
    let blueprints =
        ["network", "postgres", "storage-account", "key-vault", "workload-identity"].map(built_in);
    let sutler = serving(&blueprints).start().await;
    let stack = async |variant: &str| {
        let name = |blueprint| format!("{blueprint}-{variant}");
        let make = async |blueprint, parameters| {
            let request = json!({ "blueprint": blueprint, "variant": variant, "parameters": parameters });
            sutler.instance("dev", &name(blueprint)).provision(request).await["outputs"].take()
        };
        let bases = join_all(["network", "storage-account", "key-vault"].map(|it| make(it, json!({})))).await;
        let grants = json!({ "grants": [
            { "role": "Storage Blob Data Reader", "instance": name("storage-account") },
            { "role": "Key Vault Secrets User", "instance": name("key-vault") },
        ] });
        let (_, identity) = tokio::join!(
            make("postgres", json!({ "network": name("network") })),
            make("workload-identity", grants)
        );

        let database = in_azure(&sutler, &name("postgres"));
        assert!(database.contains(bases[0]["postgresSubnetId"].as_str().unwrap()), "{database}");
        assert!(
            database.contains("virtualNetworkLinks")
                && database.contains(r#""publicNetworkAccess":"Disabled""#)
        );
        let principal = identity["principalId"].as_str().unwrap();
        let has_role = |blueprint| in_azure(&sutler, &name(blueprint)).contains(principal);
        assert!(has_role("storage-account") && has_role("key-vault"));
        let account =
            sutler.objects().await.get(("v1", "ServiceAccount"), &name("workload-identity")).await.unwrap();
        assert_eq!(
            account["metadata"]["annotations"]["azure.workload.identity/client-id"],
            identity["clientId"]
        );

        let destroy = async |blueprint| sutler.instance("dev", &name(blueprint)).destroy().await;
        join_all(["postgres", "workload-identity"].map(&destroy)).await;
        assert!(!has_role("storage-account") && !has_role("key-vault"));
        join_all(["network", "storage-account", "key-vault"].map(&destroy)).await;
    };
    tokio::join!(stack("aso"), stack("arm"));
    assert_eq!(sutler.azure_resources().iter().map(|it| &it["id"]).join("\n"), "");
}
