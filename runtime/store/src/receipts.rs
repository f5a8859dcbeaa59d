//! Purchases. A receipt's key and its grant are one row, so neither can exist without the other.

use serde::{Deserialize, Serialize};

use crate::database::{SqlRow, sql};
use crate::{Store, StoreError};

/// One purchase.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Receipt {
    /// The shop's own name for it, which is the same each time that it is sent.
    pub id: String,
    /// Who gets it.
    pub player: String,
    /// What they get.
    pub item: String,
    /// How many, from 1.
    pub quantity: u32,
}

/// The outcome of presenting a receipt.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GrantOutcome {
    /// This call granted it.
    Now,
    /// An earlier call did.
    Before,
    /// Its id belongs to this other purchase, and nothing was granted.
    Differently(Receipt),
}

const SELECT: &str = "SELECT receipt, player, item, quantity FROM grants";

fn read(mut row: SqlRow) -> Result<Receipt, StoreError> {
    Ok(Receipt {
        id: row.text()?,
        player: row.text()?,
        item: row.text()?,
        quantity: row.integer()?,
    })
}

impl Store {
    /// Grants a receipt, unless its id has been seen.
    pub async fn grant(&self, receipt: &Receipt) -> Result<GrantOutcome, StoreError> {
        let insert = sql!(
            "INSERT INTO grants (receipt, player, item, quantity, granted)
             VALUES ($1, $2, $3, $4, {now}) ON CONFLICT (receipt) DO NOTHING RETURNING receipt",
            &receipt.id,
            &receipt.player,
            &receipt.item,
            i64::from(receipt.quantity),
        );
        if self.database.first(insert).await?.is_some() {
            return Ok(GrantOutcome::Now);
        }
        // The insert waited for any other insert of this id to commit, so this sees the row.
        let first = sql!(format!("{SELECT} WHERE receipt = $1"), &receipt.id);
        let first = read(self.database.one(first).await?)?;
        Ok(if first == *receipt { GrantOutcome::Before } else { GrantOutcome::Differently(first) })
    }

    /// A player's latest receipts, newest first.
    pub async fn receipts(&self, player: &str, limit: u32) -> Result<Vec<Receipt>, StoreError> {
        let list = format!("{SELECT} WHERE player = $1 ORDER BY granted DESC, receipt LIMIT $2");
        self.database.all(sql!(list, player, i64::from(limit)), read).await
    }

    /// Each item that a player has been granted, with its total, in order of name.
    pub async fn holdings(&self, player: &str) -> Result<Vec<(String, u64)>, StoreError> {
        let totals = sql!(
            "SELECT item, CAST(SUM(quantity) AS BIGINT) FROM grants WHERE player = $1 GROUP BY item",
            player,
        );
        let read = |mut row: SqlRow| Ok((row.text()?, row.integer()?));
        let mut holdings = self.database.all(totals, read).await?;
        // Sorted here, because the databases' collations differ.
        holdings.sort();
        Ok(holdings)
    }
}
