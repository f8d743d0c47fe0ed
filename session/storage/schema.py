"""The database's format. A release may add a migration to the end, and never changes one."""

APPLICATION_ID = 0x53524546  # "SREF"

_FORMAT_1 = (
    """CREATE TABLE sessions (
        id TEXT PRIMARY KEY, started TEXT NOT NULL, kind TEXT NOT NULL, source TEXT NOT NULL,
        rules TEXT NOT NULL, note TEXT, resumable INTEGER NOT NULL DEFAULT 0)""",
    """CREATE TABLE entries (
        session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE, number INTEGER NOT NULL,
        body TEXT NOT NULL, PRIMARY KEY (session, number)) WITHOUT ROWID""",
    """CREATE TABLE videos (
        session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE, file TEXT NOT NULL,
        start REAL NOT NULL, finish REAL, UNIQUE (session, file))""",
    """CREATE TABLE players (
        id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, folded TEXT NOT NULL UNIQUE,
        mu REAL, sigma REAL)""",
    """CREATE TABLE matches (
        id INTEGER PRIMARY KEY AUTOINCREMENT, form TEXT NOT NULL, target INTEGER NOT NULL)""",
    """CREATE TABLE games (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE, number INTEGER NOT NULL,
        match INTEGER NOT NULL REFERENCES matches, swapped INTEGER NOT NULL,
        started TEXT NOT NULL, start REAL NOT NULL, finish REAL NOT NULL,
        result TEXT, winner INTEGER, points INTEGER, rounds INTEGER,
        starred INTEGER NOT NULL DEFAULT 0, rated INTEGER NOT NULL DEFAULT 0,
        UNIQUE (session, number))""",
    "CREATE INDEX games_by_time ON games (started)",
    "CREATE INDEX games_by_match ON games (match)",
    "CREATE INDEX games_to_rate ON games (started) WHERE winner IS NOT NULL AND NOT rated",
    """CREATE TABLE seats (
        game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE, seat INTEGER NOT NULL,
        player INTEGER REFERENCES players, opponent INTEGER REFERENCES players,
        started TEXT NOT NULL, counted INTEGER NOT NULL,
        won INTEGER NOT NULL, lost INTEGER NOT NULL,
        plays INTEGER NOT NULL, fouls INTEGER NOT NULL, lost_races INTEGER NOT NULL,
        cards_a_minute REAL, median_reaction REAL, best_reaction REAL, longest_run INTEGER NOT NULL,
        PRIMARY KEY (game, seat))""",
    "CREATE INDEX seats_by_time ON seats (player, counted, started)",
    "CREATE INDEX seats_by_reaction ON seats (player, counted, best_reaction)",
    "CREATE INDEX seats_by_run ON seats (player, counted, longest_run)",
    # Running sums keep a player's page as quick after ten thousand games as after ten.
    # The opponent is 0 where they are unknown. Seats are replaced, never updated.
    """CREATE TABLE totals (
        player INTEGER NOT NULL, opponent INTEGER NOT NULL, games INTEGER NOT NULL,
        won INTEGER NOT NULL, lost INTEGER NOT NULL, plays INTEGER NOT NULL, fouls INTEGER NOT NULL,
        PRIMARY KEY (player, opponent)) WITHOUT ROWID""",
    """CREATE TRIGGER seat_added AFTER INSERT ON seats WHEN new.counted AND new.player IS NOT NULL
       BEGIN
        INSERT INTO totals
        VALUES (new.player, coalesce(new.opponent, 0), 1, new.won, new.lost, new.plays, new.fouls)
        ON CONFLICT (player, opponent) DO UPDATE SET games = games + 1, won = won + new.won,
            lost = lost + new.lost, plays = plays + new.plays, fouls = fouls + new.fouls;
       END""",
    """CREATE TRIGGER seat_removed AFTER DELETE ON seats WHEN old.counted AND old.player IS NOT NULL
       BEGIN
        UPDATE totals SET games = games - 1, won = won - old.won, lost = lost - old.lost,
            plays = plays - old.plays, fouls = fouls - old.fouls
        WHERE player = old.player AND opponent = coalesce(old.opponent, 0);
       END""",
    "CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL)",
)

