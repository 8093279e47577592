//! How projects share a worker's slots.

use std::time::Duration;

use itertools::Itertools;
use sqlx::{Connection, PgConnection};
use sutler::{
    model::{InstanceId, ProjectId},
    store::{Job, LeaseRequest, LeasedJobs, Store},
};

use super::open;
use crate::support::database;

/// A project with this many jobs due, all later than those of earlier projects.
pub async fn project_with(jobs: usize, store: &Store, url: &str) -> ProjectId {
    let project = ProjectId::generate();
    let insert = sqlx::query("INSERT INTO projects (id, name, spec) VALUES ($1, $1::text, '{}')");
    insert.bind(project.0).execute(&mut PgConnection::connect(url).await.unwrap()).await.unwrap();
    let mut db = store.connect().await.unwrap();
    for _ in 0..jobs {
        db.enqueue(Job::Instance(InstanceId::generate()), project).await.unwrap();
    }
    project
}

async fn lease(store: &Store, slots: usize, running: &[ProjectId]) -> LeasedJobs {
    let request = LeaseRequest { slots, per_project: 4, running, lease: Duration::from_secs(600) };
    store.connect().await.unwrap().lease_jobs(request).await.unwrap()
}

fn projects(leased: &LeasedJobs) -> Vec<ProjectId> {
    leased.leases.iter().map(|lease| lease.project).sorted().collect()
}

#[tokio::test]
async fn a_free_slot_goes_to_the_project_that_has_fewest_however_old_the_others_backlog() {
    // A short backlog and a long one are found in different ways.
    for backlog in [10, 100] {
        let url = database().await;
        let store = open(&url).await;
        let (busy, quiet) = (project_with(backlog, &store, &url).await, project_with(1, &store, &url).await);
        assert_eq!(projects(&lease(&store, 1, &[busy]).await), [quiet]);
        assert_eq!(projects(&lease(&store, 1, &[busy, quiet]).await), [busy]);
    }
}

#[tokio::test]
async fn slots_are_shared_equally_and_a_project_at_its_limit_makes_no_worker_spin() {
    let url = database().await;
    let store = open(&url).await;
    let (a, b) = (project_with(50, &store, &url).await, project_with(50, &store, &url).await);

    let first = lease(&store, 5, &[]).await;
    assert_eq!((projects(&first), first.again_in), (vec![a, a, b, b], Some(Duration::ZERO)));
    assert_eq!(projects(&lease(&store, 32, &[a, a, a, b, b]).await), [a, b, b]);
    let at_the_limit = lease(&store, 32, &[a, a, a, a, b, b, b, b]).await;
    assert_eq!(projects(&at_the_limit), []);
    assert!(at_the_limit.again_in.unwrap() > Duration::from_secs(60), "it waits for the first lease to end");
}
