// The messages of tuios_py/protocol/page.py and tuios_py/web/, as the page sees them.

export type Size = {
  type: "size";
  cols: number;
  rows: number;
  cell: [number, number];
  phone: boolean;
};
export type Hello = { session: string; create: boolean; window: string; size: Size };

export type Input =
  | { type: "keystroke"; key: string; code?: string; mods?: number; action?: number }
  | { type: "typed"; text: string; line?: boolean }
  | { type: "pasted"; text: string; more: boolean }
  | { type: "pointed"; action: number; button: number; x: number; y: number; mods: number }
  | { type: "chosen"; action: string };

export type Report =
  | Size
  | ({ type: "hello"; tab: string; confirmed: number } & Hello)
  | { type: "presence"; visible: boolean; focused: boolean }
  | { type: "colors"; foreground: number; background: number; palette: number[] }
  | { type: "drawn"; frame: number }
  | { type: "taken" | "ping" };

export type Run = [
  text: string,
  width?: number,
  foreground?: number,
  background?: number,
  attributes?: number,
  isCluster?: boolean,
  underlineColor?: number,
  link?: string,
];
export type Cursor = [x: number, y: number, visible: boolean, shape: number];
type Box = [x: number, y: number, width: number, height: number];
export type Placed = [picture: string, source: Box, box: Box, clip: Box, isUnderText: boolean];
export type Part = { type: "part"; picture: string; data: string; start: number; size: number };
export type Rows = {
  type: "rows";
  frame: number;
  height: number;
  rows: [number, Run[]][];
  cursor: Cursor;
  images: [placed: Placed[], dropped: string[]] | null;
};
export type About = {
  type: "about";
  session: string;
  window: string;
  title: string;
  cursor_color: number | null;
  leader: string;
  is_after_leader: boolean;
  scroll_lines: number;
  wants_mouse: boolean;
  wants_motion: boolean;
  wants_releases: boolean;
};
export type Session = {
  name: string;
  window_count: number;
  titles: string[];
  states: Record<string, number>;
  is_attached: boolean;
};
export type InboxItem = {
  session: string;
  session_label: string;
  window_id: string;
  title: string;
  harness_id: string;
  state: string;
  message: string;
  agent_state_at: number;
  kind: string;
  choices: string[];
  takes_text: boolean;
  context: string[];
  token: string;
};

export type Message =
  | Rows
  | Part
  | About
  | { type: "welcome"; record: string; received: number }
  | { type: "received"; received: number }
  | { type: "ready"; frontend: string; moved: boolean }
  | { type: "sessions"; sessions: Session[] }
  | { type: "look"; variables: Record<string, string> }
  | { type: "alert" | "copy" | "end"; text: string }
  | { type: "askpaste" }
  | { type: "open"; url: string };

export type Rights = {
  running: string[] | null;
  read_only: boolean;
  only_session: string;
  default_session: string;
  ephemeral: boolean;
  touch: "auto" | "on" | "off";
};
