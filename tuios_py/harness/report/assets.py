"""The report's style sheet and script."""

STYLE = """
:root { color-scheme: light dark; --page: #f6f7f9; --card: #fff; --text: #1c2128; --dim: #59636e;
  --line: #d5dae0; --chosen: #e3edff; --bad: #c62828; --good: #1a7f37; --input: #0b5cd5;
  --mono: "DejaVu Sans Mono", Menlo, Consolas, monospace }
@media (prefers-color-scheme: dark) { :root { --page: #16191d; --card: #20242a; --text: #e2e6eb;
  --dim: #9aa4b0; --line: #3a414a; --chosen: #27395a; --bad: #ff7b72; --good: #56d364;
  --input: #79b0ff } }
body { margin: 0 auto; padding: 16px 24px; max-width: 1900px; font: 15px system-ui, sans-serif;
  background: var(--page); color: var(--text) }
header { display: flex; flex-wrap: wrap; gap: 10px; align-items: baseline }
h1 { margin: 0 8px 0 0; font-size: 22px }
a { color: var(--input) }
small, time, figcaption, .note { color: var(--dim); font-size: 12px }
code, pre { font: 13px var(--mono) }
code { white-space: pre-wrap }
pre { margin: 12px 0; max-height: 22em; overflow: auto }
details { margin: 16px 0; padding: 12px 16px; background: var(--card); border-radius: 8px;
  border: 1px solid var(--line) }
details.failure { border-left: 4px solid var(--bad) }
summary { cursor: pointer; overflow-wrap: anywhere }
.badge { padding: 1px 9px; border: 1px solid; border-radius: 12px; font-size: 13px;
  color: var(--dim) }
.badge.failed { color: var(--bad) }
.badge.passed { color: var(--good) }
table { margin: 12px 0; border-collapse: collapse; font-size: 13px }
th, td { padding: 4px 20px 4px 0; text-align: left; border-bottom: 1px solid var(--line) }
figure { margin: 0; max-width: 100%; overflow-x: auto }
figcaption { margin-bottom: 4px }
.screen { padding: 8px; border-radius: 6px; font: 14px/16px var(--mono); background: #101010;
  color: #ddd; font-variant-ligatures: none }
.screen div { display: flex; height: 16px }
.screen i { flex: none; font-style: normal; white-space: pre; unicode-bidi: bidi-override }
.screen .differs { background: #c62828 !important; color: #fff !important }
.screen .cursor { box-shadow: inset 0 0 0 1px #ddd }
.comparison .screen { font-size: 12px; line-height: 14px }
.comparison .screen div { height: 14px }
.comparison { display: flex; flex-wrap: wrap; gap: 12px; margin: 12px 0 }
.timeline { display: flex; flex-wrap: wrap; gap: 16px; margin-top: 16px; align-items: start }
.timeline ol { position: relative; flex: 1 1 300px; max-width: 520px; max-height: 440px; margin: 0;
  padding: 0; overflow-y: auto; list-style: none; border: 1px solid var(--line);
  border-radius: 6px }
.timeline button { display: grid; grid-template-columns: 44px 1fr; width: 100%; padding: 4px 8px;
  border: 0; background: none; color: inherit; text-align: left; cursor: pointer;
  overflow-wrap: anywhere; outline-offset: -2px }
.timeline button small { grid-column: 2 }
.timeline button:hover, .timeline button[aria-current] { background: var(--chosen) }
.timeline .input code { color: var(--input) }
.timeline .failed code { color: var(--bad); font-weight: bold }
"""

SCRIPT = """
for (const timeline of document.querySelectorAll(".timeline")) {
  const { rows, screens } = JSON.parse(timeline.querySelector("script").textContent);
  const list = timeline.querySelector("ol"), steps = [...list.querySelectorAll("button")];
  const view = timeline.querySelector(".screen"), caption = timeline.querySelector("figcaption");
  let current = 0;
  const show = (index) => {
    steps[current].removeAttribute("aria-current");
    current = Math.max(0, Math.min(index, steps.length - 1));
    steps[current].setAttribute("aria-current", "step");
    const screen = screens[current];
    view.style.width = `${screen.cols}ch`;
    view.innerHTML = screen.rows.map((row) => rows[row]).join("");
    caption.textContent = `After step ${current + 1} of ${steps.length} · ` +
      `${screen.cols}×${screen.rows.length} · click a step, then use ↑ and ↓`;
  };
  steps.forEach((step, index) => step.addEventListener("click", () => {
    show(index);
    step.focus();
  }));
  list.addEventListener("keydown", (event) => {
    const move = { ArrowUp: -1, ArrowDown: 1, Home: -Infinity, End: Infinity }[event.key];
    if (!move) return;
    event.preventDefault();
    show(current + move);
    steps[current].focus();
  });
  show(Infinity);
  list.scrollTop = list.scrollHeight;
}
"""
