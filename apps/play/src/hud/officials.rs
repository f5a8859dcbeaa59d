//! The officials' desk, a player's challenge, and the vote.

use eframe::egui::{Align2, Button, ComboBox, RichText, Ui, vec2};
use setpiece_client::{Appeal, View};
use setpiece_presentation::{GameControl, match_text};
use setpiece_replay::ReplayHeader;
use setpiece_sim::{
    Aim, Ballot, Call, Card, Decision, Mode, Panel, Phase, PlayerId, Team, Verdict,
};

use super::layout::MARGIN;
use super::request::HudRequest;
use crate::frame_context::FrameContext;
use crate::theme::{self, ACCENT, WARNING};

const WIDTH: f32 = 300.0;
const DECISIONS: [Decision; 7] = {
    use Decision::{Corner, Foul, Goal, GoalKick, Offside, Penalty, ThrowIn};
    [Foul, Penalty, Offside, Goal, ThrowIn, Corner, GoalKick]
};

/// A call that an official is composing. It is given where the ball is.
#[derive(Clone, Copy, Default)]
struct CallDraft {
    /// An index into [`DECISIONS`].
    decision: usize,
    team: Team,
    card: Option<Card>,
}

#[derive(Default)]
pub struct OfficialsPanels {
    draft: CallDraft,
    /// Whether this client has voted in the open review.
    has_voted: bool,
}

impl OfficialsPanels {
    /// Lets this client vote in the next review.
    pub fn forget_vote(&mut self) {
        self.has_voted = false;
    }

    /// `view` is the server's confirmed state, and `followed` the player whom the camera follows.
    pub fn show(
        &mut self,
        frame: &FrameContext<'_>,
        header: &ReplayHeader,
        view: View<'_>,
        followed: Option<PlayerId>,
        is_official: bool,
    ) -> Vec<HudRequest> {
        let (referee, mut appeal) = (view.state.referee(), None);
        let is_stopped = view.state.phase() != Phase::Playing;
        let reviewable =
            referee.call.filter(|it| it.1 == Verdict::Given && it.0.is_reviewable() && is_stopped);
        let panel = |name, anchor, offset, add: &mut dyn FnMut(&mut Ui)| {
            theme::card(frame.ctx, name, anchor, offset, |ui| {
                ui.set_width(WIDTH);
                add(ui);
            });
        };
        let low = vec2(0.0, -64.0);

        match (referee.call, referee.ballot, view.state.phase()) {
            (Some((call, _)), Some(ballot), Phase::Review { left }) => {
                panel("vote", Align2::CENTER_BOTTOM, low, &mut |ui| {
                    theme::heading(
                        ui,
                        &format!("Review  ·  {} s", match_text::seconds(left)),
                        20.0,
                        WARNING,
                    );
                    ui.label(match_text::call(header, call));
                    let may_vote =
                        !self.has_voted && (is_official || ballot.panel == Panel::Public);
                    if let Some(overturn) = vote(ui, frame, ballot, may_vote) {
                        (appeal, self.has_voted) = (Some(Appeal::Vote { call, overturn }), true);
                    }
                });
            }
            (
                Some((
                    call,
                    verdict @ (Verdict::Advised | Verdict::Referred | Verdict::Unattended),
                )),
                _,
                phase,
            ) if is_official || verdict != Verdict::Advised => {
                panel("call", Align2::CENTER_BOTTOM, low, &mut |ui| {
                    let title = match (verdict, phase) {
                        (Verdict::Advised, _) => "Advice: play goes on".to_owned(),
                        (Verdict::Unattended, _) => "Waiting for an official".to_owned(),
                        (_, Phase::Deciding { left }) if view.game.setup().mode == Mode::Semi => {
                            format!("At the desk  ·  {} s", match_text::seconds(left))
                        }
                        _ => "At the desk".to_owned(),
                    };
                    theme::heading(ui, &title, 20.0, WARNING);
                    ui.label(match_text::call(header, call));
                    let answer = is_official
                        .then(|| yes_or_no(ui, frame, ["Confirm", "Dismiss"], true))
                        .flatten();
                    appeal = answer
                        .map(|no| if no { Appeal::Dismiss(call) } else { Appeal::Confirm(call) });
                });
            }
            _ => {
                let against_me = |it: &(Call, _)| {
                    view.player.is_some_and(|me| view.game.place(me).team != it.0.team)
                };
                if let Some((call, _)) = reviewable
                    .filter(|it| referee.officials == 0 && referee.everyone > 1 && against_me(it))
                {
                    theme::card(frame.ctx, "challenge", Align2::CENTER_BOTTOM, low, |ui| {
                        if button_with_key(
                            ui,
                            frame,
                            GameControl::Overturn,
                            "Challenge it: everyone votes",
                            true,
                        ) {
                            appeal = Some(Appeal::Review(call, Panel::Public));
                        }
                    });
                }
            }
        }
        let mut request = None;
        if is_official {
            panel("desk", Align2::LEFT_BOTTOM, vec2(MARGIN, -MARGIN), &mut |ui| {
                request =
                    desk(ui, &mut self.draft, header, view, followed, reviewable.map(|it| it.0));
            });
        }
        appeal.map(HudRequest::Appeal).into_iter().chain(request).collect()
    }
}

