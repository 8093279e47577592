//! What an environment and a project let in.

use serde_json::json;

use super::fixtures::*;

#[tokio::test]
async fn a_hundred_creates_at_once_against_a_quota_of_ten_give_exactly_ten() {
    let sutler = api_only().start().await;
    edit_demo(&sutler, |demo| demo["environments"]["dev"]["maxInstances"] = 10.into()).await.assert(200);
    let other = sutler.replica("api").await;
    let clients = [
        sutler.developer.clone(),
        crate::support::Client::new(&other.url).with_token(&sutler.tokens.developer),
    ];
    let instances: Vec<_> =
        (0..100).map(|n| clients[n % 2].instance("demo", "dev", &format!("i{n}"))).collect();
    let answers = futures::future::join_all(instances.iter().map(|instance| instance.put(request()))).await;

    let (created, others): (Vec<_>, Vec<_>) = answers.into_iter().partition(|answer| answer.status == 201);
    assert_eq!(
        (created.len(), column(&items(&sutler.viewer, "/v1/instances").await, "name").len()),
        (10, 10)
    );
    others.into_iter().for_each(|answer| drop(refused(answer, 409, "QuotaExceeded")));
    sutler.instance("dev", created[0].json["name"].as_str().unwrap()).put(saying("bye")).await.assert(200);
}

#[tokio::test]
async fn a_proposed_creation_holds_its_place_in_a_blueprints_quota_until_it_is_rejected() {
    let sutler = api_only().start().await;
    let quota = json!({ "maxInstancesPerBlueprint": { "echo": 1 } });
    edit_demo(&sutler, |demo| demo["environments"]["prod"] = quota).await.assert(200);
    let proposed = sutler.instance("prod", "first").put(request()).await.assert(201);
    refused(sutler.instance("prod", "second").put(request()).await, 409, "QuotaExceeded");
    decide(&sutler.approver, &proposed, "reject").await.assert(200);
    sutler.instance("prod", "first").get().await.assert(404);
    sutler.instance("prod", "second").put(request()).await.assert(201);
}

#[tokio::test]
async fn a_blueprint_that_runs_the_callers_template_must_be_named_and_have_its_subscription_to_itself() {
    let named = |config: &mut serde_json::Value| {
        config["environments"]["dev"]["blueprints"] = json!(["arm-template"])
    };
    let sutler = api_only().built_in("arm-template").config(named).start().await;
    let template = &echo("1.0.0")["resources"][0]["arm"]["template"];
    let own = json!({ "blueprint": "arm-template", "parameters": { "template": template, "parameters": { "text": "" } } });
    assert_eq!(pointers(sutler.instance("dev", "a").put(request()).await), ["/blueprint"]);
    assert_eq!(pointers(sutler.instance("dev-arm", "a").put(own.clone()).await), ["/blueprint"]);
    sutler.instance("dev", "a").put(own.clone()).await.assert(201);

    sutler.admin.put("/v1/projects/neighbour", json!({ "environments": { "prod": {} } })).await.assert(201);
    let shared = sutler.instance("dev", "b").put(own).await.assert(422);
    assert!(
        shared.text.contains("no other project uses") && !shared.text.contains("neighbour"),
        "{shared:?}"
    );
}

#[tokio::test]
async fn required_labels_become_tags_and_then_cannot_change() {
    let sutler = api_only()
        .config(|config| {
            config["environments"]["dev"]["requiredTags"] = json!(["owner"]);
            config["environments"]["dev"]["tags"] = json!({ "costCenter": "7" });
        })
        .start()
        .await;
    let orders = sutler.instance("dev", "orders");
    let owned_by = |owner| request_with(json!({ "labels": { "owner": owner, "note": "x" } }));
    assert_eq!(pointers(orders.put(request()).await), ["/labels/owner"]);
    assert_eq!(
        orders.put(owned_by("ann")).await.assert(201).json["tags"],
        json!({
            "costCenter": "7", "owner": "ann",
            "sutler-project": "demo", "sutler-environment": "dev", "sutler-instance": "orders",
        })
    );
    assert_eq!(pointers(orders.put(owned_by("bob")).await), ["/labels/owner"]);
}

