//! The ways in which ASO gets stuck, and what Sutler says and does about each.

use serde_json::{Value, json};
use sutler::sandbox::azure::{ArmError, Fault};

use super::fixtures::*;
use crate::support::{
    Objects, Sutler,
    crds::{self, RESOURCE_GROUP},
};

fn ready() -> [Value; 1] {
    [condition("Ready", true, "Succeeded", "")]
}

fn unready(severity: &str, reason: &str) -> [Value; 1] {
    [with(condition("Ready", false, reason, "So Azure says."), "severity", severity)]
}

async fn under_policy(objects: &Objects, policy: &str) -> Value {
    objects.wait_until(RESOURCE_GROUP, "rg", |group| group["metadata"]["annotations"][POLICY] == policy).await
}

/// Tells the probe that the name is free, and returns the group once it is managed.
async fn clear_probe(objects: &Objects) -> Value {
    let probe = under_policy(objects, "skip").await;
    answer(objects, RESOURCE_GROUP, &probe, &unready("Warning", "AzureResourceNotFound")).await;
    under_policy(objects, "manage").await
}

#[tokio::test]
async fn an_error_degrades_a_ready_instance_and_a_retry_really_wakes_the_operator() {
    let sutler = Sutler::builder().crds(&[RESOURCE_GROUP]).start().await;
    let instance = provision(&sutler, "orders", [group("rg")]).await;
    let objects = sutler.objects().await;
    answer(&objects, RESOURCE_GROUP, &under_policy(&objects, "manage").await, &unready("Error", "Passing"))
        .await;
    assert_eq!(wait_reason(&instance, "group", "Passing").await["status"]["phase"], "Degraded");

    // Only a real reconcile would put the group back.
    sutler.world.delete(&group_id(&sutler, "rg")).unwrap();
    instance.succeed(&instance.post("retry", Value::Null).await.assert_success()).await;
    assert_eq!(sutler.azure_resources().len(), 1);
    assert_eq!(
        under_policy(&objects, "manage").await["spec"],
        json!({ "azureName": "rg", "location": "westeurope" })
    );
}

#[tokio::test]
async fn a_retry_that_meets_the_same_error_fails_and_one_that_does_not_succeeds() {
    let sutler = Sutler::builder().crds(crds::STORAGE).start().await;
    let refusal = ArmError::new(400, "InvalidRequestContent", "Not today.");
    let fault = sutler.world.inject(&sutler.subscription, Fault::write("storageAccounts", refusal));
    assert_eq!(failure(&sutler, "orders", [group("rg"), account()]).await["resource"], "account");

    let instance = sutler.instance("dev", "orders");
    let again = sutler.developer.wait(&instance.post("retry", Value::Null).await).await;
    assert_eq!(again["error"]["code"], "InvalidRequestContent");
    assert!(sutler.world.hits(fault) >= 2);
    sutler.world.lift(fault);
    instance.succeed(&instance.post("retry", Value::Null).await).await;
}

