//! What the page offers, and what it needs to draw each board.

use std::time::Duration;

use itertools::Itertools;
use serde_json::json;

use super::computer::Level;
use super::limits::{LONGEST_CHAT_LINE, LONGEST_NAME};
use crate::base::error::Result;
use crate::base::input::choose;
use crate::game::{Point, Variant};

/// The variants, with the one to suggest first.
pub struct Menu(Vec<(String, Variant)>);

impl Menu {
    pub fn beginning_with(first: Variant) -> Self {
        let variants = std::iter::once(first).chain(Variant::family()).unique();
        Self(variants.map(|variant| (variant.to_string(), variant)).collect())
    }

    pub fn variant(&self, name: &str) -> Result<Variant> {
        let named = self.0.iter().map(|(name, variant)| (name.as_str(), *variant));
        choose("variant", name, &named.collect_vec()).copied()
    }

    pub fn to_json(&self, patience: Duration) -> String {
        let describe = |(name, variant): &(String, Variant)| {
            let board = variant.rules.board;
            json!({
                "name": name,
                "title": variant.title(),
                "points": board.points.iter().map(Point::name).collect_vec(),
                "edges": board.edges().map(|ends| ends.map(Point::name)).collect_vec(),
                "mills": board.mill_lines().map(|line| line.iter().map(Point::name).sorted().collect_vec()).collect_vec(),
                "rules": variant.rules.in_words(),
                "levels": Level::all_for(variant).map(|level| level.name).collect_vec(),
            })
        };
        json!({
            "variants": self.0.iter().map(describe).collect_vec(),
            "longest_name": LONGEST_NAME,
            "longest_chat_line": LONGEST_CHAT_LINE,
            "patience_seconds": patience.as_secs_f64(),
        })
        .to_string()
    }
}
