//! The settings of v4.

use crate::base::input::{Setting, Settings, Spelling, boolean, setting};
use crate::engine::v3::V3Spec;

#[derive(Clone, Debug, PartialEq)]
pub struct V4Spec {
    /// Only its limits can be set.
    pub search: V3Spec,
    /// It keeps the true value in the first turns, which it knows by heart.
    pub book: bool,
    /// In place of the built-in ones: a file's path, or once it is loaded the name that it has by its content.
    pub weights: Option<String>,
}

impl V4Spec {
    pub const DEFAULT: Self = Self { search: V3Spec::DEFAULT, book: true, weights: None };

    pub fn spelling(&self) -> Spelling {
        self.spell("v4", &Self::DEFAULT, &["depth"])
    }
}

macro_rules! limit {
    ($key:literal) => {
        Setting {
            key: $key,
            get: |spec| spec.search.get($key).unwrap_or_default(),
            set: |spec, text| (V3Spec::setting($key)?.set)(&mut spec.search, text),
        }
    };
}

impl Settings for V4Spec {
    const KIND: &'static str = "setting of `v4`";
    const SETTINGS: &'static [Setting<Self>] = &[
        limit!("depth"),
        limit!("nodes"),
        limit!("ms"),
        setting!(book, boolean),
        Setting {
            key: "weights",
            get: |spec| spec.weights.clone().unwrap_or_default(),
            set: |spec, text| Ok(_ = spec.weights.insert(text.to_owned())),
        },
    ];
}
