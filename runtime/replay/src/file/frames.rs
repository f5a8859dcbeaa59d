//! A frame as bytes: rows of whole numbers, each written as what changed since the frame before.

use super::ReadError;
use crate::limits::MAX_BALLS;
use crate::{BallPose, MatchStatus, PlayerPose, ReplayFrame, ReplayHeader};

/// Seven bits to a byte hold the widest mask, a player's, in six.
const MAX_VARINT_BYTES: u32 = 6;
/// The numbers of a player's row that come before the parts.
const BODY_FIELDS: usize = 5;
const POSE_FIELDS: usize = BODY_FIELDS + 36;

/// What the first frame is written against.
pub(super) fn blank(header: &ReplayHeader) -> ReplayFrame {
    ReplayFrame {
        players: vec![PlayerPose::default(); header.cast.len()],
        ..ReplayFrame::default()
    }
}

pub(super) fn write(before: &ReplayFrame, frame: &ReplayFrame, out: &mut Vec<u8>) {
    write_row(scoreboard_row(before), scoreboard_row(frame), out);
    for (before, pose) in before.players.iter().zip(&frame.players) {
        write_row(pose_row(before), pose_row(pose), out);
    }
    for (at, ball) in frame.balls.iter().enumerate() {
        write_row(ball_row(before.balls.get(at)), ball_row(Some(ball)), out);
    }
}

pub(super) fn read(before: &ReplayFrame, bytes: &mut &[u8]) -> Result<ReplayFrame, ReadError> {
    read_frame(before, bytes).ok_or_else(|| ReadError::invalid("a frame has an impossible value"))
}

fn read_frame(before: &ReplayFrame, bytes: &mut &[u8]) -> Option<ReplayFrame> {
    let [tick, clock, home, away, half, status, balls] = read_row(scoreboard_row(before), bytes)?;
    let balls = fit(balls).filter(|&balls| balls <= MAX_BALLS)?;
    let players = before.players.iter().map(|before| {
        let row = read_row(pose_row(before), bytes)?;
        let [x, y, z, facing, flags, limbs @ ..] = row;
        let mut parts = [[[0; 3]; 2]; 6];
        for (value, &number) in parts.as_flattened_mut().as_flattened_mut().iter_mut().zip(&limbs) {
            *value = fit(number)?;
        }
        Some(PlayerPose {
            place: place([x, y, z])?,
            facing: fit(facing)?,
            flags: fit(flags)?,
            parts,
        })
    });
    let players = collect_exact(players)?;
    let balls = (0..balls).map(|at| {
        let [x, y, z, flags] = read_row(ball_row(before.balls.get(at)), bytes)?;
        Some(BallPose {
            place: place([x, y, z])?,
            moved: (0..=1).contains(&flags).then_some(flags == 1)?,
        })
    });
    Some(ReplayFrame {
        tick: fit(tick)?,
        clock: fit(clock)?,
        score: [fit(home)?, fit(away)?],
        half: fit(half)?,
        status: *MatchStatus::ALL.get(fit::<usize>(status)?)?,
        players,
        balls: collect_exact(balls)?,
    })
}

/// Collects with no room to spare, which `collect` would leave in every frame of a replay.
fn collect_exact<T>(items: impl ExactSizeIterator<Item = Option<T>>) -> Option<Vec<T>> {
    let mut all = Vec::with_capacity(items.len());
    for item in items {
        all.push(item?);
    }
    Some(all)
}

fn fit<T: TryFrom<i64>>(number: i64) -> Option<T> {
    number.try_into().ok()
}

fn place([x, y, z]: [i64; 3]) -> Option<[i16; 3]> {
    Some([fit(x)?, fit(y)?, fit(z)?])
}

fn scoreboard_row(frame: &ReplayFrame) -> [i64; 7] {
    let ([home, away], balls) = (frame.score.map(i64::from), frame.balls.len() as i64);
    [
        frame.tick.into(),
        frame.clock.into(),
        home,
        away,
        frame.half.into(),
        frame.status as i64,
        balls,
    ]
}

fn pose_row(pose: &PlayerPose) -> [i64; POSE_FIELDS] {
    let [x, y, z] = pose.place.map(i64::from);
    let body = [x, y, z, pose.facing.into(), pose.flags.into()];
    let limbs = pose.parts.as_flattened().as_flattened();
    std::array::from_fn(|at| {
        at.checked_sub(BODY_FIELDS).map_or_else(|| body[at], |at| limbs[at].into())
    })
}

fn ball_row(ball: Option<&BallPose>) -> [i64; 4] {
    let BallPose { place: [x, y, z], moved } = ball.copied().unwrap_or_default();
    [x.into(), y.into(), z.into(), moved.into()]
}

fn write_row<const N: usize>(before: [i64; N], row: [i64; N], out: &mut Vec<u8>) {
    let changed = (0..N).filter(|&at| row[at] != before[at]);
    write_varint(changed.clone().map(|at| 1 << at).sum(), out);
    for change in changed.map(|at| row[at] - before[at]) {
        write_varint((change << 1 ^ change >> 63).cast_unsigned(), out);
    }
}

fn read_row<const N: usize>(mut row: [i64; N], bytes: &mut &[u8]) -> Option<[i64; N]> {
    let mask = read_varint(bytes).filter(|mask| mask >> N == 0)?;
    for at in (0..N).filter(|at| mask >> at & 1 == 1) {
        let zigzag = read_varint(bytes)?.cast_signed();
        row[at] += zigzag >> 1 ^ -(zigzag & 1);
    }
    Some(row)
}

fn write_varint(mut value: u64, out: &mut Vec<u8>) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}

fn read_varint(bytes: &mut &[u8]) -> Option<u64> {
    let mut value = 0;
    for place in 0..MAX_VARINT_BYTES {
        let &byte = bytes.split_off_first()?;
        value |= u64::from(byte & 0x7f) << (7 * place);
        if byte < 0x80 {
            return Some(value);
        }
    }
    None
}
