//! `setpiece store`: backs up, moves and restores a server's database.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use setpiece_ops::data_folder::known_database::{self, RememberReason};
use setpiece_ops::data_folder::{self, DataFolder};
use setpiece_playbook::Printable;
use setpiece_reports::table::table;
use setpiece_store::{DatabaseContents, DatabaseLocation};

use super::serve::ServerSettings;
use crate::output::{self, counted};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: StoreCommand,
}

#[derive(clap::Subcommand)]
enum StoreCommand {
    /// Write a server's database to a new SQLite file; the server may be running
    Backup {
        /// The file to make
        file: String,
        #[command(flatten)]
        server: ServerArgs,
    },
    /// Copy a database to a new file or an empty PostgreSQL database, whole or not at all
    Copy {
        /// A file, sqlite:FILE or postgres://USER@HOST/DATABASE, whose password may be in PGPASSWORD
        from: String,
        /// Likewise. Nothing is ever overwritten
        to: String,
    },
    /// Have a stopped server accept a database that it would refuse, such as a restored backup
    Adopt {
        /// Start afresh where there is no database, with no bans, levels or purchases
        #[arg(long)]
        empty: bool,
        #[command(flatten)]
        server: ServerArgs,
    },
}

#[derive(clap::Args)]
#[command(next_help_heading = "Which server")]
struct ServerArgs {
    /// Its data folder [default: setpiece/server in your data folder]
    #[arg(long, value_name = "FOLDER", env = "SETPIECE_DATA")]
    data: Option<PathBuf>,
    /// Its database [default: setpiece.db in the data folder]
    #[arg(long, value_name = "URL", env = "SETPIECE_STORE", hide_env_values = true)]
    store: Option<String>,
    /// Its settings file, to take these from
    #[arg(long, value_name = "FILE", env = "SETPIECE_CONFIG")]
    config: Option<PathBuf>,
}

impl ServerArgs {
    fn settings(&self) -> Result<ServerSettings> {
        let mut settings = ServerSettings::of_file(self.config.as_deref())?;
        settings.data = self.data.clone().or(settings.data);
        settings.store = self.store.clone().or(settings.store);
        Ok(settings)
    }
}

pub fn run(args: &Args) -> Result<()> {
    data_folder::make_new_files_private();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async {
        match &args.command {
            StoreCommand::Backup { file, server } => backup(&server.settings()?, file).await,
            StoreCommand::Copy { from, to } => {
                copy(&location(from).context("FROM")?, &location(to).context("TO")?).await
            }
            StoreCommand::Adopt { empty, server } => adopt(&server.settings()?, *empty).await,
        }
    })
}

/// Reads a file's name or a URL. Clap does not, since its error would show the password.
fn location(text: &str) -> Result<DatabaseLocation> {
    let text = text.trim();
    ensure!(!["", "-"].contains(&text), "name a file or a database");
    let is_url = text.contains("://")
        || text.contains("password=")
        || ["sqlite:", "postgres:", "postgresql:"].iter().any(|scheme| text.starts_with(scheme));
    Ok(if is_url { text.parse()? } else { DatabaseLocation::file(text) })
}

async fn backup(settings: &ServerSettings, file: &str) -> Result<()> {
    let (from, to) = (settings.location()?, location(file).context("FILE")?);
    ensure!(to.path().is_some(), "a backup is a file; `setpiece store copy` fills a database");
    // The file in the folder may be one that the server has left for PostgreSQL.
    if settings.store.is_none() {
        known_database::check(&settings.data_folder()?, &from).await?;
    }
    copy(&from, &to).await
}

async fn copy(from: &DatabaseLocation, to: &DatabaseLocation) -> Result<()> {
    let copied = setpiece_store::copy(from, to).await;
    let copied = copied.with_context(|| format!("cannot copy {from} to {to}"))?;
    if !copied.left_out.is_empty() {
        let names = copied.left_out.join(", ");
        output::note(&format!("these are not Setpiece's, and were not copied: {names}"));
    }
    let rows = copied.tables.iter().map(|(name, rows)| [name.clone(), rows.to_string()]);
    let total = copied.tables.iter().map(|(_, rows)| *rows as usize).sum();
    let summary = format!("Copied {} from {from} to {to}", counted(total, "row"));
    output::stdout(&format!("{}{}\n", table(&rows.collect::<Vec<_>>(), 1), Printable(&summary)))
}

async fn adopt(settings: &ServerSettings, empty: bool) -> Result<()> {
    let (path, location) = (settings.data_folder()?, settings.location()?);
    ensure!(path.is_dir(), "there is no data folder `{}`; name it with --data", path.display());
    data_folder::refuse_root_in(&path)?;
    let folder = DataFolder::hold(&path)?;
    match (known_database::contents(&location).await? == DatabaseContents::Nothing, empty) {
        (true, false) => bail!(
            "{location} is missing or empty; restore it with `setpiece store copy`, or add --empty \
             to start afresh with no bans, levels or purchases"
        ),
        (false, true) => bail!(
            "{location} is not empty, and is never erased; leave out --empty to use it, or move it \
             away to start afresh"
        ),
        (true, true) | (false, false) => {}
    }
    let store = known_database::open(&location).await?;
    if empty && let Some(aside) = folder.set_waiting_records_aside()? {
        output::note(&format!("records that were waiting are now in `{}`", aside.display()));
    }
    known_database::remember(&folder, &location, &store, RememberReason::Adoption).await?;
    let rest =
        if empty { "" } else { ". Bans, levels and purchases that it lacks must be made again" };
    let said = format!("The data folder {} now accepts {location}{rest}", folder.path().display());
    output::stdout(&format!("{}\n", Printable(&said)))
}
