//! Keeping 16 connections busy, for a time or until a list is done.

use std::{
    cell::Cell,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use futures::{StreamExt, TryStreamExt, future::try_join_all, stream};

use crate::report::percentile;

pub const CONNECTIONS: usize = 16;
pub const RUN_LENGTH: Duration = Duration::from_secs(3);
const WARM_UP: Duration = Duration::from_millis(500);
/// No wait outlasts this, so a run that is stuck ends by itself.
pub const WAIT_TIMEOUT: Duration = Duration::from_secs(1800);

/// The latency of each request in one run of load, and how long the run took.
pub struct Run {
    milliseconds: Vec<f64>,
    took: Duration,
}

impl Run {
    pub fn rate(&self) -> f64 {
        self.milliseconds.len() as f64 / self.took.as_secs_f64()
    }

    pub fn p99(self) -> f64 {
        percentile(self.milliseconds, 0.99)
    }
}

/// Each connection sends its next request as soon as it has an answer. Each request gets a new number.
pub async fn sustain<T>(request: impl AsyncFn(usize) -> Result<T>) -> Result<Run> {
    sustain_timed(CONNECTIONS, async |number| Ok(timed(request(number)).await?.1)).await
}

/// As [`sustain`], for work that only one caller at a time asks for.
pub async fn repeat<T>(request: impl AsyncFn() -> Result<T>) -> Result<Run> {
    sustain_timed(1, async |_| Ok(timed(request()).await?.1)).await
}

/// As [`sustain`], for a request that says itself how long it took.
pub async fn sustain_timed(
    connections: usize,
    request: impl AsyncFn(usize) -> Result<Duration>,
) -> Result<Run> {
    let sent = Cell::new(0);
    let run = async |length| {
        let started = Instant::now();
        let connection = async |_| {
            let mut milliseconds = Vec::new();
            while started.elapsed() < length {
                milliseconds.push(millis(request(sent.replace(sent.get() + 1)).await?));
            }
            anyhow::Ok(milliseconds)
        };
        let milliseconds = try_join_all((0..connections).map(connection)).await?.concat();
        Ok(Run { milliseconds, took: started.elapsed() })
    };
    run(WARM_UP).await?;
    run(RUN_LENGTH).await
}

pub async fn each<I, T>(
    items: impl IntoIterator<Item = I>,
    request: impl AsyncFn(I) -> Result<T>,
) -> Result<Vec<T>> {
    stream::iter(items).map(|item| request(item)).buffer_unordered(CONNECTIONS).try_collect().await
}

pub async fn timed<T>(work: impl Future<Output = Result<T>>) -> Result<(T, Duration)> {
    let started = Instant::now();
    Ok((work.await?, started.elapsed()))
}

pub fn millis(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

/// For setting up. What is timed waits on events.
pub async fn until(what: &str, holds: impl AsyncFn() -> Result<bool>) -> Result<()> {
    let started = Instant::now();
    while !holds().await? {
        ensure!(started.elapsed() < WAIT_TIMEOUT, "gave up waiting until {what}");
        tokio::time::sleep((started.elapsed() / 10).clamp(Duration::from_millis(5), Duration::from_secs(1)))
            .await;
    }
    Ok(())
}
