r"""What sequences do to a small screen. A case is its input, then what the dump must say.

Rows are spelled as in the dump and joined by `|`, with `^` after the last row of history, `\` at
the end of a row that wraps, and no blank rows at the end. `[` stands for CSI.
"""

import re

import pytest

from tuios_py.fuzz.vt.case import Case, Size, apply, cut
from tuios_py.fuzz.vt.dump import dump_terminal
from tuios_py.vt.integrity import check_integrity

ESC = "\x1b"
FULL = "abcdef\r\nghijkl\r\nmnopqr\r\nstuvwx"
# Margins around the middle of the screen, "hijk" and "nopq", with the cursor on the "i".
BOX = f"{FULL}[?69h[2;5s[2;3r[2;3H"
LINK = "\x1b]8;;u\a"
HEART = "❤\ufe0f"
KSSA = "\u0915\u094d\u0937"

PRINTING = {
    "a full row defers its wrap": ("abcdef", "abcdef", {"cursor": "5,0", "pending wrap": "yes"}),
    "CR cancels the wrap": ("abcdef\rX", "Xbcdef"),
    "the next character wraps": ("abcdefg", "abcdef\\|g", {"flags 1": "continuation"}),
    "SGR keeps the wrap": ("abcdef[mg", "abcdef\\|g"),
    "autowrap off overwrites": ("[?7labcdefgh", "abcdeh"),
    "a wide character moves whole": ("abcde界", "abcde$\\|<界>"),
    "without autowrap it is dropped": ("[?7labcde界", "abcde"),
    "its left half is overwritten": ("界界\rx", "x_<界>"),
    "its right half is overwritten": ("界界[2Gx", "_x<界>"),
    "one covers halves of two": ("界界[2G語", "_<語>"),
    "insert mode": ("abcdef\r[4hX界", "X<界>abc"),
    "newline mode": ("[20ha\nb", "a|b"),
    "LF, VT and FF keep the column": ("a\nb\vc\fd", "a|_b|__c|___d"),
    "NUL and DEL are nothing": ("a\0\x7fb", "ab"),
    "REP": ("ab[3b", "abbbb"),
    "REP wraps a wide character": ("界[3b", "<界><界><界>\\|<界>"),
    "REP with nothing to repeat": ("[3bx", "x"),
    "line drawing": (f"{ESC}(0lqk{ESC}(Bq", "┌─┐q"),
    "British": (f"{ESC}(A#", "£"),
    "a charset leaves Unicode alone": (f"{ESC}(0界", "<界>"),
    "SO and SI": (f"{ESC})0q\x0eq\x0fq", "q─q"),
    "single shifts": (f"{ESC}*0{ESC}+A{ESC}Nqq{ESC}O##", "─q£#"),
    "locking shifts": (f"{ESC}*0{ESC}+A{ESC}nqq{ESC}o#", "──£"),
}

CLUSTERS = {
    "a mark joins": ("e\u0301x", r"(e\u0301)x"),
    "a mark joins a wide base": ("界\u0301x", r"<(界\u0301)>x"),
    "a mark joins the last column": ("abcdef\u0301", r"abcde(f\u0301)"),
    "a mark joins after a move": ("ab[2G\u0301", r"(a\u0301)b"),
    "a mark with no base is dropped": ("\u0301[3G\u0301x", "__x"),
    "a zero-width space cannot extend": ("a\u200bb", "ab"),
    "a selector widens": (f"{HEART}x", r"<(❤\ufe0f)>x"),
    "a selector narrows": ("⌚\ufe0ex", r"(⌚\ufe0e)x"),
    "a selector without meaning": ("a\ufe0fb", "ab"),
    "a family": ("👩\u200d👧x", r"<(👩\u200d\U0001f467)>x"),
    "flags go in pairs": ("🇩🇪🇫", r"<(🇩\U0001f1ea)><🇫>"),
    "a conjunct": (f"{KSSA}x", r"<(क\u094dष)>x"),
    "a prefix adds no width": ("\u0600\u0600", r"(\u0600\u0600)", {"cursor": "1,0"}),
    "one that widens wraps whole": (f"abcde{KSSA}", r"abcde$\|<(क\u094dष)>"),
    "without autowrap it stays narrow": (f"[?7labcde{HEART}", "abcde❤"),
    "a refused one is never extended": ("[?7labcde界\u0301\u0308", "abcde"),
    "without 2027 nothing widens": (f"[?2027l{HEART}x", r"(❤\ufe0f)x"),
    "without 2027 a family is apart": ("[?2027l👩\u200d👧", r"<(👩\u200d)><👧>"),
    "a cluster has a limit": ("o" + "\u0301" * 200, "(o" + r"\u0301" * 64 + ")"),
}

