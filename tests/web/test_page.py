"""A session in a desktop's browser."""

import random

import pytest

from tests.web.driving import HOSTILE, Recorder

WORDS = ["plain", "日本語", "한글", "、。", "e\u0301", "👨\u200d👩\u200d👧", "🙂", "שלום", "سلام"]
WORDS += ["┌─┬╗", "▁▄█░", "ж", "→", "  ", "\t", "<b>", "&amp;", "\x1b[K", "\x1b[3D", "\x1b[2C"]
STYLES = ["", "1", "3", "1;3", "7", "4:3", "31", "48;5;24", "38;2;200;100;0", "9", "2"]


def generated(seed):
    rng = random.Random(seed)

    def line():
        words = rng.choices(WORDS, k=rng.randrange(45))
        return "".join(f"\x1b[0;{rng.choice(STYLES)}m{word}" for word in words)

    return "\n".join(line() for _ in range(60)) + f"\x1b[m\nend of {seed}\n"


def shows_what_is_captured(tab, session):
    captured = tab.box.call("capture-pane", session=session)["content"]
    # Neither a tab nor an empty cell is sent as such: the page has the spaces that they show as.
    return "\n".join(tab.pane()).split() == captured.split() and len(tab.pane()) > 10


def test_the_text_is_the_panes_and_stays_on_the_grid(home, session, visit):
    tab = visit(session).wait_for("$")
    for seed in range(3):
        home.write("output", generated(seed).replace("\t", " " if seed else "\t"))
        tab.run("clear; cat output")
        tab.wait_for(f"end of {seed}")
        tab.wait(lambda: shows_what_is_captured(tab, session), "the captured text")
        if seed:
            captured = home.call("capture-pane", session=session)["content"]
            assert "\n".join(tab.pane()).rstrip() == captured.rstrip()
        # The frame's right side comes after all of a row's text, so any drift ends up there.
        last = home.call("list-clients", session=session)["clients"][0]["width"] - 1
        columns = [place["column"] for place in tab.places("│")]
        assert len(columns) == 2 * len(tab.pane())
        assert columns == pytest.approx([0, last] * len(tab.pane()), abs=0.1)

    tab.run("clear; printf 'a \\e[1mfind\\e[31m\\u65e5\\u672c\\e[m me\\n'")
    tab.wait_for("a find日本 me")
    assert tab.page.evaluate("window.find('find日本 me', true, false, true)")
    assert "find日本 me" in "".join(tab.page.locator(".rows").all_inner_texts())


def test_vim_an_overlay_and_the_mouse(home, session, visit, program):
    tab = visit(session).wait_for("$")
    home.write("notes", "one\ntwo\nthree\n")
    tab.run(f"{program('vim')} -u NONE -N -c 'set mouse=a ttymouse=sgr' notes")
    tab.wait_for("three")
    tab.page.mouse.click(*tab.point("two"))
    tab.keys.type("A, Too!")
    tab.keys.press("Escape")
    tab.keys.type(":wq\n")
    home.wait_until(lambda: (home.cwd / "notes").read_text() == "one\ntwo, Too!\nthree\n")

    tab.keys.press("Control+b")
    tab.keys.press("Shift+P")
    tab.page.mouse.click(*tab.point("left and right"))
    tab.wait(lambda: "╮╭" in tab.text() and "Commands" not in tab.text(), "two windows")
    before = tab.places("╭")[1]
    y = before["y"] + 100
    tab.page.mouse.move(before["x"], y)
    tab.page.mouse.down()
    tab.page.mouse.move(before["x"] - 160, y, steps=2)
    tab.wait(lambda: tab.places("╭")[-1]["x"] < before["x"] - 150, "the border to follow")
    tab.page.mouse.up()

    tab.keys.press("Control+b")
    tab.keys.press("d")
    tab.page.get_by_text(f"detached from {session}").wait_for()


