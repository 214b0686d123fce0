// Draw the answers of jobs. An author's text only ever goes into text nodes.

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter(Boolean));
  return made;
}

export const hint = (text, className = "hint") => element("p", { className }, text);

const MOST_BARS = 150;

export function chart({ edited, saved, note }) {
  const series = Object.entries({ saved, edited }).filter(([, one]) => one);
  const chances = series.map(([, one]) => new Map(one.chances));
  const values = [...new Set(chances.flatMap((one) => [...one.keys()]))]
    .filter((value) => chances.some((one) => one.get(value) >= 0.00005));
  if (edited.mean !== null) values.sort((a, b) => a - b);
  const top = chances.flatMap((one) => [...one.values()]).reduce((a, b) => Math.max(a, b));
  const cells = (each) => series.map(([name, one], at) => element("td", { className: name }, each(one, at)));
  const bars = (value) => series.map(([name], at) =>
    element("div", { className: `bar ${name}`, style: `width: ${(100 * (chances[at].get(value) ?? 0)) / top}%` }));
  const rows = values.slice(0, MOST_BARS).map((value) => element("tr", {}, element("th", {}, value),
    cells((_, at) => `${(100 * (chances[at].get(value) ?? 0)).toFixed(2)}%`), element("td", {}, bars(value))));
  const heading = element("tr", {}, element("th"), series.map(([name]) => element("th", { className: name }, saved ? name : "chance")));
  const means = edited.mean !== null && element("tr", {}, element("th", {}, "mean"), cells((one) => one.mean?.toFixed(2)), element("td"));
  const more = values.length > MOST_BARS && hint(`…and ${values.length - MOST_BARS} more results.`);
  return [element("table", { className: "chart" }, heading, means, rows), more, note && hint(note)];
}

export function examples(results, goTo) {
  if (!results.length) return [hint("This pack has no examples yet.")];
  const failed = results.filter((one) => one.error);
  const each = [...failed, ...results.filter((one) => !one.error)].map((one) =>
    element("details", { open: Boolean(one.error) },
      element("summary", { className: one.error ? "error" : "passed" }, `${one.error ? "✗" : "✓"} ${one.title}`),
      element("pre", {}, one.log.join("\n")), one.error && hint(one.error, "error"),
      element("button", { onclick: () => goTo(one.file, one.line) }, "Go to it")));
  return [hint(`${results.length - failed.length} passed, ${failed.length} failed.`), ...each];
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