MOTION = {
    "CUP is clamped": ("[99;99Hx", "|||_____x"),
    "CUP defaults": ("[3;3H[;2Ha[2Hb[0;0Hc", "ca|b"),
    "relative moves": ("[2B[3Ca[A[2Db", "|__b|___a"),
    "CNL and CPL": ("ab[2Ec[Fd", "ab|d|c"),
    "HPA, HPR, VPA and VPR": ("[2`a[ab[3dc[ed", "_a_b||____c|_____d"),
    "surplus parameters do not matter": ("[2;9Ca[2;2;2Hb", "__a|_b"),
    "a huge parameter": ("[18446744073709551617Cx", "_____x"),
    "BS stops at the edge": ("abcdefg\b\b\bX", "abcdef\\|X"),
    "reverse wrap": ("[?45habcdefg\b\bX", "abcdeX\\|g"),
    "reverse wrap needs a wrapped row": ("[?45ha\r\n\bX", "a|X"),
    "unless it is extended": ("[?1045ha\r\n\bX", "a____X"),
    "which goes round the screen": ("[?1045h\bX", "|||_____X"),
    "margins stop the cursor": (f"{BOX}[9A[9DX[9B[9CY", "abcdef|gXijkl|mnopYr|stuvwx"),
    "CR goes to the left margin": (f"{BOX}\rX", "abcdef|gXijkl|mnopqr|stuvwx"),
    "origin mode": (f"{BOX}[?6hX[9;9HY[2G[1dZ", "abcdef|gXZjkl|mnopYr|stuvwx"),
    "a margin of one row is refused": ("[2;2r", "", {"margins": "rows 0-3"}),
    "side margins need their mode": ("[2;3s", "", {"side margins": "columns 0-5"}),
    "and end with it": ("[?69h[2;3s[?69l", "", {"side margins": "columns 0-5"}),
    "HT stops at the edge": ("\tx", "_____x"),
    "HTS, CHT and CBT": (f"[2G{ESC}H[4G{ESC}H\r[2Ia[2Zb", "_b_a"),
    "TBC": (f"[2G{ESC}H[4G{ESC}H[g", "", {"tab stops": "1"}),
    "TBC 3": (f"[2G{ESC}H[3g", "", {"tab stops": ""}),
    "DECSC keeps place, pen and charset": (
        f"[2;2H[1m{ESC}(0{ESC}7[m{ESC}(B[H{ESC}8q",
        "|_{bold}─",
    ),
    "DECSC keeps a pending wrap": (f"abcdef{ESC}7[H{ESC}8g", "abcdef\\|g"),
    "DECSC keeps origin mode": (f"[2r[?6h{ESC}7[?6l{ESC}8[Hx", "|x"),
    "DECRC with nothing saved": (f"[2;2H[1m{ESC}8x", "x"),
    "SCOSC and SCORC": ("[2;2H[s[H[ux", "|_x"),
}

ERASING = {
    "EL": (f"{FULL}[1;3H[K[2;3H[1K[3;3H[2K", "ab|___jkl||stuvwx"),
    "ED 0": (f"{FULL}[2;3H[J", "abcdef|gh"),
    "ED 1": (f"{FULL}[2;3H[1J", "|___jkl|mnopqr|stuvwx"),
    "ED 2": (f"{FULL}[2J", "", {"cursor": "5,3"}),
    "ED 3": ("a\r\n\n\n\nb[3J", "|||b"),
    "ED 22": ("a\r\nb[22J", "a|b^"),
    "EL ends a line": ("abcdefg[1;4H[K", "abc|g", {"flags 1": ""}),
    "erasing keeps only the background": ("ab[1;31;42m\r[X", "{bg=2}_{}b"),
    "ECH takes whole characters": ("界界界[2G[2X", "____<界>"),
    "ECH ignores margins": (f"{BOX}[9X", "abcdef|gh|mnopqr|stuvwx"),
    "DECSEL spares protected cells": ('a[1"qb[0"qc[?2K', "_{protected}b"),
    "DECSED spares protected cells": ('a\r\n[1"q界[0"qc[?2J', "|{protected}<界>"),
    "EL does not": ('a[1"qb[2K', ""),
    "unless SPA protected them": (f"a{ESC}Vb{ESC}Wc[2K", "_{protected}b"),
}

