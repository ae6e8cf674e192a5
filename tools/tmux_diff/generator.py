"""Random tmux commands. Most name what is there, and some are wrong on purpose."""

from tuios_py.commands.verbs.overview import Area
from tuios_py.tmux.layouts import Cell, layout_string
from tuios_py.tmux.syntax import SIGNATURES

from .subjects import PROGRAM, Step

_NAMES = ["a", "ab", "b", "dev", "dev2", "x y", "7", "é漢"]
_LAYOUTS = ["even-horizontal", "even-vertical", "main-horizontal", "main-vertical", "tiled"]
_PLACES = ["top", "bottom", "left", "right", "top-left", "bottom-right", "{top-right}"]
_PLACES += ["{bottom-left}", "{up-of}", "{down-of}", "{left-of}", "{right-of}"]
_VARIABLES = """session_name session_windows session_attached window_index
    window_name window_active window_flags window_panes window_width window_height window_end_flag
    window_start_flag window_zoomed_flag window_marked_flag pane_index pane_active
    pane_title pane_width pane_height pane_left pane_right pane_top pane_bottom pane_at_left
    pane_at_right pane_at_top pane_at_bottom pane_dead pane_in_mode pane_marked pane_marked_set
    pane_start_command pane_synchronized last_window_index active_window_index
    server_sessions host_short @a @b FOO pane-base-index main-pane-width nothing"""
_TEXTS = [
    "x",
    "a b",
    "",
    "0",
    "10",
    "-3",
    "/a/b.c",
    "é漢字",
    "a#,b",
    "##",
    "it's",
    'q"',
    "$HOME",
    "~",
]
_REPLACEMENTS = ["", "_", "<\\1>"]
_KEYS = [
    "hi",
    "Enter",
    "Space",
    "C-u",
    "^a",
    "M-x",
    "Up",
    "F5",
    "BSpace",
    "a,b",
    "0x41",
    "é",
    "C-w",
]
_OPTIONS = {
    "@a": _TEXTS,
    "main-pane": ["1"],
    "main-pane-height": ["10", "40%"],
    "main-pane-width": ["30", "60%"],
    "none": ["1"],
    "other-pane-width": ["20"],
    "pane-base": ["2"],
    "pane-base-index": ["1", "0", "x"],
    "remain-on-exit": ["on", "failed", "x"],
    "renumber-windows": ["on"],
    "synchronize-panes": ["on", "off", "2"],
}


