//! Carries one of the simulation's values in a postcard message, as a list of its own bytes.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serializer};
use setpiece_sim::wire::{BitReader, BitWriter, Wire};

pub fn serialize<S: Serializer>(value: &(impl Wire + Copy), to: S) -> Result<S::Ok, S::Error> {
    let (mut value, mut bytes) = (*value, Vec::new());
    value.code(&mut BitWriter::new(&mut bytes)).map_err(serde::ser::Error::custom)?;
    to.serialize_bytes(&bytes)
}

pub fn deserialize<'a, T: Wire + Default, D: Deserializer<'a>>(from: D) -> Result<T, D::Error> {
    let (mut value, mut reader) = (T::default(), BitReader::new(<&[u8]>::deserialize(from)?));
    value.code(&mut reader).map_err(Error::custom)?;
    super::expect_end(&reader).map_err(Error::custom)?;
    Ok(value)
}
