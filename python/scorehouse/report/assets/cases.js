// The grid of cases against systems, and the text of the chosen cell, as cases.py packed them.

const PAGE_SIZE = 25;
const TEXTS = ["Description", "Input", "Output", "Expected", "Reason"];
const CHOSEN_CELL = ["cases-case", "cases-system"];
const CASE_RESETS = {
  "cases-of": ["cases-page", ...CHOSEN_CELL],
  "cases-show": ["cases-page"],
  "cases-search": ["cases-page"],
};
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

const quoted = (word) => `'${word.replaceAll("'", "'\\''")}'`;

// Each is a case with what the file holds of its text: by column, the attempt and its texts.
function casesWithText(grid, number, texts) {
  return grid.cases.map((each, row) => {
    const held = Object.entries(texts?.cells[`${number},${row}`] ?? {});
    const said = new Map(held.map(([column, [attempt, attempts, ...own]]) => [
      Number(column),
      { attempt, attempts, words: own.map((place) => texts.strings[place]) },
    ]));
    return { ...each, said };
  });
}

function matches(grid, each, show, search) {
  if (show === "failures" && !each.cells.some((cell) => grid.results[cell]?.[2])) return false;
  if (show === "disagreements" && !each.isDisputed) return false;
  const texts = [each.id, each.tags, each.finding, ...[...each.said.values()].flatMap(({ words }) => words)];
  return !search || texts.some((text) => text.toLowerCase().includes(search));
}

function gridRow(grid, each) {
  const [description, input] = each.said.values().next().value?.words ?? [];
  const details = [description || input, [each.finding, each.tags].filter(Boolean).join("; ")];
  const cells = each.cells.map((cell, column) => {
    if (cell < 0) return element("td", { class: "zero" }, "not run");
    const [text, shade, hasFailed] = grid.results[cell];
    const button = element("button", { style: `--shade: ${shade}`, tabindex: -1 }, hasFailed && "✗ ", text);
    return element("td", {}, Object.assign(button, { cell: [each.id, grid.systems[column]] }));
  });
  const lines = details.map((text) => text && element("small", {}, text));
  return element("tr", {}, element("th", { scope: "row" }, each.id, ...lines), ...cells);
}

function gridTable(grid, cases) {
  const headings = grid.systems.map((name) => element("th", { scope: "col" }, name));
  const head = element("tr", {}, element("th", { scope: "col", class: "text" }, "Case"), ...headings);
  const body = element("tbody", {}, ...cases.map((each) => gridRow(grid, each)));
  return element("table", { "aria-label": "Cases against systems" }, element("thead", {}, head), body);
}

function caseText(grid, each, column) {
  const said = each.said.get(column);
  const run = grid.runs[column] === "(none)" ? "" : `, run ${grid.runs[column]}`;
  const attempt = said?.attempts > 1 ? ` This is attempt ${said.attempt}, the worst of ${said.attempts}.` : "";
  const texts = (said?.words ?? []).flatMap((text, place) =>
    text ? [element("h4", {}, TEXTS[place]), element("p", { class: "words" }, text)] : []);
  const command = element("code", {}, `scorehouse explain ${quoted(`${grid.suite}/${each.id}`)}`);
  return [
    element("a", { href: "#cases&cases-case=&cases-system=" }, "Close"),
    element("h3", {}, each.id),
    element("p", { class: "reading" }, `${grid.systems[column]}${run}, scored ${grid.results[each.cells[column]][0]}.${attempt}`),
    each.tags && element("p", { class: "reading" }, each.tags),
    ...texts,
    element("p", { class: "note" }, !texts.length && "This file holds no text for it. ", command, " shows every system's answer."),
  ].filter(Boolean);
}

function moveInGrid(event) {
  const cell = event.target.closest("td");
  if (!cell || !ARROWS[event.key]) return;
  const [down, right] = ARROWS[event.key];
  const rows = cell.closest("table").rows;
  let [row, column, next] = [cell.parentElement.rowIndex, cell.cellIndex, cell];
  do next = rows[(row += down)]?.cells[(column += right)];
  while (next && !next.querySelector("button"));
  next?.querySelector("button").focus();
  event.preventDefault();
}

function casesPart(section, grids, texts) {
  const holder = section.querySelector(".grid");
  let drawn;
  holder.addEventListener("keydown", moveInGrid);
  holder.addEventListener("click", async ({ target: { cell } }) => {
    if (!cell) return;
    await go("cases", CHOSEN_CELL.map((id, place) => [id, cell[place]]));
    byId("case").scrollIntoView({ block: "nearest" });
  });
  return () => {
    chosen("cases-of");
    const number = byId("cases-of").selectedIndex;
    const grid = grids[number];
    const all = (grid.withText ??= casesWithText(grid, number, texts));
    const [show, search] = [chosen("cases-show"), chosen("cases-search").trim().toLowerCase()];
    const found = all.filter((each) => matches(grid, each, show, search));
    const pages = Array.from({ length: Math.ceil(found.length / PAGE_SIZE) || 1 }, (_, page) => `${page + 1}`);
    const start = PAGE_SIZE * (chosen("cases-page", pages) - 1);
    const key = JSON.stringify([number, show, search, start]);
    if (key !== drawn) {
      drawn = key;
      holder.replaceChildren(gridTable(grid, found.slice(start, start + PAGE_SIZE)));
      section.querySelector("[role=status]").textContent =
        `${found.length.toLocaleString("en")} of ${counted(all.length, "case")}, ${PAGE_SIZE} to a page.`;
      section.querySelector(".about").replaceChildren(...grid.notes.map((note) => element("p", { class: "note" }, note)));
    }
    const [id, system] = CHOSEN_CELL.map((name) => address.choices.get(name));
    const buttons = [...holder.querySelectorAll("button")];
    const pressed = buttons.find(({ cell }) => cell[0] === id && cell[1] === system);
    // Tab enters the grid once, and the arrows move within it.
    for (const button of buttons) {
      button.ariaPressed = button === pressed;
      button.tabIndex = button === (pressed ?? buttons[0]) ? 0 : -1;
    }
    const [each, column] = [all.find((one) => one.id === id), grid.systems.indexOf(system)];
    byId("case").hidden = !(each?.cells[column] >= 0);
    address.isUnknown ||= id !== null && byId("case").hidden;
    if (!byId("case").hidden) byId("case").replaceChildren(...caseText(grid, each, column));
  };
}