#[tokio::test]
async fn a_correction_is_not_blamed_for_the_failure_of_the_put_that_it_overtook() {
    // ASO never retries the first of these, and retries the second after an hour.
    for code in ["InvalidRequestContent", "SkuNotAvailable"] {
        let sutler = Sutler::builder().crds(crds::STORAGE).start().await;
        let stall = sutler.world.inject(&sutler.subscription, Fault::stall("storageAccounts"));
        let instance = begin(&sutler, "orders", [group("rg"), account()]).await;
        let objects = sutler.objects().await;
        let is_running =
            |it: &Value| it["metadata"]["annotations"].to_string().contains("poller-resume-token");
        objects.wait_until(crds::STORAGE_ACCOUNT, "account", is_running).await;

        let corrected = [group("rg"), with(account(), "manifest/spec/accessTier", "Cool")];
        let accepted = instance.put(request(&sutler, corrected).await).await.assert_success();
        objects.wait_until(crds::STORAGE_ACCOUNT, "account", |it| it["spec"]["accessTier"] == "Cool").await;
        let refusal = Fault::write("storageAccounts", ArmError::new(400, code, "Not that tier.")).times(1);
        let refusal = sutler.world.inject(&sutler.subscription, refusal);
        sutler.world.lift(stall);

        instance.succeed(&accepted).await;
        assert_eq!(sutler.world.hits(refusal), 1);
        assert_says(&sutler.azure_resources().into(), r#""accessTier":"Cool""#);
    }
}

#[tokio::test]
async fn a_wake_that_was_cut_short_is_finished_by_the_next_step() {
    let sutler = Sutler::builder().crds(&[RESOURCE_GROUP]).start().await;
    let instance = provision(&sutler, "orders", [group("rg")]).await;
    let objects = sutler.objects().await;
    let half = json!({ "metadata": { "annotations": { POLICY: "skip", "sutler/digest": null } } });
    objects.patch(RESOURCE_GROUP, "rg", half).await;
    assert!(under_policy(&objects, "manage").await["metadata"]["annotations"]["sutler/digest"].is_string());
    instance.wait_phase("Ready").await;
}

#[tokio::test]
async fn the_probes_answer_is_progress_after_the_switch_and_a_restart_does_not_probe_again() {
    let mut sutler = Sutler::builder().crds(&[RESOURCE_GROUP]).no_operators().no_deployer().start().await;
    let instance = begin(&sutler, "orders", [group("rg")]).await;
    let objects = sutler.objects().await;
    let managed = clear_probe(&objects).await;
    assert_eq!(wait_reason(&instance, "group", "Reconciling").await["status"]["phase"], "Provisioning");

    let writes = sutler.cluster_writes();
    sutler.service.restart().await;
    answer(&objects, RESOURCE_GROUP, &managed, &ready()).await;
    instance.wait_phase("Ready").await;
    assert_eq!(sutler.cluster_writes(), writes);
}

#[tokio::test]
async fn an_illegal_name_is_refused_up_front_and_a_stuck_deletion_is_abandoned_with_its_finalizer_intact() {
    let sutler = Sutler::builder().crds(crds::STORAGE).no_operators().no_deployer().start().await;
    let illegal =
        request(&sutler, [group("rg"), with(account(), "manifest/spec/azureName", "No_Good")]).await;
    assert_says(&sutler.instance("dev", "illegal").put(illegal).await.assert(422).json, "No_Good");

    let instance = begin(&sutler, "orders", [group("rg")]).await;
    let objects = sutler.objects().await;
    clear_probe(&objects).await;
    objects.patch(RESOURCE_GROUP, "rg", finalizers(&["serviceoperator.azure.com/finalizer"])).await;
    instance.delete().await.assert(202);
    let stuck = objects.wait_until(RESOURCE_GROUP, "rg", is_terminating).await;
    answer(&objects, RESOURCE_GROUP, &stuck, &unready("Warning", "InvalidResourceGroup")).await;
    wait_reason(&instance, "group", "InvalidResourceGroup").await;

    instance.by(&sutler.admin).post("abandon", Value::Null).await.assert_success();
    instance.wait_gone().await;
    let left = objects.get(RESOURCE_GROUP, "rg").await.unwrap();
    assert_eq!(left["metadata"]["finalizers"], stuck["metadata"]["finalizers"]);
}

#[tokio::test]
async fn when_no_controller_answers_the_status_says_so_with_the_likely_causes() {
    let sutler =
        Sutler::builder().crds(&[RESOURCE_GROUP, MANAGED_GROUP]).no_operators().no_deployer().start().await;
    let by_aso = begin(&sutler, "aso", [group("one")]).await;
    let by_crossplane = begin(&sutler, "crossplane", [managed_group("two")]).await;
    for (instance, cause) in [(by_aso, "AZURE_TARGET_NAMESPACES"), (by_crossplane, "provider may be down")] {
        let silent = wait_reason(&instance, "group", "NoController").await;
        assert_eq!(silent["status"]["phase"], "Provisioning");
        assert_says(&silent["status"]["message"], cause);
    }
}