#[tokio::test]
async fn every_broken_policy_is_named_and_a_plan_shows_the_verdicts() {
    let policies = json!([
        { "name": "small", "require": "${parameters.size < 5}", "message": "Too big." },
        { "name": "owned", "require": "${labels.owner != ''}", "message": "Name an owner." },
    ]);
    let sutler =
        with_worker().config(|config| config["environments"]["dev"]["policies"] = policies).start().await;
    let orders = sutler.instance("dev", "orders");
    let big = request_with(json!({ "parameters": { "size": 5 } }));
    let refusal = refused(orders.put(big.clone()).await, 422, "PolicyViolation");
    let details = column(&refusal.json["errors"], "detail");
    assert!(details[0].contains("Too big.") && details[1].contains("Name an owner."), "{details:?}");

    let plan = sutler.developer.wait(&orders.post("plan", big).await.assert(202)).await["plan"].take();
    assert_eq!(
        (&plan["policies"][0]["name"], &plan["policies"][0]["passed"]),
        (&json!("small"), &json!(false))
    );
    orders.get().await.assert(404);
    assert!(sutler.azure_resources().is_empty());
}

#[tokio::test]
async fn a_namespace_is_one_projects_unless_it_is_shared() {
    let sutler = api_only()
        .crds(&[])
        .config(|config| {
            config["environments"]["prod"]["namespace"] = "everyone".into();
            config["environments"]["prod"]["sharedNamespace"] = true.into();
        })
        .start()
        .await;
    let with = |environments| json!({ "environments": environments });
    for namespace in [sutler.namespace("dev"), "everyone".into(), "Not_One".into()] {
        let response =
            sutler.admin.put("/v1/projects/other", with(json!({ "dev": { "namespace": namespace } }))).await;
        assert_eq!(pointers(response), ["/environments/dev/namespace"]);
    }
    sutler.admin.put("/v1/projects/other", with(json!({ "dev": {}, "prod": {} }))).await.assert(201);
}

#[tokio::test]
async fn a_fallback_cannot_reach_a_variant_that_a_policy_forbids() {
    let policies =
        json!([{ "name": "operators", "require": "${blueprint.variant != 'arm'}", "message": "No ARM." }]);
    let sutler = api_only()
        .crds(&[])
        .built_in("storage-account")
        .config(|config| config["environments"]["dev"]["policies"] = policies)
        .start()
        .await;
    let orders = sutler.instance("dev", "orders");
    let open = refused(orders.put(json!({ "blueprint": "storage-account" })).await, 422, "PolicyViolation");
    assert_eq!(column(&open.json["errors"], "pointer"), ["", "/variant"]);
    orders.put(json!({ "blueprint": "storage-account", "variant": "aso" })).await.assert(201);
}

#[tokio::test]
async fn an_instance_that_breaks_a_later_policy_can_be_unprotected_but_not_changed() {
    let mut sutler = api_only().start().await;
    let orders = sutler.instance("dev", "orders");
    let asking = |size: u32, protected: bool, team: &str| {
        request_with(
            json!({ "parameters": { "size": size }, "deletionProtection": protected, "labels": { "team": team } }),
        )
    };
    orders.put(asking(9, true, "red")).await.assert(201);
    sutler.service.config["environments"]["dev"]["policies"] = json!([
        { "name": "small", "require": "${parameters.size < 5}", "message": "too large" },
        { "name": "known-team", "require": "${labels.team != 'nobody'}", "message": "no such team" },
    ]);
    sutler.service.restart().await;

    assert!(refused(orders.put(asking(8, true, "red")).await, 422, "PolicyViolation").text.contains("small"));
    let relabelled = refused(orders.put(asking(9, true, "nobody")).await, 422, "PolicyViolation").text;
    assert!(relabelled.contains("known-team") && !relabelled.contains("small"), "{relabelled}");
    orders.put(asking(9, false, "red")).await.assert(200);
    orders.delete().await.assert(202);
}
