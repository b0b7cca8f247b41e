//! `state.db`: what cannot be rebuilt from the runs. This is a stored format: add, never change.

use std::path::PathBuf;
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OpenFlags, Params, Row, TransactionBehavior, params};
use truegreen_evidence::{Location, Problem, Result};

use crate::{Store, now};

const STATE_FILE: &str = "state.db";
const VERSION: u32 = 1;
const MOST_MEMORIES: u32 = 20_000;

const TABLES: &str = "
    CREATE TABLE IF NOT EXISTS memory (
        suite TEXT, project TEXT, file TEXT, selector TEXT, line INTEGER, col INTEGER,
        file_digest TEXT, test TEXT, source TEXT, learned_at INTEGER, body TEXT,
        UNIQUE (suite, project, file, selector, line, col));
    CREATE INDEX IF NOT EXISTS memory_keys
        ON memory (suite, project, file, selector, line, col, file_digest, test, source, learned_at);
    CREATE TABLE IF NOT EXISTS repairs (id TEXT, suite TEXT, status TEXT, at TEXT, body TEXT);";

/// It is made when first used, so that a version that has no ledger still opens the file.
const LEDGER: &str = "CREATE TABLE IF NOT EXISTS resources (id TEXT PRIMARY KEY, body TEXT)";

/// Where and when something was learned of a locator.
#[derive(Debug, Clone)]
pub struct MemoryKey {
    pub project: String,
    pub location: Location,
    pub selector: String,
    /// Of the file that the location is in.
    pub file_digest: String,
    pub test: String,
    pub source: String,
    /// Seconds since 1970.
    pub learned_at: i64,
}

pub struct MemoryRow {
    pub key: MemoryKey,
    pub body: String,
}

#[derive(Debug, Clone)]
pub struct RepairRow {
    pub id: String,
    pub suite: String,
    pub status: String,
    /// When it was first proposed.
    pub at: String,
    pub body: String,
}

pub struct State {
    database: Connection,
    path: PathBuf,
}

impl Store {
    pub fn state(&self) -> Result<State> {
        self.create()?;
        let state = State::open(self.folder.join(STATE_FILE), OpenFlags::default())?;
        if state.version()? == 0 {
            let script = format!("BEGIN IMMEDIATE; {TABLES} PRAGMA user_version = {VERSION}; COMMIT");
            state.database.execute_batch(&script).map_err(|error| trouble(&state.path, &error))?;
        }
        Ok(state)
    }

    /// Makes nothing, so that it works in a read-only project.
    pub fn state_to_read(&self) -> Result<Option<State>> {
        let path = self.folder.join(STATE_FILE);
        if !path.exists() {
            return Ok(None);
        }
        let state = State::open(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        Ok((state.version()? > 0).then_some(state))
    }
}

fn trouble(path: &std::path::Path, error: &rusqlite::Error) -> Problem {
    let (code, help) = match error.sqlite_error_code() {
        Some(ErrorCode::DiskFull) => ("disk-full", "Free some space, then try again."),
        Some(ErrorCode::DatabaseBusy) => ("io", "Another truegreen has it. Try again."),
        Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen) => ("no-access", "Give this user access to it."),
        _ => (
            "bad-state",
            "Restore it, or move it away. A green run then learns again; rejected repairs and leftover test data are forgotten.",
        ),
    };
    Problem::new(code, format!("{} cannot be used: {error}.", path.display()), help)
}

const KEY: &str = "project, file, line, col, selector, file_digest, test, source, learned_at";

fn key(row: &Row) -> rusqlite::Result<MemoryKey> {
    Ok(MemoryKey {
        project: row.get(0)?,
        location: Location { file: row.get(1)?, line: row.get(2)?, column: row.get(3)? },
        selector: row.get(4)?,
        file_digest: row.get(5)?,
        test: row.get(6)?,
        source: row.get(7)?,
        learned_at: row.get(8)?,
    })
}

impl State {
    fn open(path: PathBuf, flags: OpenFlags) -> Result<Self> {
        let opened = Connection::open_with_flags(&path, flags);
        let database = opened.and_then(|database| database.busy_timeout(Duration::from_secs(10)).map(|()| database));
        Ok(Self { database: database.map_err(|error| trouble(&path, &error))?, path })
    }

    fn version(&self) -> Result<u32> {
        let version: u32 = self.rows("PRAGMA user_version", [], |row| row.get(0))?.pop().unwrap_or(0);
        if version > VERSION {
            return Err(Problem::newer_format(self.path.display(), version, VERSION));
        }
        Ok(version)
    }

