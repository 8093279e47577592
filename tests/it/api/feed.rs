//! A follower of the feed misses nothing, or is told that it has.

use std::collections::BTreeMap;

use http::Method;
use serde_json::Value;
use sqlx::Connection;
use sutler::sandbox::settings::demo_project;

use super::fixtures::*;
use crate::support::{Client, eventually};

struct Stream {
    response: reqwest::Response,
    unread: String,
}

impl Stream {
    async fn open(client: &Client, query: &str) -> Self {
        let request =
            client.request(Method::GET, &format!("/v1/events?{query}")).header("accept", "text/event-stream");
        Self { response: request.send().await.unwrap().error_for_status().unwrap(), unread: String::new() }
    }

    /// None once the stream has ended.
    async fn next(&mut self) -> Option<Value> {
        loop {
            let Some((message, rest)) = self.unread.split_once("\n\n") else {
                self.unread += std::str::from_utf8(&self.response.chunk().await.unwrap()?).unwrap();
                continue;
            };
            let field = |name| message.lines().find_map(|line| line.strip_prefix(name)).map(str::to_owned);
            let (id, data) = (field("id: "), field("data: "));
            self.unread = rest.to_owned();
            if let Some(data) = data {
                let event: Value = serde_json::from_str(&data).unwrap();
                assert_eq!(event["cursor"].as_str(), id.as_deref());
                return Some(event);
            }
        }
    }
}

async fn page_after(client: &Client, page: &Value) -> Value {
    client.get(&format!("/v1/events?after={}", page["eventCursor"].as_str().unwrap())).await.assert(200).json
}

#[tokio::test]
async fn an_event_that_commits_late_is_not_passed_over() {
    let sutler = api_only().start().await;
    let start = sutler.viewer.get("/v1/instances").await.json;
    let mut connection = postgres(&sutler).await;
    let mut slow = connection.begin().await.unwrap();
    let insert = sqlx::query("INSERT INTO events (type, actor, data) VALUES ('slow', 'sutler', '{}')");
    insert.execute(&mut *slow).await.unwrap();

    sutler.instance("dev", "orders").put(request()).await.assert(201);
    let first = page_after(&sutler.viewer, &start).await;
    assert_eq!(column(&first["items"], "type"), ["instance.created"]);
    slow.commit().await.unwrap();
    assert_eq!(column(&page_after(&sutler.viewer, &first).await["items"], "type"), ["slow"]);
}

#[tokio::test]
async fn listing_and_then_following_keeps_an_exact_copy() {
    let sutler = with_worker().start().await;
    let instances: Vec<_> = (0..8).map(|n| sutler.instance("dev", &format!("i{n}"))).collect();
    let versions = |list: &Value| -> BTreeMap<String, i64> {
        let items = list["items"].as_array().unwrap().iter();
        items.map(|item| (item["id"].to_string(), item["resourceVersion"].as_i64().unwrap())).collect()
    };
    instances[0].put(request()).await.assert(201);
    let work = futures::future::join_all(instances.iter().enumerate().map(async |(n, instance)| {
        instance.provision(request()).await;
        if n % 2 == 1 {
            instance.destroy().await;
        }
    }));
    let (_, mut page) = tokio::join!(work, async { sutler.viewer.get("/v1/instances").await.json });

    let mut copy = versions(&page);
    let catch_up = async || {
        page = page_after(&sutler.viewer, &page).await;
        for event in page["items"].as_array().unwrap() {
            match (event["instanceId"].to_string(), event["resourceVersion"].as_i64()) {
                (id, _) if event["type"] == "instance.deleted" => copy.insert(id, i64::MAX),
                (id, Some(version)) => copy.insert(id.clone(), version.max(*copy.get(&id).unwrap_or(&0))),
                _ => None,
            };
        }
        let alive: BTreeMap<_, _> =
            copy.clone().into_iter().filter(|(_, version)| *version < i64::MAX).collect();
        (alive, versions(&sutler.viewer.get("/v1/instances").await.json))
    };
    let (copy, _) = eventually("the copy to equal the list", catch_up, |(copy, list)| copy == list).await;
    assert_eq!(copy.len(), 4);
}

