// What the page reads of the API's replies. openapi.json has all of it.

type Child = Node | string | number | false | null | undefined | Child[];
type Kind = "head" | "spectrometer";

interface State {
  version: number;
  albedo: string;
  folder: string;
  changes: number;
  instruments: Instrument[];
  training: { state: "idle" | "running" | "done" | "failed"; model: string; progress: number; failure: string };
}

interface Instrument {
  id: number;
  address: string;
  connected: boolean;
  problem: string;
  info: { kind: Kind; serial: string; model: string; simulated: boolean; band_identity: string } | null;
  calibration: {
    state: "missing" | "valid" | "due" | "expired";
    reason: string;
    id?: string;
    expires?: number;
    reference_basis?: string;
  } | null;
  light_setups: string[];
  plates: Plates | null;
  procedure: Procedure | null;
  measurement: Measurement | null;
}

/** One that has been reached at least once. */
type Known = Instrument & { info: NonNullable<Instrument["info"]> };

interface Plates {
  white?: string;
  dark?: string;
  dot_pitch_mm?: number;
  white_serial?: string;
  dark_serial?: string;
  dots_serial?: string;
  wavelength?: { serial?: string; position?: number; bands_nm?: number[]; band_fraction?: number };
  greys?: { serial?: string; position?: number; reflectance?: string }[];
}

interface Procedure {
  kind: "calibration" | "qualification";
  state: "waiting" | "measuring" | "done" | "lost";
  prompts: { reference: "white" | "dark" | "dots" | "tile" | "standard"; text: string; needs_operator: boolean }[];
  step: number;
  progress: number;
  problem: string;
  result: {
    passed: boolean;
    id: string;
    expires?: number;
    reference_basis?: string;
    mm_per_pixel?: number;
    residual_px?: number;
    mended?: number;
    band_identity?: string;
    tests?: {
      name: string;
      status: string;
      value: number | null;
      min: number | null;
      max: number | null;
      detail: string;
    }[];
  } | null;
}

type Judged = { model: string; target: string; limit: number; resample: boolean };

interface Measurement {
  run: string;
  state: "running" | "stopping" | "ended";
  manual: boolean;
  capturing: boolean;
  reconnecting: boolean;
  planned: number;
  newest: number;
  captures: number;
  seeds: number;
  judged: Judged | null;
  lot: Lot | null;
  warnings: string[];
  remarks: string[];
  failure: string;
}

type Share = { value: number | null; low: number | null; high: number | null };

interface Lot {
  seeds: number;
  invalid: number;
  repeated: number;
  classes: { name: string; count: number; raw: Share; corrected: Share }[];
  purity?: { target: string; raw: Share; corrected: Share };
  decision?: "open" | "above" | "below" | "undecidable";
  verdict?: string;
}

interface Run {
  name: string;
  id: string;
  kind: Kind | null;
  started: string;
  serial: string;
  simulated: boolean;
  fields: Record<string, string>;
  captures: number;
  seeds: number;
  state: "running" | "complete" | "interrupted";
  failure: string;
  gaps: { capture: number; cause: string }[];
  judged: Judged | null;
}

interface Seed {
  id: string;
  capture: number;
  label: string;
  predicted: string;
  best: string;
  flag: string;
  confidence: number | null;
  length_mm: number | null;
  width_mm: number | null;
}

type Placed = Seed & { x: number; y: number; outline: string };
type Picture = { true_colour: boolean; jpeg: string };
type Plot = { svg: string; caption: string };

interface Tray {
  number: number;
  remarks: string[];
  image: { width: number; height: number; bands_nm: number[]; picture: Picture };
  seeds: Placed[];
}

interface LiveView {
  bands_nm: number[];
  band: number;
  picture: Picture | null;
  spectrum: { plot: Plot } | null;
  fill: number | null;
  saturated: number;
  sharpness: number | null;
}

type ListedModel = { name: string; classes: string[]; quantity: string };

interface Model {
  name: string;
  classes?: string[];
  cv_accuracy?: number;
  cv_strict_accuracy?: number;
  training_rows: number;
  recipe: string;
  notes: string[];
  has_report: boolean;
  plot: Plot | null;
}

type Labels = { classes: { name: string; count: number }[]; unlabelled: number };
type Records = { records: { kind: string; id: string; time: number; passed: boolean }[]; plots: Plot[] };
type Loaded<T> = { value?: T; problem: string; pending: boolean };
