//! The test plays ASO, to show that only its word at the current generation makes an instance Ready.

use serde_json::{Value, json};

use super::{on_both_engines, resource, storage};
use crate::support::{
    Objects,
    crds::{Crd, RESOURCE_GROUP, STORAGE_ACCOUNT},
    eventually,
};

async fn only(objects: &Objects, kind: Crd<'_>, check: impl Fn(&Value) -> bool) -> Value {
    let found = |list: &Vec<Value>| list.first().is_some_and(&check);
    eventually(kind.1, async || objects.list(kind).await, found).await.remove(0)
}

async fn answer(objects: &Objects, kind: Crd<'_>, object: &Value, mut condition: Value, mut status: Value) {
    condition["type"] = "Ready".into();
    condition["lastTransitionTime"] = "2026-01-01T00:00:00Z".into();
    condition["observedGeneration"] = object["metadata"]["generation"].clone();
    status["conditions"] = json!([condition]);
    objects.patch_status(kind, object["metadata"]["name"].as_str().unwrap(), status).await;
}

fn has_policy(policy: &str) -> impl Fn(&Value) -> bool {
    move |object| object["metadata"]["annotations"]["serviceoperator.azure.com/reconcile-policy"] == policy
}

#[tokio::test]
async fn only_ready_at_the_current_generation_counts() {
    let sutler = on_both_engines().no_operators().no_deployer().start().await;
    let (orders, objects) = (sutler.instance("dev", "orders"), sutler.objects().await);
    let ready = || json!({ "status": "True", "reason": "Succeeded" });
    orders.put(storage("Hot")).await.assert(201);

    let probe = only(&objects, RESOURCE_GROUP, has_policy("skip")).await;
    orders.wait_phase("Provisioning").await;
    let free = json!({ "status": "False", "severity": "Warning", "reason": "AzureResourceNotFound" });
    answer(&objects, RESOURCE_GROUP, &probe, free, json!({})).await;
    let group = only(&objects, RESOURCE_GROUP, has_policy("manage")).await;
    assert_eq!(objects.list(STORAGE_ACCOUNT).await, [] as [Value; 0]);
    answer(&objects, RESOURCE_GROUP, &group, ready(), json!({})).await;

    let account = only(&objects, STORAGE_ACCOUNT, has_policy("manage")).await;
    let [group_name, name] = [&group, &account].map(|object| object["metadata"]["name"].as_str().unwrap());
    let id = format!(
        "/subscriptions/{}/resourceGroups/{group_name}/providers/Microsoft.Storage/storageAccounts/{name}",
        sutler.subscription
    );
    let owner = json!({ "apiVersion": STORAGE_ACCOUNT.0, "kind": STORAGE_ACCOUNT.1, "name": name, "uid": account["metadata"]["uid"] });
    let metadata = json!({ "name": format!("{name}-keys"), "ownerReferences": [owner] });
    objects.apply(json!({ "apiVersion": "v1", "kind": "Secret", "metadata": metadata, "stringData": { "primary": "hunter2" } })).await;
    let status = json!({ "id": id, "primaryEndpoints": { "blob": "https://blob.example/" } });
    answer(&objects, STORAGE_ACCOUNT, &account, ready(), status).await;
    assert_eq!(orders.wait_phase("Ready").await["outputs"]["blobEndpoint"], "https://blob.example/");

    let update = orders.put(storage("Cool")).await.assert(200);
    let account = only(&objects, STORAGE_ACCOUNT, |account| account["spec"]["accessTier"] == "Cool").await;
    let seen = orders
        .wait_until("a look at the update", |instance| instance["status"]["observedGeneration"] == 2)
        .await;
    assert_eq!(account["status"]["conditions"][0]["status"], "True");
    assert_eq!(
        (&seen["status"]["phase"], &resource(&seen, "account")["phase"]),
        (&json!("Updating"), &json!("Provisioning"))
    );

    let error = json!({ "status": "False", "severity": "Error", "reason": "InvalidTier", "message": "No Cool here." });
    answer(&objects, STORAGE_ACCOUNT, &account, error, json!({})).await;
    assert_eq!(sutler.developer.wait(&update).await["error"]["resource"], "account");
    let failed = orders.wait_phase("Failed").await;
    assert_eq!(
        (&resource(&failed, "account")["reason"], &resource(&failed, "group")["phase"]),
        (&json!("InvalidTier"), &json!("Ready"))
    );
}
