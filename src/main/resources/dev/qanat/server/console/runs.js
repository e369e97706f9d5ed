// The list of runs, and the page of one run.
import { cancelButton } from "./actions.js";
import { get, query } from "./api.js";
import { html, svg } from "./dom.js";
import { count, duration, moment, number } from "./format.js";
import { badge, card, dataflowLink, empty, facts, heading, notice, pager, progress, runsTable, table, tableCounts, tableDetails } from "./parts.js";

const PAGE = 50;

const CHOICES = {
  All: {},
  Succeeded: { status: "succeeded" },
  Failed: { status: "failed" },
  Running: { status: "running" },
  "With bad rows": { rejects: "true" },
};

export async function runsPage({ dataflow, status, rejects, before }) {
  const filter = { dataflow, status, rejects };
  const found = await get("runs", { ...filter, before, limit: PAGE + 1 });
  const runs = found.slice(0, PAGE);
  const choice = ([text, wanted]) => {
    const search = query({ dataflow, ...wanted });
    return html("a", { href: `#/runs${search}`, "aria-current": search === query(filter) && "true" }, text);
  };
  const view = () => [
    heading(dataflow && dataflowLink(dataflow), "Runs"),
    card(
      before ? `Before #${before}` : "Newest first",
      html("nav.choices", { "aria-label": "Which runs" }, Object.entries(CHOICES).map(choice)),
      runs.length ? runsTable(runs, { named: true }) : empty("There are no such runs."),
      pager("runs", ["Newest", before && filter], ["Older", found.length > PAGE && { ...filter, before: runs.at(-1).id }]),
    ),
  ];
  return { title: "Runs", busy: runs.some((run) => run.status === "running"), view };
}

function activities(run) {
  const longest = Math.max(0.001, ...run.activities.map((activity) => activity.seconds));
  const bar = ({ seconds }) =>
    svg("svg.share", { "aria-hidden": "true" }, svg("rect", { width: `${Math.max(0.5, (100 * seconds) / longest)}%`, height: "100%", rx: 3 }));
  const columns = [
    ["Activity", (activity) => html("code", activity.name), "tight"],
    ["Rows", (activity) => (activity.rows == null ? html("span.muted", "–") : number(activity.rows)), "number"],
    ["Time", (activity) => duration(activity.seconds), "number"],
    [html("span.unseen", "Share of the time"), bar, "half wide"],
  ];
  const none = run.status === "running" ? "Another process has this run. Its activities show when it ends." : "No activities were recorded.";
  return card(
    "Activities",
    null,
    run.activities.length ? table("Activities", columns, run.activities) : !run.live && empty(none),
    run.live && html("div.body", progress(run.live)),
  );
}

const value = (text) => (text == null ? html("i.muted", "null") : html("code.lines", text));

function rejected(run, rejects, offset) {
  const cells = ({ row, body }) =>
    html("details", html("summary", "Show"), html("dl.cells", Object.entries(row).map(([name, cell]) => [html("dt", name), html("dd", value(cell))])), body != null && value(body));
  const inCells = rejects.some((reject) => reject.column != null);
  const columns = [
    run.tables.length !== 1 && ["Table", (reject) => reject.table],
    ["Place", (reject) => reject.place],
    inCells && ["Column", (reject) => reject.column],
    inCells && ["Value", (reject) => reject.column != null && value(reject.value)],
    ["Reason", (reject) => reject.reason],
    ["Row", cells],
  ];
  return card(
    "Bad rows",
    html("span.muted", run.rejects > PAGE ? `${number(offset + 1)} to ${number(offset + rejects.length)} of ` : "", count(run.rejects, "row")),
    html("div.rejects", table("Bad rows", columns, rejects)),
    pager(
      `runs/${run.id}`,
      ["Previous", offset > 0 && { offset: Math.max(0, offset - PAGE) }],
      ["Next", offset + PAGE < run.rejects && { offset: offset + PAGE }],
    ),
  );
}

export async function runPage(id, parameters) {
  const offset = Number(parameters.offset ?? 0);
  const run = await get(`runs/${id}`);
  const rejects = run.rejects ? await get(`runs/${id}/rejects`, { offset, limit: PAGE }) : [];
  const view = () => [
    heading(dataflowLink(run.dataflow), `Run #${run.id}`, badge(run.status), run.live && cancelButton(run.dataflow)),
    facts({ Started: moment(run.started), Trigger: run.cause ?? "–", Time: duration(run.live?.seconds ?? run.seconds) }),
    run.error && notice(run.status, run.tables.length ? "Only the tables below were committed" : `The run ${run.status === "failed" ? "failed" : "stopped"}`, run.error),
    run.tables.length > 0 && card("Tables", null, tableCounts(run.tables), tableDetails(run.tables)),
    run.rejects > 0 && rejected(run, rejects, offset),
    activities(run),
  ];
  return { title: `Run #${run.id} of ${run.dataflow}`, busy: run.status === "running", view };
}
