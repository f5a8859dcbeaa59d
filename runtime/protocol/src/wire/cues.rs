//! Cues on the wire: a name, a side table of entities, and one tag-length-value.

use serde::{Deserialize, Serialize};
use setpiece_sim::internal::MAX_BALLS;
use setpiece_sim::wire::WireError;
use setpiece_sim::{MAX_PLAYERS, PlayerId, Vec3};

use super::control::{ControlMessage, at_most};
use super::frame::Channel;
use super::put;
use crate::guard::{Transform, Unchecked};
use crate::limits::{MAX_CUE_BYTES, MAX_CUE_DEPTH};
use crate::{Cue, CueError, Entity, PeerId, Value, Violation};

const MAX_ENTITIES: usize = MAX_PLAYERS + MAX_BALLS;

/// What a client sends on the cues' channel.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum CueRequest<'a> {
    /// A cue, as [`encode`] wrote it.
    Send(&'a [u8]),
    /// From an official: whose poses everyone sees while no scorer or penalty taker has that.
    Spotlight(Option<u8>),
}

impl<'a> ControlMessage<'a> for CueRequest<'a> {
    const CHANNEL: Channel = Channel::Cues;
}

/// What the server sends on the cues' channel.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum CueUpdate<'a> {
    /// A cue that passed its checks, and who sent it.
    Cue(PeerId, &'a [u8]),
    /// Whose poses everyone now sees.
    Spotlight(Option<u8>),
}

impl<'a> ControlMessage<'a> for CueUpdate<'a> {
    const CHANNEL: Channel = Channel::Cues;
}

/// What comes before a cue's value.
#[derive(Serialize, Deserialize)]
struct Head<'a> {
    name: &'a str,
    team_only: bool,
    /// Whether each is a ball, and its number.
    entities: Vec<(bool, u8)>,
}

/// A tag, then its payload with the length in front.
type Tlv<'a> = (u8, &'a [u8]);

const BOOL: u8 = 0;
const NUMBER: u8 = 1;
const VECTOR: u8 = 2;
const TRANSFORM: u8 = 3;
const COLOUR: u8 = 4;
const ENTITY: u8 = 5;
const TEXT: u8 = 6;
const LIST: u8 = 7;

/// Writes a cue, unless it is past a limit on size or nesting.
pub fn encode(cue: &Cue) -> Result<Vec<u8>, CueError> {
    let mut head = Head { name: &cue.name, team_only: cue.team_only, entities: Vec::new() };
    let (mut value, mut bytes) = (Vec::new(), Vec::new());
    write(&cue.value, MAX_CUE_DEPTH, &mut head.entities, &mut value)?;
    put(&head, &mut bytes);
    bytes.extend(value);
    let fits = bytes.len() <= MAX_CUE_BYTES && head.entities.len() <= MAX_ENTITIES;
    fits.then_some(bytes).ok_or(CueError::TooLarge)
}

/// Reads a cue, whose values have yet to be validated.
pub fn decode(bytes: &[u8]) -> Result<Unchecked<Cue>, Violation> {
    if bytes.len() > MAX_CUE_BYTES {
        return Err(Violation::TooLong(MAX_CUE_BYTES));
    }
    let (Head { name, team_only, entities }, mut rest) = postcard::take_from_bytes(bytes)?;
    let value = read(&mut rest, MAX_CUE_DEPTH, &entities)?;
    at_most(entities.len(), MAX_ENTITIES, "entities")?;
    if !rest.is_empty() {
        return Err(WireError::Invalid("length").into());
    }
    Ok(Cue { name: name.to_owned(), value, team_only }.into())
}

fn write(
    value: &Value,
    depth: usize,
    table: &mut Vec<(bool, u8)>,
    out: &mut Vec<u8>,
) -> Result<(), CueError> {
    let floats = |floats: &[f32]| floats.iter().flat_map(|each| each.to_le_bytes()).collect();
    let (tag, payload): (u8, Vec<u8>) = match value {
        Value::Bool(flag) => (BOOL, vec![u8::from(*flag)]),
        Value::Number(number) => (NUMBER, number.to_le_bytes().into()),
        Value::Vector(vector) => (VECTOR, floats(&vector.to_array())),
        Value::Transform(it) => {
            (TRANSFORM, floats(&[&it.position.to_array()[..], &it.rotation].concat()))
        }
        Value::Colour(colour) => (COLOUR, colour.into()),
        Value::Entity(entity) => {
            let entry = match *entity {
                Entity::Player(player) => (false, player.0),
                Entity::Ball(ball) => (true, ball),
            };
            let at = table.iter().position(|&each| each == entry).unwrap_or(table.len());
            table.extend((at == table.len()).then_some(entry));
            (ENTITY, vec![at as u8])
        }
        Value::Text(text) => (TEXT, text.as_bytes().into()),
        Value::List(values) => {
            let (depth, mut payload) =
                (depth.checked_sub(1).ok_or(CueError::TooLarge)?, Vec::new());
            values.iter().try_for_each(|value| write(value, depth, table, &mut payload))?;
            (LIST, payload)
        }
    };
    put(&(tag, payload), out);
    Ok(())
}

fn read(bytes: &mut &[u8], depth: usize, table: &[(bool, u8)]) -> Result<Value, Violation> {
    let ((tag, mut payload), rest) = postcard::take_from_bytes::<Tlv<'_>>(bytes)?;
    *bytes = rest;
    let invalid = || Violation::from(WireError::Invalid("value in a cue"));
    let float = |at: usize| f32::from_le_bytes(payload.as_chunks().0[at]);
    let vector = || Vec3::from_array([0, 1, 2].map(float));
    Ok(match (tag, payload) {
        (BOOL, &[flag @ (0 | 1)]) => Value::Bool(flag == 1),
        (NUMBER, _) => {
            Value::Number(f64::from_le_bytes(payload.try_into().map_err(|_| invalid())?))
        }
        (VECTOR, _) if payload.len() == 12 => Value::Vector(vector()),
        (TRANSFORM, _) if payload.len() == 28 => {
            Value::Transform(Transform { position: vector(), rotation: [3, 4, 5, 6].map(float) })
        }
        (COLOUR, &[red, green, blue]) => Value::Colour([red, green, blue]),
        (ENTITY, &[at]) => {
            Value::Entity(match *table.get(usize::from(at)).ok_or_else(invalid)? {
                (false, player) => Entity::Player(PlayerId(player)),
                (true, ball) => Entity::Ball(ball),
            })
        }
        (TEXT, _) => Value::Text(str::from_utf8(payload).map_err(|_| invalid())?.to_owned()),
        (LIST, _) if depth == 0 => return Err(Violation::PastLimit(MAX_CUE_DEPTH, "nested lists")),
        (LIST, _) => {
            let mut values = Vec::new();
            while !payload.is_empty() {
                values.push(read(&mut payload, depth - 1, table)?);
            }
            Value::List(values)
        }
        _ => return Err(invalid()),
    })
}