class Generator:
    def __init__(self, random):
        self.random, self.rows = random, []
        self.size = random.choice([(80, 24), (120, 40), (200, 50), (201, 61), (163, 47)])

    def first(self):
        return Step(("new-session", *self.new_session()))

    def step(self, rows):
        self.rows = rows
        words = self.command()
        while self.chance(0.1):
            more = self.command()
            if not more[0].startswith("cap"):  # it would race with the echo of what was typed
                words += [";", *more]
        return Step(tuple(words), self.row().id if self.chance(0.25) else "")

    def command(self):
        name = self.random.choices(list(_WEIGHTS), _WEIGHTS.values())[0]
        rest = getattr(self, name.replace("-", "_"))()
        if self.chance(0.02):
            is_bounded = SIGNATURES[name][3] != "*"
            rest = self.pick(["-Q"], ["-_"], [*rest, *"abcd"] if is_bounded else ["-t"])
        alias = SIGNATURES[name][0]
        if self.chance(0.3) and alias != "-":
            name = alias
        elif self.chance(0.1):
            name = name[: self.random.randint(len(name) // 2 + 2, len(name) + 2)]
        return [name, *rest]

    # Parts

    def chance(self, probability):
        return self.random.random() < probability

    def pick(self, *choices):
        return self.random.choice(choices)

    def row(self):
        return self.random.choice(self.rows)

    def flags(self, letters, probability=0.2):
        chosen = [letter for letter in letters if self.chance(probability)]
        return ["-" + "".join(chosen)] if chosen else []

    def given(self, flag, value, probability=0.5):
        if not self.chance(probability):
            return []
        return [f"-{flag}{value}"] if value and self.chance(0.2) else [f"-{flag}", str(value)]

    def session(self):
        row = self.row()
        name = row.session_name
        rare = (
            f"={name}",
            name[:1],
            f"{name[:1]}*",
            f"={name[:1]}",
            "$77",
            "none",
            row.id,
            row.window,
        )
        return self.pick(name, name, row.session) if self.chance(0.75) else self.pick(*rare)

    def window(self):
        row = self.row()
        if self.chance(0.6):
            return self.pick(
                row.window, f"{row.session_name}:{row.index}", f"{row.session}:{row.index}"
            )
        part = self.pick(
            row.index, row.name, row.name[:1], f"={row.name}", "+", "-", "+2", "!", "^", "$", "",
            "{last}", "{end}", "{start}", "{next}", "{previous}", "42", "none", "@77", row.window,
        )  # fmt: skip
        return self.pick(part, f":{part}", f"{self.session()}:{part}", row.id)

    def pane(self):
        row = self.row()
        if self.chance(0.6):
            return self.pick(row.id, row.id, f"{row.session_name}:{row.index}.{row.number}")
        part = self.pick(row.number, "+", "-", "+2", "!", "{last}", "{next}", "9", "%77", row.id)
        part = self.pick(part, self.pick(*_PLACES))
        return self.pick(
            part, f".{part}", f":.{part}", f"{self.window()}.{part}", self.window(), "~"
        )

    def any_pane(self):
        """For a command that makes do. With a pane outside its window, tmux mixes the two up."""
        return self.row().id if ".%" in (target := self.pane()) else target

    def index(self):
        number = self.pick(1, 2, 3, 4, 5, 9, 10, 12, 50, 98, 99)
        return self.pick(
            f"{self.session()}:{number}",
            f"{self.session()}:",
            f":{number}",
            str(number),
            self.window(),
        )

    def to(self, kind, probability=0.75, flag="t"):
        return self.given(flag, getattr(self, kind)(), probability)

    def name(self):
        return self.pick(*_NAMES)

    def length(self):
        return self.pick(*["10", "12", "20", "31", "25%", "30%", "50%", "70%"] * 3, "x", "1", "500")

    def printing(self):
        return ["-P", *self.given("F", self.format(), 0.5)] if self.chance(0.3) else []

    def format(self, depth=0):
        def part():
            return self.format(depth + 1) if depth < 2 and self.chance(0.6) else self.pick(*_TEXTS)

        if not depth and self.chance(0.15):  # ids differ, so they go into no other form
            return self.pick("#D", "#{pane_id} #{window_id} #{session_id}", "#{P:#D }")
        name, number = self.pick(*_VARIABLES.split()), self.pick(1, 2, 5, -2, -7)
        pick = self.pick
        match self.random.randrange(16):
            case 0 | 1:
                inner = name
            case 2:
                return f"{part()}|{part()}"
            case 3:
                return pick("#S", "#I", "#W", "#P", "#F", "#T", "#Z", "#[fg=red]", "#}")
            case 4:
                inner = f"?{name},{part()},{part()}"
            case 5:
                inner = f"?{part()},{part()},{name},{part()}"
            case 6:
                inner = f"{pick('==', '!=', '<', '>=', '||', '&&')}:{part()},{part()}"
            case 7:
                inner = f"{pick('m', 'm/r', 'm/i', 'm/ri')}:{pick('a*', '^D', '[0-9]')},{part()}"
            case 8:
                inner = f"{pick('b', 'd', 'n', 'w', 'q', 'E', 'l', '!', '!!')}:{name}"
            case 9:
                inner = f"{pick('=N', 'pN', '=/N/…', '=N;p4').replace('N', str(number))}:{name}"
            case 10:
                old, new = pick("e", "[a-d]", "(.)e", "v$", "E"), pick(*_REPLACEMENTS)
                inner = f"s/{old}/{new}/{pick('', 'i')}:{name}"
            case 11:
                inner = f"e|{pick(*'+-*m<', '==')}|{pick('', 'f|', 'f|1')}:#{{pane_width}},{number}"
            case 12:
                inner = f"{pick(*'WP')}:{part()}{pick('', ',*')}"
            case 13:
                inner = f"S:{part()}"  # a second format would crash tmux, which has no client
            case 14:
                inner = f"{pick('N', 'N/s', 'N/w')}:{self.name()}"
            case _:
                inner = f"{pick('l', 'n', 'a')}:{part()}"
        return f"#{{{inner}}}"

    # Commands

    def new_session(self):
        size = ["-x", str(self.size[0]), "-y", str(self.size[1])]
        name = self.pick(self.name(), self.name(), "v1.2")
        extras = self.given("n", self.name(), 0.3) + self.given("e", "FOO=new", 0.1)
        return ["-d", "-s", name, *size, *extras, *(self.printing() if self.rows else []), *PROGRAM]

    def new_window(self):
        flags = (
            self.flags(self.pick("abk", "kS"))
            + self.flags("d", 0.35)
            + self.given("n", self.name())
        )
        flags += self.given("c", self.pick("/", "/none", ".."), 0.1)
        return [*flags, *self.to("index", 0.5), *self.printing(), *PROGRAM]

    def share(self, percentage=0.1):
        size = self.given("l", self.length(), 0.35) or self.given("p", 35, percentage)
        return self.flags("h", 0.5) + self.flags("bd") + self.flags("fv", 0.07) + size

    def split_window(self):
        return [*self.share(), *self.flags("Z", 0.05), *self.to("pane"), *self.printing(), *PROGRAM]

    def join_pane(self):
        # tmux 3.6 refuses the -p that its join-pane declares.
        return [*self.share(0), *self.to("pane", 0.9, "s"), *self.to("pane")]

    move_pane = join_pane

    def break_pane(self):
        flags = self.flags("d", 0.4) + self.flags("ab", 0.1) + self.given("n", self.name(), 0.3)
        return [*flags, *self.to("pane", flag="s"), *self.to("index", 0.4), *self.printing()]

    def swap_pane(self):
        return [*self.flags("dDUZ"), *self.to("pane", flag="s"), *self.to("pane")]

    def select_pane(self):
        title = ["-T", self.pick(self.name(), "#I")]
        way = self.pick([], [], title, ["-m"], ["-M"], *([f"-{flag}"] for flag in "LRUDl"))
        return [*way, *self.flags("Z"), *self.to("pane")]

    def last_pane(self):
        return [*self.flags("Z"), *self.to("window", 0.5)]

    def kill_pane(self):
        return [*self.flags("a", 0.15), *self.to("pane")]

    def respawn_pane(self):
        return [*self.flags("k", 0.8), *self.to("pane"), *self.pick((), PROGRAM)]

    def respawn_window(self):
        return [*self.flags("k", 0.8), *self.to("window"), *self.pick((), PROGRAM)]

    def resize_pane(self):
        push = [f"-{self.pick(*'LRUD')}", *self.pick([], ["2"], ["5"], ["0"])]
        how = self.pick(["-Z"], ["-Z"], ["-x", self.length()], ["-y", self.length()], push, push)
        return [*self.to("pane"), *how]

    def select_layout(self):
        width, height = (side + 1 for side in self.size)
        left, right = Area(0, 0, 30, height), Area(30, 0, width - 30, height)
        column = [Cell(Area(30, 0, right.width, 9)), Cell(Area(30, 9, right.width, height - 9))]
        custom = layout_string(
            Cell(Area(0, 0, width, height), [Cell(left), Cell(right, column)], True)
        )
        name = self.pick(*_LAYOUTS * 3, "even-h", "til", "none", "0000,1x1,0,0", custom, custom)
        return [*self.to("window"), *([name] if self.chance(0.9) else [])]

    def next_layout(self):
        return self.to("window")

    def rotate_window(self):
        return [*self.flags("DUZ"), *self.to("window")]

    def select_window(self):
        return [*self.flags("lnpT", 0.08), *self.to("window", 0.95)]

    def last_window(self):
        return self.to("session", 0.5)

    next_window = previous_window = has_session = last_window

    def move_window(self):
        if self.chance(0.1):
            return ["-r", "-t", self.row().session]
        flags = self.flags("dk", 0.3) + self.flags("ab", 0.08)
        return [*flags, *self.to("window", flag="s"), *self.to("index", 0.9)]

    def swap_window(self):
        return [*self.flags("d", 0.4), *self.to("window", flag="s"), *self.to("window")]

    def kill_window(self):
        return [*self.flags("a", 0.15), *self.to("window")]

    def rename_window(self):
        return [*self.to("window"), self.pick(self.name(), "#S-#I")]

    def rename_session(self):
        return [*self.to("session"), self.pick(self.name(), "a:b", "")]

    def kill_session(self):
        return [*self.flags("a", 0.3), *self.to("session")]

    def listing(self):
        return self.given("F", self.format(), 0.7) + self.given("f", self.format(), 0.15)

    list_sessions = listing

    def list_windows(self):
        return [*self.flags("a"), *self.to("session", 0.5), *self.listing()]

    def list_panes(self):
        return [*self.flags("as"), *self.to("window", 0.5), *self.listing()]

    def display_message(self):
        return ["-p", *self.to("any_pane", 0.6), "--", self.format()]

    def send_keys(self):
        keys = [self.pick(*_KEYS) for _ in range(self.random.randint(0, 3))]
        flags = self.flags("l", 0.15) + self.given("N", self.pick(2, 0), 0.1)
        return [
            *self.to("pane"),
            *self.pick(*[flags + keys] * 9, ["-H", "41", "62"], ["-X", "cancel"]),
        ]

    def capture_pane(self):
        rows = self.given("S", self.pick(0, 1, -3, "-"), 0.4) + self.given(
            "E", self.pick(0, 2, "-"), 0.4
        )
        return ["-p", *rows, *self.to("pane")]

    def clear_history(self):
        return self.to("pane")

    def copy_mode(self):
        return ["-q", *self.to("pane")]

    def buffer(self):
        return self.given("b", self.pick("one", "two"), 0.5)

    def set_buffer(self):
        flags = self.flags("a") + self.given("n", self.pick("one", "two"), 0.1)
        return [*self.buffer(), *flags, "--", self.pick("hi", "a b", "l1\nl2\n", "é\t\\", "")]

    show_buffer = delete_buffer = buffer

    def list_buffers(self):
        return self.given("F", "#{buffer_size} #{buffer_sample}")

    def paste_buffer(self):
        return [*self.buffer(), *self.flags("dpr"), *self.given("s", "-", 0.1), *self.to("pane")]

    def set_environment(self):
        flags = self.flags("g", 0.3) + self.flags("ruhF", 0.1) + self.to("session", 0.5)
        value = [self.pick(*_TEXTS, "#S")] if self.chance(0.8) else []
        return [*flags, self.pick("FOO", "FOO", "BAR", "A=B"), *value]

    def show_environment(self):
        if self.chance(0.3):
            return ["-g", *self.flags("sh"), self.pick("FOO", "BAR")]
        return [*self.flags("sh"), *self.to("session", 0.5), *self.pick([], ["FOO"])]

    def option(self):
        name, values = self.pick(*_OPTIONS.items(), ("@a", _TEXTS), ("@b", [self.format()]))
        return name, self.pick(*values)

    def set_option(self):
        flags = self.flags("gw", 0.3) + self.flags("psaoquF", 0.07) + self.to("any_pane", 0.4)
        return [*flags, *self.option()[: 1 if self.chance(0.08) else 2]]

    def set_window_option(self):
        return [*self.flags("gau"), *self.to("window", 0.4), *self.option()]

    def show_options(self):
        flags = self.flags("gwv", 0.3) + self.flags("Apsq", 0.12) + self.to("any_pane", 0.4)
        return [*flags, self.option()[0]]

    def inner(self):
        return self.pick(
            "display -p '#I.#P'", "selectw -n ; display -p #W", "renamew 'in ner'", "bogus",
            "selectp -t :.+", "has -t none ; display -p no", 'set -g @a "q\\"\\t"', "", "{ }x",
        )  # fmt: skip

    def if_shell(self):
        test = self.pick(["-F", "--", self.format()], [self.pick("true", "false", "test #I = 1")])
        return [*self.to("any_pane", 0.3), *test, self.inner(), *self.pick([], [self.inner()])]

    def run_shell(self):
        scripts = ["echo '#I' $FOO", "exit 3", "printf 'a\\nb'", "true", "echo no >&2"]
        return self.pick([self.pick(*scripts)], ["-C", self.inner()])

    def wait_for(self):
        name = f"c{self.random.getrandbits(40)}"
        pair = self.pick(["-S", name, ";", "wait"], ["-L", name, ";", "wait", "-U"], ["-U"])
        return [*pair, name]


_WEIGHTS = {
    "new-session": 5, "new-window": 12, "split-window": 22, "join-pane": 4, "move-pane": 1,
    "break-pane": 4, "swap-pane": 4, "select-pane": 9, "last-pane": 2, "kill-pane": 4,
    "respawn-pane": 1, "respawn-window": 1, "resize-pane": 7, "select-layout": 6, "next-layout": 1,
    "rotate-window": 2, "select-window": 4, "last-window": 2, "next-window": 1,
    "previous-window": 1, "has-session": 1, "move-window": 5, "swap-window": 3, "kill-window": 2,
    "rename-window": 2, "rename-session": 1, "kill-session": 1, "list-sessions": 1,
    "list-windows": 2, "list-panes": 3, "display-message": 9, "send-keys": 4, "capture-pane": 2,
    "clear-history": 0.3, "copy-mode": 0.3, "set-buffer": 4, "show-buffer": 1, "delete-buffer": 1,
    "list-buffers": 1, "paste-buffer": 2, "set-environment": 3, "show-environment": 2,
    "set-option": 6, "set-window-option": 1, "show-options": 3, "if-shell": 2, "run-shell": 1,
    "wait-for": 0.5,
}  # fmt: skip