    fn rows<T>(&self, query: &str, values: impl Params, read: fn(&Row) -> rusqlite::Result<T>) -> Result<Vec<T>> {
        let rows = self.database.prepare_cached(query).and_then(|mut query| query.query_map(values, read)?.collect());
        rows.map_err(|error| trouble(&self.path, &error))
    }

    fn change(&mut self, work: impl FnOnce(&Connection) -> rusqlite::Result<()>) -> Result<()> {
        let change = self.database.transaction_with_behavior(TransactionBehavior::Immediate);
        change
            .and_then(|change| work(&change).and_then(|()| change.commit()))
            .map_err(|error| trouble(&self.path, &error))
    }

    /// Oldest first.
    pub fn memory_keys(&self, suite: &str) -> Result<Vec<MemoryKey>> {
        self.rows(&format!("SELECT {KEY} FROM memory WHERE suite = ?1 ORDER BY rowid"), [suite], key)
    }

    /// Those of one selector, wherever in the file it was used.
    pub fn memories(&self, suite: &str, project: &str, file: &str, selector: &str) -> Result<Vec<MemoryRow>> {
        let query = format!("SELECT {KEY}, body FROM memory WHERE (suite, project, file, selector) = (?1, ?2, ?3, ?4)");
        self.rows(&query, [suite, project, file, selector], |row| Ok(MemoryRow { key: key(row)?, body: row.get(9)? }))
    }

    /// Each replaces what its test saw of that selector in an earlier version of the file.
    pub fn remember(&mut self, suite: &str, rows: &[MemoryRow]) -> Result<()> {
        self.change(|database| {
            for MemoryRow { key, body } in rows {
                let MemoryKey {
                    project,
                    location: Location { file, line, column },
                    selector,
                    file_digest,
                    test,
                    source,
                    learned_at,
                } = key;
                let forget = "DELETE FROM memory
                    WHERE (suite, project, file, selector, test) = (?1, ?2, ?3, ?4, ?5) AND file_digest != ?6";
                database.prepare_cached(forget)?.execute([suite, project, file, selector, test, file_digest])?;
                let values =
                    params![suite, project, file, selector, line, column, file_digest, test, source, learned_at, body];
                database
                    .prepare_cached("INSERT OR REPLACE INTO memory VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?
                    .execute(values)?;
            }
            let oldest = "DELETE FROM memory WHERE rowid IN
                (SELECT rowid FROM memory ORDER BY rowid LIMIT max(0, (SELECT count(*) FROM memory) - ?1))";
            database.execute(oldest, [MOST_MEMORIES]).map(drop)
        })
    }

    /// Oldest first.
    pub fn repairs(&self) -> Result<Vec<RepairRow>> {
        self.rows("SELECT id, suite, status, at, body FROM repairs ORDER BY rowid", [], |row| {
            Ok(RepairRow {
                id: row.get(0)?,
                suite: row.get(1)?,
                status: row.get(2)?,
                at: row.get(3)?,
                body: row.get(4)?,
            })
        })
    }

    /// The ledger of test data, oldest first.
    pub fn resources(&self) -> Result<Vec<String>> {
        if self.rows("SELECT 1 FROM sqlite_master WHERE name = 'resources'", [], |_| Ok(()))?.is_empty() {
            return Ok(Vec::new());
        }
        self.rows("SELECT body FROM resources ORDER BY rowid", [], |row| row.get(0))
    }

    /// It is on the disk when this returns.
    pub fn keep_resource(&mut self, id: &str, body: &str) -> Result<()> {
        let keep = "INSERT INTO resources VALUES (?1, ?2) ON CONFLICT (id) DO UPDATE SET body = ?2";
        self.change(|database| database.execute(LEDGER, []).and_then(|_| database.execute(keep, [id, body])).map(drop))
    }

    pub fn forget_resource(&mut self, id: &str) -> Result<()> {
        self.change(|database| database.execute("DELETE FROM resources WHERE id = ?1", [id]).map(drop))
    }

    /// Notes a repair as `proposed`, unless it already is: the same drift, seen twice, is one break.
    pub fn propose(&mut self, id: &str, suite: &str, body: &str) -> Result<()> {
        let add = "INSERT INTO repairs SELECT ?1, ?2, 'proposed', ?3, ?4
            WHERE NOT EXISTS (SELECT 1 FROM repairs WHERE id = ?1 AND status = 'proposed')";
        self.change(|database| database.execute(add, [id, suite, &now(), body]).map(drop))
    }

    /// Sets the status of the latest repair with that id.
    pub fn settle(&mut self, id: &str, status: &str) -> Result<()> {
        let set = "UPDATE repairs SET status = ?2 WHERE rowid = (SELECT max(rowid) FROM repairs WHERE id = ?1)";
        self.change(|database| database.execute(set, [id, status]).map(drop))
    }
}
