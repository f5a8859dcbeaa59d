//! Who plays a batch's matches: the styles that each team draws from.

use std::sync::Arc;

use setpiece_bots::{MoveCatalog, Squad, Style};
use setpiece_sim::{Game, Team};

/// The two teams of bots, for any number of matches on one playbook.
#[derive(Clone, Debug)]
pub struct Sides {
    /// The playbook's moves, measured once.
    pub catalog: Arc<MoveCatalog>,
    /// The home team's styles, then the away team's. Each draws one for a match, by its seed, so
    /// neither list may be empty.
    pub styles: [Vec<Style>; 2],
}

impl Sides {
    /// Usual play at both ends, on the playbook of `game`.
    pub fn usual(game: &Game) -> Self {
        Self { catalog: Arc::new(MoveCatalog::new(game)), styles: [Style::usual(), Style::usual()] }
    }

    /// The style that each team draws for one match.
    pub(crate) fn drawn(&self, game: &Game) -> [&Style; 2] {
        Team::BOTH.map(|team| {
            let mix = &self.styles[team.index()];
            &mix[Style::draw(game.setup().seed, team, mix.len())]
        })
    }

    /// The bots for one match.
    pub fn squad(&self, game: &Game) -> Squad {
        let styles = self.drawn(game).map(Style::clone);
        Squad::new(game).with_styles(styles).with_catalog(Arc::clone(&self.catalog))
    }
}
