// Ties the editor, the files and the panes together.
import { Documents } from "./documents.js";
import { Editor } from "./editor.js";
import * as panes from "./panes.js";
import { Lane, ask } from "./server.js";

const { element, hint } = panes;
const $ = (selector) => document.querySelector(selector);
const TABS = ["book", "odds", "examples", "play"];

function alertOf(text, isConflict = false) {
  $("#alert").hidden = !text;
  $("#alert span").textContent = text;
  $("#keep-mine").hidden = $("#take-theirs").hidden = !isConflict;
}

addEventListener("hashchange", () => location.reload());
const listing = await ask("files");
if (listing.error) {
  alertOf(listing.error);
  throw new Error(listing.error);
}
const documents = new Documents(listing.folder);
const isShipped = (name) => name.startsWith("shipped:");
let current, tab, timer, played = JSON.parse(documents.recall("game"));

// Jobs

function fill(name, children) {
  const output = $(`#${name} .output`);
  const wasOpen = output.querySelector(".state")?.open, hadFocus = output.contains(document.activeElement);
  output.replaceChildren(...children.filter(Boolean));
  if (wasOpen) output.querySelector(".state")?.setAttribute("open", "");
  if (hadFocus) (output.querySelector(".answers button") ?? $("#start")).focus();
  output.querySelector(".log")?.scrollTo(0, 1e9);
}

function paneLane(name, draw) {
  // A half-typed line leaves the last result in place, dimmed, under its error.
  const kept = () => document.querySelectorAll(`#${name} .output > :not(.error)`);
  const show = (answer, asked) => fill(name,
    answer.cancelled ? [hint("Cancelled.")] : answer.error ? [hint(answer.error, "error"), ...kept()] : draw(answer, asked));
  return new Lane(name, show, (isBusy) => {
    lanes[name].isBusy = isBusy;
    $("#cancel").hidden = !lanes[tab]?.isBusy;
  });
}

const lanes = {
  odds: paneLane("odds", panes.chart),
  examples: paneLane("examples", (answer) => panes.examples(answer, goTo)),
  play: paneLane("play", (answer, asked) => {
    // A replay that stops early keeps all the moves, so that mending the edit brings the game back.
    if (asked.seed === played.seed && (asked.undo || "answer" in asked || !answer.note)) played.moves = answer.moves;
    documents.remember("game", JSON.stringify(played));
    $("#undo").disabled = !answer.can_undo;
    return panes.game(answer, (name) => play({ answer: name }));
  }),
};

const checks = new Lane("check", (answer, asked) => {
  if (answer.error) return alertOf(answer.error);
  if (!answer.diagnostics || asked.file !== current || asked.texts[current] !== documents.open.get(current).text) return;
  editor.mark(answer.diagnostics.filter((one) => one.file === current));
  $("#problems").replaceChildren(...answer.diagnostics.slice(0, 100).map((one) => element("li", {},
    element("button", { className: one.severity, onclick: () => goTo(one.file, one.line, one.column) },
      `${one.file === current ? "Line" : one.file} ${one.line}: ${one.message} `, element("span", { className: "hint" }, one.help)),
    one.fix && one.file === current && !isShipped(current) && element("button", { onclick: () => editor.mend(one.line, one.fix) }, "Mend"))));
  // The entry is HTML from the rulebook's own template, which escapes the author's text.
  if (answer.entry) $("#book").innerHTML = answer.entry;
  else $("#book").replaceChildren(hint("Put the cursor in a tag, a table or any other declaration to see its rulebook entry."));
  $("#book").classList.toggle("stale", !answer.compiles);
});

let waitingMove = {};
function play(move) {
  waitingMove = move ?? waitingMove;
  if (!played) return;
  lanes.play.request(() => {
    const body = { ...documents.about(current), ...played, ...waitingMove };
    waitingMove = {};
    return body;
  });
}

function refreshPane() {
  const about = documents.about(current), expression = $("#odds-expression").value.trim();
  if (tab === "examples") lanes.examples.request(() => about);
  if (tab === "play") play();
  if (tab === "odds" && !expression) fill("odds", [hint("Type dice, a table or a rule. An unsaved edit is shown beside the saved version.")]);
  if (tab === "odds" && expression) {
    const compare = Object.keys(about.texts).some((name) => documents.isUnsaved(name));
    lanes.odds.request(() => ({ ...about, expression, prefer: $("#odds-prefer").value, compare }));
  }
}

let isPaneStale = false;
function refresh(withPane) {
  isPaneStale ||= withPane;
  clearTimeout(timer);
  timer = setTimeout(() => {
    checks.request(() => ({ ...documents.about(current), ...editor.cursor }));
    if (isPaneStale) refreshPane();
    isPaneStale = false;
  }, 200);
}

// Files

