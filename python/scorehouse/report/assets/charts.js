// Draws each `.chart` from its `data-chart` with Plotly, in the colours of report.css.

// A model is told by its shape and dash as well as its colour. The legends in report.css match.
const SYMBOLS = ["circle", "square", "diamond", "triangle-up", "triangle-down", "cross"];
const DASHES = ["solid", "6px,3px", "2px,3px", "solid", "6px,3px", "2px,3px"];
const DAY_MS = 86400000;
const LONGEST_LABEL = 22;

const themed = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

// Plotly reads tags and entities in every label, so users' text is escaped again for it.
const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

function shortened(text, longest) {
  const letters = [...text];
  if (letters.length <= longest) return text;
  return `${letters.slice(0, longest / 2).join("")}…${letters.slice(1 - longest / 2).join("")}`;
}

const hover = (name, detail) => `${plain(shortened(name, 48))}<br>${plain(detail)}`;

function marker(place, size) {
  if (place === null) return { symbol: "circle-open", color: themed("muted"), size };
  return { symbol: SYMBOLS[place], color: themed(`marker-${place}`), size };
}

// Labels stand at numbered places, so that none is taken for a number or a date.
const labelled = (labels) => ({
  tickvals: labels.map((_, place) => place),
  ticktext: labels.map((label) => plain(shortened(label, LONGEST_LABEL))),
  showgrid: false,
});

const downwards = (labels) => ({ ...labelled(labels), range: [labels.length - 0.5, -0.5] });

function countBars({ labels, counts }) {
  return {
    type: "bar",
    marker: { color: themed("accent") },
    text: counts.map((count) => (count ? count.toLocaleString("en") : "")),
    textposition: "outside",
    cliponaxis: false,
    hovertext: labels.map((label, place) => hover(label, counts[place].toLocaleString("en"))),
  };
}

const countAxis = ({ counts, title }) => ({
  title,
  range: [0, 1.15 * Math.max(...counts)],
  ...(Math.max(...counts) < 6 && { dtick: 1 }),
});

const FIGURES = {
  lines({ x, series }) {
    const days = (Date.parse(x.at(-1)) - Date.parse(x[0])) / DAY_MS;
    return {
      traces: series.map(({ name, y, marker: place }) => ({
        x,
        y,
        mode: "lines+markers",
        connectgaps: true,
        marker: marker(place, x.length > 40 ? 5 : 8),
        line: { width: 1.5, dash: DASHES[place], color: themed(`marker-${place}`) },
        hovertext: y.map((score, day) => hover(name, `${x[day]}: ${score}`)),
      })),
      xaxis: {
        type: "date",
        showgrid: false,
        tickformat: days > 300 ? "%b %Y" : "%-d %b",
        ...(days < 6 ? { dtick: DAY_MS } : { nticks: 6 }),
      },
    };
  },

  costs({ points }) {
    const costs = points.map((point) => point.x);
    const isSpread = Math.min(...costs) > 0 && Math.max(...costs) > 100 * Math.min(...costs);
    return {
      traces: points.map(({ name, x, cost, score, ci_low, ci_high, marker: place }) => ({
        x: [x],
        y: [score],
        mode: "markers",
        cliponaxis: false,
        marker: marker(place, 11),
        error_y: {
          visible: ci_low !== null,
          array: [ci_high - score],
          arrayminus: [score - ci_low],
          color: marker(place).color,
          thickness: 1.5,
          width: 0,
        },
        hovertext: hover(name, `${score} at ${cost}`),
      })),
      xaxis: {
        title: isSpread ? "Mean cost (log scale)" : "Mean cost",
        tickprefix: "$",
        exponentformat: "none",
        ...(isSpread ? { type: "log", dtick: 1 } : { rangemode: "tozero", nticks: 5 }),
      },
      yaxis: { title: "Score" },
    };
  },

  dots: ({ labels, series }) => ({
    traces: series.map(({ name, x, low, high, marker: place }, order) => ({
      x,
      error_x: low && {
        array: x.map((score, row) => (high[row] ?? score) - score),
        arrayminus: x.map((score, row) => score - (low[row] ?? score)),
        color: marker(place).color,
        thickness: 1,
        width: 0,
      },
      // Staggered, so that equal scores do not hide one another.
      y: labels.map((_, row) => row + 0.13 * (order - (series.length - 1) / 2)),
      mode: "markers",
      marker: marker(place, 9),
      hovertext: x.map((score, row) => hover(name, `${labels[row]}: ${score}`)),
    })),
    yaxis: { ...downwards(labels), showgrid: true },
    height: 50 + 46 * labels.length,
  }),

  bars: (chart) => ({
    traces: [{ ...countBars(chart), orientation: "h", x: chart.counts }],
    xaxis: countAxis(chart),
    yaxis: downwards(chart.labels),
    height: 80 + 32 * chart.labels.length,
  }),

  columns: (chart) => ({
    traces: [{ ...countBars(chart), y: chart.counts }],
    xaxis: { ...labelled(chart.labels), tickangle: 0 },
    yaxis: countAxis(chart),
    height: 200,
  }),
};

function drawChart(element) {
  const chart = JSON.parse(element.dataset.chart);
  const { traces, xaxis, yaxis, height = 260 } = FIGURES[chart.kind](chart);
  const axis = { gridcolor: themed("line"), zeroline: false, automargin: true, fixedrange: true };
  const titled = (own) => ({ text: own?.title ?? "", font: { size: 12 }, standoff: 8 });
  element.style.height = `${height}px`;
  return Plotly.react(
    element,
    traces.map((trace) => ({ ...trace, hoverinfo: "text" })),
    {
      xaxis: { ...axis, ...xaxis, title: titled(xaxis) },
      yaxis: { ...axis, ticklabelstandoff: 6, ...yaxis, title: titled(yaxis) },
      margin: { l: 8, r: 16, t: 8, b: 8 },
      font: { family: getComputedStyle(element).fontFamily, size: 12, color: themed("muted") },
      hoverlabel: { bgcolor: themed("card"), bordercolor: themed("muted"), font: { color: themed("ink") } },
      paper_bgcolor: "transparent",
      plot_bgcolor: "transparent",
      showlegend: false,
      dragmode: false,
    },
    { displayModeBar: false, responsive: true },
  );
}

// One that is folded away has no size yet, and is drawn when it opens.
const drawCharts = (root) =>
  Promise.all([...root.querySelectorAll(".chart")].filter((chart) => !chart.closest("details:not([open])")).map(drawChart));
