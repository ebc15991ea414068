//! A row type from a line of a stored table. Each field finds its column by name.

use serde::de::value::{Error, MapDeserializer};
use serde::de::{Deserializer, Error as _, IntoDeserializer, Visitor};

use crate::base::input::{boolean, quoted, whole};

/// One field of a row.
#[derive(Clone, Copy)]
pub struct FieldReader<'a> {
    pub header: &'a [String],
    pub line: &'a [String],
    pub name: &'a str,
}

impl<'a> FieldReader<'a> {
    /// A column that an earlier release did not write reads as empty.
    fn text(self) -> &'a str {
        let column = self.header.iter().position(|column| column == self.name);
        column.map_or("", |column| &self.line[column])
    }

    fn expected(self, kind: &str) -> Error {
        Error::custom(format!("`{}` should be {kind}, not {}", self.name, quoted(self.text())))
    }
}

impl<'de> Deserializer<'de> for FieldReader<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_str(self.text())
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.text().is_empty() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_bool(boolean(self.text()).map_err(|_| self.expected("true or false"))?)
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_u64(visitor)
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_u64(
            whole(self.text(), 0..=u64::MAX).map_err(|_| self.expected("a whole number"))?,
        )
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let number = self.text().parse().ok().filter(|number: &f64| !number.is_nan());
        visitor.visit_f64(number.ok_or_else(|| self.expected("a number"))?)
    }

    /// A map gets the whole line.
    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let columns = self.header.iter().zip(self.line);
        visitor.visit_map(MapDeserializer::new(columns.map(|(name, text)| (&**name, &**text))))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_map(MapDeserializer::new(
            fields.iter().map(|&name| (name, Self { name, ..self })),
        ))
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 f32 char str string bytes byte_buf unit unit_struct newtype_struct
        seq tuple tuple_struct enum identifier ignored_any
    }
}

impl<'de> IntoDeserializer<'de, Error> for FieldReader<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
