//! What a locator can go by, the most lasting first. `heal`, goals and `inspect` all rank by this.

use crate::Element;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Basis {
    Label,
    /// Its role and its accessible name.
    Role,
    TestId,
    Placeholder,
    Alt,
    Title,
    Id,
    /// Its other names in the source.
    Markup,
    Text,
}

impl Basis {
    /// A field is known by its label, and anything else by its role and name.
    pub fn ranked(element: &Element) -> [Self; 9] {
        let [first, second] = if element.is_field() { [Self::Label, Self::Role] } else { [Self::Role, Self::Label] };
        [first, second, Self::TestId, Self::Placeholder, Self::Alt, Self::Title, Self::Id, Self::Markup, Self::Text]
    }
}