MOVING_CELLS = {
    "ICH": ("abcdef[2G[2@", "a__bcd"),
    "ICH pushes out a wide character": ("abcd界\r[@", "_abcd"),
    "DCH": ("abcdef[2G[2P", "adef"),
    "DCH cuts a wide character": ("界ab[2G[P", "_ab"),
    "IL": (f"{FULL}[2;3H[L", "abcdef||ghijkl|mnopqr", {"cursor": "0,1"}),
    "DL": (f"{FULL}[2;3H[2M", "abcdef|stuvwx"),
    "SU feeds history": (f"{FULL}[S", "abcdef^ghijkl|mnopqr|stuvwx"),
    "SD": (f"{FULL}[2T", "||abcdef|ghijkl"),
    "a count of 0 is 1": (f"{FULL}[0T", "|abcdef|ghijkl|mnopqr"),
    "RI": (f"a{ESC}Mb", "_b|a"),
    "NEL and IND": (f"a{ESC}Eb{ESC}Dc", "a|b|_c"),
    "a region at the top feeds history": (f"{FULL}[1;2r[2H\n", "abcdef^ghijkl||mnopqr|stuvwx"),
    "a lower one does not": (f"{FULL}[2;3r[3H\n", "abcdef|mnopqr||stuvwx"),
    "LF below the region does not scroll": (f"{FULL}[1;2r[4H\nX", "abcdef|ghijkl|mnopqr|Xtuvwx"),
    "ICH in margins": (f"{BOX}[@", "abcdef|gh_ijl|mnopqr|stuvwx"),
    "DCH in margins": (f"{BOX}[P", "abcdef|ghjk_l|mnopqr|stuvwx"),
    "IL in margins": (f"{BOX}[L", "abcdef|g____l|mhijkr|stuvwx"),
    "DL in margins": (f"{BOX}[M", "abcdef|gnopql|m____r|stuvwx"),
    "IL outside them": (f"{BOX}[2;1H[L", "abcdef|ghijkl|mnopqr|stuvwx"),
    "text wraps in margins": (f"{BOX}12345678", "abcdef|g4567l|m8___r|stuvwx"),
    "SL": (f"{BOX}[ @", "abcdef|gijk_l|mopq_r|stuvwx"),
    "SR": (f"{BOX}[2 A", "abcdef|g__hil|m__nor|stuvwx"),
    "DECIC": (f"{BOX}['}}", "abcdef|gh_ijl|mn_opr|stuvwx"),
    "DECDC": (f"{BOX}['~", "abcdef|ghjk_l|mnpq_r|stuvwx"),
    "DECDC outside the margins": (f"{BOX}[H['~", "abcdef|ghijkl|mnopqr|stuvwx"),
    "SL cuts a wide character": ("界a[ @", "_a"),
}

PENS = {
    "attributes": (
        "[1;2;3;5;7;8;9;53ma[22;23;25;27;28;29;55mb",
        "{bold faint italic blink inverse invisible strikethrough overline}a{}b",
    ),
    "underlines": ("[4ma[4:3mb[21mc[4:0md", "{underline=1}a{underline=3}b{underline=2}c{}d"),
    "palette colours": ("[31;102ma[38;5;200;49mb[39mc", "{fg=1 bg=10}a{fg=200}b{}c"),
    "direct colours": ("[38;2;1;2;3;48:2::4:5:6ma", "{fg=#010203 bg=#040506}a"),
    "the underline's colour": ("[58:5:9ma[59mb", "{underline_color=9}a{}b"),
    "an empty parameter resets": ("[1;ma[1;;3mb", "a{italic}b"),
    "a long list": ("[" + "1;" * 30 + "3ma", "{bold italic}a"),
    "a colour cut short": ("[48ma", "a"),
    "prefixed twins are not SGR": ("[?4m[>4;2ma", "a"),
    "a link": ("\x1b]8;id=1;u;v\aa[mb\x1b]8;;\x1b\\c", "{link='u;v' id='1'}ab{}c"),
    "DECSCUSR": ("[6 q", "", {"shape": "bar"}),
}

