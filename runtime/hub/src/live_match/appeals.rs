//! Turns members' appeals and votes into a tick's rulings for the referee, or refuses them.

use std::collections::VecDeque;

use setpiece_protocol::known::KnownAppeal;
use setpiece_protocol::limits::{
    MAX_CHALLENGES, MAX_MEMBERS, MAX_RULINGS_PER_TICK, MAX_WAITING_APPEALS,
};
use setpiece_protocol::{Appeal, Member, PeerId, Refusal, Role};
use setpiece_sim::internal::MAX_SEATS;
use setpiece_sim::{Call, Decision, Game, Mode, Panel, Phase, Ruling, State, Verdict};

const _: () = assert!(MAX_MEMBERS <= MAX_SEATS as usize);

/// One seat in a review.
#[derive(Debug)]
struct Voter {
    peer: PeerId,
    has_voted: bool,
}

#[derive(Debug, Default)]
pub(super) struct Appeals {
    waiting: VecDeque<(PeerId, Appeal)>,
    /// Those who could vote when the review opened. Nobody is added, since a new connection may
    /// be someone who has voted already.
    voters: Vec<Voter>,
    /// The reviews that each team's players have asked for.
    challenges: [u8; 2],
}

/// What an appeal is judged against.
#[derive(Clone, Copy)]
pub(super) struct AppealContext<'a> {
    pub game: &'a Game,
    pub state: &'a State,
    pub members: &'a [Member],
}

impl Appeals {
    /// Keeps an appeal for the next tick.
    pub fn receive(&mut self, peer: PeerId, appeal: Appeal) -> Result<(), Refusal> {
        if self.waiting.iter().filter(|each| each.0 == peer).count() >= MAX_WAITING_APPEALS {
            return Err(Refusal::TooManyAppeals);
        }
        self.waiting.push_back((peer, appeal));
        Ok(())
    }

    /// Drops the waiting appeals of someone who has left.
    pub fn forget(&mut self, peer: PeerId) {
        self.waiting.retain(|each| each.0 != peer);
    }

    /// The rulings for the tick that is about to be stepped.
    pub fn take_rulings(
        &mut self,
        context: AppealContext<'_>,
        mut refuse: impl FnMut(PeerId, Refusal),
    ) -> Vec<Ruling> {
        let mut rulings = Vec::from_iter(self.attendance(context));
        while rulings.len() < MAX_RULINGS_PER_TICK
            && let Some((peer, appeal)) = self.waiting.pop_front()
        {
            match self.judge(peer, appeal, context) {
                Err(refusal) => refuse(peer, refusal),
                Ok(vote @ Ruling::Vote { .. }) => rulings.push(vote),
                // This changes what the next appeal would mean, so that one waits for the step.
                Ok(ruling) => {
                    rulings.push(ruling);
                    break;
                }
            }
        }
        rulings
    }

    /// How many can vote on each panel, if that differs from the referee's counts.
    fn attendance(&self, context: AppealContext<'_>) -> Option<Ruling> {
        let referee = context.state.referee();
        let [officials, everyone] = [Panel::Officials, Panel::Public].map(|panel| {
            // A vote ends when as many have voted as can, so one that was cast keeps its seat.
            let counts =
                |it: &&Voter| it.has_voted || context.panel(panel).any(|peer| peer == it.peer);
            match referee.ballot {
                Some(ballot) if ballot.panel == panel => {
                    self.voters.iter().filter(counts).count() as u8
                }
                _ => context.panel(panel).count() as u8,
            }
        });
        ((officials, everyone) != (referee.officials, referee.everyone))
            .then_some(Ruling::Attendance { officials, everyone })
    }

