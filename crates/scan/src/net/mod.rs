//! The way out. The browser and the link checker both connect through one proxy, which asks the guard at each hop.

mod guard;
mod prober;
mod proxy;

pub use guard::{Barrier, Guard, is_public};
pub use prober::{Probe, Prober, Reached};
pub use proxy::Proxy;