SCREENS = {
    "47 keeps its text": ("a[?47hb[?47l[?47h", "_b", {"active": "alternate"}),
    "1047 clears on leaving": ("a[?1047hb[?1047l[?47h", ""),
    "1048 saves the cursor": ("a[?1048h[3H[?1048lb", "ab"),
    "1049 clears on entering": ("[?47hb[?47l[?1049h", ""),
    "1049 brings back the cursor": ("a[?1049h[1m[3Hx[?1049lb", "ab", {"active": "main"}),
    "the alternate one has no history": ("[?1049ha\n\n\n\n[?1049l", ""),
    "each saves its own cursor": (f"[2;2H{ESC}7[?47h[H{ESC}7[?47l{ESC}8x", "|_x"),
    "XTSAVE and XTRESTORE": ("[?7l[?7s[?7h[?7rabcdefg", "abcdeg"),
    "DECALN": (f"[2;3r{ESC}#8x", "xEEEEE|EEEEEE|EEEEEE|EEEEEE", {"margins": "rows 0-3"}),
    "DECCOLM clears and keeps the size": ("a[?40h[?3h", "", {"size": "6x4"}),
    "DECSTR keeps the text": (
        f'ab[2;3r[?6h[4h[?7l[1m[1"q{ESC}(0{ESC}7[!p[Hq',
        "qb",
        {"margins": "rows 0-3", "saved cursor": "", "modes": "?7 ?25 ?1007 ?1035 ?1036 ?2027 12"},
    ),
    "RIS keeps nothing": (f"a\n\n\n\n[1m[?1049h[2r[>1u{ESC}cx", "x", {"active": "main"}),
}

PARSING = {
    "a control inside a sequence acts": ("ab[2\rCx", "abx"),
    "CAN and SUB cancel": ("[2\x18C\x1b]2;t\x1aD", "CD", {"title": ""}),
    "ESC starts anew": ("[2[Cx", "_x"),
    "a late marker spoils": ("[2?Cx", "x"),
    "APC, PM and SOS are consumed": ("\x1b_日\a\x1b\\\x1b^p\x1b\\\x1bXs\x1b\\x", "x"),
    "C1 in UTF-8 is no control": ("\u009b2C", "2C"),
}

RESIZING = {
    "narrowing wraps": ("abcde", Size(3, 4), "abc\\|de", {"cursor": "2,1"}),
    "widening joins": ("abcdefgh\r\ni", Size(9, 4), "abcdefgh|i", {"cursor": "1,1"}),
    "a wide character stays whole": ("ab界c", Size(3, 4), "ab$\\|<界>c\\"),
    "its spacer goes again": ("abcde界", Size(8, 4), "abcde<界>"),
    "styles and links go along": (
        f"[1ma{LINK}bc",
        Size(2, 4),
        "{bold}a{bold link='u'}b\\|{bold link='u'}c",
    ),
    "history reflows": ("abcdefg\r\n\n\n\nx", Size(4, 4), "abcd\\|efg^|||x"),
    "a line across the top joins": ("abcdefg\r\n\n\nx", Size(8, 4), "abcdefg|||x"),
    "a lower screen pushes to history": (FULL, Size(6, 2), "abcdef|ghijkl^mnopqr|stuvwx"),
    "blank rows go first": ("a\r\nb", Size(6, 2), "a|b"),
    "a taller one takes it back": ("a\r\n\n\n\nb", Size(6, 5), "a||||b"),
    "the alternate screen is cropped": ("[?1049hab界", Size(3, 4), "ab"),
    "the hidden main one reflows": ("abcde\r\n[?1049h", Size(3, 4), "[?1049lx", "abc\\|de|x"),
    "a saved cursor follows its cell": (f"abcd{ESC}7ef", Size(3, 4), f"{ESC}8X", "abc\\|dXf"),
    "margins are reset": ("[2;3r", Size(7, 4), "", {"margins": "rows 0-3"}),
}

