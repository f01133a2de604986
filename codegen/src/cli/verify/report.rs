//! What `verify` found, as text.

use std::collections::BTreeMap;

use exactify_runtime::Rule;

use super::dialect::Changes;
use crate::cli::counted;
use crate::error::{clipped, printable};
use crate::harness::{Case, Outcome, Verdict};

#[derive(Default)]
pub(super) struct Report {
    disagreements: Vec<String>,
    /// The user's documents that were refused, by rule and place: how many, and the first.
    rejected: BTreeMap<(String, String), (usize, String)>,
    yours: usize,
    /// Sampled documents: the invalid and the valid.
    sampled: [usize; 2],
    /// Valid documents that were refused for a stated limit: the sampled, and the user's.
    beyond_limits: [usize; 2],
    pub unsampled: Vec<String>,
    /// The unknown members of the user's manifests, each after the label of its own.
    pub pruned: Vec<String>,
    pub dialect: Changes,
}

impl Report {
    pub fn has_finding(&self) -> bool {
        !self.disagreements.is_empty() || !self.rejected.is_empty()
    }

    pub fn add(&mut self, type_name: &str, case: &Case, outcome: &Outcome, is_yours: bool) {
        *(if is_yours { &mut self.yours } else { &mut self.sampled[usize::from(case.valid)] }) += 1;
        let (verdict, mut is_exception) = (case.judge(outcome), false);
        if let Outcome::Rejected { pointer, rule, message } = outcome {
            is_exception = verdict == Verdict::ValidRejected && rule == Rule::NumberRange.as_str();
            if is_yours {
                let place = pointer
                    .split('/')
                    .map(|part| if part.parse::<usize>().is_ok() { "*" } else { part })
                    .collect::<Vec<_>>()
                    .join("/");
                self.rejected.entry((rule.clone(), place)).or_insert((0, format!("{}: {message}", case.label))).0 += 1;
            }
        }
        self.beyond_limits[usize::from(is_yours)] += usize::from(is_exception);
        if verdict != Verdict::Exact && !is_exception {
            let (Outcome::Written(detail) | Outcome::Broken(detail) | Outcome::Rejected { message: detail, .. }) =
                outcome;
            let [label, text, detail] = [&case.label, &case.text, detail].map(|text| printable(&clipped(text, 600)));
            self.disagreements
                .push(format!("{}: {type_name}, {label}\n  document: {text}\n  outcome:  {detail}\n", verdict.label()));
        }
    }

    pub fn text(&self) -> String {
        let mut text = self.disagreements.concat() + &self.dialect.text();
        if !self.pruned.is_empty() {
            text += "Unknown members, which were pruned as the API server prunes them:\n";
            text.extend(self.pruned.iter().map(|member| format!("         {}\n", printable(member))));
        }
        let refused: usize = self.rejected.values().map(|(count, _)| count).sum();
        let mut by_count: Vec<_> = self.rejected.iter().collect();
        by_count.sort_by_key(|(_, (count, _))| std::cmp::Reverse(*count));
        text.extend((refused > 0).then_some("Your rejected documents, by the first rule that each breaks:\n"));
        for ((rule, place), (count, first)) in by_count {
            text += &format!(
                "{count:>7}  {rule} at {}\n         {}\n",
                if place.is_empty() { "the root".to_owned() } else { printable(place) },
                printable(first)
            );
        }
        if self.yours > 0 {
            text += &format!(
                "yours:   {}, {} accepted, {refused} rejected\n",
                counted(self.yours, "document"),
                self.yours - refused
            );
        }
        let [invalid, valid] = self.sampled;
        text += &format!("sampled: {}, {valid} valid, {invalid} invalid\n", counted(valid + invalid, "document"));
        if !self.unsampled.is_empty() {
            text += &format!("no valid document was found for: {}\n", clipped(&self.unsampled.join(", "), 400));
        }
        let beyond_limits = self.beyond_limits.iter().sum();
        if beyond_limits > 0 {
            text += &format!(
                "{} refused for an integer beyond 64 bits, a stated limit\n",
                counted(beyond_limits, "valid document")
            );
        }
        text + &self.verdict(refused - self.beyond_limits[1]) + "\n"
    }

    /// The last line. The validator rejects `invalid` of the user's documents.
    fn verdict(&self, invalid: usize) -> String {
        if !self.disagreements.is_empty() {
            return format!("not exact: {} with the validator", counted(self.disagreements.len(), "disagreement"));
        }
        let agreement = match invalid {
            0 => "exact: the types agree with the validator on every document".to_owned(),
            _ => format!("exact: the types agree with the validator, which rejects {invalid} of your documents too"),
        };
        match self.dialect.reservation() {
            Some(reservation) => format!("only as translated, {agreement}; {reservation}"),
            None => agreement,
        }
    }
}
