//! What workers ask. `js/page/questions.ts` has the answers, as the other end reads them.

use serde::{Deserialize, Serialize};
use truegreen_page::Page;

use crate::call::Call;
use crate::effects::{Happening, Span};
use crate::probe::Activity;

#[derive(Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum LearnerQuestion {
    /// Answer: a [`Need`] for each step, or null.
    WorthLearning {
        call: Box<Call>,
        spent_ms: f64,
        age_ms: f64,
    },
    Learned {
        uses: Vec<LearnedUse>,
        log: Vec<Happening>,
    },
}

#[derive(Debug, Deserialize)]
pub struct LearnedUse {
    pub call: Call,
    pub steps: Vec<Read>,
    pub span: Option<Span>,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum ProbeQuestion {
    /// Answer: an [`Opening`].
    Used {
        call: Box<Call>,
        own_ms: f64,
        test_id_attribute: String,
        address: String,
    },
    /// A round of the wait. Answer: whether to look now.
    Waited {
        id: usize,
        waited_ms: f64,
        activity: Activity,
    },
    /// Its end. Answer: whether to decide now.
    IsOver {
        id: usize,
        waited_ms: f64,
    },
    /// Answer: more needs, or a `Sight`. With no reads, it starts afresh.
    Look {
        id: usize,
        reads: Option<Vec<(String, Read)>>,
    },
    /// Answer: whether a model could settle what the latest look left open.
    IsInDoubt {
        id: usize,
    },
    /// Answer: what to ask the model, in at most `room` bytes.
    Doubt {
        id: usize,
        room: usize,
    },
    /// The model's reply, or why there is none. Answer: the decision, for the receipt.
    Advised {
        id: usize,
        reply: Result<String, String>,
    },
    /// The wait is over. Answer: a [`Decided`].
    Decide {
        id: usize,
        waited_ms: f64,
    },
    Caused {
        spans: Vec<ActionSpan>,
        log: Vec<Happening>,
    },
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Opening {
    pub id: usize,
    /// With the repairs that are already known.
    pub selector: String,
    pub is_repaired: bool,
    pub look: When,
    pub horizon_ms: f64,
    pub blind_ms: f64,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum When {
    Never,
    /// For a call that does not wait.
    Once,
    Waiting,
    /// For a call that expects to find nothing.
    Afterwards,
}

#[derive(Debug, Serialize)]
pub struct Decided {
    /// The one to go on with, if it was repaired just now.
    pub selector: Option<String>,
    /// What the call must fail with.
    pub error: Option<String>,
}

#[derive(Debug, Deserialize)]
pub struct ActionSpan {
    pub id: usize,
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Wants {
    Paths,
    Page,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Need {
    pub selector: String,
    pub wants: Wants,
}

/// The elements that a selector finds, and their document where that was asked for.
#[derive(Debug, Default, Deserialize)]
pub struct Read {
    pub paths: Vec<String>,
    pub page: Option<Page>,
}