HARD = {
    "a mark after DECALN": (f"{ESC}#8\u0301", "EEEEEE|EEEEEE|EEEEEE|EEEEEE"),
    "a wide base and its mark at the edge": ("[?7labcd界\u0301", r"abcd<(界\u0301)>"),
    "a run, then a full reset": ("x" * 40 + f"{ESC}c", "", {"cursor": "0,0"}),
    "an overlong form": (b"\xc0\xa9x", "\ufffd\ufffdx"),
    "two truncated characters": (b"\xe4\xa9\xf0x", "\ufffd\ufffdx"),
    "a truncated character before ESC": (b"\xe4\xb8\x1b[Cx", "\ufffd_x"),
    "a truncated character waits": (b"x\xe4\xb8", "x", {"cursor": "1,0"}),
    "wrap flags after ED 3": (
        "abcdefg\r\n\n\n[3Jhijklmn\r\n",
        "g|^|hijklm\\|n",
        {"flags -2": "continuation", "flags -1": "", "flags 2": "continuation"},
    ),
    "a conjunct beyond the right margin": (
        Size(20, 8),
        f"[?2027h[?69h[;10s[50;41H{KSSA}",
        "|" * 7 + r"<(क\u094dष)>" + "_" * 17 + "$\\",
    ),
    "a heart in a link at the edge": (
        f"abcde{LINK}{HEART}",
        r"abcde{link='u'}$\|{link='u'}<(❤\ufe0f)>",
    ),
    "a huge REP in a link": (
        f"[?1049h{LINK}x[65535b",
        "{link='u'}xxxxxx\\|" * 3 + "{link='u'}xxxx",
    ),
}

