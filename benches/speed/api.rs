//! How many requests a replica in the API role answers, against kube-apiserver and against Postgres alone.

use anyhow::{Result, ensure};
use http::Method;
use serde_json::{Value, json};

use crate::{
    Options,
    cluster::GROUPS,
    load,
    pgbench::Script,
    report::{Report, Samples, Target::AtLeast, Unit::PerSecond},
    service::{InstanceRequest, Replica},
    testbed::{Operators, Testbed},
};

/// How many instances, and how many objects, the reads go round.
const READ: usize = 100;
const REQUEST: InstanceRequest = InstanceRequest::THROUGH_ASO;

pub async fn measure(options: &Options, report: &mut Report) -> Result<()> {
    let mut testbed = Testbed::start(options, Operators::Simulated).await?;
    Replica::start(&testbed, "all").await?.provision(REQUEST, "ready", READ).await?;
    testbed.sandbox.stop_operators().await?;
    // Autovacuum would do this within a minute, and so in the middle of the runs.
    sqlx::raw_sql("ANALYZE").execute(&testbed.database).await?;
    let namespace = json!({ "metadata": { "name": "portal" } });
    testbed.cluster.api.send_json(Method::POST, "/api/v1/namespaces", &namespace).await?;
    let objects = GROUPS.replace("demo-dev", "portal");
    let sutler = Replica::start(&testbed, "api").await?;
    reads(options, &testbed, &sutler, &objects, report).await?;
    writes(options, &testbed, &sutler, &objects, report).await
}

async fn reads(
    options: &Options,
    testbed: &Testbed,
    sutler: &Replica,
    objects: &str,
    report: &mut Report,
) -> Result<()> {
    let kube = &testbed.cluster.api;
    load::each(0..READ, async |n| testbed.cluster.apply(objects, &object(&format!("ready-{n}"))).await)
        .await?;
    let (own_list, their_list) =
        ("/v1/instances?project=demo&environment=dev&limit=50", format!("{objects}?limit=50"));
    for page in [sutler.api.get_json(own_list).await?, kube.get_json(&their_list).await?] {
        ensure!(page["items"].as_array().map(Vec::len) == Some(50), "a page does not have 50 items");
    }

    let [mut get, mut kube_get, mut pgbench, mut list, mut kube_list]: [Samples; 5] = Default::default();
    for _ in 0..options.repeats {
        let name = |n| format!("ready-{}", n % READ);
        get.push(load::sustain(async |n| sutler.api.get(&REQUEST.path(&name(n))).await).await?.rate());
        kube_get
            .push(load::sustain(async |n| kube.get(&format!("{objects}/{}", name(n))).await).await?.rate());
        pgbench.push(Script::read("ready", READ).rate(testbed).await?);
        list.push(load::sustain(async |_| sutler.api.get(own_list).await).await?.rate());
        kube_list.push(load::sustain(async |_| kube.get(&their_list).await).await?.rate());
    }
    let work = "GET an instance";
    report.compare(work, PerSecond, get.median(), ("kube-apiserver GET", kube_get.median()), None);
    report.compare(work, PerSecond, get.median(), ("pgbench", pgbench.median()), AtLeast(0.37));
    let baseline = ("kube-apiserver LIST", kube_list.median());
    report.compare("List 50", PerSecond, list.median(), baseline, AtLeast(10.8));
    Ok(())
}

async fn writes(
    options: &Options,
    testbed: &Testbed,
    sutler: &Replica,
    objects: &str,
    report: &mut Report,
) -> Result<()> {
    sutler.create(REQUEST, "model").await?;
    let [mut accept, mut post, mut apply, mut pgbench, mut pipelined]: [Samples; 5] = Default::default();
    for run in 0..options.repeats {
        accept.push(
            load::sustain(async |n| sutler.create(REQUEST, &format!("new-{run}-{n}")).await).await?.rate(),
        );
        let script = |turn| Script::commit_like(testbed, "model", u16::from(run) * 2 + turn);
        pgbench.push(script(0).await?.rate(testbed).await?);
        pipelined.push(script(1).await?.pipelined().rate(testbed).await?);
        let posted = async |n| {
            testbed.cluster.api.send_json(Method::POST, objects, &object(&format!("post-{run}-{n}"))).await
        };
        post.push(load::sustain(posted).await?.rate());
        let applied = async |n| testbed.cluster.apply(objects, &object(&format!("apply-{run}-{n}"))).await;
        apply.push(load::sustain(applied).await?.rate());
    }
    let baselines = [
        ("pgbench", pgbench, Some(AtLeast(0.7))),
        ("pgbench, pipelined", pipelined, None),
        ("kube-apiserver apply", apply, None),
        ("kube-apiserver POST", post, None),
    ];
    for (name, theirs, target) in baselines {
        report.compare("Accept an instance", PerSecond, accept.median(), (name, theirs.median()), target);
    }
    Ok(())
}

/// A custom resource of 1 KB.
fn object(name: &str) -> Value {
    let tags: Value = (0..12).map(|n| (format!("tag-{n:02}"), "x".repeat(60))).collect();
    json!({
        "apiVersion": "resources.azure.com/v1api20200601",
        "kind": "ResourceGroup",
        "metadata": { "name": name },
        "spec": { "location": "westeurope", "tags": tags },
    })
}
