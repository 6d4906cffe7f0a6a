-- Times are seconds since 1970, and days are days since 1970, in UTC. Every table that a scan fills is keyed by its
-- content, so that the catalog does not depend on the order of the work or on interruptions.

CREATE TABLE models (
    id TEXT PRIMARY KEY,  -- a hash of the model files and the least score
    name TEXT NOT NULL,
    firm REAL NOT NULL, least REAL NOT NULL, continua INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE files (
    path TEXT PRIMARY KEY,  -- relative to the catalog's folder if it lies in it
    name TEXT NOT NULL,
    stamp TEXT NOT NULL,  -- size and time of change; empty for the archive's files, which never change
    model TEXT NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('waiting', 'scanned', 'unusable')),
    problem TEXT,
    station TEXT, receiver TEXT, latitude REAL, longitude REAL, start REAL, "end" REAL, setup TEXT, fingerprint INTEGER
) WITHOUT ROWID;
CREATE INDEX files_by_station ON files (station, start);
CREATE INDEX files_by_name ON files (name);

-- Work that is still to do. Steps: 0 search a half hour, 1 assemble a station's day, 2 survey a day, 3 merge a day.
CREATE TABLE pending (
    step INTEGER, day INTEGER, station TEXT, slot INTEGER,
    model TEXT,  -- the one to search with
    PRIMARY KEY (step, day, station, slot)
) WITHOUT ROWID;

-- Each stretch that was searched, with the pieces of bursts in it. No row means that nobody looked.
CREATE TABLE windows (
    station TEXT, core_start INTEGER, receiver TEXT, core_end INTEGER, first_file TEXT,
    low REAL, high REAL, latitude REAL, longitude REAL, channels INTEGER, masked INTEGER, noisy INTEGER,
    model TEXT NOT NULL,
    content TEXT NOT NULL,  -- JSON: start, end, files, findings, first step and band edges of the profile
    profile BLOB NOT NULL,  -- little-endian float16, (16 bands, steps of 120 s)
    PRIMARY KEY (station, core_start, receiver, core_end, first_file)
) WITHOUT ROWID;
CREATE INDEX windows_by_time ON windows (core_start, low, high, latitude, longitude, channels, masked, noisy);

-- As the model found them. Corrections are in `reviews`.
CREATE TABLE bursts (
    station TEXT, receiver TEXT, type TEXT, start REAL, "end" REAL, freq_low_mhz REAL, freq_high_mhz REAL, score REAL,
    files TEXT, peak_time REAL, peak_freq_mhz REAL, peak_db REAL, sun_elevation_deg REAL, drift_mhz_s REAL,
    PRIMARY KEY (start, station, receiver, type, freq_low_mhz, files)
) WITHOUT ROWID;

CREATE TABLE records (
    day INTEGER, station TEXT, receiver TEXT,
    latitude REAL, longitude REAL, doubt TEXT, offset REAL,
    seconds REAL, beams INTEGER, beams_checked INTEGER, beams_confirmed INTEGER,
    long INTEGER, long_checked INTEGER, long_confirmed INTEGER, night INTEGER, chances INTEGER, seen INTEGER,
    low REAL, high REAL, channels INTEGER, masked REAL, noisy REAL, last REAL,
    PRIMARY KEY (day, station, receiver)
) WITHOUT ROWID;

-- With the reviews applied. Ids sort by time.
CREATE TABLE events (
    type TEXT, start REAL, "end" REAL, score REAL, stations TEXT, freq_low_mhz REAL, freq_high_mhz REAL,
    faint_stations TEXT, mistimed_stations TEXT, silent_stations TEXT, verdict TEXT, note TEXT, speed_km_s REAL,
    id TEXT PRIMARY KEY,
    day INTEGER NOT NULL,
    detected_type TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX events_by_day ON events (day);
CREATE INDEX events_by_doubt ON events (abs(score - 0.5), id, type, score, verdict) WHERE verdict = '';

CREATE TABLE sightings (
    event TEXT, station TEXT, number INTEGER,
    offset REAL NOT NULL,  -- the seconds by which the station's clock was ahead
    burst TEXT NOT NULL,  -- JSON: a row of `bursts`, corrected
    PRIMARY KEY (event, station, number)
) WITHOUT ROWID;
CREATE INDEX sightings_by_station ON sightings (station, event);

-- What people said. A scan never writes here. A review is tied to a time, not to an id, so it outlives a rescan.
CREATE TABLE reviews (
    id INTEGER PRIMARY KEY,
    made REAL NOT NULL,
    start REAL NOT NULL, "end" REAL NOT NULL,
    content TEXT NOT NULL,  -- JSON
    undone INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX reviews_by_time ON reviews (start);

-- When each folder, or the archive, was last being watched.
CREATE TABLE watches (source TEXT PRIMARY KEY, latest REAL NOT NULL) WITHOUT ROWID;

-- Times with new data, whose events have not yet been checked for alerts.
CREATE TABLE fresh (start REAL, "end" REAL, station TEXT, PRIMARY KEY (start, "end", station)) WITHOUT ROWID;

CREATE TABLE alerts (
    id TEXT PRIMARY KEY,
    subject TEXT NOT NULL,  -- a family of bursts, or the station that fell silent
    start REAL NOT NULL, "end" REAL NOT NULL,
    message TEXT NOT NULL,  -- JSON
    plot BLOB
);
CREATE INDEX alerts_by_time ON alerts (subject, start);

CREATE TABLE outbox (
    target TEXT,  -- a hash of the address, which may hold a secret
    alert TEXT,
    sent REAL,
    PRIMARY KEY (target, alert)
) WITHOUT ROWID;
CREATE INDEX outbox_unsent ON outbox (target, alert) WHERE sent IS NULL;