    fn judge(
        &mut self,
        peer: PeerId,
        appeal: Appeal,
        context: AppealContext<'_>,
    ) -> Result<Ruling, Refusal> {
        let role =
            context.members.iter().find(|it| it.peer == peer).ok_or(Refusal::NotInRoom)?.role;
        match appeal.known() {
            KnownAppeal::Review(call, panel) => self.open_review(role, call, panel, context),
            KnownAppeal::Vote(call, overturn) => {
                let ballot =
                    context.state.referee().ballot.filter(|_| context.verdict(call).is_some());
                let panel = ballot.ok_or(Refusal::NoVote)?.panel;
                let seat = self.voters.iter().position(|voter| voter.peer == peer);
                let seat = seat.filter(|_| context.panel(panel).any(|member| member == peer));
                let seat = seat.ok_or(Refusal::NotAVoter)?;
                if std::mem::replace(&mut self.voters[seat].has_voted, true) {
                    return Err(Refusal::AlreadyVoted);
                }
                Ok(Ruling::Vote { seat: seat as u8, official: role == Role::Official, overturn })
            }
            KnownAppeal::Confirm(call) => {
                context.check_may_rule(role)?;
                context.check_waiting(call).map(|()| Ruling::Confirm)
            }
            KnownAppeal::Dismiss(call) => {
                context.check_may_rule(role)?;
                context.check_waiting(call).map(|()| Ruling::Dismiss)
            }
            KnownAppeal::Whistle(call) => {
                context.check_may_rule(role)?;
                context.check_whistle(call).map(|()| Ruling::Whistle(call))
            }
        }
    }

    fn open_review(
        &mut self,
        role: Role,
        call: Call,
        panel: Panel,
        context: AppealContext<'_>,
    ) -> Result<Ruling, Refusal> {
        let is_challenge = role.team().is_some()
            && panel == Panel::Public
            && context.panel(Panel::Officials).next().is_none();
        if role != Role::Official && !is_challenge {
            return Err(Refusal::NotAnOfficial);
        } else if context.verdict(call) != Some(Verdict::Given) || !call.is_reviewable() {
            return Err(Refusal::NotReviewable);
        } else if let Some(used) = role.team().map(|team| &mut self.challenges[team.index()]) {
            if *used == MAX_CHALLENGES {
                return Err(Refusal::NoChallengesLeft);
            }
            *used += 1;
        }
        self.voters = context.panel(panel).map(|peer| Voter { peer, has_voted: false }).collect();
        Ok(Ruling::Review(panel))
    }
}

impl AppealContext<'_> {
    /// Those present who belong to a panel.
    fn panel(&self, panel: Panel) -> impl Iterator<Item = PeerId> {
        let belongs =
            move |member: &&Member| panel == Panel::Public || member.role == Role::Official;
        self.members.iter().filter(|member| !member.away).filter(belongs).map(|member| member.peer)
    }

    /// Where a call has got to, if it is still the referee's latest.
    fn verdict(&self, call: Call) -> Option<Verdict> {
        self.state.referee().call.filter(|latest| latest.0 == call).map(|latest| latest.1)
    }

    /// Only an official makes or settles calls, and not when the referee decides everything.
    fn check_may_rule(&self, role: Role) -> Result<(), Refusal> {
        if role != Role::Official {
            Err(Refusal::NotAnOfficial)
        } else if self.game.setup().mode == Mode::Full {
            Err(Refusal::FullMode)
        } else {
            Ok(())
        }
    }

    fn check_waiting(&self, call: Call) -> Result<(), Refusal> {
        match self.verdict(call) {
            Some(Verdict::Advised | Verdict::Referred | Verdict::Unattended) => Ok(()),
            _ => Err(Refusal::NotWaiting),
        }
    }

    fn check_whistle(&self, call: Call) -> Result<(), Refusal> {
        let is_foul = matches!(call.decision, Decision::Foul | Decision::Penalty);
        let is_valid = match call.offender {
            Some(offender) => {
                (is_foul || call.decision == Decision::Offside && call.card.is_none())
                    && self.game.side(self.state, call.team.other()).any(|id| id == offender)
            }
            None => call.card.is_none(),
        };
        match self.state.phase() {
            _ if !is_valid => Err(Refusal::BadCall),
            _ if self.state.referee().shoot_out.is_some() => Err(Refusal::PlayStopped),
            Phase::Playing | Phase::Deciding { .. } => Ok(()),
            _ => Err(Refusal::PlayStopped),
        }
    }
}
