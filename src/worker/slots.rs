//! A worker's slots, and how much of them each project is using.
//!
//! A project runs only a few quick steps at a time, so that its backlog does not load Postgres and the cluster
//! for everybody. A slow step is waiting for its target and loads nothing, so it counts only once slots are scarce.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use tokio::task::{self, JoinError, JoinSet};

use crate::{config, model::ProjectId};

/// A step that has run for longer than this is slow.
const SLOW_AFTER: Duration = Duration::from_millis(250);

/// The steps that a worker is running, of which there can be `worker.concurrency` at a time.
pub(super) struct Slots {
    count: usize,
    /// With no more than this many free, they are scarce.
    spare: usize,
    steps: JoinSet<()>,
    /// Whose each step is, and when it began.
    holders: HashMap<task::Id, (ProjectId, Instant)>,
}

impl Slots {
    pub fn new(settings: &config::Worker) -> Self {
        let (count, spare) = (settings.concurrency, settings.concurrency_per_project);
        Self { count, spare, steps: JoinSet::new(), holders: HashMap::new() }
    }

    pub fn free(&self) -> usize {
        self.count - self.holders.len()
    }

    pub fn start(&mut self, project: ProjectId, step: impl Future<Output = ()> + Send + 'static) {
        self.holders.insert(self.steps.spawn(step).id(), (project, Instant::now()));
    }

    /// The project of each step that counts towards that project's limit.
    pub fn counted(&self, now: Instant) -> Vec<ProjectId> {
        let are_scarce = self.free() <= self.spare;
        let counted = self.holders.values().filter(|(_, began)| are_scarce || now < *began + SLOW_AFTER);
        counted.map(|(project, _)| *project).collect()
    }

    /// How long after `now` the next step turns out to be slow.
    pub fn count_drops_in(&self, now: Instant) -> Option<Duration> {
        self.holders.values().filter_map(|(_, began)| (*began + SLOW_AFTER).checked_duration_since(now)).min()
    }

    pub fn free_ended(&mut self) {
        while let Some(ended) = self.steps.try_join_next_with_id() {
            self.vacate(ended);
        }
    }

    /// Waits for a step to end. None if there is none.
    pub async fn free_next(&mut self) -> Option<()> {
        self.steps.join_next_with_id().await.map(|ended| self.vacate(ended))
    }

    fn vacate(&mut self, ended: Result<(task::Id, ()), JoinError>) {
        self.holders.remove(&ended.map_or_else(|panicked| panicked.id(), |(id, ())| id));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn slow_steps_count_against_their_project_only_once_slots_are_scarce() {
        let settings = config::Worker { concurrency: 5, concurrency_per_project: 2, ..Default::default() };
        let (mut slots, project, before) = (Slots::new(&settings), ProjectId::generate(), Instant::now());
        (0..2).for_each(|_| slots.start(project, std::future::pending()));
        assert_eq!(slots.counted(before).len(), 2);
        assert_eq!(slots.counted(Instant::now() + SLOW_AFTER).len(), 0);
        slots.start(project, std::future::pending());
        assert_eq!(slots.counted(Instant::now() + SLOW_AFTER).len(), 3);
    }

    #[tokio::test]
    async fn a_step_that_panics_gives_its_slot_back() {
        let mut slots = Slots::new(&config::Worker::default());
        slots.start(ProjectId::generate(), async { panic!("a fault in a step") });
        assert_eq!((slots.free_next().await, slots.free()), (Some(()), slots.count));
    }
}
