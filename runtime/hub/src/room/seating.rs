//! Who may take which place in a room, and when its players are ready to start.

use setpiece_protocol::limits::{MAX_OFFICIALS, MAX_SPECTATORS};
use setpiece_protocol::{Level, Member, Name, PeerId, Phase, Refusal, Role, Roster, Starter};
use setpiece_sim::Team;

/// The role that someone gets for asking for `wanted`. A `mover`'s own place counts as free.
pub(super) fn assign_role(
    roster: &Roster,
    wanted: Option<Role>,
    level: Level,
    mover: Option<PeerId>,
) -> Result<Role, Refusal> {
    let taken = || roster.members.iter().filter(|m| Some(m.peer) != mover).map(|m| m.role);
    let holding = |role| taken().filter(|&other| other == role).count();
    let in_team = |team| taken().filter(|role| role.team() == Some(team)).count();
    let has_keeper = |team| holding(Role::Player { team, keeper: true }) > 0;
    let size = usize::from(roster.settings.team_size);

    match wanted {
        Some(Role::Official) if level < Level::Official => {
            Err(Refusal::NeedsLevel(Level::Official))
        }
        Some(role @ Role::Spectator) if holding(role) < MAX_SPECTATORS => Ok(role),
        Some(role @ Role::Official) if holding(role) < MAX_OFFICIALS => Ok(role),
        Some(Role::Spectator | Role::Official) => Err(Refusal::StandFull),
        _ if roster.phase == Phase::Locked => Err(Refusal::Locked),
        _ if in_team(Team::Home) + in_team(Team::Away) >= 2 * size => {
            Err(Refusal::RoomFull(2 * roster.settings.team_size))
        }
        Some(Role::Player { team, .. }) if in_team(team) >= size => Err(Refusal::TeamFull),
        Some(Role::Player { team, keeper: true }) if has_keeper(team) => Err(Refusal::KeeperTaken),
        Some(role) => Ok(role),
        None => {
            let home_has_more = in_team(Team::Home) > in_team(Team::Away);
            let team = if home_has_more { Team::Away } else { Team::Home };
            // The goal is filled last, so that a half-empty room is not all keepers.
            let keeper = size > 1 && in_team(team) + 1 == size && !has_keeper(team);
            Ok(Role::Player { team, keeper })
        }
    }
}

pub(super) fn can_start(roster: &Roster) -> bool {
    roster.players().count() >= usize::from(roster.settings.min_players)
        && roster.players().all(|player| player.ready && player.has_playbook)
}

/// The players and any bots, in match order: home before away, and each keeper before their team.
pub(super) fn lineup(roster: &Roster) -> Vec<Starter> {
    let starter = |m: &Member| Starter::new(m.peer, m.name.clone(), m.role);
    let mut lineup: Vec<_> = roster.players().map(starter).collect();
    let size = usize::from(roster.settings.team_size);
    for team in Team::BOTH.into_iter().filter(|_| roster.settings.bots) {
        let side = || roster.players().filter(move |it| it.role.team() == Some(team));
        let has_keeper = side().any(|it| it.role == Role::Player { team, keeper: true });
        for place in 0..size.saturating_sub(side().count()) {
            let role = Role::Player { team, keeper: place == 0 && size > 1 && !has_keeper };
            lineup.push(Starter::new(PeerId::NOBODY, Name::of_bot(0), role));
        }
    }
    lineup.sort_by_key(|Starter { role, peer, .. }| {
        let is_keeper = matches!(role, Role::Player { keeper: true, .. });
        // The last places in a team are the forwards', so bots do the defending.
        (role.team() == Some(Team::Away), !is_keeper, *peer != PeerId::NOBODY)
    });
    // A shirt's number is its place in the team.
    for side in lineup.chunk_by_mut(|a, b| a.role.team() == b.role.team()) {
        for (bot, shirt) in side.iter_mut().zip(1..).filter(|it| it.0.peer == PeerId::NOBODY) {
            bot.name = Name::of_bot(shirt);
        }
    }
    lineup
}