def test_keys_input_methods_and_the_clipboard(home, session, visit):
    recorder = Recorder(home, session, "\\033[?2004h")
    tab = visit(session).wait_for("recording")
    for chord, sent in {
        "a": "a", "Shift+A": "A", "Shift+Digit1": "!", "Space": " ", "Enter": "\r", "Tab": "\t",
        "Shift+Tab": "\x1b[Z", "Backspace": "\x7f", "Control+c": "\x03", "Control+v": "\x16",
        "Control+Space": "\x00", "Alt+b": "\x1bb", "Alt+.": "\x1b.", "ArrowUp": "\x1b[A",
        "Control+ArrowLeft": "\x1b[1;5D", "F5": "\x1b[15~", "Escape": "\x1b",
    }.items():  # fmt: skip
        tab.keys.press(chord)
        recorder.expect(sent)

    devtools = tab.devtools()
    for stages, text in [(["´"], "é"), (["n", "に", "にほ", "にほん"], "日本")]:
        for stage in stages:
            devtools.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Process"})
            end = {"selectionStart": len(stage), "selectionEnd": len(stage)}
            devtools.send("Input.imeSetComposition", {"text": stage, **end})
        assert tab.page.inner_text(".preedit") == stages[-1]
        devtools.send("Input.insertText", {"text": text})
        recorder.expect(text)

    # In pieces, with a surrogate pair on the first cut.
    long = "x" * (16 * 1024 - 1) + "🙂\n" + "\x02y" * 200_000
    tab.page.evaluate("text => navigator.clipboard.writeText(text)", long)
    tab.keys.press("Control+Shift+V")
    recorder.expect("\x1b[200~" + long.replace("\n", "\r") + "\x1b[201~")

    def clipboard():
        return tab.page.evaluate("navigator.clipboard.readText()")

    tab.page.mouse.dblclick(*tab.point("recording"))
    tab.wait(lambda: clipboard() == "recording", "the copy")
    home.call("paste-clipboard", session=session)
    recorder.expect("\x1b[200~recording\x1b[201~")

    (left, y), (right, _) = tab.point("cording"), tab.point("ing")
    tab.keys.down("Shift")
    tab.page.mouse.move(left - 3, y)
    tab.page.mouse.down()
    tab.page.mouse.move(right - 3, y, steps=2)
    tab.page.mouse.up()
    tab.keys.up("Shift")
    tab.keys.press("Control+c")
    tab.wait(lambda: clipboard() == "cord", "the browser's own copy")
    tab.keys.press("z")
    recorder.expect("z")


def test_the_list_the_title_and_the_theme(home, session, visit):
    home.call("new-session", session=HOSTILE)
    home.call("set-window", session=session, name=HOSTILE)
    tab = visit()
    page = tab.page
    page.get_by_role("heading", name=HOSTILE).wait_for()
    assert (page.title(), page.locator("main img").count()) == ("Sessions · tuios", 0)

    home.call("set-agent-state", session=session, state="needs_input")
    page.get_by_text("1 waiting").wait_for()
    assert page.title() == "▲1 Sessions · tuios"
    assert page.get_attribute("[rel=icon]", "href") == "-/waiting.svg"

    page.get_by_role("heading", name=HOSTILE).click()
    tab.wait_for("$")
    tab.wait(lambda: page.title() == f"▲1 bash · {HOSTILE} · tuios", "the title")
    home.call("set-agent-state", session=session, state="none")
    tab.wait(lambda: page.get_attribute("[rel=icon]", "href") == "-/icon.svg", "the icon")

    links = "\\e]8;;javascript:alert(1)\\abad\\e]8;;https://example.com/\\agood\\e]8;;\\a"
    tab.run(f"clear; printf '\\e[31m{HOSTILE}\\e[m{links}\\n'")
    tab.wait_for(f"{HOSTILE}badgood")
    assert page.locator("main img").count() == 0
    assert page.locator(".rows a").all_inner_texts() == ["good"]

    def colors():
        red = page.locator(".rows span", has_text=HOSTILE).first
        ground = page.evaluate("getComputedStyle(document.documentElement).backgroundColor")
        return ground, red.evaluate("span => getComputedStyle(span).color")

    page.emulate_media(color_scheme="light")
    tab.wait(lambda: colors() == ("rgb(253, 253, 252)", "rgb(196, 41, 58)"), "light colours")
    home.call("set-option", session=HOSTILE, key="appearance.theme", value="dracula")
    tab.wait(lambda: colors() == ("rgb(40, 42, 54)", "rgb(255, 85, 85)"), "the theme")

    home.call("switch-session", session=HOSTILE, name=session)
    page.wait_for_url(tab.url + session)
    page.get_by_label("All sessions").click()
    tab.wait(lambda: not home.call("list-clients")["clients"], "the client to leave")


def test_a_link_opens_in_the_browser_and_never_on_the_server(home, server, session, visit):
    opened = home.cwd / "opened on the server"
    home.call("set-option", session=session, key="host.open_command", value=f"touch '{opened}' --")
    target = f"{server.url}-/icon.svg"
    hidden = f"\\e]8;;{target}?hidden\\adisguised\\e]8;;\\a"
    tab = visit(session).wait_for("$")
    tab.run(f"clear; printf '{target} {hidden} file:///dev/null end%s\\n' 1")
    tab.wait_for("end1")

    def follow(text):
        tab.keys.down("Control")
        tab.page.mouse.click(*tab.point(text))
        tab.keys.up("Control")

    with tab.page.context.expect_page() as new:
        follow("icon.svg")
    new.value.wait_for_url(target)
    assert new.value.evaluate("opener") is None

    follow("disguised")
    tab.wait_for("?hidden")
    with tab.page.context.expect_page() as new:
        tab.keys.press("y")
    new.value.wait_for_url(f"{target}?hidden")

    follow("/dev/null")
    tab.page.get_by_text("Only http, https and mailto").wait_for()
    assert len(tab.page.context.pages) == 3 and not opened.exists()
    tab.page.close()
    home.wait_until(lambda: not home.call("list-clients")["clients"], "the client to leave")
