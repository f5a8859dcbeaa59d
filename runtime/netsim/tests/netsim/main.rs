//! A hub and its clients, joined in memory and run in virtual time.

/// A value with some fields changed, for types that only their own crate can write out in full.
macro_rules! with {
    ($base:expr, $($field:ident = $value:expr),+ $(,)?) => {{
        let mut changed = $base;
        $(changed.$field = $value;)+
        changed
    }};
}

mod admission;
mod appointments;
mod cup_ties;
mod decoders;
mod duels;
mod handshake;
mod harness;
mod idlers;
mod match_results;
mod moderation;
mod officials;
mod pauses;
mod playbook_swaps;
mod poses_and_cues;
mod prediction;
mod profiles;
mod protocol_violations;
mod recording;
mod replication;
mod rooms;
mod roster_consistency;
mod shutdown;
mod size_limits;
mod training;

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use setpiece_hub::*;
use setpiece_netsim::{Delivery, Faults};
use setpiece_playbook::{Playbook, Ticks};
use setpiece_prediction::*;
use setpiece_protocol::*;
use setpiece_sim::{Input, State};

use self::harness::*;
