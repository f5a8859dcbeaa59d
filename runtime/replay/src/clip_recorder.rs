//! Fills the ring buffer, and freezes a clip of each goal and reviewed call.

use std::collections::VecDeque;

use setpiece_sim::internal::KnownVerdict;
use setpiece_sim::{self as sim, Call, Verdict};

use crate::limits::{CLIP_AFTERMATH, CLIP_LEAD_IN, MAX_CLIPS};
use crate::{
    CapturedTick, Clip, ClipId, ClipReason, LookRegistry, PersonId, Replay, ReplayEvent,
    ReplayHeader, RingBuffer,
};

/// The latest thing that the referee made a call about.
#[derive(Debug)]
struct Incident {
    tick: u32,
    call: Call,
    verdict: Verdict,
    /// Set aside once the aftermath is in, since officials can take longer than the ring lasts.
    /// It is kept as a replay file, which is a tenth of the size of its frames.
    footage: Option<Box<[u8]>>,
    /// The call as it was given, which titles its clip.
    subject: Option<ReplayEvent>,
    /// Why a clip of it is still to be frozen.
    wanted: Option<ClipReason>,
    clip: Option<ClipId>,
}

impl Incident {
    /// Whether it no longer needs the ring.
    fn is_saved(&self) -> bool {
        self.footage.is_some() || self.clip.is_some()
    }

    fn cut(&self, ring: &RingBuffer, header: &ReplayHeader) -> Option<Replay> {
        ring.cut(header.clone(), self.tick.saturating_sub(CLIP_LEAD_IN))
    }

    /// Whether a call is a later step of this incident, and not the start of another.
    fn is_continued_by(&self, call: Call, verdict: Verdict) -> bool {
        let is_alike = (call.decision, call.spot) == (self.call.decision, self.call.spot);
        let was = self.verdict;
        let was_waiting = matches!(was, Verdict::Referred | Verdict::Unattended);
        match verdict.known() {
            KnownVerdict::Advised => false,
            KnownVerdict::Referred => was_waiting && is_alike,
            KnownVerdict::Unattended => (was_waiting || was == Verdict::Advised) && is_alike,
            // An official can give a call of their own in place of the one that was referred.
            KnownVerdict::Given if was == Verdict::Referred => true,
            KnownVerdict::Given => (was_waiting || was == Verdict::Advised) && is_alike,
            KnownVerdict::Dismissed
            | KnownVerdict::Reviewing
            | KnownVerdict::Upheld
            | KnownVerdict::Overturned => !was_waiting || is_alike,
        }
    }
}

/// The ring buffer, the looks and the clips of one match.
#[derive(Debug)]
pub struct ClipRecorder {
    header: ReplayHeader,
    people: Vec<PersonId>,
    looks: LookRegistry,
    ring: RingBuffer,
    incident: Option<Incident>,
    clips: VecDeque<Clip>,
}

impl ClipRecorder {
    /// A recorder for a match. `people` says who each of the header's cast is.
    pub fn new(mut header: ReplayHeader, people: Vec<PersonId>) -> Self {
        let mut looks = LookRegistry::default();
        for (&person, look) in people.iter().zip(&mut header.cast) {
            looks.arrive(person, look.clone());
            // The header keeps a plain number, for a clip that is made after their look is dropped.
            look.name = format!("No. {}", look.number);
        }
        let (ring, clips) = Default::default();
        Self { header, people, looks, ring, incident: None, clips }
    }

    /// The looks of those who are in the match or have left it.
    pub fn looks(&mut self) -> &mut LookRegistry {
        &mut self.looks
    }

    /// The clips that are kept, the oldest first.
    pub fn clips(&self) -> impl Iterator<Item = &Clip> {
        self.clips.iter()
    }

    /// Adds one tick, with the simulation's events for it. Returns the clips to show now.
    pub fn add_tick(&mut self, captured: CapturedTick, events: &[sim::Event]) -> Vec<Clip> {
        let (tick, mut shown) = (captured.tick, Vec::new());
        let subject =
            captured.events.iter().find(|event| event.side.is_some() && event.verdict.is_none());
        let subject = subject.cloned();
        let has_frame = captured.frame.is_some();
        self.ring.add(captured);
        for &event in events {
            let sim::Event::Referee(call, verdict) = event else { continue };
            if !self.incident.as_ref().is_some_and(|it| it.is_continued_by(call, verdict)) {
                shown.extend(self.freeze());
                let (footage, subject, wanted, clip) = Default::default();
                self.incident =
                    Some(Incident { tick, call, verdict, footage, subject, wanted, clip });
            }
            let Some(incident) = &mut self.incident else { continue };
            (incident.call, incident.verdict) = (call, verdict);
            if verdict == Verdict::Given {
                incident.subject.clone_from(&subject);
                incident.wanted =
                    subject.as_ref().filter(|it| it.is_goal()).map(|_| ClipReason::Goal);
            } else if verdict == Verdict::Reviewing {
                incident.wanted = Some(ClipReason::Review);
            }
        }

        let Some(incident) = &mut self.incident else { return shown };
        if has_frame && !incident.is_saved() && tick >= incident.tick + CLIP_AFTERMATH {
            let is_settled = incident.verdict == Verdict::Given && !incident.call.is_reviewable();
            let footage = if is_settled { None } else { incident.cut(&self.ring, &self.header) };
            incident.footage = footage.map(|footage| footage.to_bytes().into());
        }
        if incident.is_saved() {
            shown.extend(self.freeze());
        }
        shown
    }

    /// Freezes the clip that is wanted, if one is, without waiting for the rest of its aftermath.
    pub fn freeze(&mut self) -> Option<Clip> {
        let reason = self.incident.as_mut()?.wanted.take()?;
        let mut header = self.current_header();
        let incident = self.incident.as_mut()?;
        if let Some(clip) = self.clips.iter_mut().find(|clip| Some(clip.id) == incident.clip) {
            clip.reason = reason;
            return Some(clip.clone());
        }
        header.title =
            incident.subject.as_ref().map_or(header.title.clone(), |it| header.describe(it));
        // A call that was given after the footage ends is shown where it happened.
        let subject =
            incident.subject.clone().filter(|it| it.tick > incident.tick + CLIP_AFTERMATH);
        let subject = subject.map(|subject| ReplayEvent { tick: incident.tick, ..subject });
        let footage = match incident.footage.take() {
            Some(file) => Replay::from_bytes(&file).ok(),
            None => incident.cut(&self.ring, &self.header),
        };
        let id = ClipId(self.clips.back().map_or(1, |clip| clip.id.0 + 1));
        let clip = Clip::pack(id, reason, footage?.with_header(header, subject)?)?;
        incident.clip = Some(id);
        if self.clips.len() == MAX_CLIPS {
            self.clips.pop_front();
        }
        self.clips.push_back(clip);
        self.clips.back().cloned()
    }

    /// The header, with each player's latest look.
    fn current_header(&self) -> ReplayHeader {
        let mut header = self.header.clone();
        for (look, &person) in header.cast.iter_mut().zip(&self.people) {
            self.looks.get(person).inspect(|kept| look.clone_from(kept));
        }
        header
    }
}
