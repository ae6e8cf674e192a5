"""Input follows the modes that the program has set, on every screen."""

import pytest

from tuios_py.harness.emulators import EMULATORS

# What the program prints, what the test does, and what `cat -v` then shows.
CASES = {
    "plain arrows": ("", lambda t: t.press("Down", "Shift+Tab"), "^[[B^[[Z"),
    "application arrows": (r"\033[?1h", lambda t: t.press("Down"), "^[OB"),
    "a mode that was reset": (r"\033[?1h\033[?1l", lambda t: t.press("Down"), "^[[B"),
    "a full reset": (r"\033[?1;1000h\033c", lambda t: (t.press("Up"), t.click(0, 0)), "^[[A"),
    "kitty": (r"\033[>1u", lambda t: t.press("Esc", "Shift+Tab"), "^[[27u^[[9;2u"),
    "kitty text": (r"\033[>8u", lambda t: t.type("a\r"), "^[[97u^[[13u"),
    "modifyOtherKeys": (r"\033[>4;2m", lambda t: t.press("Shift+Enter"), "^[[27;2;13~"),
    "backspace": (r"\033[?67h", lambda t: t.press("Backspace"), "^H"),
    "nothing asked": ("", lambda t: (t.click(1, 1), t.focus(), t.paste("a\nb")), "a^Mb"),
    "brackets": (
        r"\033[?2004;1004h",
        lambda t: (t.paste("a"), t.focus()),
        "^[[200~a^[[201~^[[I",
    ),
    "old mouse": (r"\033[?1000h", lambda t: t.drag((0, 0), (2, 0)), "^[[M !!^[[M##!"),
    "the last format wins": (
        r"\033[?1000h\033[?1015h\033[?1006h",
        lambda t: t.click(0, 1),
        "^[[<0;1;2M^[[<0;1;2m",
    ),
    "the wheel scrolls": (r"\033[?1049h", lambda t: t.mouse("Press", "WheelDown", 0, 0), "^[[B"),
}


@pytest.mark.parametrize("emulator", EMULATORS)
@pytest.mark.parametrize("case", CASES)
def test_what_the_program_reads(tuitest, emulator, case):
    modes, act, seen = CASES[case]
    script = f"stty raw; printf '{modes}<'; exec cat -v"
    terminal = tuitest.spawn(["sh", "-c", script], emulator=emulator, timeout=20)
    terminal.wait_for_text("<")
    act(terminal)
    terminal.send("$")
    terminal.wait_for_text("$")
    assert terminal.text == f"<{seen}$"


def test_down_scrolls_less(tuitest, program, tmp_path):
    program("less")
    tape = "Spawn sh -c 'seq 99 | less'\nWait /^1\\n/\nKey Down Down\nWait /^3\\n/"
    (tmp_path / "t.tape").write_text(tape)
    tuitest.play(tmp_path / "t.tape", timeout=20)


def test_shift_tab_moves_in_fzf(tuitest, program):
    fzf = tuitest.spawn(["sh", "-c", f"seq 3 | {program('fzf')} -m"], timeout=20)
    fzf.wait_for_text("3/3")
    fzf.press("Shift+Tab")
    fzf.wait_for_text("3/3 (1)")