RECTANGLES = {
    "DECERA": (f"{FULL}[2;2;3;4$z", "abcdef|g___kl|m___qr|stuvwx", {"pending wrap": "yes"}),
    "DECERA's defaults are the screen": (f"{FULL}[$z", ""),
    "DECERA erases to the background": ("abc[1;41m[1;2;1;2$z", "a{bg=1}_{}c"),
    "DECERA spares nothing": ("\x1bVab[$z", ""),
    "corners the wrong way round": ("ab\r\ncd[1;2;2;1$z[2;1;1;2$z", "ab|cd"),
    "a rectangle off the screen": (f"{FULL}[5;1;9;9$z[1;7;9;9$z", "abcdef|ghijkl|mnopqr|stuvwx"),
    "a rectangle ignores margins": (f"{BOX}[3;4;9;9$z", "abcdef|ghijkl|mno|stu"),
    "origin mode moves and clips it": (f"{BOX}[?6h[2;2;9;9$z", "abcdef|ghijkl|mn___r|stuvwx"),
    "its defaults are then the margins": (f"{BOX}[?6h[$z", "abcdef|g____l|m____r|stuvwx"),
    "DECFRA": ("[1m[42;1;2;2;3$x", "_{bold}**|_{bold}**", {"cursor": "0,0"}),
    "DECFRA in a charset": ("\x1b(0[113;1;1;1;3$x", "───"),
    "DECFRA refuses what is not one cell": ("[$x[10$x[155$x[769$x[30028$x[55296$x[128512$x", ""),
    "DECFRA cuts wide characters": ("界界界[42;1;2;1;3$x", "_**_<界>"),
    "DECSERA": ('a[1"qb[0"q[7mc[${', "_{protected}b{inverse}_"),
    "DECSERA ignores SPA": ("\x1bVa[${", "{protected}_"),
    "DECSERA cuts wide characters": ('界界[1"q界[1;2;1;5${', "____{protected}<界>"),
    "DECCRA": (f"{FULL}[1;1;2;2;1;3;4;1$v", "abcdef|ghijkl|mnoabr|stughx"),
    "DECCRA onto itself, down": (f"{FULL}[1;1;3;3;;2;2$v", "abcdef|gabckl|mghiqr|smnowx"),
    "DECCRA onto itself, up": (f"{FULL}[2;2;4;4$v", "hijdef|nopjkl|tuvpqr|stuvwx"),
    "DECCRA is clipped": (f"{BOX}[?6h[;;;;;2;3$v", "abcdef|ghijkl|mnohir|stuvwx"),
    "DECCRA takes looks and clusters": (
        f"{LINK}[1m{HEART}[1;1;1;2;;1;3$v",
        "{bold link='u'}" + "<(❤\\ufe0f)>" * 2,
    ),
    "DECCRA cuts its source": ("界界界\r\nabcdef[1;2;1;5;;2;1$v", "<界><界><界>|_<界>_ef"),
    "DECCRA cuts its target": ("ab\r\n界界界[1;1;1;2;;2;2$v", "ab|_ab_<界>"),
    "DECCRA cuts at the edge": ("界[1;1;1;2;;1;6$v", "<界>"),
    "DECCARA runs like text": (f"{FULL}[1;5;2;5;1$r", "abcd{bold}ef|{bold}ghijk{}l|mnopqr|stuvwx"),
    "DECSACE": (f"{FULL}[2*x[1;5;2;5;1$r", "abcd{bold}e{}f|ghij{bold}k{}l|mnopqr|stuvwx"),
    "RIS ends DECSACE": ("[2*x\x1bc[1;6;2;6;7$r", "_____{inverse}_|{inverse}______"),
    "DECCARA 0 leaves the rest": ("[1;3;4;31ma[1;1;1;1;0;7$r", "{italic inverse fg=1}a"),
    "DECCARA goes by the left half": ("界界[1;2;1;3;1$r", "<界>{bold}<界>"),
    "DECRARA": ("[1;4:3ma[mb[1;1;1;2;1;4$t", "a{bold underline=1}b"),
    "DECBI moves": ("ab\x1b6", "ab", {"cursor": "1,0"}),
    "DECBI at the margin": (f"{BOX}\x1b6\x1b6", "abcdef|g_hijl|m_nopr|stuvwx", {"cursor": "1,1"}),
    "DECBI outside the margins": (f"{BOX}[2H\x1b6[1;2H\x1b6", "abcdef|ghijkl|mnopqr|stuvwx"),
    "DECFI moves": ("ab\x1b9", "ab", {"cursor": "3,0"}),
    "DECFI at the margin": (f"{BOX}[5G\x1b9", "abcdef|gijk_l|mopq_r|stuvwx", {"cursor": "4,1"}),
    "DECFI outside the margins": (f"{BOX}[6G\x1b9", "abcdef|ghijkl|mnopqr|stuvwx"),
    "DECFI cuts a wide character": ("界a[6G\x1b9", "_a"),
}

CASES = {
    **(PRINTING | CLUSTERS | MOTION | ERASING | MOVING_CELLS | RECTANGLES),
    **(PENS | SCREENS | PARSING | RESIZING | HARD),
}


def parse(entry):
    *steps, rows, fields = entry if isinstance(entry[-1], dict) else (*entry, {})
    steps = [step.replace("[", "\x1b[").encode() if type(step) is str else step for step in steps]
    return Case(steps, Size(6, 4)), {"rows": rows} | fields


def state_after(case):
    """The dump, with the names of the active screen shortened, and its rows as one."""
    terminal = case.terminal()
    for step in case.steps:
        apply(terminal, step)
        check_integrity(terminal.state)
    assert not terminal.unhandled
    whole = dump_terminal(terminal)
    dump = {re.sub(f"^{whole['active']} ", "", name): value for name, value in whole.items()}
    rows = "".join(
        dump[f"row {y}"] + "\\" * ("wrapped" in dump[f"flags {y}"]) + ("^" if y == -1 else "|")
        for y in range(-int(dump["history"]), terminal.rows)
    )
    return dump | {"rows": rows.rstrip("|")}


def cuts(steps):
    """Bytewise, and in two at every byte."""
    yield cut(steps, 1)
    for index, step in enumerate(steps):
        for at in range(1, len(step)) if isinstance(step, bytes) else ():
            yield [*steps[:index], step[:at], step[at:], *steps[index + 1 :]]


@pytest.mark.parametrize("name", CASES)
def test_screen(name):
    case, expected = parse(CASES[name])
    state = state_after(case)
    assert {field: state.get(field, "") for field in expected} == expected
    for steps in cuts(case.steps):
        assert state_after(case.with_steps(steps)) == state
