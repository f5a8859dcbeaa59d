//! The replay booth: it runs the ring buffer, and freezes a clip of each goal and reviewed call.

use std::collections::VecDeque;

use setpiece_sim::{self as sim, Call, Verdict};

use crate::limits::{CLIP_AFTERMATH, CLIP_LEAD_IN, MAX_CLIPS};
use crate::{CapturedTick, Clip, ClipId, ClipReason, Event, Header, Looks, PersonId, Replay, Ring};

/// The latest thing that the referee made a call about.
#[derive(Debug)]
struct Incident {
    tick: u32,
    call: Call,
    verdict: Verdict,
    /// Set aside once the aftermath is in, since officials can take longer than the ring lasts.
    /// It is kept as a replay file, which is a tenth of the size of its frames.
    footage: Option<Box<[u8]>>,
    /// What to call its clip after: the call as it was given.
    subject: Option<Event>,
    wanted: Option<ClipReason>,
    clip: Option<ClipId>,
}

impl Incident {
    /// Whether it no longer needs the ring.
    fn is_safe(&self) -> bool {
        self.footage.is_some() || self.clip.is_some()
    }

    fn cut(&self, ring: &Ring, header: &Header) -> Option<Replay> {
        ring.cut(header.clone(), self.tick.saturating_sub(CLIP_LEAD_IN))
    }

    /// Whether a call is a later step of this incident, and not the start of another.
    fn goes_on_with(&self, call: Call, verdict: Verdict) -> bool {
        let is_alike = (call.decision, call.spot) == (self.call.decision, self.call.spot);
        match (self.verdict, verdict) {
            (Verdict::Advised, Verdict::Given | Verdict::Unattended) => is_alike,
            (Verdict::Referred, Verdict::Given) => true,
            (Verdict::Referred | Verdict::Unattended, _) if verdict != Verdict::Advised => is_alike,
            (_, Verdict::Advised | Verdict::Referred | Verdict::Unattended | Verdict::Given) => {
                false
            }
            _ => true,
        }
    }
}

/// The ring buffer, the looks and the clips of one match.
#[derive(Debug)]
pub struct ClipRecorder {
    header: Header,
    actors: Vec<PersonId>,
    looks: Looks,
    ring: Ring,
    incident: Option<Incident>,
    clips: VecDeque<Clip>,
}

impl ClipRecorder {
    /// A booth for a match, with one actor for each of the header's cast.
    pub fn new(mut header: Header, actors: Vec<PersonId>) -> Self {
        let mut looks = Looks::default();
        for (&actor, look) in actors.iter().zip(&mut header.cast) {
            looks.arrive(actor, look.clone());
            // What is left in the header stands in for anyone who has been forgotten.
            look.name = format!("No. {}", look.number);
        }
        let (ring, clips) = Default::default();
        Self { header, actors, looks, ring, incident: None, clips }
    }

    /// Who has come and gone.
    pub fn looks(&mut self) -> &mut Looks {
        &mut self.looks
    }

    /// The clips that are kept, the oldest first.
    pub fn clips(&self) -> impl Iterator<Item = &Clip> {
        self.clips.iter()
    }

    /// All that the ring buffer holds, for an instant replay.
    pub fn recent(&self) -> Option<Replay> {
        self.ring.cut(self.cast(), 0)
    }

    /// Takes in one tick, with the events that it was shot from. Returns the clips to show now.
    pub fn watch(&mut self, take: CapturedTick, events: &[sim::Event]) -> Vec<Clip> {
        let (tick, mut shown) = (take.tick, Vec::new());
        let subject =
            take.events.iter().find(|event| event.side.is_some() && event.verdict.is_none());
        let subject = subject.cloned();
        let has_frame = take.frame.is_some();
        self.ring.add(take);
        for &event in events {
            let sim::Event::Referee(call, verdict) = event else { continue };
            if !self.incident.as_ref().is_some_and(|it| it.goes_on_with(call, verdict)) {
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
        if has_frame && !incident.is_safe() && tick >= incident.tick + CLIP_AFTERMATH {
            let is_settled = incident.verdict == Verdict::Given && !incident.call.is_reviewable();
            let footage = if is_settled { None } else { incident.cut(&self.ring, &self.header) };
            incident.footage = footage.map(|footage| footage.to_bytes().into());
        }
        if incident.is_safe() {
            shown.extend(self.freeze());
        }
        shown
    }

    /// Freezes the clip that is wanted, if one is, without waiting for the rest of its aftermath.
    pub fn freeze(&mut self) -> Option<Clip> {
        let reason = self.incident.as_mut()?.wanted.take()?;
        let mut header = self.cast();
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
        let subject = subject.map(|subject| Event { tick: incident.tick, ..subject });
        let footage = match incident.footage.take() {
            Some(file) => Replay::from_bytes(&file).ok(),
            None => incident.cut(&self.ring, &self.header),
        };
        let id = ClipId(self.clips.back().map_or(1, |clip| clip.id.0 + 1));
        let clip = Clip::pack(id, reason, footage?.retold(header, subject)?)?;
        incident.clip = Some(id);
        if self.clips.len() == MAX_CLIPS {
            self.clips.pop_front();
        }
        self.clips.push_back(clip);
        self.clips.back().cloned()
    }

    fn cast(&self) -> Header {
        let mut header = self.header.clone();
        for (look, &actor) in header.cast.iter_mut().zip(&self.actors) {
            self.looks.get(actor).inspect(|kept| look.clone_from(kept));
        }
        header
    }
}
