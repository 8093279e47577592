//! A run's figures as an SVG chart: one bar for each target, which ends left of the line if that is met.

use itertools::Itertools;

use crate::report::{Report, Score, Target};

const WIDTH: usize = 900;
const ROW_HEIGHT: usize = 22;
/// The rows above the first bar.
const HEADING_ROWS: usize = 3;
const BARS_START: f64 = 560.0;
/// The length of a bar that just meets its target. No bar is more than twice as long.
const TARGET_LENGTH: f64 = 100.0;
/// It has a background of its own, since a page's theme need not be the system's.
const STYLE: &str = "
    svg { font: 12px sans-serif } .page { fill: #fff } text { fill: #1f2328 } line { stroke: #1f2328 }
    .met { fill: #2f81f7 } .missed { fill: #db6d28 }
    @media (prefers-color-scheme: dark) { .page { fill: #0d1117 } text { fill: #e6edf3 } line { stroke: #e6edf3 } }";

pub fn draw(report: &Report) -> String {
    let bars =
        report.scores.iter().zip(HEADING_ROWS..).map(|(score, row)| bar(score, row * ROW_HEIGHT)).join("\n");
    let (top, bottom) = (HEADING_ROWS * ROW_HEIGHT - 4, (HEADING_ROWS + report.scores.len()) * ROW_HEIGHT);
    let (height, target, conditions) = (bottom + 8, BARS_START + TARGET_LENGTH, escape(&report.conditions));
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" role="img">
<title>Each figure of the benchmark against its target</title>
<style>{STYLE}</style>
<rect class="page" width="{WIDTH}" height="{height}" rx="6"/>
<text x="12" y="22" font-weight="bold">Each figure against its target: blue is met, orange is missed. Shorter is better, so a bar for "≥" is inverted.</text>
<text x="12" y="40">{conditions} Bars are cut at twice the target.</text>
<text x="{target}" y="58" text-anchor="middle">target</text>
{bars}
<line x1="{target}" x2="{target}" y1="{top}" y2="{bottom}" stroke-dasharray="3"/>
</svg>
"#
    )
}

fn bar(score: &Score, top: usize) -> String {
    let share = match score.target {
        Target::AtLeast(least) => least / score.value,
        Target::AtMost(_) if score.value == 0.0 => 0.0,
        Target::AtMost(most) => score.value / most,
    };
    let (length, class) = (share.min(2.0) * TARGET_LENGTH, if score.is_met() { "met" } else { "missed" });
    let (label_end, figure_start, baseline) =
        (BARS_START - 8.0, BARS_START + 2.0 * TARGET_LENGTH + 8.0, top + 11);
    let Score { label, shown, target, .. } = score;
    format!(
        r#"<text x="{label_end}" y="{baseline}" text-anchor="end">{}</text>
<rect class="{class}" x="{BARS_START}" y="{top}" width="{length:.1}" height="14"/>
<text x="{figure_start}" y="{baseline}">{shown} ({target})</text>"#,
        escape(label)
    )
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}
