//! The mean and the worst ratio of each precision, of gemm in each, and of each group.

use clBLAS::model::Precision;

use super::goals::SetGoal;
use super::report::{Record, Report, Set, SetTarget, Summary};

/// For each peer in turn. A set of which the peer could run nothing is left out.
pub fn summaries(report: &Report, goals: &[SetGoal]) -> Vec<Summary> {
    let mut sets: Vec<_> = Precision::ALL.map(|precision| Set::Precision(precision.letter())).into();
    if report.draw.is_some() {
        sets.extend(Precision::ALL.map(|precision| Set::Gemm(precision.letter())));
    }
    for group in report.rows.iter().filter_map(|record| record.group.clone().map(Set::Group)) {
        if !sets.contains(&group) {
            sets.push(group);
        }
    }
    sets.push(Set::All);
    let of_peer = |peer| sets.iter().filter_map(move |set| summary(&report.rows, set, peer, goals));
    report.peers().flat_map(of_peer).collect()
}

fn summary(records: &[Record], set: &Set, peer: &str, goals: &[SetGoal]) -> Option<Summary> {
    let members: Vec<_> = records.iter().filter(|record| set.holds(record)).collect();
    let ratios: Vec<_> =
        members.iter().filter_map(|record| Some((record.ratio(peer)?, &record.name))).collect();
    let &(worst, worst_call) = ratios.iter().min_by(|a, b| a.0.total_cmp(&b.0))?;
    let mean = (ratios.iter().map(|(ratio, _)| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    let goal = goals.iter().find(|goal| goal.set == *set && goal.against == peer);
    let judge = |of: &str, wanted: Option<f64>, ratio| {
        // A call that failed has no ratio, and must not help the others to their goal.
        let is_whole = !members.iter().any(|record| record.failed());
        wanted.map(|wanted| SetTarget { of: of.into(), wanted, met: is_whole && ratio >= wanted })
    };
    let targets =
        goal.into_iter().flat_map(|goal| [judge("mean", goal.mean, mean), judge("worst", goal.worst, worst)]);
    Some(Summary {
        set: set.clone(),
        against: peer.into(),
        calls: members.len(),
        compared: ratios.len(),
        mean,
        worst,
        worst_call: worst_call.clone(),
        targets: targets.flatten().collect(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::report::{Contender, Draw, Timing};

    #[test]
    fn a_draw_has_gemm_apart() {
        let timing = |name: &str, seconds| Timing { name: name.into(), seconds, ..Timing::default() };
        let record = |(name, ratio): (&str, f64)| Record {
            name: name.into(),
            timings: vec![timing("ours", Some(1.0)), timing("peer", Some(ratio))],
            ..Record::default()
        };
        let report = Report {
            device: String::new(),
            driver: String::new(),
            libraries: ["ours", "peer"]
                .map(|name| Contender { name: name.into(), version: "1".into() })
                .into(),
            draw: Some(Draw { count: 3, seed: 1 }),
            rows: [("dgemm:8", 0.5), ("dtrmm:8", 8.0), ("ssyrk:8", 2.0)].map(record).into(),
            summaries: Vec::new(),
        };
        let line = |Summary { set, mean, .. }| format!("{set} {mean:.1}");
        let lines: Vec<_> = summaries(&report, &[]).into_iter().map(line).collect();
        assert_eq!(lines, ["S 2.0", "D 2.0", "dgemm 0.5", "all 2.0"]);
    }
}