#[tokio::test]
async fn a_stream_carries_another_replicas_events_resumes_by_id_and_ends_with_its_server() {
    let sutler = api_only().start().await;
    let mut replica = sutler.replica("api").await;
    let viewer = Client::new(&replica.url).with_token(&sutler.tokens.viewer);
    let mut stream = Stream::open(&viewer, "environment=dev").await;
    sutler.instance("dev", "first").put(request()).await.assert(201);
    let first = stream.next().await.unwrap();
    assert_eq!(first["data"]["name"], "first");
    assert!(replica.terminate().await.success());
    assert_eq!(stream.next().await, None);

    sutler.instance("dev", "second").put(request()).await.assert(201);
    let resuming = sutler.viewer.with_header("last-event-id", first["cursor"].as_str().unwrap());
    assert_eq!(Stream::open(&resuming, "").await.next().await.unwrap()["data"]["name"], "second");
}

#[tokio::test]
async fn old_history_is_pruned_and_a_cursor_into_it_is_gone() {
    let sutler = api_only().start().await;
    let old = sutler.viewer.get("/v1/instances").await.json;
    let orders = sutler.instance("dev", "orders");
    let superseded = orders.put(request()).await.assert(201);
    let current = orders.put(saying("bye")).await.assert(200);
    decide(&sutler.developer, &current, "cancel").await.assert(200);
    let recent = sutler.viewer.get("/v1/instances").await.json;
    let ageing = "UPDATE events SET time = time - interval '1 year';
                  UPDATE operations SET ended_at = ended_at - interval '1 year'";
    sqlx::raw_sql(ageing).execute(&mut postgres(&sutler).await).await.unwrap();
    sutler.instance("dev", "young").put(request()).await.assert(201);

    let _worker = sutler.replica("worker").await;
    let path = format!("/v1/operations/{}", superseded.operation_id());
    eventually("pruning", async || sutler.viewer.get(&path).await, |response| response.status == 404).await;
    assert_eq!(operation(&sutler.viewer, &current).await["status"], "Canceled");
    let after_old = format!("/v1/events?after={}", old["eventCursor"].as_str().unwrap());
    refused(sutler.viewer.get(&after_old).await, 410, "CursorExpired");
    assert_eq!(page_after(&sutler.viewer, &recent).await["items"][0]["data"]["name"], "young");
    assert_eq!(items(&sutler.viewer, "/v1/events").await[0]["data"]["name"], "young");
}

#[tokio::test]
async fn a_stream_is_not_held_back_for_a_client_that_accepts_gzip() {
    let sutler = api_only().start().await;
    let mut stream =
        Stream::open(&sutler.viewer.with_header("accept-encoding", "gzip"), "environment=dev").await;
    assert_eq!(stream.response.headers().get("content-encoding"), None);
    sutler.instance("dev", "first").put(request()).await.assert(201);
    assert_eq!(stream.next().await.unwrap()["data"]["name"], "first");
}

#[tokio::test]
async fn an_open_stream_follows_its_callers_roles_as_they_are_granted_and_taken_away() {
    let sutler = api_only().start().await;
    let create_as_outsider_is = async |roles: &[&str], name: &str| {
        let mut project = demo_project(["dev"]);
        if !roles.is_empty() {
            project["members"]["token:user:outsider"] = roles.into();
        }
        sutler.admin.put("/v1/projects/demo", project).await.assert(200);
        sutler.instance("dev", name).put(request()).await.assert(201);
    };
    let mut stream = Stream::open(&sutler.outsider, "type=instance.created").await;
    create_as_outsider_is(&["viewer"], "seen").await;
    assert_eq!(stream.next().await.unwrap()["data"]["name"], "seen");

    create_as_outsider_is(&[], "hidden").await;
    let mut project = demo_project(["dev"]);
    project["members"]["token:user:outsider"] = ["viewer"].as_slice().into();
    sutler.admin.put("/v1/projects/other", project).await.assert(201);
    sutler.developer.instance("other", "dev", "elsewhere").put(request()).await.assert(201);
    assert_eq!(stream.next().await.unwrap()["data"]["name"], "elsewhere");
}
