//! The officials' desk, a player's challenge, and the vote.

use eframe::egui::{Align2, Button, ComboBox, RichText, Ui, vec2};
use setpiece_client::{Appeal, Client, View};
use setpiece_replay::Header;
use setpiece_sim::{
    Aim, Ballot, Call, Card, Decision, Mode, Panel, Phase, PlayerId, Team, Verdict,
};
use setpiece_stage::{Control, words};

use super::MARGIN;
use crate::live::Live;
use crate::sitting::Sitting;
use crate::theme::{self, ACCENT, WARNING};

const WIDTH: f32 = 300.0;
const DECISIONS: [Decision; 7] = {
    use Decision::{Corner, Foul, Goal, GoalKick, Offside, Penalty, ThrowIn};
    [Foul, Penalty, Offside, Goal, ThrowIn, Corner, GoalKick]
};

/// A call that an official is making up. It is given where the ball is.
#[derive(Clone, Copy, Default)]
pub struct Whistle {
    /// A place in [`DECISIONS`].
    decision: usize,
    team: Team,
    card: Option<Card>,
}

/// What the person at the desk did on this frame.
#[derive(Default)]
struct Acts {
    appeal: Option<Appeal>,
    spotlight: Option<Option<PlayerId>>,
}

pub fn show(
    now: &Sitting<'_>,
    live: &mut Live,
    header: &Header,
    client: &mut Client,
    is_official: bool,
) {
    let Some(view) = client.confirmed() else { return };
    let (referee, mut acts) = (view.state.referee(), Acts::default());
    let is_stopped = view.state.phase() != Phase::Playing;
    let reviewable =
        referee.call.filter(|it| it.1 == Verdict::Given && it.0.is_reviewable() && is_stopped);
    let panel = |name, anchor, offset, add: &mut dyn FnMut(&mut Ui)| {
        theme::card(now.ctx, name, anchor, offset, |ui| {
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
                    &format!("Review  ·  {} s", words::seconds(left)),
                    20.0,
                    WARNING,
                );
                ui.label(words::call(header, call));
                let may_vote = !live.has_voted && (is_official || ballot.panel == Panel::Public);
                if let Some(overturn) = vote(ui, now, ballot, may_vote) {
                    (acts.appeal, live.has_voted) = (Some(Appeal::Vote { call, overturn }), true);
                }
            });
        }
        (
            Some((call, verdict @ (Verdict::Advised | Verdict::Referred | Verdict::Unattended))),
            _,
            phase,
        ) if is_official || verdict != Verdict::Advised => {
            panel("call", Align2::CENTER_BOTTOM, low, &mut |ui| {
                let title = match (verdict, phase) {
                    (Verdict::Advised, _) => "Advice: play goes on".to_owned(),
                    (Verdict::Unattended, _) => "Waiting for an official".to_owned(),
                    (_, Phase::Deciding { left }) if view.game.setup().mode == Mode::Semi => {
                        format!("At the desk  ·  {} s", words::seconds(left))
                    }
                    _ => "At the desk".to_owned(),
                };
                theme::heading(ui, &title, 20.0, WARNING);
                ui.label(words::call(header, call));
                let answer =
                    is_official.then(|| either(ui, now, ["Confirm", "Dismiss"], true)).flatten();
                acts.appeal =
                    answer.map(|no| if no { Appeal::Dismiss(call) } else { Appeal::Confirm(call) });
            });
        }
        _ => {
            let against_me = |it: &(Call, _)| {
                view.player.is_some_and(|me| view.game.place(me).team != it.0.team)
            };
            if let Some((call, _)) = reviewable
                .filter(|it| referee.officials == 0 && referee.everyone > 1 && against_me(it))
            {
                theme::card(now.ctx, "challenge", Align2::CENTER_BOTTOM, low, |ui| {
                    if keyed(ui, now, Control::Overturn, "Challenge it: everyone votes", true) {
                        acts.appeal = Some(Appeal::Review(call, Panel::Public));
                    }
                });
            }
        }
    }
    if is_official {
        panel("desk", Align2::LEFT_BOTTOM, vec2(MARGIN, -MARGIN), &mut |ui| {
            desk(ui, live, header, view, reviewable.map(|it| it.0), &mut acts);
        });
    }
    acts.appeal.into_iter().for_each(|appeal| client.appeal(appeal));
    acts.spotlight.into_iter().for_each(|player| client.set_spotlight(player));
}

