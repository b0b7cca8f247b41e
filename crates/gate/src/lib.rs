//! From requirements to one answer about shipping. [`weigh`] is a pure function of what its caller has gathered.
//!
//! It is monotone: a pass, a link, a signature or an approval that is taken away never improves its answer, and
//! neither does a failure that is added.

mod approval;
mod catalog;
mod claims;
mod defect;
mod policy;
mod requirement;
mod shared;
mod standing;
mod weigh;

pub use approval::{Approval, Subject};
pub use catalog::{Catalog, ClaimRef, Unknown};
pub use defect::{Defect, DefectEvent, DefectEvidence, DefectStatus, DefectTest, Happening, Origin};
pub use policy::Policy;
pub use requirement::{Claim, Requirement, SKELETON, schema};
pub use shared::{Shared, now, read_json, to_json};
pub use standing::Run;
pub use weigh::{Facts, Item, RequiredSuite, weigh};
