//! Which playbook a client plays each tick with, on both sides of a swap.

use setpiece_protocol::time::{Epoch, Tick};
use setpiece_protocol::wire::{Era, MatchSetup};
use setpiece_protocol::{Training, Violation};
use setpiece_sim::{Game, PlayerId, State};

use crate::View;
use crate::playbook_download::PlaybookCache;

#[derive(Debug)]
pub(crate) struct SwapSchedule {
    setup: MatchSetup,
    /// The newest two eras, older first, each with its game once its playbook is here. The server
    /// names a swap only after the last one has happened, so nothing older is still in play.
    eras: [Option<(Era, Option<Game>)>; 2],
}

impl SwapSchedule {
    pub fn new(setup: MatchSetup, era: Era) -> Self {
        Self { setup, eras: [None, Some((era, None))] }
    }

    pub fn announce(&mut self, era: Era) {
        self.eras = [self.eras[1].take(), Some((era, None))];
    }

    /// Sets up the games whose playbooks have arrived.
    pub fn load(&mut self, playbooks: &PlaybookCache) -> Result<(), Violation> {
        for (era, game) in self.eras.iter_mut().flatten().filter(|(_, game)| game.is_none()) {
            *game = playbooks.find(era.playbook).map(|found| self.setup.game(found)).transpose()?;
        }
        Ok(())
    }

    pub fn training(&self) -> Option<&Training> {
        self.setup.training.as_ref()
    }

    pub fn set_training(&mut self, training: Training) {
        let games = self.eras.iter_mut().flatten().filter_map(|(_, game)| game.as_mut());
        games.for_each(|game| game.set_routine(&training.routine));
        self.setup.training = Some(training);
    }

    pub fn names(&self, epoch: Epoch) -> bool {
        self.eras.iter().flatten().any(|(era, _)| era.epoch == epoch)
    }

    pub fn game(&self, epoch: Epoch) -> Option<&Game> {
        self.loaded().find(|(era, _)| era.epoch == epoch).map(|(_, game)| game)
    }

    /// What to step `tick` with. Until a swap's playbook arrives, that is still the old one.
    pub fn at(&self, tick: Tick) -> Option<(Epoch, &Game)> {
        self.loaded().rfind(|(era, _)| era.from <= tick).map(|(era, game)| (era.epoch, game))
    }

    pub fn view<'a>(
        &'a self,
        epoch: Epoch,
        state: &'a State,
        player: Option<PlayerId>,
    ) -> Option<View<'a>> {
        Some(View { game: self.game(epoch)?, state, player, lineup: &self.setup.lineup })
    }

    fn loaded(&self) -> impl DoubleEndedIterator<Item = (&Era, &Game)> {
        self.eras.iter().flatten().filter_map(|(era, game)| Some((era, game.as_ref()?)))
    }
}
