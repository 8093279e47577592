//! A worker's slots, and how much of them each project is using.
//!
//! A project runs only a few quick steps at a time, so that its backlog does not load Postgres and the cluster
//! for everybody. A slow step is waiting for its target and loads nothing, so it counts only once slots are scarce.
//! A backlog that has the worker to itself slows nobody, so it gets more.

use std::{
    collections::{HashMap, VecDeque},
    time::{Duration, Instant},
};

use itertools::Itertools;
use tokio::task::{self, JoinError, JoinSet};

use crate::{config, model::ProjectId};

/// A step that has run for longer than this is slow.
const SLOW_AFTER: Duration = Duration::from_millis(250);
/// A backlog has the worker to itself if the last this many requested steps were all its own, and all recent.
const RECENT_STEPS: usize = 32;
const RECENT: Duration = Duration::from_secs(2);

/// The steps that a worker is running, of which there can be `worker.concurrency` at a time.
pub(super) struct Slots {
    count: usize,
    /// A project's usual limit. With no more than this many free, slots are scarce.
    per_project: usize,
    steps: JoinSet<()>,
    /// Whose each step is, and when it began.
    holders: HashMap<task::Id, (ProjectId, Instant)>,
    /// The same of the latest steps that somebody was waiting for, oldest first.
    requested: VecDeque<(ProjectId, Instant)>,
}

impl Slots {
    pub fn new(settings: &config::Worker) -> Self {
        Self {
            count: settings.concurrency,
            per_project: settings.concurrency_per_project,
            steps: JoinSet::new(),
            holders: HashMap::new(),
            requested: VecDeque::new(),
        }
    }

    pub fn free(&self) -> usize {
        self.count - self.holders.len()
    }

    pub fn start(&mut self, project: ProjectId, step: impl Future<Output = ()> + Send + 'static) {
        self.holders.insert(self.steps.spawn(step).id(), (project, Instant::now()));
    }

    /// Notes that a step which somebody is waiting for begins now.
    pub fn note_requested(&mut self, project: ProjectId, now: Instant) {
        if self.requested.len() == RECENT_STEPS {
            self.requested.pop_front();
        }
        self.requested.push_back((project, now));
    }

    /// How many steps of one project may count at a time.
    pub fn limit_per_project(&self, now: Instant) -> usize {
        let is_one_backlog = self.requested.len() == RECENT_STEPS
            && self.requested.iter().all(|(_, began)| now < *began + RECENT)
            && self.requested.iter().map(|(project, _)| project).all_equal();
        if is_one_backlog { self.per_project.max(self.count / 4) } else { self.per_project }
    }

    /// The project of each step that counts towards that project's limit.
    pub fn counted(&self, now: Instant) -> Vec<ProjectId> {
        let are_scarce = self.free() <= self.per_project;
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

    #[test]
    fn a_backlog_gets_a_quarter_of_the_slots_only_while_no_other_project_asks_for_any() {
        let (mut slots, now) = (Slots::new(&config::Worker::default()), Instant::now());
        let [busy, quiet] = std::array::from_fn(|_| ProjectId::generate());
        let mut limit_after = |project, steps| {
            (0..steps).for_each(|_| slots.note_requested(project, now));
            slots.limit_per_project(now)
        };
        assert_eq!(limit_after(busy, RECENT_STEPS - 1), 2);
        assert_eq!(limit_after(busy, 1), 8);
        assert_eq!(limit_after(quiet, 1), 2);
        assert_eq!(limit_after(busy, RECENT_STEPS - 1), 2);
        assert_eq!(limit_after(busy, 1), 8);
        assert_eq!(slots.limit_per_project(now + RECENT), 2);
    }

    #[tokio::test]
    async fn a_step_that_panics_gives_its_slot_back() {
        let mut slots = Slots::new(&config::Worker::default());
        slots.start(ProjectId::generate(), async { panic!("a fault in a step") });
        assert_eq!((slots.free_next().await, slots.free()), (Some(()), slots.count));
    }
}
