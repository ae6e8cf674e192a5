import random
import subprocess

import pytest

from tuios_py.errors import TuiosError
from tuios_py.history.copy_mode import CopyMode

TOKENS = ["foo", "b_r", "a", ".", "(", ")", "[", "]", "--", " ", " ", "  ", "界界", "é", "x1"]
COUNTED = [*"hljkwWbBeEG;,", "gg", "fa", "Fa", "t.", "T.", "fo", "to"]
# Given a count that overshoots the text, vim stays put where we go to the end.
UNCOUNTED = [*"0^${}%"]


def test_motions_land_where_vims_do(view_of, press, program, tmp_path):
    rng = random.Random(1)
    cases, script = [], ["set nocompatible encoding=utf-8 startofline", "let out = []"]
    for _ in range(400):
        lines = ["".join(rng.choices(TOKENS, k=rng.choice([0, 3, 9]))).rstrip() for _ in range(6)]
        lines[-1] += "z"
        keys = ["3G"] + [
            rng.choice(["", "", "2", "3"]) * (key in COUNTED) + key
            for key in rng.choices(COUNTED + UNCOUNTED, k=4)
        ]
        cases.append((lines, keys))
        script += [f"%d _ | call setline(1, {lines}) | call setcharsearch({{'char': '@'}})"]
        for key in keys:
            column = "strdisplaywidth(strpart(getline('.'), 0, col('.') - 1))"
            script += [f"silent! normal! {key}", f"call add(out, line('.') - 1 . ' ' . {column})"]
    script += ["call writefile(out, 'out')", "qa!"]
    (tmp_path / "script").write_text("\n".join(script), encoding="utf-8")
    vim = [program("vim"), "-u", "NONE", "-i", "NONE", "-n", "-es", "-S", "script"]
    subprocess.run(vim, cwd=tmp_path, stdin=subprocess.DEVNULL, timeout=60, check=True)

    landings = iter((tmp_path / "out").read_text().splitlines())
    for lines, keys in cases:
        mode = CopyMode(view_of("\n".join(lines), cols=60))
        for key in keys:
            press(mode, key)
            assert "{} {}".format(*mode.cursor) == next(landings), (lines, keys, key)


@pytest.mark.parametrize(
    ("text", "keys", "copied"),
    [
        ("one two three", "0wvey", "two"),
        ("one two three", "$vbbohy", "two thre"),
        ("a line that is longer than a row\nnext", "ggVy", "a line that is longer than a row"),
        ("a line that is longer than a row", "0v$y", "a line that is longer than a row"),
        (f"{'x' * 19}   y", "Vy", f"{'x' * 19}   y"),
        (f"{'x' * 20}\ny", "ggVGy", f"{'x' * 20}\ny"),
        ("padded   \n\nend", "ggvGy", "padded\n\ne"),
        ("a界b", "0lvy", "界"),
        ("abcd\na界d\nabcd", "ggl<ctrl+v>jjly", "bc\n界\nbc"),
        ("one two", "0vVy", "one two"),
        ("one two", "0v<esc>y", None),
        ("one two", "0 e<enter>", "one"),
        ("one Two two", "0/TWO<enter>vey", "Two"),
        ("one Two two", "0/two<enter>nnvey", "Two"),
        ("one Two two", "0/two<enter>Nvey", "two"),
        ("one Two two", "02/two<enter>vey", "two"),
        ("a.c abc a.c!", "0/a.c<enter>v$y", "a.c!"),
        (f"{'x' * 18}needle {'x' * 30} needle!", "?needle<enter>nvey", "needle"),
        ("one two", "0/two<esc>vey", "one"),
        ("one two", "0/twx<backspace>o<enter>vey", "two"),
        ("ab École", "0/école<enter>vey", "École"),
        ("\n".join(map(str, range(30))), "<ctrl+u>Vy", "27"),
        ("\n".join(map(str, range(30))), "gg2<pgdown>Vy", "8"),
        ("\n".join(map(str, range(30))), "HVLy", "26\n27\n28\n29"),
        ("\n".join(map(str, range(30))), "99999999999999999999kVy", "0"),
    ],
)
def test_what_keys_copy(view_of, press, text, keys, copied):
    assert press(CopyMode(view_of(text)), keys) == copied


def test_random_keys_keep_the_cursor_in_view_while_the_terminal_changes(view_of, press):
    rng = random.Random(2)
    keys = [*COUNTED, *UNCOUNTED, *"vVoyHML[]nN39", "<ctrl+v>", "<pgup>", "<ctrl+d>", "?a<enter>"]
    output = [*TOKENS, "\r\n", "\r\n", "\x1b[2J", "\x1b[3J", "\x1b[?1049h", "\x1b[?1049l", "\x1bc"]
    output += ["\x1b]133;A\a", "\x1b]133;C\a", "\x1b[H"]
    for _ in range(100):
        view = view_of("start", history=rng.choice([0, 10, 100]))
        mode = CopyMode(view)
        for _ in range(40):
            view.terminal.feed("".join(rng.choices(output, k=rng.randrange(12))).encode())
            if rng.random() < 0.2:
                with view.keeping_place():
                    view.terminal.resize(rng.randint(1, 30), rng.randint(1, 8))
            mode.follow_view()
            try:
                press(mode, rng.choice(keys))
            except TuiosError:
                continue
            assert mode.cursor.row in view.rows and 0 <= mode.cursor.x < view.text.cols
