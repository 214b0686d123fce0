// Draw the answers of jobs. An author's text only ever goes into text nodes.

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter(Boolean));
  return made;
}

export const hint = (text, className = "hint") => element("p", { className }, text);

const MOST_BARS = 150;

function spelled(value) {
  if (value === null) return "none";
  if (Array.isArray(value)) return `[${value.map(spelled).join(", ")}]`;
  return typeof value === "object" ? Object.entries(value).map(([name, cell]) => `${name}: ${spelled(cell)}`).join(", ") : `${value}`;
}

export function chart({ edited, saved, note }) {
  const series = Object.entries({ saved, edited }).filter(([, one]) => one);
  const chances = series.map(([, one]) => new Map(one.outcomes.map(({ value, probability }) => [spelled(value), probability])));
  const isNumber = edited.outcomes.every(({ value }) => typeof value === "number");
  const values = [...new Set(chances.flatMap((one) => [...one.keys()]))]
    .filter((value) => chances.some((one) => one.get(value) >= 0.00005));
  if (isNumber) values.sort((a, b) => a - b);
  const top = chances.flatMap((one) => [...one.values()]).reduce((a, b) => Math.max(a, b));
  const cells = (each) => series.map(([name, one], at) => element("td", { className: name }, each(one, at)));
  const bars = (value) => series.map(([name], at) =>
    element("div", { className: `bar ${name}`, style: `width: ${(100 * (chances[at].get(value) ?? 0)) / top}%` }));
  const rows = values.slice(0, MOST_BARS).map((value) => element("tr", {}, element("th", {}, value),
    cells((_, at) => `${(100 * (chances[at].get(value) ?? 0)).toFixed(2)}%`), element("td", {}, bars(value))));
  const heading = element("tr", {}, element("th"), series.map(([name]) => element("th", { className: name }, saved ? name : "chance")));
  const means = isNumber && element("tr", {}, element("th", {}, "mean"), cells((one) => one.mean?.toFixed(2)), element("td"));
  const more = values.length > MOST_BARS && hint(`…and ${values.length - MOST_BARS} more results.`);
  const warnings = edited.warnings.map((warning) => hint(warning, "warning"));
  return [...warnings, element("table", { className: "chart" }, heading, means, rows), more, ...[...edited.notes, note].map((text) => text && hint(text))];
}

export function examples({ examples: all, snapshots, invariants, passed, failed }, goTo) {
  const differing = snapshots.filter(({ state }) => state !== "same");
  if (!all.length && !differing.length && !invariants.length) return [hint("This pack has no examples yet.")];
  const changed = differing.map(({ name, state, difference }) =>
    element("details", { open: true },
      element("summary", { className: "error" }, `✗ The snapshot of ${name} is ${state}`), element("pre", {}, difference.join("\n"))));
  const shown = (example) =>
    element("details", { open: !example.passed },
      element("summary", { className: example.passed ? "passed" : "error" }, `${example.passed ? "✓" : "✗"} ${example.name}`),
      element("pre", {}, example.log.join("\n")),
      example.diagnostics.map(({ message, help }) => hint(help ? `${message}; ${help}` : message, "error")),
      element("button", { onclick: () => goTo(example.file, example.line) }, "Go to it"));
  const played = invariants.map((invariant) => ({
    ...invariant,
    name: `invariant “${invariant.name}”`,
    log: invariant.passed ? [`It held in ${invariant.games} random games.`]
      : [`In ${invariant.scene}, with seed ${invariant.seed} and the answers ${invariant.answers.join(", ") || "none"}:`, ...invariant.log],
  }));
  const broken = played.filter((invariant) => !invariant.passed);
  const advice = differing.length > 0 && hint("If the differences are as you meant them, accept them with `rulebrew test --update`.");
  return [
    hint(`${passed} passed, ${failed} failed.${broken.length ? ` ${broken.length} of the invariants failed.` : ""}`),
    ...all.filter((example) => !example.passed).map(shown), ...broken.map(shown),
    ...changed, advice, ...[...all, ...played].filter((test) => test.passed).map(shown),
  ];
}

export function game({ log, question, result, state, note }, answer) {
  const price = (cost) => (cost === null ? "" : cost > 0 && cost < 6 ? `${"◆".repeat(cost)} ` : `cost ${cost} `);
  const buttons = question?.answers.slice(0, 200).map((one) => element("button", { onclick: () => answer(one.name) },
    element("span", { className: "price" }, price(one.cost)), element("b", {}, one.label), " ",
    element("span", { className: "hint" }, one.description)));
  const asked = question && (question.chooser ? `${question.chooser}: ${question.text}` : question.text);
  const heading = asked ? asked[0].toUpperCase() + asked.slice(1) : result === null ? "The end." : `Result: ${result}`;
  return [
    element("pre", { className: "log", tabIndex: 0 }, log.join("\n")),
    note && hint(note, "warning"),
    element("p", {}, element("b", {}, heading)),
    element("div", { className: "answers" }, buttons ?? []),
    state.length > 0 && element("details", { className: "state" }, element("summary", {}, "State"), element("pre", {}, state.join("\n"))),
  ];
}
