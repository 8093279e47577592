//! Deletion leaves nothing, whatever state the deployment was in, and says so only when it is true.

use serde_json::{Value, json};
use sutler::sandbox::azure::Fault;

use super::fixture::{
    after, assert_failed, deploying, error, in_group, nested, network, networks, request, serving, template,
};
use crate::support::Sutler;

const MODES: [&str; 2] = ["incremental", "stack"];

/// In a group that stays, so that its deletion cannot hide a resource that was forgotten.
async fn in_a_shared_group(blueprint: impl Fn(&str) -> Value) -> Sutler {
    let sutler = serving(MODES.map(|mode| in_group("shared", blueprint(mode)))).await;
    sutler.make_by_hand(&sutler.group_id("shared"));
    sutler
}

#[tokio::test]
async fn nothing_is_left_of_a_deployment_that_failed_half_way_down_its_nested_ones() {
    let innermost = nested("innermost", json!([network("cc"), after("cc", network("broken"))]));
    let resources =
        json!([network("aa"), after("aa", nested("inner", json!([network("bb"), after("bb", innermost)])))]);
    let sutler = in_a_shared_group(|mode| deploying(mode, template(resources.clone()))).await;
    sutler.inject_into_azure(Fault::write("virtualNetworks/broken", error(400, "InvalidParameter")));
    for mode in MODES {
        let instance = sutler.arm_instance(mode);
        assert_failed(&instance.attempt(json!({ "blueprint": mode })).await, "InvalidParameter", "broken");
        assert_eq!(sutler.names_in_azure(), ["aa", "bb", "cc", "shared"]);
        instance.destroy().await;
        sutler.assert_azure_holds_only(&["shared"]);
        if mode == "incremental" {
            assert_eq!(sutler.world.deployments(&sutler.subscription), [] as [Value; 0]);
        }
    }
}

#[tokio::test]
async fn lower_case_types_children_and_what_is_already_gone_are_all_deleted_by_id() {
    let mut parent = network("aa");
    parent["type"] = "microsoft.network/virtualnetworks".into();
    let subnet = |name| {
        let kind = "microsoft.network/virtualnetworks/subnets";
        json!({ "type": kind, "apiVersion": "2024-03-01", "name": name, "dependsOn": ["aa"], "properties": {} })
    };
    let version = |version: &str, resources| {
        let mut blueprint = in_group("shared", deploying("incremental", template(resources)));
        blueprint["version"] = version.into();
        blueprint
    };
    let whole = version("1.0.0", json!([parent, subnet("aa/one"), subnet("aa/two"), network("gone")]));
    let sutler = serving([whole, version("2.0.0", json!([parent, subnet("aa/one"), network("gone")]))]).await;
    sutler.make_by_hand(&sutler.group_id("shared"));
    let instance = sutler.arm_instance("orders");
    instance.provision(json!({ "blueprint": "incremental", "version": "1.0.0" })).await;

    let without_a_child = json!({ "blueprint": "incremental", "version": "2.0.0" });
    instance.succeed(&instance.put_with("allowDeletes=true", without_a_child).await).await;
    assert_eq!(sutler.names_in_azure(), ["aa", "gone", "one", "shared"]);

    sutler.world.delete(&sutler.network_id("shared", "gone")).unwrap();
    instance.destroy().await;
    sutler.assert_azure_holds_only(&["shared"]);
}

#[tokio::test]
async fn a_delete_awaits_the_running_deployment_and_takes_what_it_made() {
    let sutler = in_a_shared_group(networks).await;
    for mode in MODES {
        let stall = sutler.inject_into_azure(Fault::stall("virtualNetworks/slow"));
        let instance = sutler.arm_instance(mode);
        instance.put(request(mode, &["slow", "later"])).await.assert(201);
        sutler.wait_for_hits(stall, 1).await;
        let deletion = instance.delete().await.assert(202);
        instance.wait_until("the wait", |instance| instance["status"].to_string().contains("Busy")).await;
        sutler.world.lift(stall);
        instance.succeed(&deletion).await;
        sutler.assert_azure_holds_only(&["shared"]);
    }
}

#[tokio::test]
async fn a_refused_delete_stays_deleting_with_azures_reason_until_it_passes() {
    let sutler = in_a_shared_group(networks).await;
    for mode in MODES {
        let instance = sutler.arm_instance(mode);
        instance.provision(request(mode, &["aa", "locked"])).await;
        let lock =
            sutler.inject_into_azure(Fault::delete("virtualNetworks/locked", error(409, "ScopeLocked")));
        let deletion = instance.delete().await.assert(202);
        let told = |instance: &Value| instance["status"].to_string().contains("ScopeLocked");
        assert_eq!(instance.wait_until("the refusal", told).await["status"]["phase"], "Deleting");

        sutler.world.lift(lock);
        instance.succeed(&deletion).await;
        sutler.assert_azure_holds_only(&["shared"]);
    }
}

#[tokio::test]
async fn keeping_the_resources_removes_only_the_stack() {
    let sutler = serving([networks("stack")]).await;
    let instance = sutler.arm_instance("orders");
    instance.provision(request("stack", &["aa"])).await;
    instance.succeed(&instance.delete_with("keepResources=true").await).await;
    sutler.assert_azure_holds_only(&["aa", "rg-orders"]);
}

#[tokio::test]
async fn a_group_a_stack_and_its_resources_go_under_one_line_that_names_what_is_being_deleted() {
    let sutler = serving([networks("stack")]).await;
    let instance = sutler.arm_instance("orders");
    instance.provision(request("stack", &["aa", "bb"])).await;
    let stall = sutler.inject_into_azure(Fault::stall("virtualNetworks/aa"));
    let deletion = instance.delete().await.assert(202);

    let has_begun = |instance: &Value| instance["status"]["resources"][0]["phase"] == "Deleting";
    let lines = instance.wait_until("the deletion", has_begun).await["status"]["resources"].take();
    let [line] = lines.as_array().unwrap().as_slice() else { panic!("{lines:#}") };
    assert_eq!([&line["id"], &line["kind"], &line["reason"]], ["main", "DeploymentStack", "Deleting"]);
    assert_eq!(line["azureIds"].as_array().unwrap().len(), 3, "{line}");
    sutler.world.lift(stall);
    instance.succeed(&deletion).await;
}