/// A button that a control's keys press too.
fn button_with_key(
    ui: &mut Ui,
    frame: &FrameContext<'_>,
    control: GameControl,
    text: &str,
    enabled: bool,
) -> bool {
    let text = format!("{text}  ({})", frame.keys(control));
    ui.add_enabled(enabled, Button::new(text)).clicked() || enabled && frame.pressed(control)
}

/// Two buttons. Returns true if `no` was chosen, and false if `yes` was.
fn yes_or_no(
    ui: &mut Ui,
    frame: &FrameContext<'_>,
    [yes, no]: [&str; 2],
    enabled: bool,
) -> Option<bool> {
    let row = |ui: &mut Ui| {
        let agreed = button_with_key(ui, frame, GameControl::Uphold, yes, enabled);
        button_with_key(ui, frame, GameControl::Overturn, no, enabled)
            .then_some(true)
            .or(agreed.then_some(false))
    };
    ui.horizontal(row).inner
}

fn vote(ui: &mut Ui, frame: &FrameContext<'_>, ballot: Ballot, may_vote: bool) -> Option<bool> {
    let who = if ballot.panel == Panel::Public { "Everyone votes" } else { "The officials vote" };
    theme::faint(
        ui,
        format!("{who}: {} to uphold, {} to overturn", ballot.uphold, ballot.overturn),
    );
    yes_or_no(ui, frame, ["Uphold", "Overturn"], may_vote)
}

fn desk(
    ui: &mut Ui,
    draft: &mut CallDraft,
    header: &ReplayHeader,
    view: View<'_>,
    followed: Option<PlayerId>,
    reviewable: Option<Call>,
) -> Option<HudRequest> {
    let mut request = None;
    theme::heading(ui, "Officials' desk", 20.0, ACCENT);
    ui.horizontal(|ui| {
        for (text, panel) in [("Review", Panel::Officials), ("Put to a public vote", Panel::Public)]
        {
            let button = ui.add_enabled(reviewable.is_some(), Button::new(text));
            if button
                .on_disabled_hover_text(
                    "For a goal, penalty, offside or red card, until play restarts",
                )
                .clicked()
            {
                request = reviewable.map(|call| HudRequest::Appeal(Appeal::Review(call, panel)));
            }
        }
    });
    let spotlight = HudRequest::Spotlight(followed);
    let followed = followed.zip(header.look(followed.map(|it| it.0)));
    if ui
        .button(
            followed.map_or("Clear the spotlight".to_owned(), |it| {
                format!("Spotlight on {}", it.1.name)
            }),
        )
        .clicked()
    {
        request = Some(spotlight);
    }
    ui.separator();
    if view.game.setup().mode == Mode::Full {
        theme::faint(ui, "Calls are automatic here. You can review them.");
        return request;
    }

    let decision = DECISIONS[draft.decision];
    let is_foul = matches!(decision, Decision::Foul | Decision::Penalty);
    let offender = followed.map(|it| it.0).filter(|_| is_foul || decision == Decision::Offside);
    ui.horizontal(|ui| {
        let name = |at: usize| match_text::decision(DECISIONS[at]);
        ComboBox::from_id_salt("decision").height(f32::INFINITY).show_index(
            ui,
            &mut draft.decision,
            DECISIONS.len(),
            name,
        );
        if let Some((player, look)) = followed.filter(|_| offender.is_some()) {
            draft.team = view.game.place(player).team.other();
            ui.label(format!("by {}", look.name));
        } else {
            ui.label("to");
            for team in Team::BOTH {
                ui.selectable_value(&mut draft.team, team, &header.club(team.into()).name);
            }
        }
    });
    let mut call = Call::new(decision, draft.team, Aim::at(view.state.ball().position.with_y(0.0)));
    call.offender = offender;
    if is_foul && offender.is_some() {
        ui.horizontal(|ui| {
            for (card, text) in
                [(None, "No card"), (Some(Card::Yellow), "Yellow"), (Some(Card::Red), "Red")]
            {
                ui.selectable_value(&mut draft.card, card, text);
            }
        });
        call.card = draft.card;
    } else if is_foul {
        theme::faint(ui, "Follow a player to name or book them.");
    }
    let blow = Button::new(RichText::new("Blow the whistle").color(ACCENT));
    let blow = ui.add_enabled(view.state.phase() == Phase::Playing, blow);
    if blow.on_disabled_hover_text("Once the ball is in play").clicked() {
        request = Some(HudRequest::Appeal(Appeal::Whistle(call)));
    }
    request
}
