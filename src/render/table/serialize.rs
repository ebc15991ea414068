//! A row type as named values. The csv crate would lose their types, which the other formats
//! need, and serde_json has no infinity.

use std::borrow::Cow;
use std::fmt::Display;
use std::str::FromStr;

use itertools::Itertools;
use serde::de::value::Error;
use serde::ser::{self, Error as _, Impossible};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::value::Value;

/// Columns with names of their own, such as the axes.
#[derive(Clone, Debug, Default)]
pub struct NamedColumns(pub Vec<(String, Value)>);

impl Serialize for NamedColumns {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

/// One column that lists words, with spaces between.
#[derive(Clone, Debug, Default)]
pub struct Words<T>(pub Vec<T>);

impl<T: Display> Serialize for Words<T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(&self.0.iter().format(" "))
    }
}

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Words<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let words: Result<_, _> =
            String::deserialize(from)?.split_whitespace().map(str::parse).collect();
        words.map(Self).map_err(serde::de::Error::custom)
    }
}

pub fn cells_of(row: &impl Serialize) -> Vec<(Cow<'static, str>, Value)> {
    let mut collector = CellCollector { name: "".into(), cells: Vec::new() };
    row.serialize(&mut collector).expect("a row type holds only single values and structs of them");
    collector.cells
}

struct CellCollector {
    /// The field that the next value belongs to.
    name: Cow<'static, str>,
    cells: Vec<(Cow<'static, str>, Value)>,
}

macro_rules! cells {
    ($($method:ident($($name:tt: $type:ty),*) => $value:expr;)*) => {$(
        fn $method(self, $($name: $type),*) -> Result<(), Error> {
            self.cells.push((std::mem::take(&mut self.name), $value));
            Ok(())
        }
    )*};
}

macro_rules! refused {
    ($($method:ident($($type:ty),*) -> $ok:ty;)*) => {$(
        fn $method(self, $(_: $type),*) -> Result<$ok, Error> {
            Err(Error::custom(stringify!($method)))
        }
    )*};
}

type Done = Result<(), Error>;
type Never = Impossible<(), Error>;

impl ser::Serializer for &mut CellCollector {
    type Ok = ();
    type Error = Error;
    type SerializeStruct = Self;
    type SerializeMap = Self;
    type SerializeSeq = Never;
    type SerializeTuple = Never;
    type SerializeTupleStruct = Never;
    type SerializeTupleVariant = Never;
    type SerializeStructVariant = Never;

    cells! {
        serialize_bool(truth: bool) => Value::Truth(truth);
        serialize_i8(n: i8) => Value::Whole(n.into());
        serialize_i16(n: i16) => Value::Whole(n.into());
        serialize_i32(n: i32) => Value::Whole(n.into());
        serialize_i64(n: i64) => Value::Whole(n.into());
        serialize_i128(n: i128) => Value::Whole(n);
        serialize_u8(n: u8) => Value::Whole(n.into());
        serialize_u16(n: u16) => Value::Whole(n.into());
        serialize_u32(n: u32) => Value::Whole(n.into());
        serialize_u64(n: u64) => Value::Whole(n.into());
        serialize_f32(x: f32) => f64::from(x).into();
        serialize_f64(x: f64) => x.into();
        serialize_char(letter: char) => letter.to_string().into();
        serialize_str(text: &str) => text.into();
        serialize_none() => Value::Empty;
        serialize_unit() => Value::Empty;
        serialize_unit_variant(_: &'static str, _: u32, name: &'static str) => name.into();
    }

    refused! {
        serialize_bytes(&[u8]) -> ();
        serialize_unit_struct(&'static str) -> ();
        serialize_seq(Option<usize>) -> Never;
        serialize_tuple(usize) -> Never;
        serialize_tuple_struct(&'static str, usize) -> Never;
        serialize_tuple_variant(&'static str, u32, &'static str, usize) -> Never;
        serialize_struct_variant(&'static str, u32, &'static str, usize) -> Never;
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<(), Error> {
        value.serialize(self)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Done {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        _: &str,
        value: &T,
    ) -> Result<(), Error> {
        value.serialize(self)
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Self, Error> {
        Ok(self)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Self, Error> {
        Ok(self)
    }
}

impl ser::SerializeStruct for &mut CellCollector {
    type Ok = ();
    type Error = Error;

    fn serialize_field<T: Serialize + ?Sized>(
        &mut self,
        name: &'static str,
        value: &T,
    ) -> Result<(), Error> {
        self.name = name.into();
        value.serialize(&mut **self)
    }

    fn end(self) -> Result<(), Error> {
        Ok(())
    }
}

impl ser::SerializeMap for &mut CellCollector {
    type Ok = ();
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, name: &T) -> Result<(), Error> {
        self.name = cells_of(&name)[0].1.text().into_owned().into();
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        value.serialize(&mut **self)
    }

    fn end(self) -> Result<(), Error> {
        Ok(())
    }
}
