// Switches each board between the views that were rendered with the page, and starts the rest.

function boardPart(name, views, pairs) {
  const board = byId(name);
  const view = board.querySelector(".view");
  const choice = (id) => (chosen(id), byId(id).selectedIndex);
  let drawn;
  return async () => {
    const [topic, window] = [choice(`${name}-category`), choice(`${name}-window`)];
    const number = views.chosen[topic][window];
    if (number !== drawn) {
      view.querySelectorAll(".js-plotly-plot").forEach((chart) => Plotly.purge(chart));
      view.innerHTML = views.html[number];
      if (drawn !== undefined) board.querySelector("[role=status]").textContent = view.querySelector(".verdict").textContent;
      drawn = number;
      await drawCharts(view);
    }
    await showPair(name, pairs[topic][window]);
  };
}

async function start() {
  const [views, pairs, library] = await Promise.all(["views", "pairs", "library"].map(unpack));
  if (library) document.head.append(element("script", {}, library));
  document.documentElement.classList.add("scripted");
  for (const name of Object.keys(views)) address.parts.push(boardPart(name, views[name], pairs[name]));
  if (byId("cases")) address.parts.push(casesPart(byId("cases"), await unpack("grids"), await unpack("texts")));
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => drawCharts(document));
  document.addEventListener("toggle", ({ target }) => drawCharts(target), true);
  await follow(CASE_RESETS);
}

// Without it, the page stays as it reads with scripts off.
if (window.DecompressionStream) start();
