//! A refresh takes today's values and tags to Azure, and changes nothing else.

use futures::{StreamExt, stream};
use serde_json::{Value, json};

use crate::{
    api::fixtures::*,
    children::{child, stack, with_stack},
    support::{Sutler, crds},
};

async fn retag(sutler: &mut Sutler, environment: &str, tags: Value) {
    sutler.service.config["environments"][environment]["tags"] = tags;
    sutler.service.restart().await;
}

/// One tag of each resource group.
fn group_tags(sutler: &Sutler, key: &str) -> Vec<Value> {
    let is_group = |resource: &Value| !resource["id"].as_str().unwrap().contains("/providers/");
    sutler.azure_resources().into_iter().filter(is_group).map(|group| group["tags"][key].clone()).collect()
}

#[tokio::test]
async fn a_tag_changed_in_the_config_reaches_instances_on_aso_and_arm_through_one_command() {
    let mut sutler = Sutler::builder()
        .built_in("resource-group")
        .crds(&[crds::RESOURCE_GROUP])
        .config(|config| {
            config["environments"]["dev"]["tags"] = json!({ "costCenter": "old", "retired": "yes" })
        })
        .start()
        .await;
    let provision = async |n: usize| {
        let (variant, parameters) = (["aso", "arm"][n % 2], json!({ "tags": { "own": "kept" } }));
        let request = json!({ "blueprint": "resource-group", "variant": variant, "parameters": parameters });
        sutler.instance("dev", &format!("group-{n}")).provision(request).await;
    };
    stream::iter(0..12).for_each_concurrent(None, provision).await;
    assert_eq!(group_tags(&sutler, "costCenter"), ["old"; 12]);

    retag(&mut sutler, "dev", json!({ "costCenter": "new" })).await;
    assert_eq!(column(&items(&sutler.viewer, "/v1/instances?outdated=true").await, "name").len(), 12);
    sutler.run("refresh --all").await.exits(0).says("12 of 12 instances are outdated");

    assert_eq!(group_tags(&sutler, "costCenter"), ["new"; 12]);
    assert_eq!(group_tags(&sutler, "own"), ["kept"; 12]);
    assert_eq!(group_tags(&sutler, "retired"), vec![Value::Null; 12]);
    sutler.run("refresh --all").await.exits(0).says("0 of 12 instances are outdated");
    for instance in items(&sutler.viewer, "/v1/instances").await.as_array().unwrap() {
        assert_eq!((&instance["generation"], &instance["status"]["phase"]), (&json!(2), &json!("Ready")));
    }
}

#[tokio::test]
async fn a_refresh_of_a_root_retags_its_children_and_a_rollback_undoes_it() {
    let mut sutler = with_stack()
        .config(|config| config["environments"]["dev"]["tags"] = json!({ "retired": "yes" }))
        .start()
        .await;
    let shop = sutler.instance("dev", "shop");
    let db = child(&sutler, &shop.provision(stack(json!({}))).await, "db");
    let mut group = sutler.azure_resources().into_iter().find(|it| it["tags"]["retired"] == "yes").unwrap();
    group["tags"]["byHand"] = "yes".into();
    let body = json!({ "location": group["location"], "tags": group["tags"] });
    sutler.world.put(&group["id"].as_str().unwrap().parse().unwrap(), body).unwrap();
    retag(&mut sutler, "dev", json!({ "costCenter": "new" })).await;

    assert_eq!(db.get().await.json["status"]["outdated"], true);
    refused(db.post("refresh", Value::Null).await, 409, "ManagedByParent");
    refused(db.patch(json!({ "labels": { "a": "b" } })).await, 409, "ManagedByParent");
    sutler.run("refresh --blueprint part").await.exits(0).says("skipped: it is a child, so refresh shop");

    let stored = sutler.developer.wait(&shop.post("plan", Value::Null).await.assert(202)).await;
    assert_eq!(stored["proposal"]["changes"], Value::Null);
    assert!(
        column(&stored["plan"]["changes"], "action").iter().all(|action| action == "noChange"),
        "{stored}"
    );
    sutler.run("refresh demo/dev/shop --dry-run").await.exits(0).says("tags.costCenter").says("tags.retired");
    assert_eq!(shop.get().await.json["generation"], 1);

    let ran = sutler.run("refresh --all").await.exits(0).says("3 of 3 instances are outdated");
    assert!(!ran.stdout.contains("skipped"), "{ran:?}");
    assert_eq!(group_tags(&sutler, "costCenter"), ["new"; 2]);
    assert_eq!(group_tags(&sutler, "retired"), vec![Value::Null; 2]);
    assert!(group_tags(&sutler, "byHand").contains(&json!("yes")));
    assert_eq!(items(&sutler.viewer, "/v1/instances?outdated=true").await, json!([]));

    shop.succeed(&shop.post("rollback", Value::Null).await.assert(202)).await;
    assert_eq!(group_tags(&sutler, "retired"), ["yes"; 2]);
    assert_eq!(group_tags(&sutler, "costCenter"), vec![Value::Null; 2]);
    assert_eq!(db.get().await.json["status"]["outdated"], true);
}

#[tokio::test]
async fn a_refresh_is_judged_and_approved_like_any_change_and_displaces_no_other_proposal() {
    let policy = json!([{ "name": "billed", "require": "${!('free' in instance.tags)}", "message": "no" }]);
    let mut sutler =
        api_only().config(|config| config["environments"]["prod"]["policies"] = policy).start().await;
    let orders = sutler.instance("prod", "orders");
    let refresh = async || orders.post("refresh", Value::Null).await;
    decide(&sutler.approver, &orders.put(request()).await, "approve").await.assert(200);
    retag(&mut sutler, "prod", json!({ "free": "yes" })).await;
    refused(refresh().await, 422, "PolicyViolation");

    retag(&mut sutler, "prod", json!({ "costCenter": "one" })).await;
    let own = orders.put(saying("mine")).await.assert(200);
    refused(refresh().await, 409, "AwaitingApproval");
    decide(&sutler.developer, &own, "cancel").await.assert(200);

    let first = refresh().await.assert(202);
    assert_eq!(first.json["proposal"]["changes"], json!([{ "path": "tags.costCenter", "after": "one" }]));
    orders.put(request()).await.assert(200);
    assert_eq!(refresh().await.assert(202).operation_id(), first.operation_id());

    retag(&mut sutler, "prod", json!({ "costCenter": "two" })).await;
    let second = refresh().await.assert(202);
    assert_eq!(operation(&sutler.viewer, &first).await["status"], "Superseded");
    assert_eq!(orders.get().await.json["tags"]["costCenter"], Value::Null);

    retag(&mut sutler, "prod", json!({ "costCenter": "three" })).await;
    decide(&sutler.approver, &second, "approve").await.assert(200);
    let after = orders.get().await.json;
    assert_eq!((&after["tags"]["costCenter"], &after["status"]["outdated"]), (&json!("two"), &json!(true)));
}