const editor = new Editor($("#editor"), {
  edited(text) {
    documents.edit(current, text);
    showStatus();
    refresh(true);
  },
  moved: () => refresh(false),
  complete: (place) => ask("complete", { ...documents.about(current), ...place }),
});

function showStatus() {
  $("#status").textContent = isShipped(current) ? "Shipped: copy from it freely" : documents.isUnsaved(current) ? "Not saved" : "Saved";
  $("#save").disabled = $("#tidy").disabled = isShipped(current);
}

function listFiles() {
  const group = (label, names) => element("optgroup", { label }, names.map((name) => new Option(name.replace("shipped:", ""), name)));
  $("#files").replaceChildren(group("Yours", listing.files), group("Shipped packs", listing.shipped));
}

async function open(name) {
  const file = await documents.load(name);
  alertOf(file.error ?? "");
  if (!file.error) {
    current = name;
    documents.remember("file", name);
    editor.show(file.text, isShipped(name));
    showStatus();
    refresh(true);
  }
  $("#files").value = current;
}

async function goTo(name, line, column) {
  if (name !== current) await open(name);
  if (name === current) editor.goTo(line, column);
}

async function save({ insists = false } = {}) {
  if (isShipped(current)) return;
  const answer = await documents.save(current, insists);
  alertOf(answer.error ?? answer.note, answer.status === 409);
  showStatus();
  refresh(true);
}

function showTab(name) {
  tab = name;
  documents.remember("tab", name);
  for (const one of TABS) {
    $(`#${one}`).hidden = one !== name;
    Object.assign($(`#tab-${one}`), { ariaSelected: String(one === name), tabIndex: one === name ? 0 : -1 });
  }
  $("#cancel").hidden = !lanes[tab]?.isBusy;
  if (current) refreshPane();
}

// Controls

$("#files").onchange = (event) => open(event.target.value);
$("#save").onclick = save;
$("#diamond").onclick = () => editor.type("◆");
$("#steps").onclick = () => editor.type("» ");
$("#cancel").onclick = () => lanes[tab].cancel();
$("#undo").onclick = () => play({ undo: true });
$("#tidy").onclick = async () => {
  const about = documents.about(current), answer = await ask("tidy", about);
  alertOf(answer.error ?? "");
  if (answer.text !== undefined && about.texts[current] === documents.open.get(current).text) editor.replaceAll(answer.text);
};
$("#add").hidden = !listing.canAdd;
$("#add").onclick = async () => {
  const name = prompt("A name for the new file")?.trim().replace(/(\.rules)?$/i, ".rules");
  if (!name || name === ".rules") return;
  if (!listing.files.includes(name) && !(await ask("load", { file: name })).error) listing.files.push(name);
  listFiles();
  await open(name);
};
$("#keep-mine").onclick = () => save({ insists: true });
$("#take-theirs").onclick = async () => {
  const disk = await ask("load", { file: current });
  alertOf(disk.error ?? "");
  if (disk.error) return;
  Object.assign(documents.open.get(current), { saved: disk.text, version: disk.version });
  editor.replaceAll(disk.text); // as an edit, so that Ctrl+Z still brings the author's own text back
};
$("#play form").onsubmit = (event) => {
  event.preventDefault();
  played = { expression: $("#play-expression").value, seed: Math.floor(Math.random() * 1e6), moves: [] };
  play({});
};
$("#look").onclick = () => {
  const isDark = (document.documentElement.style.colorScheme || (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "")) === "dark";
  localStorage.setItem("rulebrew:look", (document.documentElement.style.colorScheme = isDark ? "light" : "dark"));
};
for (const input of document.querySelectorAll("input")) {
  input.value = documents.recall(input.id) ?? "";
  input.oninput = () => {
    documents.remember(input.id, input.value);
    if (input.id.startsWith("odds")) refresh(true);
  };
}
TABS.forEach((name, at) => {
  $(`#tab-${name}`).onclick = () => showTab(name);
  $(`#tab-${name}`).onkeydown = ({ key }) => {
    const next = TABS.at((at + ({ ArrowRight: 1, ArrowLeft: -1 }[key] ?? 0)) % TABS.length);
    if (next !== name) showTab(next), $(`#tab-${next}`).focus();
  };
});
addEventListener("keydown", (event) => {
  const isSave = (event.ctrlKey || event.metaKey) && event.key === "s";
  const button = isSave ? "#save" : event.altKey && !event.ctrlKey && { Digit1: "#diamond", Digit2: "#steps" }[event.code];
  if (button) event.preventDefault(), $(button).click();
});

document.documentElement.style.colorScheme = localStorage.getItem("rulebrew:look") ?? "";
for (const name of documents.drafts()) {
  if (!(await documents.load(name)).error && !listing.files.includes(name)) listing.files.push(name);
}
listFiles();
showTab(documents.recall("tab") ?? "book");
await open([...listing.files, ...listing.shipped].find((name) => name === documents.recall("file")) ?? listing.files[0]);
