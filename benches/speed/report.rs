//! The table of results, in Markdown on standard output. Every figure is rounded against Sutler.

use std::fmt;

/// What a figure measures, which decides how it is printed.
#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    PerSecond,
    Seconds,
    Milliseconds,
    Megabytes,
    Percent,
    Count,
}

/// The bound that a figure or a ratio should meet.
#[derive(Clone, Copy)]
pub enum Target {
    AtLeast(f64),
    AtMost(f64),
}

/// The results of repeating one measurement.
#[derive(Default)]
pub struct Samples(Vec<f64>);

impl Samples {
    pub fn push(&mut self, value: f64) {
        self.0.push(value);
    }

    pub fn median(&self) -> f64 {
        percentile(self.0.clone(), 0.5)
    }
}

/// By nearest rank.
pub fn percentile(mut values: Vec<f64>, share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    values[((values.len() as f64 * share).ceil() as usize).max(1) - 1]
}

/// How one figure or ratio stands against its target.
pub struct Score {
    pub label: String,
    pub value: f64,
    /// The value as the table has it.
    pub shown: String,
    pub target: Target,
}

/// Prints each row as it is measured, so that a run that fails has still said something.
pub struct Report {
    /// What the run was made with.
    pub conditions: String,
    pub scores: Vec<Score>,
}

impl Report {
    pub fn begin(conditions: String) -> Self {
        println!(
            "{conditions}\n\n| Work | Sutler | Baseline | Ratio | Target | Met |\n|---|---|---|---|---|---|"
        );
        Self { conditions, scores: Vec::new() }
    }

    /// A row whose target, if it has one, is for Sutler's figure over the baseline's.
    pub fn compare(
        &mut self,
        work: &str,
        unit: Unit,
        own: f64,
        (baseline, theirs): (&str, f64),
        target: impl Into<Option<Target>>,
    ) {
        let (value, worse) = (own / theirs, unit.worse());
        let shown = worse.round(value, 2);
        print!(
            "| {work} | {} | {baseline}: {} | {shown} ",
            unit.show(own, worse),
            unit.show(theirs, worse.opposite())
        );
        match target.into() {
            Some(target) => {
                self.score(Score { label: format!("{work}, against {baseline}"), value, shown, target })
            }
            None => println!("| | |"),
        }
    }

    /// A row whose target is for the figure itself.
    pub fn state(&mut self, work: &str, unit: Unit, value: f64, target: Target) {
        let shown = unit.show(value, unit.worse());
        print!("| {work} | {shown} | | ");
        self.score(Score { label: work.into(), value, shown, target });
    }

    fn score(&mut self, score: Score) {
        println!("| {} | {} |", score.target, if score.is_met() { "yes" } else { "**no**" });
        self.scores.push(score);
    }
}

impl Score {
    pub fn is_met(&self) -> bool {
        match self.target {
            Target::AtLeast(least) => self.value >= least,
            Target::AtMost(most) => self.value <= most,
        }
    }
}

/// Which way to round.
#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Up,
    Down,
}

impl Direction {
    fn opposite(self) -> Self {
        if self == Self::Up { Self::Down } else { Self::Up }
    }

    fn round(self, value: f64, decimals: u8) -> String {
        let scale = 10_f64.powi(decimals.into());
        let whole = if self == Self::Up { (value * scale).ceil() } else { (value * scale).floor() };
        format!("{:.*}", usize::from(decimals), whole / scale)
    }
}

impl Unit {
    fn worse(self) -> Direction {
        if self == Self::PerSecond { Direction::Down } else { Direction::Up }
    }

    fn show(self, value: f64, direction: Direction) -> String {
        let (decimals, sign) = match self {
            Self::PerSecond => (0, "/s"),
            Self::Seconds => (1, " s"),
            Self::Milliseconds => (1, " ms"),
            Self::Megabytes => (0, " MB"),
            Self::Percent => (2, "%"),
            Self::Count => (0, ""),
        };
        direction.round(value, decimals) + sign
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AtLeast(least) => write!(f, "≥ {least}"),
            Self::AtMost(most) => write!(f, "≤ {most}"),
        }
    }
}
