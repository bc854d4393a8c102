// Switches each board between the views that were rendered with the page.

async function unpack(id) {
  const bytes = Uint8Array.from(atob(document.getElementById(id).textContent), (c) => c.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).text();
}

function connect(board, views) {
  const [windows, categories] = board.querySelectorAll("select");
  const view = board.querySelector(".view");
  const show = () => {
    view.querySelectorAll(".chart").forEach((chart) => Plotly.purge(chart));
    view.innerHTML = views.html[views.chosen[categories.selectedIndex][windows.selectedIndex]];
    board.querySelector("[role=status]").textContent = view.querySelector(".verdict").textContent;
    drawCharts(view);
  };
  for (const control of [windows, categories]) {
    control.addEventListener("change", show);
    control.disabled = false;
  }
}

async function start() {
  const [views, library] = await Promise.all(["packed-views", "packed-library"].map(unpack));
  if (library) {
    document.head.append(Object.assign(document.createElement("script"), { text: library }));
  }
  document.documentElement.classList.add("scripted");
  for (const [name, ofBoard] of Object.entries(JSON.parse(views))) {
    connect(document.getElementById(name), ofBoard);
  }
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => drawCharts(document));
  await drawCharts(document);
  document.documentElement.classList.add("ready");
}

// Without it, the page stays as it reads with scripts off.
if (window.DecompressionStream) start();
