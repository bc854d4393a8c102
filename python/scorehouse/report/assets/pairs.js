// Shows any two systems of a leaderboard, from the marts' figures as pairs.py packed them.

function signed(whole, places) {
  const size = Math.abs(whole) / 10 ** places;
  return (whole < 0 ? "-" : "+") + (places > 15 ? size.toPrecision(3) : size.toFixed(Math.max(places, 0)));
}

// The marts hold each pair once, with the name that sorts first as its `a`.
function pairOf(pairs, one, other) {
  const [a, b, sign] = one < other ? [one, other, 1] : [other, one, -1];
  const at = (b * (b - 1)) / 2 + a;
  const kind = pairs.kinds[pairs.kind[at]];
  const difference = pairs.difference[at] + pairs.scores[a] - pairs.scores[b];
  const ends = [difference - pairs.below[at], difference + pairs.below[at] + pairs.above[at]];
  const names = { "{a}": pairs.systems[a], "{b}": pairs.systems[b] };
  return {
    ...kind,
    sentence: kind.sentence.replace(/^\{[ab]\}/, (key) => names[key]),
    shared: pairs.shared[at],
    difference: signed(sign * difference, pairs.places),
    ends: ends.map((end) => sign * end).sort((x, y) => x - y).map((end) => signed(end, pairs.places)),
  };
}

function outcome({ label, pairs, absent }, names) {
  const way = pairs?.direction === "lower" && element("small", {}, "lower is better");
  const row = (...cells) => element("div", { class: "outcome" }, element("b", {}, label, way), ...cells);
  const figure = (heading, text, detail) =>
    element("span", {}, element("small", {}, heading), text, detail && element("small", {}, detail));
  if (!pairs) return row(element("span", {}, absent));
  const places = names.map((name) => pairs.systems.indexOf(name));
  if (places.includes(-1)) return row(element("span", {}, `${names[places.indexOf(-1)]} has no score here.`));
  if (places[0] === places[1]) return row(element("span", {}, "Choose two different systems."));
  const pair = pairOf(pairs, ...places);
  if (pair.reading === "apart") return row(element("span", {}, pair.sentence));
  return row(
    figure("A", pairs.shownScores[places[0]]),
    figure("B", pairs.shownScores[places[1]]),
    figure(`A less B, ${pair.shared.toLocaleString("en")} shared`, pair.difference, pair.hasInterval ? pair.ends.join(" to ") : "no interval"),
    element("span", { class: pair.reading }, pair.sentence),
  );
}

async function showPair(board, entries) {
  const panel = byId(`${board}-pair`);
  panel.hidden = !entries.length;
  const held = await Promise.all(
    entries.map(async (entry) => ({ ...entry, pairs: entry.pack !== null && (await unpack(`pairs-${entry.pack}`)) })),
  );
  const systems = [...new Set(held.flatMap(({ pairs }) => (pairs ? pairs.ranked.map((place) => pairs.systems[place]) : [])))];
  // One that was chosen stays so on a leaderboard that lacks it, which then says that it does.
  const asked = ["a", "b"].map((side) => address.choices.get(`${board}-${side}`));
  const options = [...new Set([...systems, ...asked.filter(Boolean)])];
  const a = chosen(`${board}-a`, options, systems.find((name) => name !== asked[1]));
  const b = chosen(`${board}-b`, options, systems.find((name) => name !== a));
  panel.querySelector(".controls").hidden = !systems.length;
  panel.querySelector(".outcomes").replaceChildren(...held.map((entry) => outcome(entry, [a, b])));
}
