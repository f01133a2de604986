//! What depends on the class of action.

/// The canonical name for a legacy class, and any other class as it is.
pub fn canonical_class(class: &str) -> &str {
    match class {
        "relationship_followup_drafting" | "draft_response_drafting" | "workspace_trust_boundary" => "draft.response",
        "referral_ask_drafting" => "draft.compose",
        "social.post.external" => "social.post.public",
        "calendar.create.external" => "calendar.create",
        "payment.spend" => "payment.initiate",
        other => other,
    }
}

/// The evidence that a class needs to be ready.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Threshold {
    /// The least lower end of the 95% interval.
    pub lower_end: f64,
    /// The fewest samples.
    pub samples: u64,
}

impl Threshold {
    /// The threshold of `class`, by its canonical name.
    pub fn of(class: &str) -> Self {
        let (lower_end, samples) = match canonical_class(class) {
            "email.send.external" => (0.92, 30),
            "calendar.create" => (0.88, 20),
            _ => (0.80, 10),
        };
        Self { lower_end, samples }
    }
}