/// A button that a control's keys press too.
fn keyed(ui: &mut Ui, now: &Sitting<'_>, control: Control, text: &str, enabled: bool) -> bool {
    let text = format!("{text}  ({})", now.keys(control));
    ui.add_enabled(enabled, Button::new(text)).clicked() || enabled && now.pressed(control)
}

/// Whether the answer, if there is one, is the second.
fn either(ui: &mut Ui, now: &Sitting<'_>, [yes, no]: [&str; 2], enabled: bool) -> Option<bool> {
    let row = |ui: &mut Ui| {
        let agreed = keyed(ui, now, Control::Uphold, yes, enabled);
        keyed(ui, now, Control::Overturn, no, enabled).then_some(true).or(agreed.then_some(false))
    };
    ui.horizontal(row).inner
}

fn vote(ui: &mut Ui, now: &Sitting<'_>, ballot: Ballot, may_vote: bool) -> Option<bool> {
    let who = if ballot.panel == Panel::Public { "Everyone votes" } else { "The officials vote" };
    theme::faint(
        ui,
        format!("{who}: {} to uphold, {} to overturn", ballot.uphold, ballot.overturn),
    );
    either(ui, now, ["Uphold", "Overturn"], may_vote)
}

fn desk(
    ui: &mut Ui,
    live: &mut Live,
    header: &Header,
    view: View<'_>,
    reviewable: Option<Call>,
    acts: &mut Acts,
) {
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
                acts.appeal = reviewable.map(|call| Appeal::Review(call, panel));
            }
        }
    });
    let followed = live.followed.zip(header.look(live.followed.map(|it| it.0)));
    if ui
        .button(
            followed.map_or("Clear the spotlight".to_owned(), |it| {
                format!("Spotlight on {}", it.1.name)
            }),
        )
        .clicked()
    {
        acts.spotlight = Some(live.followed);
    }
    ui.separator();
    if view.game.setup().mode == Mode::Full {
        theme::faint(ui, "The referee makes every call in this room.");
        return;
    }

    let whistle = &mut live.whistle;
    let decision = DECISIONS[whistle.decision];
    let is_foul = matches!(decision, Decision::Foul | Decision::Penalty);
    let offender = followed.map(|it| it.0).filter(|_| is_foul || decision == Decision::Offside);
    ui.horizontal(|ui| {
        let name = |at: usize| words::decision(DECISIONS[at]);
        ComboBox::from_id_salt("decision").height(f32::INFINITY).show_index(
            ui,
            &mut whistle.decision,
            DECISIONS.len(),
            name,
        );
        if let Some((player, look)) = followed.filter(|_| offender.is_some()) {
            whistle.team = view.game.place(player).team.other();
            ui.label(format!("by {}", look.name));
        } else {
            ui.label("to");
            for team in Team::BOTH {
                ui.selectable_value(&mut whistle.team, team, &header.club(team.into()).name);
            }
        }
    });
    let mut call =
        Call::new(decision, whistle.team, Aim::at(view.state.ball().position.with_y(0.0)));
    call.offender = offender;
    if is_foul && offender.is_some() {
        ui.horizontal(|ui| {
            for (card, text) in
                [(None, "No card"), (Some(Card::Yellow), "Yellow"), (Some(Card::Red), "Red")]
            {
                ui.selectable_value(&mut whistle.card, card, text);
            }
        });
        call.card = whistle.card;
    } else if is_foul {
        theme::faint(ui, "Follow a player to name or book them.");
    }
    let blow = Button::new(RichText::new("Blow the whistle").color(ACCENT));
    let blow = ui.add_enabled(view.state.phase() == Phase::Playing, blow);
    if blow.on_disabled_hover_text("Once the ball is in play").clicked() {
        acts.appeal = Some(Appeal::Whistle(call));
    }
}
