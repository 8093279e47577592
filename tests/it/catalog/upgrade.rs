//! A released version of a built-in blueprint never changes, and its instances move to the latest one in place.

use std::{collections::BTreeSet, path::Path};

use aws_lc_rs::digest::{SHA256, digest};
use futures::future::join_all;
use itertools::Itertools;
use serde_json::{Value, json};
use sutler::blueprint::{Blueprint, catalog};

use super::{
    aks::create_first_platform,
    fixtures::{built_in, kinds_of, serving},
    lifecycle::change,
};
use crate::support::Sutler;

/// The files of the catalog that a release has had, and the start of each one's SHA-256.
const RELEASED: [(&str, &str); 13] = [
    ("arm-template.yaml", "9f72e13bd976c34a"),
    ("previous/1.0.0/aks-capz.yaml", "9510677933cb17b0"),
    ("previous/1.0.0/aks-platform.yaml", "43037b02e2ffa5eb"),
    ("previous/1.0.0/aks-platform/main.json", "4119b95bb5a0c4fd"),
    ("previous/1.0.0/container-registry.yaml", "0d2a88cae3e1d75a"),
    ("previous/1.0.0/key-vault.yaml", "8e0f48ad0688aa14"),
    ("previous/1.0.0/managed-redis.yaml", "27cc95c30320d8eb"),
    ("previous/1.0.0/network.yaml", "66f719ab826e9b97"),
    ("previous/1.0.0/postgres.yaml", "4c9acc46f9ebdfac"),
    ("previous/1.0.0/resource-group.yaml", "94e2989a79d9fc11"),
    ("previous/1.0.0/storage-account.yaml", "264320a704b1f633"),
    ("previous/1.0.0/virtual-machine.yaml", "c4b55b5a162045d6"),
    ("previous/1.0.0/workload-identity.yaml", "21b3bdb6846c353d"),
];

#[test]
fn no_released_version_has_changed() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("catalog");
    for (file, released) in RELEASED {
        let now = hex::encode(digest(&SHA256, &std::fs::read(folder.join(file)).unwrap()));
        assert!(now.starts_with(released), "{file} was released: keep it in previous/, and add a version");
    }
    for previous in catalog::previous() {
        assert!(previous.version() < built_in(previous.name()).version(), "{previous:?}");
    }
}

/// Parameters that have the blueprint make as much as it can.
fn parameters(blueprint: &str) -> Value {
    match blueprint {
        "postgres" => json!({ "version": "14", "allowedIpAddresses": ["203.0.113.7"] }),
        "resource-group" => json!({ "location": "japaneast" }),
        other => change(other).1,
    }
}

/// The id of each Azure resource, and the UID of each object of these blueprints.
async fn identities(sutler: &Sutler, blueprints: &[Blueprint]) -> BTreeSet<String> {
    let mut found: BTreeSet<_> = sutler.azure_resources().iter().map(|it| it["id"].to_string()).collect();
    let objects = sutler.objects().await;
    for kind in blueprints.iter().flat_map(kinds_of).unique() {
        let listed = objects.list(kind).await;
        let in_namespace = listed.iter().map(|it| &it["metadata"]).filter(|it| it["namespace"].is_string());
        found.extend(in_namespace.map(|it| format!("{} {} {}", kind.1, it["name"], it["uid"])));
    }
    found
}

#[tokio::test]
#[ignore = "takes a minute, so scripts/soak runs it"]
async fn every_instance_of_an_earlier_version_upgrades_with_nothing_deleted() {
    let (previous, latest) = (catalog::previous(), catalog::built_in());
    let sutler =
        serving(&catalog::previous().into_iter().chain(catalog::built_in()).collect_vec()).start().await;
    let sutler = &sutler;
    let cases = previous.iter().flat_map(|it| it.variants().iter().map(move |variant| (it, variant.name())));
    let cases = cases
        .map(|(blueprint, variant)| {
            let (name, version) = (blueprint.name(), blueprint.version().to_string());
            let request =
                json!({ "blueprint": name, "version": version, "variant": variant, "parameters": parameters(name) });
            (sutler.instance("dev", &format!("{name}-{variant}")), request)
        })
        .collect_vec();
    // Principals, host names and keys are random, so they would differ if a resource had been made again.
    let results = async || {
        let each = cases.iter().map(async |(it, _)| [it.read("outputs").await, it.read("secrets").await]);
        (join_all(each).await, identities(sutler, &latest).await)
    };
    join_all(cases.iter().map(async |(instance, request)| match request["blueprint"].as_str() {
        Some("aks-platform") => create_first_platform(sutler, instance, request.clone()).await,
        _ => drop(instance.provision(request.clone()).await),
    }))
    .await;
    let (before, writes_before) = (results().await, sutler.cluster_writes().len());
    sutler.world.take_requests(&sutler.subscription);

    join_all(cases.iter().map(async |(instance, request)| {
        let mut request = request.clone();
        let blueprint = latest.iter().find(|it| request["blueprint"] == it.name()).unwrap();
        request["version"] = blueprint.version().to_string().into();
        assert_eq!(instance.provision(request.clone()).await["version"], request["version"]);
    }))
    .await;

    assert_eq!(results().await, before);
    assert_eq!(sutler.cluster_writes()[writes_before..].iter().find(|write| write.verb == "delete"), None);
    let deletions =
        sutler.world.requests(&sutler.subscription).into_iter().filter(|it| it.method == "DELETE");
    // The stack of `resource-group` moves to another location, and leaves its group in place.
    let old_stack =
        format!("/subscriptions/{}/providers/Microsoft.Resources/deploymentStacks/", sutler.subscription);
    assert_eq!(deletions.map(|it| it.path).find(|path| !path.starts_with(&old_stack)), None);

    join_all(cases.iter().map(|(instance, _)| instance.destroy())).await;
    assert_eq!(sutler.azure_resources().iter().map(|it| &it["id"]).join("\n"), "");
    assert_eq!(sutler.world.stacks(&sutler.subscription), [] as [Value; 0]);
}
