// Pieces that several pages share.
import { pathOf, query } from "./api.js";
import { html, svg } from "./dom.js";
import { OUTCOMES, capital, count, duration, moment, number, total } from "./format.js";

const ICONS = {
  run: "M5 3l8 5-8 5z",
  plan: "M3 4h10M3 8h10M3 12h6",
  cancel: "M4 4h8v8H4z",
  options: "M2 5h12M2 11h12M6 3v4M10 9v4",
  file: "M4 2h5l3 3v9H4zM9 2v3h3",
  table: "M2 3h12v10H2zM2 6.5h12M6.5 6.5V13",
  http: "M8 2a6 6 0 100 12A6 6 0 008 2zM2 8h12M8 2c-3 3-3 9 0 12M8 2c3 3 3 9 0 12",
  queue: "M2 4h12v8H2zM2 4l6 5 6-5",
  code: "M6 4L2 8l4 4M10 4l4 4-4 4",
  steps: "M2 3h12L9.5 8.5V13l-3-1.5v-3z",
};

export const icon = (name) =>
  svg("svg.icon", { viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: ICONS[name] ?? ICONS.code }));

export const badge = (status, text = capital(status)) => html(`span.badge.${status}`, text);
export const notice = (kind, title, text) => html(`div.notice.${kind}`, html("strong", title), html("p.lines", text));
export const empty = (text) => html("p.empty", text);
export const dataflowLink = (name) => html("a.name", { href: `#/${pathOf(name)}` }, name);

export const card = (title, aside, ...body) =>
  html("section.card", html("header", html("h2", title), aside), ...body);

/** What may be wider than the page, and so must be reachable by keyboard to be scrolled. */
export const scroller = (label, content) =>
  html("div.scroller", { role: "group", "aria-label": label, tabindex: 0 }, content);

export const heading = (trail, title, ...rest) =>
  html("div.heading", html("div.title", trail && html("p.trail", trail), html("div.row", html("h1", title), rest.shift())), rest);

export const facts = (entries) =>
  html("dl.facts", Object.entries(entries).map(([name, value]) => html("div", html("dt", name), html("dd", value))));

/** A table. Each column is [heading, function from an item to its cell, classes]. */
export function table(label, columns, items) {
  const shown = columns.filter(Boolean);
  const head = shown.map(([name, , style]) => html("th", { scope: "col", class: style }, name));
  const row = (item) => html("tr", shown.map(([, cell, style]) => html("td", { class: style }, cell(item))));
  return scroller(label, html("table", html("thead", html("tr", head)), html("tbody", items.map(row))));
}

const amount = (name, value) => html(value ? `span.amount.${name}` : "span.muted", number(value));

const PLANNED = { inserted: "To insert", updated: "To update", deleted: "To delete", rejected: "To reject" };

const countColumns = (value, style, headings = {}) =>
  ["read", ...OUTCOMES].map((name) => [headings[name] ?? capital(name), (item) => value(item, name), style]);

/** What a run did to each table, or a plan would do. */
export function tableCounts(tables, { planned } = {}) {
  const columns = countColumns((each, name) => amount(name, each[name]), "number", planned && PLANNED);
  return table("Tables", [["Table", (each) => each.table, "name"], ...columns], tables);
}

/** The notes, DDL and sample changes of a run's tables. */
export function tableDetails(tables) {
  const block = (each, title, lines) =>
    lines?.length > 0 &&
    html("div.detail", html("h3", tables.length > 1 ? `${title}: ${each.table}` : title), html("pre.lines", lines.join("\n")));
  return tables.map((each) => [
    block(each, "Notes", each.notes),
    block(each, "Deleted by cascade", Object.entries(each.cascades ?? {}).map(([name, rows]) => `${count(rows, "row")} of ${name}`)),
    block(each, "Changes to the table", each.ddl),
    block(each, "Sample changes", each.samples),
  ]);
}

export function runsTable(runs, { named }) {
  return table(
    "Runs",
    [
      ["Run", (run) => html("a", { href: `#/runs/${run.id}` }, `#${run.id}`)],
      named && ["Dataflow", (run) => dataflowLink(run.dataflow)],
      ["Status", (run) => html("span", { title: run.error }, badge(run.status))],
      ["Started", (run) => moment(run.started), "tight"],
      ["Trigger", (run) => html("span.clip.muted", { title: run.cause }, run.cause ?? "–"), "wide"],
      ["Time", (run) => duration(run.seconds), "number"],
      ...countColumns((run, name) => (run.tables.length ? amount(name, total(run, name)) : html("span.muted", "–")), "number wide"),
    ],
    runs,
  );
}

/** Links to other pages of a list. Each is [text, the parameters for it, or null if there is no such page]. */
export function pager(path, ...links) {
  const shown = links.filter(([, parameters]) => parameters);
  const link = ([text, parameters]) => html("a.button", { href: `#/${path}${query(parameters)}` }, text);
  return shown.length > 0 && html("nav.pager", { "aria-label": "Pages" }, shown.map(link));
}

/** What a run is doing now. */
export function progress(live) {
  const rows = live.total ? `${number(live.done)} of ${count(live.total, "row")}` : live.done ? count(live.done, "row") : "";
  return html(
    "div.progress",
    html("div.row", html("code", live.activity ?? "Waiting for its turn"), html("span.muted", rows)),
    html("progress", { "aria-label": "Progress", max: live.total || null, value: live.total ? live.done : null }),
    live.waiting && html("div.row.muted", live.waiting),
  );
}
