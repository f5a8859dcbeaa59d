//! Starts a room's match, steps it, reports on it to storage, and reopens the room at its end.

use setpiece_playbook::TICK_RATE;
use setpiece_protocol::wire::{ControlMessage, MatchSetup, MatchUpdate};
use setpiece_protocol::{Member, Phase, RoomSettings, Starter, Tenure};
use setpiece_replay::Clip;

use super::training::training_session;
use super::{Room, seating};
use crate::HubEvent;
use crate::live_match::{LiveMatch, TeamSheet};
use crate::room_io::{PeerOutput, RoomContext};

/// Ticks between two reports of a running match to storage. A goal is reported at once.
const PROGRESS_INTERVAL: u32 = 30 * TICK_RATE;

impl Room {
    pub(super) fn start_match(&mut self, context: &mut RoomContext<'_>) {
        let lineup = seating::lineup(&self.roster);
        let (room, players) = (self.roster.room, lineup.len());
        let RoomSettings { length, halves, extra_time, shoot_out, referee, .. } =
            self.roster.settings;
        let training =
            self.roster.settings.training.then(|| training_session(&self.routine_editor, 1));
        let details = |member: &Member| self.details.get(&member.key);
        let tenures = self.roster.players().filter_map(details).map(|it| it.tenure);
        let tenure = tenures.max().unwrap_or(Tenure::Guest);
        let stored_key = |starter: &Starter| {
            let member = self.roster.players().find(|it| it.peer == starter.peer)?;
            (!details(member)?.guest).then_some(member.key)
        };
        let team_sheet = TeamSheet::new(&lineup, stored_key, tenure);
        let setup = MatchSetup {
            seed: context.ids.next_seed(),
            length,
            halves,
            extra_time,
            shoot_out,
            referee,
            lineup,
            training,
        };
        let Ok(live_match) = LiveMatch::new(setup, team_sheet, &self.roster, context) else {
            // Seating allows no line-up that the simulation refuses, so only a bug gets here.
            return self.reopen(context);
        };
        for member in &mut self.roster.members {
            member.body = live_match.setup().player(member.peer).map(|player| player.0);
        }
        self.clips.clear();
        context.out.broadcast(&self.roster.members, &live_match.start_update().to_frame());
        let playbook = context.playbook.hash();
        if !self.roster.settings.training {
            context.out.events.push(HubEvent::MatchStarted { room, players, playbook });
        }
        (self.live_match, self.roster.phase) = (Some(live_match), Phase::Locked);
        self.report_progress(context);
        self.on_roster_change(context);
    }

    fn report_progress(&self, context: &mut RoomContext<'_>) {
        let is_kept = context.config.storage && !self.roster.settings.training;
        let Some(live_match) = self.live_match.as_ref().filter(|_| is_kept) else { return };
        context.out.events.push(HubEvent::MatchUnderway {
            room: self.roster.room,
            outcome: live_match.outcome(),
            seed: live_match.setup().seed,
            title: self.roster.settings.name.clone(),
            teams: self.roster.settings.teams.clone(),
            playbook: live_match.playbook().hash(),
            lineup: live_match.team_sheet().lineup(),
            tenure: live_match.team_sheet().tenure(),
        });
    }

    pub(super) fn step_match(&mut self, context: &mut RoomContext<'_>) {
        if context.draining {
            self.set_paused(false, context);
        }
        let Some(live_match) = &mut self.live_match else { return };
        let mut update = Vec::new();
        if self.roster.settings.training && context.draining {
            // Training has no end that a drain could wait for.
            return self.end_match(context);
        } else if live_match.is_paused || live_match.skips_tick() {
            return;
        }
        if self.roster.settings.tuning {
            let all_loaded = self.roster.players().all(|it| it.has_playbook || it.away);
            live_match.plan_swap(context.playbook, all_loaded, context.ids, &mut update);
        }
        let swapped = live_match.swap_if_due(context.catalog);
        if let Some(tick) = swapped {
            let (room, playbook) = (self.roster.room, live_match.playbook().hash());
            context.out.events.push(HubEvent::Swapped { room, tick, playbook });
        }
        let score = live_match.state().score();
        let clips = live_match.step(&self.roster.members, &mut update, context);
        live_match.send_snapshots(&self.roster.members, context.out);
        let is_over = live_match.state().is_over();
        let is_report_due = live_match.state().score() != score
            || (live_match.state().tick().0 + 1).is_multiple_of(PROGRESS_INTERVAL);
        if !clips.is_empty() {
            self.clips = live_match.clips();
            self.send_clips(&clips, context);
        }

        context.out.broadcast(&self.roster.members, &update);
        if is_report_due && !is_over {
            self.report_progress(context);
        }
        if is_over {
            self.end_match(context);
        } else if swapped.is_some() {
            // The hub may have had yet another playbook while this swap was under way.
            self.offer_playbook(context);
        }
    }

    pub fn end_match(&mut self, context: &mut RoomContext<'_>) {
        let Some(mut live_match) = self.live_match.take() else { return };
        self.send_clips(live_match.finish(context).as_slice(), context);
        self.clips = live_match.clips();
        let (outcome, inputs) = (live_match.outcome(), live_match.input_counts());
        let last = [live_match.statistics(), MatchUpdate::End(outcome)].map(|it| it.to_frame());
        context.out.broadcast(&self.roster.members, &last.concat());
        if self.roster.settings.training {
            // Training has no result to keep.
            return self.reopen(context);
        }
        context.out.events.push(HubEvent::MatchEnded {
            room: self.roster.room,
            outcome,
            inputs,
            seed: live_match.setup().seed,
            title: self.roster.settings.name.clone(),
            teams: self.roster.settings.teams.clone(),
            playbook: live_match.playbook().hash(),
            lineup: live_match.team_sheet().lineup(),
            tenure: live_match.team_sheet().tenure(),
        });
        self.reopen(context);
    }

    /// Ends the match's recording and nothing else, for a room that has panicked.
    pub fn finish_recording(&mut self, context: &mut RoomContext<'_>) {
        if let Some(mut live_match) = self.live_match.take() {
            live_match.finish(context);
        }
    }

    fn reopen(&mut self, context: &mut RoomContext<'_>) {
        self.roster.phase = Phase::Gathering;
        self.held.drain(..).for_each(|held| _ = self.details.remove(&held.account.key));
        self.roster.members.retain(|member| !member.away);
        self.roster.members.iter_mut().for_each(|it| (it.ready, it.body) = (false, None));
        self.offer_playbook(context);
        self.on_roster_change(context);
    }

    fn send_clips(&self, clips: &[Clip], context: &mut RoomContext<'_>) {
        for clip in clips {
            context.out.push_to_each(&self.roster.members, || PeerOutput::NewClip(clip.clone()));
        }
    }
}
