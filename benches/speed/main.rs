//! Measures Sutler and its baselines side by side, in the sandbox. `scripts/bench` runs it, and
//! docs/operating/performance.md says what each figure means.

mod api;
mod arm;
mod chart;
mod cluster;
mod fleet;
mod http;
mod load;
mod notice;
mod pgbench;
mod provision;
mod report;
mod rollout;
mod scale;
mod service;
mod streams;
mod testbed;

use std::{path::PathBuf, time::Instant};

use anyhow::Result;
use clap::{Parser, ValueEnum};
use sutler::model::JsonMap;

use crate::{
    report::Report,
    testbed::{Operators, Testbed},
};

/// Where a run of everything, as it comes, leaves its chart.
const CHART_IN_DOCS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/operating/performance.svg");
const CHART_OF_OTHER_RUNS: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/performance.svg");
const REPEATS: u8 = 3;

/// The client shares the machine with what it measures.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The command line of `scripts/bench`.
#[derive(Parser)]
#[command(bin_name = "scripts/bench", about = "Measures Sutler against Kubernetes and Postgres")]
pub struct Options {
    /// What to measure. Everything unless given
    #[arg(value_enum)]
    parts: Vec<Part>,
    /// How often to repeat each measurement. `arm`, `rollout` and the making of the fleet run once
    #[arg(long, default_value_t = REPEATS, value_parser = clap::value_parser!(u8).range(1..))]
    repeats: u8,
    /// Divide every number of instances by this, up to 20, for a quick look. The targets are for the full size
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=20))]
    shrink: u8,
    /// Real CRDs to install in place of schemaless ones, as for `sutler dev`
    #[arg(long, value_name = "PATH")]
    crds: Vec<PathBuf>,
    /// YAML to add to the sandbox's config, such as 'worker: {concurrency: 64}'
    #[arg(long, value_name = "YAML", value_parser = parse_settings)]
    settings: Option<JsonMap>,
    /// Estimate costs from the sandbox's price source. The baselines do no such work
    #[arg(long)]
    prices: bool,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

fn parse_settings(yaml: &str) -> Result<JsonMap> {
    Ok(serde_saphyr::from_str(yaml)?)
}

impl Options {
    fn count(&self, full: usize) -> usize {
        full / usize::from(self.shrink)
    }

    fn are_defaults(&self) -> bool {
        let Self { parts, repeats, shrink, crds, settings, prices, bench: _ } = self;
        parts.is_empty()
            && (*repeats, *shrink) == (REPEATS, 1)
            && crds.is_empty()
            && settings.is_none()
            && !prices
    }
}

/// A group of measurements that can be run alone.
#[derive(Clone, Copy, Debug, ValueEnum)]
enum Part {
    /// Accept, GET and list
    Api,
    /// From PUT to Ready through ASO
    Provision,
    /// From an object turning Ready to a waiting client
    Notice,
    /// Beside event streams that have nothing to report
    Streams,
    /// A rollout, against the same PUTs
    Rollout,
    /// Under ARM's token buckets
    Arm,
    /// Reads, leases, scrapes and pruning with a million instances
    Scale,
    /// Fairness, memory, idle writes and restarts with 10,000 instances
    Fleet,
}

/// One thread, so that the client takes as little as it can from the servers.
#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let options = Options::parse();
    let parts = if options.parts.is_empty() { Part::value_variants() } else { &options.parts };
    let versions = Testbed::start(&options, Operators::Absent).await?.versions().await?;
    let cores = std::thread::available_parallelism()?;
    let mut report =
        Report::begin(format!("Sutler {}, {versions}, on {cores} cores.", env!("CARGO_PKG_VERSION")));
    for part in parts {
        let started = Instant::now();
        match part {
            Part::Api => api::measure(&options, &mut report).await,
            Part::Provision => provision::measure(&options, &mut report).await,
            Part::Notice => notice::measure(&options, &mut report).await,
            Part::Streams => streams::measure(&options, &mut report).await,
            Part::Rollout => rollout::measure(&options, &mut report).await,
            Part::Arm => arm::measure(&options, &mut report).await,
            Part::Scale => scale::measure(&options, &mut report).await,
            Part::Fleet => fleet::measure(&options, &mut report).await,
        }?;
        eprintln!("{part:?} took {} s", started.elapsed().as_secs());
    }
    let chart = if options.are_defaults() { CHART_IN_DOCS } else { CHART_OF_OTHER_RUNS };
    std::fs::write(chart, chart::draw(&report))?;
    eprintln!("The chart is in {chart}");
    Ok(())
}