# Formats 1 and 2 kept secrets in streams' addresses. The copies of them are rid of those too.
FORGET_SECRETS = (
    "UPDATE sessions SET source = public_address(source) WHERE instr(source, '://')",
    """UPDATE settings SET value = json_quote(public_address(json_extract(value, '$')))
       WHERE key = 'source' AND instr(value, '://')""",
)

_FORMAT_2 = (
    *FORGET_SECRETS,
    "ALTER TABLE sessions ADD COLUMN fingerprint TEXT",
    "CREATE INDEX sessions_by_fingerprint ON sessions (fingerprint)",
    "ALTER TABLE sessions ADD COLUMN against TEXT",
    "ALTER TABLE sessions ADD COLUMN ghost INTEGER",
    "ALTER TABLE settings ADD COLUMN saved TEXT",
    "ALTER TABLE players ADD COLUMN head_start INTEGER NOT NULL DEFAULT 0",
    # A series is the matches that the same two people play one after another.
    "ALTER TABLE matches ADD COLUMN series TEXT",
    "ALTER TABLE matches ADD COLUMN ended INTEGER NOT NULL DEFAULT 0",
    "UPDATE matches SET series = lower(hex(randomblob(8)))",
    "CREATE INDEX matches_by_series ON matches (series)",
    # A game that corrections have left without a play waits here, in case they are undone.
    """CREATE TABLE shelved_games (
        id INTEGER PRIMARY KEY, session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
        number INTEGER NOT NULL, match INTEGER NOT NULL REFERENCES matches,
        swapped INTEGER NOT NULL, started TEXT NOT NULL, start REAL NOT NULL, finish REAL NOT NULL,
        starred INTEGER NOT NULL, player_1 INTEGER REFERENCES players,
        player_2 INTEGER REFERENCES players)""",
)

_FORMAT_3 = (
    *FORGET_SECRETS,
    # A key follows a person into archives and backups, whatever becomes of their name.
    "ALTER TABLE players ADD COLUMN key TEXT",
    "UPDATE players SET key = lower(hex(randomblob(8)))",
    "CREATE UNIQUE INDEX players_by_key ON players (key)",
    # A game's place is its order in its series. Brought videos share series 0, and go by date.
    "ALTER TABLE games ADD COLUMN place INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE shelved_games ADD COLUMN place INTEGER NOT NULL DEFAULT 0",
    "UPDATE games SET place = id WHERE session IN (SELECT id FROM sessions WHERE kind != 'video')",
    """UPDATE shelved_games SET place = id
       WHERE session IN (SELECT id FROM sessions WHERE kind != 'video')""",
    # What a win scores while its `points` are in doubt.
    "ALTER TABLE games ADD COLUMN sure_points INTEGER",
    "DROP INDEX games_by_match",
    "CREATE INDEX games_by_match ON games (match, place, started)",
    "UPDATE matches SET series = '0' WHERE id IN (SELECT match FROM games WHERE place = 0)",
    """CREATE TABLE evenings (
        id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE, started TEXT NOT NULL,
        touched TEXT NOT NULL, ended INTEGER NOT NULL, form TEXT NOT NULL, rounds INTEGER,
        most_wins INTEGER, drawn INTEGER NOT NULL DEFAULT 0)""",
    """CREATE TABLE evening_players (
        evening INTEGER NOT NULL REFERENCES evenings ON DELETE CASCADE,
        player INTEGER NOT NULL REFERENCES players, seed INTEGER NOT NULL, presence TEXT NOT NULL,
        since INTEGER NOT NULL, PRIMARY KEY (evening, player)) WITHOUT ROWID""",
    """CREATE TABLE pairings (
        evening INTEGER NOT NULL REFERENCES evenings ON DELETE CASCADE, number INTEGER NOT NULL,
        round INTEGER NOT NULL, one INTEGER NOT NULL REFERENCES players,
        two INTEGER REFERENCES players, walkover INTEGER NOT NULL, drawn_on INTEGER NOT NULL,
        PRIMARY KEY (evening, number)) WITHOUT ROWID""",
)

# MIGRATIONS[n] takes a database from format n to format n + 1.
MIGRATIONS: tuple[tuple[str, ...], ...] = (_FORMAT_1, _FORMAT_2, _FORMAT_3)
FORMAT = len(MIGRATIONS)
