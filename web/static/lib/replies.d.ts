// Made from the server's own types by `python -m scripts.declare_replies`.
declare namespace Api {
  interface Routes {
    "POST /commands": LiveState;
    "GET /computer": Opponents;
    "POST /computer": LiveState;
    "DELETE /computer": LiveState;
    "GET /data": DataFolder;
    "POST /data/stray-videos": UploadList;
    "GET /evening": EveningDetails;
    "POST /evening": EveningDetails;
    "DELETE /evening": Season;
    "POST /evening/camera": EveningDetails;
    "POST /evening/players": EveningDetails;
    "POST /evening/results": EveningDetails;
    "POST /evening/skip": EveningDetails;
    "GET /evenings": Season;
    "GET /evenings/{}": EveningDetails;
    "DELETE /evenings/{}": Deleted;
    "GET /games": GamePage;
    "GET /games/{}": GameDetails;
    "POST /games/{}": GameDetails;
    "DELETE /games/{}": Deleted;
    "POST /games/{}/commands": GameDetails | Corrected;
    "GET /games/{}/ending": Ending;
    "GET /games/{}/report": ReportContents;
    "DELETE /games/{}/videos": Deleted;
    "GET /icon": IconStatus;
    "POST /icon": IconStatus;
    "POST /import": Imported;
    "DELETE /match": LiveState;
    "GET /matches": MatchPage;
    "GET /pairing": Reach;
    "POST /pairing": Addresses;
    "DELETE /pairing": Addresses;
    "POST /phone/camera": FrameReply;
    "DELETE /phone/camera": FrameReply;
    "POST /phone/frame": FrameReply;
    "GET /players": Ladder;
    "GET /players/{}": PlayerReply;
    "POST /players/{}": PlayerReply;
    "DELETE /players/{}": Deleted;
    "GET /players/{}/progress": Progress;
    "POST /quit": Stopped;
    "POST /rematch": LiveState;
    "POST /restore": Restored;
    "POST /resume": LiveState;
    "GET /rules": RulesReply;
    "GET /rules/choices": RuleChoices;
    "POST /rules/explanation": Explanation;
    "DELETE /sessions/{}": Deleted;
    "POST /sessions/{}/commands": Corrected;
    "DELETE /sessions/{}/videos": Deleted;
    "GET /settings": SettingsReply;
    "POST /settings": SettingsReply;
    "GET /state": LiveState;
    "POST /upload": UploadStatus;
    "GET /upload": UploadStatus;
    "DELETE /upload": UploadStatus;
    "GET /uploads": UploadList;
  }
  type Action = "wrong_card" | "wrong_player" | "no_foul" | "was_foul" | "was_flip" | "add_card" | "remove" | "undo" | "pause" | "resume" | "speed" | "winner" | "void" | "cards_left" | "abandon";
  interface Address {
    url: string;
    qr: string;
  }
  interface Addresses {
    addresses: Address[];
  }
  type Answer = "end_game" | "end_match" | "end_evening" | "same_person" | "take_over" | "replace" | "restore" | "quit_unsaved";
  interface Banner {
    tone: string;
    title: string;
    line: string;
    call: number | null;
    count: string | null;
    question: Question | null;
  }
  interface Best {
    seat: number;
    text: string;
  }
  interface CallReport {
    time: number;
    called_at: number;
    call: Kind;
    pile: Pile | null;
    card: string | null;
    player: number | null;
    withdrawn: boolean;
    reason: string;
    id: number;
    game: number;
    cause: number;
    margin: number | null;
    title: string;
    detail: string;
    fixes: Action[];
    tops: Record<Pile, string | null>;
  }
  interface Camera {
    number: number;
    name: string;
  }
  interface Choice {
    answer: Answer;
    label: string;
  }
  interface ComputerRecord {
    best_level: number | null;
    best_time: number | null;
    standings: Standing[];
  }
  interface ComputerState {
    against: string;
    title: string;
    stuck: boolean;
    on_top: Pile[];
    slap: SlapState | null;
    hint: string | null;
  }
  interface Corrected {
    session: string;
  }
  interface Cue {
    key: string;
    tune: Kind;
    phrases: Phrase[];
  }
  interface DataFolder {
    folder: string;
    stray_videos: number;
  }
  interface Deck {
    letters: Letters;
    courts: [string, string, string];
  }
  interface Deleted {
    deleted: number | string;
    freed: number;
  }
  interface Ending {
    game: number;
    players: [string, string];
    winner_seat: number | null;
    title: string;
    margin: string;
    match: string | null;
    facts: Fact[];
    bests: Best[];
    moments: MomentReport[];
    disputed_seat: number | null;
    uncounted_seat: number | null;
  }
  interface EveningDetails {
    id: number;
    form: Form;
    title: string;
    stage: string;
    started: string;
    ended: boolean;
    finished: boolean;
    next: [string, string][];
    pairings: PairingLine[];
    camera: number | null;
    stays: string | null;
    waiting: string[];
    announcement: string;
    standings: StandingRow[];
    podium: StandingRow[];
    played: number;
    results: PairingLine[];
    highlights: Highlight[];
  }
  interface EveningLine {
    id: number;
    title: string;
    started: string;
    finished: boolean;
    players: number;
    played: number;
    winners: string[];
  }
  interface EveningReport {
    id: number;
    form: Form;
    title: string;
    stage: string;
    started: string;
    ended: boolean;
    finished: boolean;
    next: [string, string][];
    pairings: PairingLine[];
    camera: number | null;
    stays: string | null;
    waiting: string[];
    announcement: string;
    standings: StandingRow[];
    podium: StandingRow[];
    played: number;
  }
  interface Explanation {
    explanation: string[];
    problem: string | null;
  }
  interface Fact {
    title: string;
    value: string;
    text: string;
    seat: number | null;
    call: number | null;
  }
  interface FairCards {
    cards: [number, number];
    text: string;
  }
  interface Figures {
    plays: number;
    fouls: number;
    lost_races: number;
    cards_a_minute: number | null;
    median_reaction: number | null;
    best_reaction: number | null;
    longest_run: number;
  }
  type Form = "winner-stays" | "round-robin" | "swiss" | "knockout";
  interface FrameReply {
    used: boolean;
    busy: boolean;
    stops_down: number;
  }
  interface GameDetails {
    id: number;
    session: string;
    number: number;
    started: string;
    players: [string, string];
    player_ids: [number | null, number | null];
    winner: string | null;
    winner_seat: number | null;
    result: Kind | null;
    points: number | null;
    rounds: number | null;
    seconds: number;
    rules: string;
    kind: SessionKind;
    starred: boolean;
    against: string | null;
    match: MatchLine;
    verdict: string[];
    figures: [Figures, Figures];
    moments: MomentReport[];
    start: number;
    end: number;
    note: string | null;
    rule_settings: Rules;
    session_games: number[];
    calls: CallReport[];
    videos: VideoLine[];
  }
  interface GameLine {
    id: number;
    session: string;
    number: number;
    started: string;
    players: [string, string];
    player_ids: [number | null, number | null];
    winner: string | null;
    winner_seat: number | null;
    result: Kind | null;
    points: number | null;
    rounds: number | null;
    seconds: number;
    rules: string;
    kind: SessionKind;
    starred: boolean;
    against: string | null;
    match: number;
  }
  interface GamePage {
    items: GameLine[];
    page: number;
    more: boolean;
  }
  interface GameReport {
    number: number;
    started: number;
    ended: number | null;
    counts_known: boolean;
    flips_left: number | null;
    round: number | null;
    holdings: [number, number] | null;
    summary: SummaryReport | null;
  }
  interface Ghost {
    id: number;
    name: string;
  }
  interface HeadToHead {
    id: number;
    name: string;
    won: number;
    lost: number;
  }
  interface Highlight {
    title: string;
    value: string;
    text: string;
    game: number;
  }
  interface IconStatus {
    offered: boolean;
  }
  interface Imported {
    session: string;
    games: number[];
  }
  type Kind = "flip" | "play" | "foul" | "late" | "unsure" | "take_back" | "stall" | "reshuffle" | "win" | "no_win" | "disputed" | "abandon" | "claim" | "round" | "took" | "flip_owed" | "lost_track" | "mixed_deck";
  interface Ladder {
    items: LadderRow[];
  }
  interface LadderRow {
    id: number;
    name: string;
    rating: number | null;
    games: number;
    won: number;
    lost: number;
  }
  type Letters = "english" | "german" | "french" | "dutch" | "polish" | "swedish" | "icelandic" | "russian";
  interface Level {
    against: string;
    title: string;
  }
  interface LiveState {
    version: number;
    session: string | null;
    game_id: number | null;
    time: number;
    phase: Phase;
    players: PlayerState[];
    piles: Record<Pile, PileReport>;
    calls: CallReport[];
    last_call: number | null;
    winner: number | null;
    game: GameReport | null;
    match: MatchLine | null;
    rules: Rules;
    next_rules: Rules | null;
    computer: ComputerState | null;
    source: SourceState | null;
    looking: boolean;
    voice: "beginner" | "standard";
    letters: Letters | null;
    letters_seen: Letters | null;
    recording: "full" | "off" | "table";
    advice: Notice[];
    poor_picture: boolean;
    alerts: Notice[];
    photo_finish: PhotoFinishState | null;
    resume: Offer | null;
    evening: EveningReport | null;
    banner: Banner;
    cue: Cue | null;
  }
  type Loss = "dark" | "frozen" | "no_frames" | "fan";
  interface MatchLine {
    id: number;
    form: string;
    target: number;
    players: [string, string];
    score: [number, number];
    winner: string | null;
    ended: boolean;
    started: string;
    games: number[];
  }
  interface MatchPage {
    items: MatchLine[];
    page: number;
    more: boolean;
  }
  interface MomentReport {
    time: number;
    call: number;
    tops: (string | null)[];
    left: [number, number] | null;
    holdings: [number, number] | null;
    round: number;
    fewest: [number, number] | null;
  }
  interface Notice {
    code: string;
    text: string;
  }
  interface Offer {
    id: number;
    form: string;
    target: number;
    players: [string, string];
    score: [number, number];
    winner: string | null;
    ended: boolean;
    started: string;
    games: number[];
    session: string;
    names: [string | null, string | null];
  }
  interface Opponents {
    levels: Level[];
    ghosts: Ghost[];
    name: string | null;
    record: ComputerRecord;
  }
  interface PairingLine {
    id: number;
    round: string;
    players: [string, string];
    winner: string | null;
    game: number | null;
    typed: boolean;
  }
  type Phase = "waiting" | "playing" | "stalled" | "reshuffling" | "between_rounds" | "asking" | "lost_track" | "over" | "paused";
  interface PhotoFinishState {
    call: number;
    times: number[];
  }
  interface Phrase {
    text: string;
    audio: string;
    is_name: boolean;
    at: number | null;
  }
  type Pile = "left" | "right";
  interface PileReport {
    card: string | null;
    view: View;
    in_view: boolean;
    outline: [number, number][] | null;
    centre: [number, number] | null;
  }
  interface PlayerReply {
    id: number;
    name: string;
    won: number;
    lost: number;
    cards_a_minute: number | null;
    best_reaction: number | null;
    longest_run: number | null;
  }
  interface PlayerState {
    seat: number;
    name: string;
    dealt: number;
    cards_left: number;
    fewest_left: number;
    place: [number, number] | null;
    computer: boolean;
  }
  type Presence = "here" | "sitting_out" | "left";
  interface Preset {
    about: string;
    settings: Rules;
  }
  interface Progress {
    headline: string;
    trends: Trend[];
    rivalries: Rivalry[];
  }
  type Question = "who_won" | "win_stands" | "cards_left";
  interface Reach {
    origins: string[];
  }
  interface Refusal {
    error: string;
    answers: Choice[];
  }
  interface ReportContents {
    holds: string[];
    has_video: boolean;
  }
  interface Restored {
    games: number;
    added: number;
  }
  interface Rivalry {
    opponent: HeadToHead;
    sentence: string;
  }
  interface RuleChoice {
    key: string;
    title: string;
    sentence: string;
    chosen: boolean;
    rules: Rules;
    undoes: string | null;
  }
  interface RuleChoices {
    rules: Rules;
    explanation: string[];
    layouts: RuleChoice[];
    switches: RuleChoice[];
    restarts: RuleChoice[];
    matches: RuleChoice[];
    patience: RuleChoice[];
  }
  interface Rules {
    name: string;
    ace_wraps: boolean;
    same_rank: boolean;
    jokers: boolean;
    cards: [number, number];
    side_pile: number;
    tops_stay: boolean;
    win_with_foul: boolean;
    stall_seconds: number;
    rounds: boolean;
    stock: number;
    match: string;
    match_target: number;
    runs: boolean;
    restart: string;
    flips_from: string;
    covered_foul: string;
    wait_for_flips: boolean;
  }
  interface RulesReply {
    presets: Preset[];
    explanation: string[];
  }
  interface Season {
    year: number;
    years: number[];
    items: EveningLine[];
    table: SeasonRow[];
  }
  interface SeasonRow {
    id: number;
    name: string;
    evenings: number;
    firsts: number;
    won: number;
    lost: number;
  }
  type SessionKind = "live" | "video" | "demo" | "computer" | "typed";
  interface SettingsReply {
    source: string | null;
    names: [string | null, string | null];
    rules: Rules;
    recording: "full" | "off" | "table";
    video_gigabytes: number;
    piles: [[number, number], [number, number]] | null;
    voice: "beginner" | "standard";
    letters: Letters | null;
    decks: Deck[];
    fair_cards: FairCards | null;
    cameras: Camera[];
    local: boolean;
  }
  interface SlapState {
    sizes: Record<Pile, number>;
    taken: Pile | null;
  }
  interface SourceState {
    name: string;
    kind: string;
    simulated: boolean;
    ended: boolean;
    size: [number, number] | null;
    frame_rate: number;
    frames: number;
    dropped: number;
    mirrored: boolean;
    lost: Loss | null;
  }
  interface Standing {
    against: string;
    won: number;
    lost: number;
    best_time: number | null;
  }
  interface StandingRow {
    place: number;
    name: string;
    points: number;
    won: number;
    lost: number;
    byes: number;
    presence: Presence;
    id: number;
  }
  interface Stopped {
    saved: boolean;
  }
  interface SummaryReport {
    verdict: string[];
    figures: [Figures, Figures];
    moments: MomentReport[];
  }
  interface Trend {
    title: string;
    unit: string;
    sentence: string;
    values: number[];
  }
  interface UploadList {
    items: UploadStatus[];
  }
  interface UploadStatus {
    state: "cancelled" | "done" | "failed" | "idle" | "working";
    id: number;
    name: string | null;
    queued: boolean;
    progress: number;
    games: number[];
    duplicate: boolean;
    answers: Choice[];
    note: string | null;
    error: string | null;
  }
  interface VideoLine {
    file: string;
    start: number;
    end: number | null;
  }
  type View = "card" | "covered" | "clear" | "empty" | "back" | "reach" | "lost";
}
