//! Filters and paging.

use serde_json::{Value, json};

use super::fixtures::*;
use crate::support::Client;

async fn all_pages(client: &Client, list: &str) -> Vec<Value> {
    let joint = if list.contains('?') { '&' } else { '?' };
    let mut pages = vec![client.get(&format!("{list}{joint}limit=2")).await.assert(200).json];
    while let Some(cursor) = pages.last().unwrap()["nextCursor"].as_str() {
        pages.push(client.get(&format!("{list}{joint}limit=2&cursor={cursor}")).await.assert(200).json);
    }
    pages
}

#[tokio::test]
async fn pages_add_up_to_the_whole_list() {
    let sutler = api_only().built_in("resource-group").built_in("storage-account").start().await;
    for name in ["a", "b", "c", "d", "e"] {
        sutler.instance("dev", name).put(request()).await.assert(201);
        sutler.instance("dev", "a").put(saying(name)).await.assert(200);
        sutler.admin.put(&format!("/v1/projects/{name}"), json!({})).await.assert(201);
    }
    let a = sutler.instance("dev", "a").path;
    let lists = ["instances", "operations", "projects", "blueprints", "environments", "events"];
    let lists = lists.map(|list| format!("/v1/{list}")).into_iter();
    for list in lists.chain([format!("{a}/operations"), format!("{a}/revisions")]) {
        let pages = all_pages(&sutler.admin, &list).await;
        let paged: Value = pages.iter().flat_map(|page| page["items"].as_array().unwrap().clone()).collect();
        assert!(pages.len() > 1, "{list}");
        assert_eq!(paged, items(&sutler.admin, &list).await, "{list}");
    }
}

#[tokio::test]
async fn instances_are_filtered_by_each_field_and_listed_without_their_resources() {
    let sutler = api_only().blueprint(echo("2.0.0")).start().await;
    for (environment, name, fields) in [
        ("dev", "a", json!({ "labels": { "team": "red", "tier": "1" } })),
        ("dev", "b", json!({ "labels": { "team": "blue" }, "version": "1.0.0" })),
        ("dev-arm", "c", json!({})),
    ] {
        sutler.instance(environment, name).put(request_with(fields)).await.assert(201);
    }
    sutler.instance("dev-arm", "c").delete().await.assert(202);
    for (query, expected) in [
        ("project=demo&blueprint=echo", "abc"),
        ("project=other", ""),
        ("environment=dev", "ab"),
        ("version=1.0.0", "b"),
        ("phase=Deleting", "c"),
        ("blueprint=echo&version=2.0.0", "ac"),
        ("blueprint=echo&version=2.0.0&phase=Pending&environment=dev&label=team", "a"),
        ("label=team", "ab"),
        ("label=team=red&label=tier%3D1", "a"),
        ("label=team=blue&label=tier", ""),
    ] {
        let found = items(&sutler.viewer, &format!("/v1/instances?{query}")).await;
        assert_eq!(column(&found, "name").concat(), expected, "{query}");
        assert!(found[0]["status"].get("resources").is_none());
    }
}

#[tokio::test]
async fn a_label_finds_an_instance_only_while_it_has_that_label() {
    let sutler = with_worker().start().await;
    let orders = sutler.instance("dev", "orders");
    let labelled = |labels| request_with(json!({ "labels": labels }));
    let found_by = async || {
        let mut found = Vec::new();
        for label in ["team", "team=red", "team=a=b"] {
            let listed = items(&sutler.viewer, &format!("/v1/instances?label={label}")).await;
            found.extend(column(&listed, "name").iter().map(|_| label));
        }
        found
    };
    orders.provision(labelled(json!({ "team": "red" }))).await;
    assert_eq!(found_by().await, ["team", "team=red"]);
    orders.provision(labelled(json!({ "team": "a=b" }))).await;
    assert_eq!(found_by().await, ["team", "team=a=b"]);
    orders.destroy().await;
    orders.provision(request()).await;
    assert_eq!(found_by().await, [""; 0]);
}

#[tokio::test]
async fn a_member_pages_through_just_the_projects_and_environments_that_are_theirs() {
    let sutler = api_only().start().await;
    let member = json!({ "token:user:outsider": ["viewer"] });
    for (project, spec) in [
        ("a", json!({ "members": member, "environments": { "dev": {}, "dev-arm": {} } })),
        ("b", json!({ "environments": { "dev": {}, "dev-arm": {} } })),
        ("c", json!({ "environments": { "dev": {}, "dev-arm": { "members": member } } })),
    ] {
        sutler.admin.put(&format!("/v1/projects/{project}"), spec).await.assert(201);
        for (environment, name) in [("dev-arm", "x"), ("dev", "z"), ("dev", "y")] {
            let body = request_with(json!({ "labels": { "team": "red" } }));
            sutler.admin.instance(project, environment, name).put(body).await.assert(201);
        }
    }
    for filter in ["", "?phase=Pending", "?label=team", "?blueprint=echo"] {
        let pages = all_pages(&sutler.outsider, &format!("/v1/instances{filter}")).await;
        let found = pages.iter().flat_map(|page| page["items"].as_array().unwrap());
        let found: Vec<_> = found
            .map(|item| [&item["project"], &item["name"]].map(|part| part.as_str().unwrap()).concat())
            .collect();
        assert_eq!(found, ["ay", "az", "ax", "cx"], "{filter}");
    }
}
